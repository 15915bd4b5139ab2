//! The plugin, on a harness and in a real window.

#[path = "../../examples/catch/game.rs"]
mod catch;
mod crashes;
mod differential;
mod edits;
mod input;
mod replaying;
mod state;
mod time;
mod window;

use std::time::Duration;

use bevy_app::{App, FixedMainScheduleOrder, MainScheduleOrder};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_input::ButtonState;
use bevy_input::keyboard::{Key as LogicalKey, KeyCode, KeyboardInput};
use bevy_tickwell::tickwell::{LoopOptions, Rate, Settings};
use bevy_tickwell::{TickwellAppExt, TickwellPlugin};
use bevy_time::TimeUpdateStrategy;

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn stock_app() -> App {
    let mut app = App::new();
    app.add_plugins((
        bevy_time::TimePlugin,
        bevy_input::InputPlugin,
        bevy_window::WindowPlugin::default(),
        bevy_state::app::StatesPlugin,
    ));
    app.init_resource::<Count>();
    app
}

/// Threads take most of a debug build's time, and the tests with a live app have them.
fn quick_app() -> App {
    let mut app = stock_app();
    let world = app.world();
    let mut labels = world.resource::<MainScheduleOrder>().labels.clone();
    labels.extend(&world.resource::<FixedMainScheduleOrder>().labels);
    for label in labels {
        app.edit_schedule(label, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
    }
    app
}

fn app_at(fps: u32) -> App {
    let mut app = quick_app();
    app.add_plugins(TickwellPlugin::default().settings(Settings::new().frame_rate(Rate::hz(fps))));
    app
}

#[derive(Resource, Clone, Default, serde::Serialize, serde::Deserialize)]
struct Count(u64);

fn count(world: &World) -> u64 {
    world.resource::<Count>().0
}

/// A live app for a test to update by hand, with frames of 10 ms and `Count` as its state.
fn live_app(plugin: TickwellPlugin, options: impl FnOnce(&mut LoopOptions)) -> App {
    let mut chosen = LoopOptions::default();
    options(&mut chosen);
    chosen.headless = chosen.replay.is_some();
    let mut app = stock_app();
    app.add_plugins(plugin.options(&chosen)).declare_resource::<Count>();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(ms(10)));
    app
}

/// Updates an app until it ends, and returns whether it ended well.
fn run_to_end(app: &mut App) -> bool {
    while app.should_exit().is_none() {
        app.update();
    }
    app.should_exit().unwrap().is_success()
}

fn key_message(key_code: KeyCode, text: &str, is_down: bool) -> KeyboardInput {
    KeyboardInput {
        key_code,
        logical_key: LogicalKey::Character(text.into()),
        state: if is_down { ButtonState::Pressed } else { ButtonState::Released },
        text: is_down.then(|| text.into()),
        repeat: false,
        window: Entity::PLACEHOLDER,
    }
}

fn roll(dice: &mut bevy_tickwell::tickwell::Random, sides: i32) -> usize {
    dice.range(0..sides) as usize
}
