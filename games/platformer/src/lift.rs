//! Lifts, which go to and fro on a track and rest at its ends.

use crate::Level;
use serde::{Deserialize, Serialize};
use tickwell::prelude::*;

/// In tiles a second.
const SPEED: f32 = 3.0;
/// How many seconds a lift rests at each end.
const REST: f32 = 1.0;

/// A moving platform. The hero can jump through it from below.
#[derive(Clone, Serialize, Deserialize)]
pub struct Lift {
    pub(crate) corner: Interpolated<Vec2>,
    pub(crate) ends: [Vec2; 2],
    /// How far it moved in the latest tick.
    pub(crate) moved: Vec2,
    /// The seconds that one way takes.
    trip: f32,
    /// The seconds since its present round began.
    clock: f32,
}

impl Lift {
    /// In tiles.
    pub const WIDTH: f32 = 2.0;

    pub(crate) fn all_in(level: &Level) -> Vec<Self> {
        let left_halves = level.find(b'=').filter(|&(x, y)| level.mark((x + 1, y)) == b'=');
        left_halves
            .map(|(x, y)| {
                let right = level.track((x + 1, y), (1, 0), b'-');
                let up = level.track((x, y), (0, -1), b'|');
                let home = Vec2::new(x as f32, y as f32);
                Self {
                    corner: Interpolated::new(home),
                    ends: [home, home + Vec2::new(right, -up)],
                    moved: Vec2::ZERO,
                    trip: right.max(up).max(1.0) / SPEED,
                    clock: 0.0,
                }
            })
            .collect()
    }

    /// Its top left corner.
    pub fn corner(&self) -> Vec2 {
        self.corner.get()
    }

    pub(crate) fn travel<G: Game>(&mut self, tick: &mut Tick<G>) {
        let half = REST + self.trip;
        self.clock = (self.clock + tick.seconds()) % (2.0 * half);
        let share_since = |start: f32| ((self.clock - start - REST) / self.trip).clamp(0.0, 1.0);
        let [home, away] = self.ends;
        let corner = home + (away - home) * (share_since(0.0) - share_since(half));
        self.moved = corner - self.corner.get();
        self.corner.set(tick, corner);
    }
}
