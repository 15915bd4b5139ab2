//! The plugin, and what it changes in an app.

use std::time::Duration;

use bevy_app::{App, First, Plugin, RunMode, ScheduleRunnerPlugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy_window::WindowPlugin;
use bevy_winit::WinitPlugin;
use clap::Parser;
use tickwell::{CrashRecording, LoopOptions, Precision, Settings};

use crate::config::Config;
use crate::{game, host};

/// Puts Tickwell's loop under an app. Add it after Bevy's own plugins.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TickwellPlugin {
    config: Config,
}

impl TickwellPlugin {
    /// Takes `--record`, `--replay`, `--headless`, `--fps` and the other loop options from the command
    /// line. Anything else there ends the process with a usage message.
    pub fn from_args() -> Self {
        #[derive(Parser)]
        struct Arguments {
            #[command(flatten)]
            options: LoopOptions,
        }
        Self::default().options(&Arguments::parse().options)
    }

    /// Takes the loop options, for a game that has a command line of its own.
    pub fn options(self, options: &LoopOptions) -> Self {
        let mut options = options.clone();
        // Nothing would show it, and its keys would still pause the game.
        options.overlay = false;
        Self { config: Config { options: Some(options), ..self.config } }
    }

    /// Sets the frame rate, the seed, the time limit, and what an unfocused or a hidden game does. A
    /// hidden game runs on unless these say otherwise.
    ///
    /// The rest is Bevy's to set: the tick rate is that of `Time<Fixed>`, and the stall limit is the
    /// `max_delta` of `Time<Virtual>`.
    pub fn settings(self, settings: Settings) -> Self {
        Self { config: Config { settings, ..self.config } }
    }

    /// Sets how much processor time to spend on starting frames exactly.
    ///
    /// In a window on Linux, [`Precision::Balanced`] sleeps only once for each frame, and about half of
    /// the frames start a moment late. [`Precision::MostExact`] spends more to avoid that.
    pub fn precision(self, precision: Precision) -> Self {
        Self { config: Config { precision, ..self.config } }
    }

    /// Keeps the run's input in memory, and writes it if the game panics. It leaves out what the
    /// player types: see [`TextEntry`](crate::TextEntry).
    ///
    /// Much of a Bevy game lies outside its declared state, so the recording begins with the run,
    /// whatever length it is given. Beyond 32 MiB it goes on from the declared state, if there is one.
    pub fn crash_recording(self, recording: CrashRecording) -> Self {
        let crash_recording = Some(recording.length(Duration::MAX));
        Self { config: Config { crash_recording, ..self.config } }
    }
}

/// Runs in place of `Main`, and runs that inside a frame of the loop.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct PacedMain;

impl Plugin for TickwellPlugin {
    fn build(&self, app: &mut App) {
        let mut paced = Schedule::new(PacedMain);
        paced.set_executor(SingleThreadedExecutor::new()).add_systems(host::update);
        app.add_schedule(paced).main_mut().update_schedule = Some(PacedMain.intern());
        // Its systems only begin the frame, and take less time than waking a thread for them does.
        app.edit_schedule(First, |first| _ = first.set_executor(SingleThreadedExecutor::new()));
        app.insert_resource(self.config.clone());
        game::build(app);
        if self.config.is_headless() {
            ScheduleRunnerPlugin::run_loop(Duration::ZERO).build(app);
        }
    }

    /// Runners call this before their first update.
    fn cleanup(&self, app: &mut App) {
        let is_in_winit = app.is_plugin_added::<WinitPlugin>() && !self.config.is_headless();
        let waits = |runner: &&ScheduleRunnerPlugin| matches!(runner.run_mode, RunMode::Loop { wait: Some(wait) } if !wait.is_zero());
        let runner_waits = app.get_added_plugins().iter().any(waits);
        let decides =
            app.get_added_plugins::<WindowPlugin>().iter().any(|it| !it.close_when_requested);
        let mut config = app.world_mut().resource_mut::<Config>();
        config.has_busy_runner = is_in_winit || self.config.is_headless() || !runner_waits;
        config.decides_on_closing = decides;
        #[cfg(any(unix, windows))]
        if app.is_plugin_added::<bevy_app::TerminalCtrlCHandlerPlugin>() {
            app.world_mut().resource_mut::<Config>().has_signal_handler = true;
        }
        if is_in_winit {
            host::wait_after_rendering(app);
        }
    }
}
