//! Adds schedules of our own to an app, and looks into the app's.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor, SystemKey};

/// Adds a schedule of one system. That costs far less than one more system in a schedule of Bevy's,
/// which would go to another thread.
pub fn add<M>(world: &mut World, label: impl ScheduleLabel, system: impl IntoSystem<(), (), M>) {
    let mut schedule = Schedule::new(label);
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems(IntoSystem::into_system(system));
    world.add_schedule(schedule);
}

/// The systems of a schedule that have run `since` a moment.
pub fn have_run<'a>(
    schedule: &'a Schedule,
    since: Tick,
    world: &World,
) -> impl Iterator<Item = (SystemKey, &'a bevy_ecs::schedule::SystemWithAccess)> + use<'a> {
    let now = world.read_change_tick();
    let systems = schedule.systems_with_access().into_iter().flatten();
    systems.filter(move |(_, it)| it.system().get_last_run().is_newer_than(since, now))
}
