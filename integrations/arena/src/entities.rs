//! The components, and a hecs world that can be copied and saved.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickwell::Interpolated;

#[derive(Clone, Serialize, Deserialize)]
pub struct Body {
    pub place: Interpolated<Vec2>,
    pub velocity: Vec2,
}

impl Body {
    pub fn new(place: Vec2, velocity: Vec2) -> Self {
        Self { place: Interpolated::new(place), velocity }
    }

    pub fn is_near(&self, place: Vec2, reach: f32) -> bool {
        self.place.get().distance_squared(place) < reach * reach
    }
}

/// An enemy that homes in on the player.
#[derive(Clone, Serialize, Deserialize)]
pub struct Drone {
    pub speed: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shot {
    pub is_hostile: bool,
}

/// hecs does not know how to copy a component, so copies and saves go by way of [`Rows`]. That keeps
/// the order within each kind of entity, but no `Entity`: hold none from one tick to the next.
#[derive(Default, Serialize, Deserialize)]
#[serde(from = "Rows", into = "Rows")]
pub struct Entities(pub hecs::World);

#[derive(Serialize, Deserialize)]
struct Rows {
    drones: Vec<(Body, Drone)>,
    shots: Vec<(Body, Shot)>,
}

impl Entities {
    fn rows(&self) -> Rows {
        Rows { drones: self.all(), shots: self.all() }
    }

    fn all<T: hecs::Component + Clone>(&self) -> Vec<(Body, T)> {
        self.0.query::<(&Body, &T)>().iter().map(|(body, it)| (body.clone(), it.clone())).collect()
    }
}

impl From<Entities> for Rows {
    fn from(entities: Entities) -> Self {
        entities.rows()
    }
}

impl From<Rows> for Entities {
    fn from(rows: Rows) -> Self {
        let mut world = hecs::World::new();
        world.extend(rows.drones);
        world.extend(rows.shots);
        Self(world)
    }
}

impl Clone for Entities {
    fn clone(&self) -> Self {
        self.rows().into()
    }
}
