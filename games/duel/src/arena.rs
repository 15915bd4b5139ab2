//! The walls and the pillars. All of it is arithmetic and square roots, which every machine does alike.

use serde::{Deserialize, Serialize};
use tickwell::{Random, Vec2};

/// The width of the canvas.
pub const WIDTH: f32 = 800.0;
/// The height of the canvas.
pub const HEIGHT: f32 = 520.0;
pub const CENTRE: Vec2 = Vec2::new(400.0, 276.0);
/// From the centre to the walls, before they close in.
pub const FULL_REACH: Vec2 = Vec2::new(380.0, 212.0);
const LEAST_REACH: Vec2 = Vec2::new(130.0, 80.0);
/// The walls close in between these ticks of a round, so that nobody can hide.
const CLOSING: [u32; 2] = [900, 1800];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Arena {
    /// The centre and the radius of each.
    pub pillars: Vec<(Vec2, f32)>,
    /// How many ticks the round has lasted.
    pub age: u32,
}

impl Arena {
    /// Each pillar has a twin across the centre, so that both sides are alike.
    pub fn new(random: &mut Random) -> Self {
        let mut pillars = Vec::new();
        for x in [-215.0, -90.0] {
            let from_centre =
                Vec2::new(x + random.between(-15.0, 15.0), random.between(-140.0, 140.0));
            let radius = random.between(18.0, 36.0);
            pillars.extend([(CENTRE + from_centre, radius), (CENTRE - from_centre, radius)]);
        }
        Self { pillars, age: 0 }
    }

    pub fn reach(&self) -> Vec2 {
        let [start, end] = CLOSING;
        let closed = (self.age.clamp(start, end) - start) as f32 / (end - start) as f32;
        FULL_REACH + (LEAST_REACH - FULL_REACH) * closed
    }

    /// Lets a tick pass. A pillar that a wall comes near to crumbles, so that nobody is squeezed.
    pub fn advance(&mut self) {
        self.age = self.age.saturating_add(1);
        let reach = self.reach();
        self.pillars.retain(|(at, radius)| {
            (at.x - CENTRE.x).abs() + radius + 28.0 < reach.x
                && (at.y - CENTRE.y).abs() + radius + 28.0 < reach.y
        });
    }

    /// Moves a circle out of what it has run into, and returns the direction in which it was pushed.
    pub fn push_out(&self, place: &mut Vec2, radius: f32) -> Option<Vec2> {
        let before = *place;
        for (pillar, its_radius) in &self.pillars {
            if (*place - *pillar).length() < radius + its_radius {
                *place = *pillar + direction(*place - *pillar) * (radius + its_radius);
            }
        }
        let reach = self.reach() - Vec2::new(radius, radius);
        place.x = place.x.clamp(CENTRE.x - reach.x, CENTRE.x + reach.x);
        place.y = place.y.clamp(CENTRE.y - reach.y, CENTRE.y + reach.y);
        (*place != before).then(|| direction(*place - before))
    }
}

/// The vector of length 1 that points the same way, or zero.
pub fn direction(vector: Vec2) -> Vec2 {
    if vector.length() > 1e-6 { vector * vector.length().recip() } else { Vec2::ZERO }
}

pub fn dot(one: Vec2, other: Vec2) -> f32 {
    one.x * other.x + one.y * other.y
}
