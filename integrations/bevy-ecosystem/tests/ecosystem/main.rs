//! `bevy_tickwell` beside Bevy's own interface and the crates that games use most. Nothing is rendered.

mod input_managers;
mod interfaces;
mod physics;

use std::time::Duration;

use bevy::app::PluginGroupBuilder;
use bevy::gilrs::GilrsPlugin;
use bevy::input::InputPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy_tickwell::tickwell::{Harness, Rate, Settings};
use bevy_tickwell::{BevyGame, TickwellPlugin, windowless};

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

#[derive(Resource, Default)]
struct Count(u32);

fn count(play: &Harness<BevyGame>) -> u32 {
    play.game().world().resource::<Count>().0
}

/// A process has room for one logger, and these tests want no real gamepad.
fn default_plugins() -> PluginGroupBuilder {
    windowless(DefaultPlugins).disable::<LogPlugin>().disable::<GilrsPlugin>()
}

/// These are far quicker in a debug build.
fn input_plugins() -> PluginGroupBuilder {
    MinimalPlugins.build().add(InputPlugin)
}

fn app_at(fps: u32, plugins: PluginGroupBuilder) -> App {
    let tickwell = TickwellPlugin::default().settings(Settings::new().frame_rate(Rate::hz(fps)));
    let mut app = App::new();
    app.add_plugins((plugins, tickwell)).init_resource::<Count>();
    app
}
