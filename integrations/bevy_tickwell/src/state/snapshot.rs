//! All of a game's declared state at one moment.

use std::fmt;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::numbers::Census;
use super::part::{Values, decoder_of};
use super::{Numbers, Parts};
use crate::clocks;

const OWN_FIELD: &str = "the steps' time and the list of entities";

/// It is encoded as a struct with a field for each part, so that a replay can name the part that differs.
#[derive(Default)]
pub struct Snapshot {
    parts: Vec<(&'static str, Box<dyn Values>)>,
    /// A game has none before its `Startup`.
    own: Option<Own>,
}

#[derive(Serialize, Deserialize)]
struct Own {
    elapsed: Duration,
    timestep: Duration,
    entities: Census,
}

impl Snapshot {
    pub fn of(world: &World) -> Self {
        let (Some(parts), Some(numbers), Some(fixed)) = (
            world.get_resource::<Parts>(),
            world.get_resource::<Numbers>(),
            world.get_resource::<Time<Fixed>>(),
        ) else {
            return Self::default();
        };
        let (elapsed, timestep) = (fixed.elapsed(), fixed.timestep());
        Self {
            parts: parts.all.iter().map(|part| (part.name, (part.take)(world, numbers))).collect(),
            own: Some(Own { elapsed, timestep, entities: numbers.census(world) }),
        }
    }

    pub fn is_before_startup(&self) -> bool {
        self.own.is_none()
    }

    pub fn put(&self, world: &mut World) {
        let Some(own) = &self.own else { return };
        let present = world.get_resource::<Numbers>().map(|it| it.census(world));
        let has_other_entities = present.as_ref() != Some(&own.entities);
        let outsiders = Numbers::restore(&own.entities, world);
        let put_parts = |world: &mut World| {
            self.parts.iter().for_each(|(_, values)| values.put(world, &outsiders));
        };
        put_parts(world);
        Numbers::despawn_strays(world);
        // Observers of the entities that have come or gone may have changed the values again.
        if has_other_entities {
            put_parts(world);
            world.flush();
        }
        clocks::set_elapsed::<Fixed>(world, own.elapsed);
        world.resource_mut::<Time<Fixed>>().set_timestep(own.timestep.max(Duration::from_nanos(1)));
    }
}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("World", self.parts.len() + 1)?;
        for (name, values) in &self.parts {
            fields.serialize_field(name, &**values as &dyn erased_serde::Serialize)?;
        }
        fields.serialize_field(OWN_FIELD, &self.own)?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Snapshot {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the declared state of a Bevy game")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            match decoder_of(&name) {
                Some((name, decode)) => {
                    self.parts.push((name, fields.next_value_seed(Decoder(decode))?));
                }
                None if name == OWN_FIELD => self.own = fields.next_value()?,
                None => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}

struct Decoder(super::part::Decode);

impl<'de> DeserializeSeed<'de> for Decoder {
    type Value = Box<dyn Values>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        self.0(&mut <dyn erased_serde::Deserializer>::erase(from)).map_err(D::Error::custom)
    }
}
