//! One type that a game has named, and how its values are taken out of the world and put back.

use std::any::type_name;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_state::state::{ComputedStates, FreelyMutableState, NextState, State, States};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickwell::checksum;

use super::Numbers;

/// All of one part's values at some moment.
pub trait Values: erased_serde::Serialize {
    /// The `outsiders` are entities that must lose this part.
    fn put(&self, _world: &mut World, _outsiders: &[Entity]) {}
}

pub type Decode = fn(&mut dyn erased_serde::Deserializer) -> erased_serde::Result<Box<dyn Values>>;

/// How each declared type is read, by its name. It is global because `Deserialize` takes no context.
static DECODERS: Mutex<BTreeMap<&str, Decode>> = Mutex::new(BTreeMap::new());

pub fn decoder_of(name: &str) -> Option<(&'static str, Decode)> {
    let decoders = DECODERS.lock().unwrap_or_else(PoisonError::into_inner);
    decoders.get_key_value(name).map(|(name, decode)| (*name, *decode))
}

#[derive(Clone, Copy)]
pub struct Part {
    pub name: &'static str,
    pub take: fn(&World, &Numbers) -> Box<dyn Values>,
    /// A part that is only compared has none.
    decode: Option<Decode>,
    /// A declared part has none.
    sum: Option<Sum>,
}

#[derive(Resource, Default)]
pub struct Parts {
    pub all: Vec<Part>,
    sums: Vec<Sum>,
}

type Sum = fn(&World) -> u64;

impl Parts {
    pub fn can_go_back(&self) -> bool {
        self.all.iter().any(|part| part.decode.is_some())
    }

    /// The checksum of the parts that are only compared. Recordings of a game that cannot go back
    /// hold this, and so do all of format 2. It must not change.
    pub fn checksum(&self, world: &World) -> Option<u64> {
        let sums = self.sums.iter().map(|sum| sum(world));
        sums.reduce(|all, part| checksum(&(all, part)).unwrap_or(0))
    }
}

impl Part {
    /// A type that is both compared and declared counts as declared.
    pub fn add_to(self, app: &mut App) -> &mut App {
        let mut decoders = DECODERS.lock().unwrap_or_else(PoisonError::into_inner);
        decoders.extend(self.decode.map(|decode| (self.name, decode)));
        let world = app.world_mut();
        world.init_resource::<Numbers>();
        let Parts { all: parts, sums } = world.get_resource_or_init::<Parts>().into_inner();
        sums.extend(self.sum);
        match parts.iter_mut().find(|it| it.name == self.name) {
            Some(earlier) if self.decode.is_some() => *earlier = self,
            Some(_) => {}
            None => parts.push(self),
        }
        app
    }

    pub fn compared_component<T: Component + Serialize>() -> Self {
        Self {
            name: type_name::<T>(),
            take: |world, numbers| {
                let values = each::<T>(world, numbers).map(|(number, it)| (number, as_json(it)));
                Box::new(Compared(values.collect::<BTreeMap<_, _>>()))
            },
            decode: None,
            // A sum, so that the order of the entities does not matter.
            sum: Some(|world| {
                let Some(mut query) = world.try_query::<&T>() else { return 0 };
                query.iter(world).map(|it| checksum(it).unwrap_or(0)).fold(0, u64::wrapping_add)
            }),
        }
    }

    pub fn compared_resource<T: Resource + Serialize>() -> Self {
        Self {
            name: type_name::<T>(),
            take: |world, _| Box::new(Compared(as_json(&world.get_resource::<T>()))),
            decode: None,
            sum: Some(|world| checksum(&world.get_resource::<T>()).unwrap_or(0)),
        }
    }

    pub fn component<T: Component + Clone + Serialize + DeserializeOwned>() -> Self {
        Self {
            take: |world, numbers| {
                let copy = |(number, it)| (number, stored::<T>(it, world, numbers));
                Box::new(Components(each(world, numbers).map(copy).collect()))
            },
            decode: Some(decode::<Components<T>>),
            name: type_name::<T>(),
            sum: None,
        }
    }

    pub fn resource<T: Resource + Clone + Serialize + DeserializeOwned>() -> Self {
        Self {
            take: |world, numbers| {
                Box::new(OneResource(
                    world.get_resource::<T>().map(|it| stored(it, world, numbers)),
                ))
            },
            decode: Some(decode::<OneResource<T>>),
            name: type_name::<T>(),
            sum: None,
        }
    }

    pub fn computed_states<S: ComputedStates + Serialize + DeserializeOwned>() -> Self {
        Self {
            name: type_name::<State<S>>(),
            take: |world, _| Box::new(Present::<S>::of(world)),
            decode: Some(decode::<Present<S>>),
            sum: None,
        }
    }

    pub fn states<S: FreelyMutableState + Serialize + DeserializeOwned>() -> Self {
        Self {
            name: type_name::<State<S>>(),
            take: |world, _| Box::new(Mutable::<S>::of(world)),
            decode: Some(decode::<Mutable<S>>),
            sum: None,
        }
    }
}

fn each<'a, T: Component>(
    world: &'a World,
    numbers: &'a Numbers,
) -> impl Iterator<Item = (u32, &'a T)> {
    numbers.all().filter_map(|(number, entity)| Some((number, world.get(entity)?)))
}

/// What JSON cannot hold, such as a map with pairs for its keys, is compared by its checksum.
fn as_json(value: &impl Serialize) -> serde_json::Value {
    serde_json::to_value(value).unwrap_or_else(|_| checksum(value).into())
}

fn decode<V: Values + DeserializeOwned + 'static>(
    from: &mut dyn erased_serde::Deserializer,
) -> erased_serde::Result<Box<dyn Values>> {
    Ok(Box::new(erased_serde::deserialize::<V>(from)?))
}

fn stored<T: Component + Clone>(value: &T, world: &World, numbers: &Numbers) -> T {
    let mut copy = value.clone();
    T::map_entities(&mut copy, &mut numbers.to_stand_ins(world));
    copy
}

fn loaded<T: Component + Clone>(value: &T, world: &World) -> T {
    let mut copy = value.clone();
    T::map_entities(&mut copy, &mut world.resource::<Numbers>().to_entities());
    copy
}

#[derive(Serialize)]
#[serde(transparent)]
struct Compared<T>(T);

impl<T: Serialize> Values for Compared<T> {}

/// By the numbers of their entities.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Components<T>(BTreeMap<u32, T>);

impl<T: Component + Clone + Serialize> Values for Components<T> {
    fn put(&self, world: &mut World, outsiders: &[Entity]) {
        let numbered =
            world.resource::<Numbers>().all().map(|(it, entity)| (entity, self.0.get(&it)));
        let all: Vec<_> = numbered.chain(outsiders.iter().map(|entity| (*entity, None))).collect();
        for (entity, value) in all {
            let value = value.map(|it| loaded(it, world));
            match (world.get_entity_mut(entity), value) {
                (Ok(mut entity), Some(value)) => _ = entity.insert(value),
                (Ok(mut entity), None) => _ = entity.remove::<T>(),
                (Err(_), _) => {}
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct OneResource<T>(Option<T>);

impl<T: Resource + Clone + Serialize> Values for OneResource<T> {
    fn put(&self, world: &mut World, _: &[Entity]) {
        match &self.0 {
            Some(value) => world.insert_resource(loaded(value, world)),
            None => _ = world.remove_resource::<T>(),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct Present<S>(Option<S>);

impl<S: States> Present<S> {
    fn of(world: &World) -> Self {
        Self(world.get_resource::<State<S>>().map(|it| it.get().clone()))
    }
}

impl<S: States + Serialize> Values for Present<S> {
    fn put(&self, world: &mut World, _: &[Entity]) {
        match &self.0 {
            _ if *self == Self::of(world) => {}
            Some(present) => world.insert_resource(State::new(present.clone())),
            None => _ = world.remove_resource::<State<S>>(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Mutable<S> {
    present: Present<S>,
    /// With whether it is entered even if it is the present one.
    next: Option<(S, bool)>,
}

impl<S: FreelyMutableState> Mutable<S> {
    fn of(world: &World) -> Self {
        let next = match world.get_resource::<NextState<S>>() {
            Some(NextState::Pending(next)) => Some((next.clone(), true)),
            Some(NextState::PendingIfDifferent(next)) => Some((next.clone(), false)),
            Some(NextState::Unchanged) | None => None,
        };
        Self { present: Present::of(world), next }
    }
}

impl<S: FreelyMutableState + Serialize> Values for Mutable<S> {
    fn put(&self, world: &mut World, _: &[Entity]) {
        self.present.put(world, &[]);
        world.insert_resource(match self.next.clone() {
            Some((next, true)) => NextState::Pending(next),
            Some((next, false)) => NextState::PendingIfDifferent(next),
            None => NextState::Unchanged,
        });
    }
}
