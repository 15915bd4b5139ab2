//! The plugin, on a harness and in a real window.

#[path = "../../examples/catch/game.rs"]
mod catch;
mod input;
mod replaying;
mod time;
mod window;

use std::time::Duration;

use bevy_app::App;
use bevy_tickwell::TickwellPlugin;
use bevy_tickwell::tickwell::{Rate, Settings};

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn app_at(fps: u32) -> App {
    let mut app = App::new();
    app.add_plugins((
        bevy_time::TimePlugin,
        bevy_input::InputPlugin,
        bevy_window::WindowPlugin::default(),
    ));
    app.add_plugins(TickwellPlugin::default().settings(Settings::new().frame_rate(Rate::hz(fps))));
    app
}
