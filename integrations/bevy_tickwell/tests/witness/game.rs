//! A game for the real-window tests, whose state depends on all that its window tells it.
//!
//! Space prints its moment in microseconds, D has winit wait for events, F prints the number of
//! frames, and X panics. With `--plain` it takes no loop options.

#[path = "../../examples/common/mod.rs"]
mod common;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::prelude::*;
use bevy_tickwell::tickwell::{CrashRecording, checksum};
use bevy_tickwell::{StepInput, TickwellAppExt, TickwellPlugin};
use bevy_time::prelude::*;
use bevy_window::Window;
use bevy_winit::WinitSettings;

#[derive(Resource, Clone, Default, serde::Serialize, serde::Deserialize)]
struct Seen(u64);

fn main() -> AppExit {
    let has = |option: &str| std::env::args().any(|it| it == option);
    let plugin =
        if has("--plain") { TickwellPlugin::default() } else { TickwellPlugin::from_args() };
    common::app("Witness", !has("--headless"))
        .add_plugins(plugin.crash_recording(CrashRecording::in_folder(".")))
        .init_resource::<Seen>()
        .declare_resource::<Seen>()
        .add_systems(FixedUpdate, look)
        .add_systems(Update, obey)
        .run()
}

fn look(window: Single<&Window>, time: Res<Time>, step: Res<StepInput>, mut seen: ResMut<Seen>) {
    let aim = window.cursor_position().map(|it| (it - window.size() / 2.0).to_array());
    let moments: Vec<_> = step.iter().map(|(_, at)| at).collect();
    seen.0 =
        checksum(&(seen.0, aim, window.physical_width(), window.focused, moments)).unwrap_or(0);
    for (_, at) in step.iter().filter(|it| it.0 == KeyCode::Space.into()) {
        println!("{}", (time.elapsed() - time.delta() + at).as_micros());
    }
}

fn obey(
    keys: Res<ButtonInput<KeyCode>>,
    mut frames: Local<u32>,
    mut seen: ResMut<Seen>,
    mut commands: Commands,
) {
    *frames += 1;
    seen.0 ^= keys.get_just_released().len() as u64 + 2 * keys.get_pressed().len() as u64;
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::KeyD => commands.insert_resource(WinitSettings::desktop_app()),
            KeyCode::KeyF => println!("{}", *frames),
            KeyCode::KeyX => panic!("asked to"),
            KeyCode::Escape => _ = commands.write_message(AppExit::Success),
            _ => {}
        }
    }
}
