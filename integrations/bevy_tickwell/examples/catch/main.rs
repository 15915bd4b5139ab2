//! A small game that records and replays. It has no renderer, and shows itself in the window's title.

#[path = "../common/mod.rs"]
mod common;
mod game;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_tickwell::TickwellPlugin;
use bevy_window::Window;

use crate::game::{Basket, Position, Score};

fn main() -> AppExit {
    let tickwell = TickwellPlugin::from_args();
    let has_display = std::env::args_os().all(|argument| argument != "--headless");
    common::app("Catch", has_display)
        .add_plugins((tickwell, game::plugin))
        .add_systems(Update, show)
        .run()
}

fn show(
    score: Res<Score>,
    basket: Single<&Position, With<Basket>>,
    mut window: Single<&mut Window>,
) {
    let title = format!("Catch: {} stars, basket at {:.0}", score.0, basket.0[0]);
    window.reborrow().map_unchanged(|window| &mut window.title).set_if_neq(title);
}
