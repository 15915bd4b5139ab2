//! How a duellist runs, dashes and aims.

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;

use crate::arena::{Arena, CENTRE, direction, dot};
use crate::controls::Intent;

pub const RADIUS: f32 = 13.0;
/// Speeds are in units a second.
const RUNNING: f32 = 215.0;
const DASHING: f32 = 560.0;
/// A dash lasts for the first so many of the ticks until the next one.
const DASH_TICKS: u32 = 11;
pub const BETWEEN_DASHES: u32 = 55;
/// A throw that is within about 25 degrees of the rival goes straight there, since keys have only eight
/// directions. This is the cosine of that.
const AIM_ASSIST: f32 = 0.9;

#[derive(Clone, Serialize, Deserialize)]
pub struct Duellist {
    pub place: Interpolated<Vec2>,
    velocity: Vec2,
    pub facing: Vec2,
    pub discs: u32,
    pub until_dash: u32,
    pub is_down: bool,
}

impl Duellist {
    pub fn new(player: usize) -> Self {
        let facing = Vec2::new(if player == 0 { 1.0 } else { -1.0 }, 0.0);
        let place = Interpolated::new(CENTRE - facing * 320.0);
        Self { place, velocity: Vec2::ZERO, facing, discs: 2, until_dash: 0, is_down: false }
    }

    pub fn is_dashing(&self) -> bool {
        self.until_dash > BETWEEN_DASHES - DASH_TICKS
    }

    pub fn run<G>(&mut self, intent: Intent, arena: &Arena, tick: &Tick<G>) {
        self.until_dash = self.until_dash.saturating_sub(1);
        if intent.run.length() > 0.2 && !self.is_dashing() {
            self.facing = direction(intent.run);
        }
        if intent.dashes && self.until_dash == 0 {
            self.until_dash = BETWEEN_DASHES;
        }
        let grip = (16.0 * tick.seconds()).min(1.0);
        self.velocity = match self.is_dashing() {
            true => self.facing * DASHING,
            false => self.velocity + (intent.run * RUNNING - self.velocity) * grip,
        };
        let mut place = self.place.get() + self.velocity * tick.seconds();
        arena.push_out(&mut place, RADIUS);
        self.place.set(tick, place);
    }

    /// The direction of a throw.
    pub fn aim(&self, target: Option<Vec2>, rival: Vec2) -> Vec2 {
        let to = |place: Vec2| direction(place - self.place.get());
        let assisted = Some(to(rival)).filter(|it| dot(*it, self.facing) > AIM_ASSIST);
        target.map(to).filter(|it| *it != Vec2::ZERO).or(assisted).unwrap_or(self.facing)
    }
}
