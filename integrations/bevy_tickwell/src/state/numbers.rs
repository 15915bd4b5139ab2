//! Numbers the entities of the state.
//!
//! Bevy's own `Entity` depends on all else that has been spawned, such as monitors, so it differs
//! between a run and its replay. These numbers count only entities with a part of the state.

use std::collections::BTreeMap;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::{EntityGeneration, EntityHashMap, EntityIndex, EntityMapper};
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use serde::{Deserialize, Serialize};

/// In a stored component, an `Entity` of this generation stands for a number.
const STAND_IN: EntityGeneration = EntityGeneration::FIRST.after_versions(u32::MAX - 1);

#[derive(Resource, Default)]
pub struct Numbers {
    next: u32,
    entries: BTreeMap<u32, Entry>,
    of_entity: EntityHashMap<u32>,
    /// How many entries there were when those of despawned entities were last taken out.
    after_sweep: usize,
    /// The end of the last step or frame.
    moment: Tick,
    /// While the game goes back, the entities that its observers spawn are listed here, and get no number.
    strays: Option<Vec<Entity>>,
}

#[derive(Clone, Copy)]
struct Entry {
    entity: Entity,
    /// Whether it got a part of the state in the step or the frame in which it was spawned.
    is_born_in_state: bool,
}

/// Which entities there are at some moment.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Census {
    next: u32,
    /// In rising order.
    alive: Vec<u32>,
}

/// Gives a number to each entity as it gets this component.
pub fn number_entities_with<T: Component>(world: &mut World) {
    let mut present: Vec<Entity> = world.query_filtered::<Entity, With<T>>().iter(world).collect();
    present.sort();
    let mut numbers = world.get_resource_or_init::<Numbers>();
    present.into_iter().for_each(|entity| numbers.add(entity, true));
    world.add_observer(|added: On<Add<T>>, mut world: DeferredWorld| {
        let (since, now) = (world.resource::<Numbers>().moment, world.read_change_tick());
        let entity = world.get_entity(added.entity);
        let is_new = entity.is_ok_and(|it| it.spawn_tick().is_newer_than(since, now));
        world.resource_mut::<Numbers>().add(added.entity, is_new);
    });
}

impl Numbers {
    fn add(&mut self, entity: Entity, is_born_in_state: bool) {
        match &mut self.strays {
            _ if self.of_entity.contains_key(&entity) => {}
            Some(strays) => strays.extend(is_born_in_state.then_some(entity)),
            None => {
                self.insert(self.next, Entry { entity, is_born_in_state });
                self.next = self.next.wrapping_add(1);
            }
        }
    }

    fn insert(&mut self, number: u32, entry: Entry) {
        self.remove(number);
        self.of_entity.insert(entry.entity, number);
        self.entries.insert(number, entry);
    }

    fn remove(&mut self, number: u32) {
        self.entries
            .remove(&number)
            .into_iter()
            .for_each(|it| _ = self.of_entity.remove(&it.entity));
    }

    /// Each number with its entity, which may have been despawned.
    pub fn all(&self) -> impl Iterator<Item = (u32, Entity)> {
        self.entries.iter().map(|(number, entry)| (*number, entry.entity))
    }

    /// Runs after each step and each frame. It forgets despawned entities whenever the list has doubled.
    pub fn end_moment(world: &mut World) {
        let now = world.increment_change_tick();
        let Some(mut numbers) = world.get_resource_mut::<Self>() else { return };
        numbers.moment = now;
        if numbers.entries.len() <= 2 * numbers.after_sweep {
            return;
        }
        let numbers = world.resource::<Self>();
        let gone: Vec<_> = numbers.all().filter(|it| world.get_entity(it.1).is_err()).collect();
        let mut numbers = world.resource_mut::<Self>();
        gone.into_iter().for_each(|(number, _)| numbers.remove(number));
        numbers.after_sweep = numbers.entries.len();
    }

    pub fn census(&self, world: &World) -> Census {
        let alive = self.all().filter(|it| world.get_entity(it.1).is_ok());
        Census { next: self.next, alive: alive.map(|it| it.0).collect() }
    }

    /// Despawns and spawns entities until they are those of the census. Returns those that stay, but
    /// had no part of the state then.
    pub fn restore(census: &Census, world: &mut World) -> Vec<Entity> {
        let mut numbers = world.get_resource_or_init::<Self>();
        numbers.strays = Some(Vec::new());
        let entries = numbers.entries.clone();
        let mut outsiders = Vec::new();
        for (number, Entry { entity, is_born_in_state }) in entries {
            if census.alive.binary_search(&number).is_err() {
                world.resource_mut::<Self>().remove(number);
                match is_born_in_state || number < census.next {
                    true => _ = world.try_despawn(entity),
                    false => outsiders.push(entity),
                }
            }
        }
        for &number in &census.alive {
            let entry = world.resource::<Self>().entries.get(&number);
            if entry.is_none_or(|it| world.get_entity(it.entity).is_err()) {
                let entry = Entry { entity: world.spawn_empty().id(), is_born_in_state: true };
                world.resource_mut::<Self>().insert(number, entry);
            }
        }
        world.resource_mut::<Self>().next = census.next;
        outsiders
    }

    /// Ends what [`restore`](Self::restore) began. The state already has all that its observers once
    /// spawned, so what they have now spawned again is despawned.
    pub fn despawn_strays(world: &mut World) {
        world.flush();
        let strays = world.resource_mut::<Self>().strays.replace(Vec::new());
        strays.into_iter().flatten().for_each(|entity| _ = world.try_despawn(entity));
        world.resource_mut::<Self>().strays = None;
    }

    /// Turns the entities in a component into stand-ins for their numbers.
    pub fn to_stand_ins<'a>(&'a self, world: &'a World) -> impl EntityMapper + 'a {
        Mapper(|entity: Entity| {
            let index = self.of_entity.get(&entity).and_then(|it| EntityIndex::from_raw_u32(*it));
            match index {
                _ if world.get_entity(entity).is_err() => Entity::PLACEHOLDER,
                Some(index) => Entity::from_index_and_generation(index, STAND_IN),
                None => entity,
            }
        })
    }

    pub fn to_entities(&self) -> impl EntityMapper + '_ {
        Mapper(|stored: Entity| match stored.generation() == STAND_IN {
            true => {
                self.entries.get(&stored.index_u32()).map_or(Entity::PLACEHOLDER, |it| it.entity)
            }
            false => stored,
        })
    }
}

struct Mapper<F>(F);

impl<F: Fn(Entity) -> Entity> EntityMapper for Mapper<F> {
    fn get_mapped(&mut self, source: Entity) -> Entity {
        self.0(source)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}
