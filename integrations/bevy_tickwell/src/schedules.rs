//! Adds schedules of our own to an app, and looks into Bevy's.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::graph::Direction;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor, SystemKey};

/// Adds a schedule of one system. That costs less than one more system in a schedule of Bevy's,
/// which would go to another thread.
pub fn add<M>(world: &mut World, label: impl ScheduleLabel, system: impl IntoSystem<(), (), M>) {
    let mut schedule = Schedule::new(label);
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems(IntoSystem::into_system(system));
    world.add_schedule(schedule);
}

/// Whether a system is directly in a set with this name. A name spares a game that does not use the
/// set's crate from building it.
pub fn is_in_set_named(schedule: &Schedule, system: SystemKey, name: &str) -> bool {
    let graph = schedule.graph();
    let sets = graph.hierarchy().neighbors_directed(system.into(), Direction::Incoming);
    let mut sets = sets.filter_map(|set| graph.system_sets.get(set.as_set()?));
    sets.any(|set| set.system_type().is_none() && format!("{set:?}") == name)
}
