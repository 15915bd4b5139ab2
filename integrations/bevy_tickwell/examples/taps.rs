//! Counts the presses of Space that `FixedUpdate` sees. With `--stock` it does so without Tickwell.

mod common;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::prelude::*;
use bevy_tickwell::tickwell::{FrameRate, LoopOptions, Rate};
use bevy_tickwell::{StepInput, TickwellPlugin};
use bevy_time::prelude::*;
use bevy_winit::{UpdateMode, WinitSettings};
use clap::Parser;

#[derive(Parser)]
struct Arguments {
    /// Leave the plugin out. Only --fps and --seconds then count
    #[arg(long)]
    stock: bool,
    #[command(flatten)]
    options: LoopOptions,
}

#[derive(Resource, Default)]
struct Counts {
    /// The steps in which `just_pressed` was true.
    steps: usize,
    presses: usize,
}

fn main() -> AppExit {
    let Arguments { stock, options } = Arguments::parse();
    let mut app = common::app("Bevy taps", !options.headless);
    if stock {
        pace_as_bevy_does(&mut app, &options);
    } else {
        app.add_plugins(TickwellPlugin::default().options(&options));
    }
    app.init_resource::<Counts>()
        .add_systems(FixedUpdate, count)
        .add_systems(Update, quit_on_escape)
        .add_systems(Last, tell.after(bevy_window::ExitSystems).run_if(on_message::<AppExit>))
        .run()
}

fn count(
    keys: Res<ButtonInput<KeyCode>>,
    step: Option<Res<StepInput>>,
    mut counts: ResMut<Counts>,
) {
    let just_pressed = usize::from(keys.just_pressed(KeyCode::Space));
    counts.steps += just_pressed;
    counts.presses += step.map_or(just_pressed, |step| step.presses(KeyCode::Space));
}

fn quit_on_escape(keys: Res<ButtonInput<KeyCode>>, mut exit: MessageWriter<AppExit>) {
    if keys.just_pressed(KeyCode::Escape) {
        exit.write(AppExit::Success);
    }
}

fn tell(counts: Res<Counts>) {
    println!(r#"{{"steps_with_just_pressed":{}}}"#, counts.steps);
    println!(r#"{{"fixed_presses":{}}}"#, counts.presses);
}

fn pace_as_bevy_does(app: &mut App, options: &LoopOptions) {
    let rate = if let Some(FrameRate::Fixed(rate)) = options.fps { rate } else { Rate::hz(60) };
    let mode = UpdateMode::Reactive {
        wait: rate.period(),
        react_to_device_events: false,
        react_to_user_events: false,
        react_to_window_events: false,
    };
    let limit = options.seconds.unwrap_or(Duration::MAX);
    app.insert_resource(WinitSettings { focused_mode: mode, unfocused_mode: mode });
    app.add_systems(Update, move |time: Res<Time<Real>>, mut exit: MessageWriter<AppExit>| {
        if time.elapsed() >= limit {
            exit.write(AppExit::Success);
        }
    });
}
