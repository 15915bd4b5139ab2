//! A disc flies and bounces until it is slow, and then lies there for anyone to pick up.

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;

use crate::arena::{Arena, dot};

pub const RADIUS: f32 = 7.0;
/// Speeds are in units a second.
const THROWN: f32 = 640.0;
const DEADLY: f32 = 210.0;
/// A disc can hit its thrower only after a bounce, and not so soon that nobody could dodge it.
const GRACE_TICKS: u32 = 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Disc {
    pub place: Interpolated<Vec2>,
    pub velocity: Vec2,
    pub thrower: usize,
    has_bounced: bool,
    /// In ticks.
    age: u32,
}

impl Disc {
    pub fn thrown(thrower: usize, from: Vec2, direction: Vec2) -> Self {
        Self {
            place: Interpolated::new(from),
            velocity: direction * THROWN,
            thrower,
            has_bounced: false,
            age: 0,
        }
    }

    pub fn is_deadly(&self) -> bool {
        self.velocity.length() > DEADLY
    }

    pub fn threatens(&self, player: usize) -> bool {
        self.is_deadly() && (self.thrower != player || (self.has_bounced && self.age > GRACE_TICKS))
    }

    /// Says whether it has bounced hard in this tick.
    pub fn fly<G>(&mut self, arena: &Arena, tick: &Tick<G>) -> bool {
        self.age = self.age.saturating_add(1);
        let mut place = self.place.get() + self.velocity * tick.seconds();
        let drag = if self.is_deadly() { 0.6 } else { 7.0 };
        self.velocity *= (1.0 - drag * tick.seconds()).max(0.0);
        let away = arena.push_out(&mut place, RADIUS).filter(|it| dot(*it, self.velocity) < 0.0);
        self.place.set(tick, place);
        if let Some(away) = away {
            self.velocity = (self.velocity - away * (2.0 * dot(away, self.velocity))) * 0.88;
            self.has_bounced = true;
        }
        away.is_some() && self.is_deadly()
    }
}
