//! What an app can tell the loop: which systems may wait, and which state a replay must match.

use std::any::type_name;
use std::collections::BTreeMap;
use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemId;
use serde::Serialize;
use serde_json::Value;
use tickwell::{Fields, checksum};

/// Tickwell's methods for an [`App`]. Call them before it runs.
pub trait TickwellAppExt {
    /// Adds a system that runs after `Last` in the frames that have time for it.
    ///
    /// Those with a higher `priority` get the time first, and none waits for longer than its
    /// `longest_wait`. Its `Time` has all the delta since it last ran. A replay skips it in the same frames.
    fn add_optional_system<S: IntoSystem<(), (), M> + 'static, M>(
        &mut self,
        system: S,
        priority: i32,
        longest_wait: Duration,
    ) -> &mut Self;

    /// Compares this component of all entities after each step, in a replay and in check mode.
    fn checksum_component<T: Component + Serialize>(&mut self) -> &mut Self;

    /// The same for a resource.
    fn checksum_resource<T: Resource + Serialize>(&mut self) -> &mut Self;
}

impl TickwellAppExt for App {
    fn add_optional_system<S: IntoSystem<(), (), M> + 'static, M>(
        &mut self,
        system: S,
        priority: i32,
        longest_wait: Duration,
    ) -> &mut Self {
        let (name, id) = (type_name::<S>(), self.register_system(system));
        let optional = OptionalSystem { name, id, priority, longest_wait };
        self.world_mut().get_resource_or_init::<Registry>().optional.push(optional);
        self
    }

    fn checksum_component<T: Component + Serialize>(&mut self) -> &mut Self {
        let part = Part {
            name: type_name::<T>(),
            // A sum, so that it does not matter how entities are numbered.
            checksum: |world| {
                let mut sum = 0_u64;
                for_each::<T>(world, |it| sum = sum.wrapping_add(checksum(it).unwrap_or(0)));
                sum
            },
            value: |world| {
                let mut all = Vec::new();
                for_each::<T>(world, |it| all.push(serde_json::to_value(it).unwrap_or_default()));
                all.into()
            },
        };
        self.world_mut().get_resource_or_init::<Registry>().state.0.push(part);
        self
    }

    fn checksum_resource<T: Resource + Serialize>(&mut self) -> &mut Self {
        let part = Part {
            name: type_name::<T>(),
            checksum: |world| checksum(&world.get_resource::<T>()).unwrap_or(0),
            value: |world| serde_json::to_value(world.get_resource::<T>()).unwrap_or_default(),
        };
        self.world_mut().get_resource_or_init::<Registry>().state.0.push(part);
        self
    }
}

fn for_each<T: Component>(world: &World, visit: impl FnMut(&T)) {
    if let Some(mut query) = world.try_query::<&T>() {
        query.iter(world).for_each(visit);
    }
}

#[derive(Resource, Default)]
pub struct Registry {
    pub optional: Vec<OptionalSystem>,
    pub state: CheckedState,
}

pub struct OptionalSystem {
    pub name: &'static str,
    pub id: SystemId,
    pub priority: i32,
    pub longest_wait: Duration,
}

#[derive(Default)]
pub struct CheckedState(Vec<Part>);

struct Part {
    name: &'static str,
    checksum: fn(&World) -> u64,
    value: fn(&World) -> Value,
}

impl CheckedState {
    pub fn checksum(&self, world: &World) -> Option<u64> {
        let parts = self.0.iter().map(|part| (part.checksum)(world));
        parts.reduce(|all, part| checksum(&(all, part)).unwrap_or(0))
    }

    pub fn fields(&self, world: &World) -> Option<Fields> {
        let parts = self.0.iter().map(|part| (part.name, (part.value)(world)));
        Fields::of(&parts.collect::<BTreeMap<_, _>>())
    }
}
