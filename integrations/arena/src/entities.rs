//! The components.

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
