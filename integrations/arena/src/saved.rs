//! The game's state as plain data, since a hecs world can be neither cloned nor serialised as it is.

use hecs::{Component, World};
use serde::{Deserialize, Serialize};

use crate::entities::{Body, Drone, Shot};
use crate::level::Level;

/// It keeps the order within each kind of entity, but no `Entity`: hold none from one tick to the next.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    #[serde(flatten)]
    level: Level,
    entities: Kinds,
}

#[derive(Serialize, Deserialize)]
struct Kinds {
    drones: Vec<(Body, Drone)>,
    shots: Vec<(Body, Shot)>,
}

impl Saved {
    pub fn pack(level: &Level, world: &World) -> Self {
        Self { level: level.clone(), entities: Kinds { drones: all(world), shots: all(world) } }
    }

    pub fn unpack(self) -> (Level, World) {
        let mut world = World::from_iter(self.entities.drones);
        world.extend(self.entities.shots);
        (self.level, world)
    }
}

fn all<T: Component + Clone>(world: &World) -> Vec<(Body, T)> {
    world.query::<(&Body, &T)>().iter().map(|(body, it)| (body.clone(), it.clone())).collect()
}
