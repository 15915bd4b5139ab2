//! Adds schedules of our own to an app.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};

/// Adds a schedule of one system. That costs less than one more system in a schedule of Bevy's,
/// which would go to another thread.
pub fn add<M>(world: &mut World, label: impl ScheduleLabel, system: impl IntoSystem<(), (), M>) {
    let mut schedule = Schedule::new(label);
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems(IntoSystem::into_system(system));
    world.add_schedule(schedule);
}
