//! Notices a pause or a dialogue that is none of Bevy's states, and only keeps systems from running.
//!
//! In Bevy alone, the key that ends one in `Update` is gone before the next step. Here it would wait for
//! that step, and make the hero jump. So no press waits while nothing in the steps reads the buttons.

use bevy_app::FixedMainScheduleOrder;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::graph::DiGraph;
use bevy_ecs::schedule::{
    FlattenedDependencies, NodeId, ScheduleBuildError, ScheduleBuildPass, ScheduleGraph, SystemKey,
    SystemSetKey,
};
use bevy_ecs::system::SystemAccess;
use bevy_input::keyboard::Key;
use bevy_input::prelude::*;
use bevy_platform::hash::FixedHasher;
use indexmap::IndexSet;

use super::StepInput;

/// What reads the buttons in the steps' schedules. It is missing if nothing does.
#[derive(Resource, Clone, Copy, PartialEq)]
enum Readers {
    Systems,
    /// A run condition does, such as `input_just_pressed`. Nothing shows whether its answer counted.
    Condition,
}

/// Has the readers found as each of the steps' schedules is built. Only then does Bevy show run conditions.
pub fn find_readers(world: &mut World) {
    let labels = world.resource::<FixedMainScheduleOrder>().labels.clone();
    let mut schedules = world.resource_mut::<Schedules>();
    for label in labels {
        schedules.get_mut(label).into_iter().for_each(|it| _ = it.add_build_pass(FindReaders));
    }
}

/// Whether the step that `began` at this tick has skipped each of its systems that read the buttons.
pub fn has_skipped_all_readers(world: &World, began: Tick) -> bool {
    if world.get_resource() != Some(&Readers::Systems) {
        return false;
    }
    let (buttons, now) = (ButtonTypes::of(world), world.read_change_tick());
    let has_running_reader = |schedule: &Schedule| {
        let mut systems = schedule.systems_with_access().into_iter().flatten();
        systems.any(|(_, it)| {
            buttons.are_read_by(it.access()) && it.get_last_run().is_newer_than(began, now)
        })
    };
    // A step may also run schedules of its own, as one for physics.
    let schedules = world.resource::<Schedules>();
    let labels = &world.resource::<FixedMainScheduleOrder>().labels;
    let usual = labels.iter().filter_map(|label| schedules.get(*label));
    !usual.chain(schedules.iter().map(|it| it.1)).any(has_running_reader)
}

struct ButtonTypes([Option<ComponentId>; 5]);

impl ButtonTypes {
    fn of(world: &World) -> Self {
        Self([
            world.component_id::<ButtonInput<KeyCode>>(),
            world.component_id::<ButtonInput<Key>>(),
            world.component_id::<ButtonInput<MouseButton>>(),
            world.component_id::<Gamepad>(),
            world.component_id::<StepInput>(),
        ])
    }

    fn are_read_by(&self, access: &SystemAccess) -> bool {
        let SystemAccess::Shared(access) = access else { return false };
        self.0.iter().flatten().any(|id| access.combined_access().has_read(*id))
    }
}

#[derive(Debug)]
struct FindReaders;

impl ScheduleBuildPass for FindReaders {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        std::iter::empty()
    }

    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        _: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        let buttons = ButtonTypes::of(world);
        let of_sets = graph.system_sets.iter().flat_map(|it| it.2);
        let mut conditions = graph.systems.iter().flat_map(|it| it.2).chain(of_sets);
        let mut systems = graph.systems.iter().filter_map(|it| graph.systems.get(it.0));
        if conditions.any(|it| buttons.are_read_by(&it.access)) {
            world.insert_resource(Readers::Condition);
        } else if systems.any(|it| buttons.are_read_by(it.access())) {
            world.get_resource_or_insert_with(|| Readers::Systems);
        }
        Ok(())
    }
}
