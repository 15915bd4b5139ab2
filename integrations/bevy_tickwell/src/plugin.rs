//! The plugin, and what it changes in an app.

use std::time::Duration;

use bevy_app::{
    App, First, Last, MainScheduleOrder, Plugin, PreUpdate, RunFixedMainLoop,
    RunFixedMainLoopSystems, ScheduleRunnerPlugin,
};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleCleanupPolicy, ScheduleLabel, SingleThreadedExecutor};
use bevy_input::InputSystems;
use bevy_input::gamepad::gamepad_connection_system;
use bevy_time::{TimeSystems, run_fixed_main_schedule, time_system};
use clap::Parser;
use tickwell::{LoopOptions, Precision, Settings};

use crate::config::Config;
use crate::{LoopStatus, StepInput, game, host, playback, time};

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
        Self { config: Config { options, ..self.config } }
    }

    /// Sets the frame rate, the policies and the limits. The tick rate is that of `Time<Fixed>`. The
    /// stall limit is the `max_delta` that `Time<Virtual>` has before `Startup`. A press always goes to
    /// the next step.
    pub fn settings(self, settings: Settings) -> Self {
        Self { config: Config { settings, ..self.config } }
    }

    /// Sets how much processor time to spend on starting frames exactly.
    pub fn precision(self, precision: Precision) -> Self {
        Self { config: Config { precision, ..self.config } }
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct BeforeLast;

/// Runs in place of `Main`, and runs that inside a frame of the loop.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct PacedMain;

impl Plugin for TickwellPlugin {
    fn build(&self, app: &mut App) {
        let mut paced = Schedule::new(PacedMain);
        paced.set_executor(SingleThreadedExecutor::new()).add_systems(host::update);
        app.add_schedule(paced).main_mut().update_schedule = Some(PacedMain.intern());
        app.world_mut().resource_mut::<MainScheduleOrder>().insert_before(Last, BeforeLast);
        app.insert_resource(self.config.clone())
            .add_systems(BeforeLast, playback::restore_cursor)
            .add_systems(First, remove_bevys_steps.run_if(run_once).ambiguous_with_all())
            .init_resource::<LoopStatus>()
            .init_resource::<StepInput>()
            .init_resource::<time::GameDelta>()
            .init_resource::<playback::PadMessages>()
            .add_systems(First, time::advance_virtual.in_set(TimeSystems).after(time_system))
            .add_systems(
                PreUpdate,
                playback::replace_pad_messages
                    .in_set(InputSystems)
                    .before(gamepad_connection_system),
            )
            .add_systems(
                RunFixedMainLoop,
                game::run_steps.in_set(RunFixedMainLoopSystems::FixedMainLoop),
            );
        if self.config.options.headless {
            ScheduleRunnerPlugin::run_loop(Duration::ZERO).build(app);
        }
    }

    fn finish(&self, app: &mut App) {
        #[cfg(any(unix, windows))]
        if app.is_plugin_added::<bevy_app::TerminalCtrlCHandlerPlugin>() {
            app.world_mut().resource_mut::<Config>().has_signal_handler = true;
        }
    }
}

/// This initialises the schedule, which must not happen before `Startup`.
fn remove_bevys_steps(world: &mut World) -> Result {
    let policy = ScheduleCleanupPolicy::RemoveSystemsOnly;
    world.schedule_scope(RunFixedMainLoop, |world, schedule| {
        schedule.remove_systems_in_set(run_fixed_main_schedule, world, policy)
    })?;
    Ok(())
}
