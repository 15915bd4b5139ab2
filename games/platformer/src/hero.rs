//! How the hero runs, jumps, and meets walls and lifts.

use crate::{Act, Lift, Tile};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tickwell::prelude::*;

pub(crate) const HALF_WIDTH: f32 = 0.35;
pub(crate) const TALLNESS: f32 = 0.9;
const RUN_SPEED: f32 = 7.0;
const JUMP_SPEED: f32 = 17.0;
const FALL_SPEED: f32 = 22.0;
const GRAVITY: f32 = 50.0;
/// A jump still works this many seconds after running off an edge.
const GRACE: f32 = 0.08;
/// A jump that is pressed this long before landing still counts.
const EARLY_JUMP: Duration = Duration::from_millis(100);
/// A body that overlaps something by less than this only rests against it.
const SKIN: f32 = 0.01;

/// The player's character.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hero {
    pub(crate) feet: Interpolated<Vec2>,
    /// −1 for left, and 1 for right.
    pub(crate) facing: f32,
    falling: f32,
    footing: Footing,
    grace: f32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Footing {
    Air,
    Ground,
    Lift(usize),
}

impl Hero {
    /// A hero who stands with their feet at this place.
    pub fn at(feet: Vec2) -> Self {
        let feet = Interpolated::new(feet);
        Self { feet, facing: 1.0, falling: 0.0, footing: Footing::Ground, grace: 0.0 }
    }

    /// The middle of the hero's feet.
    pub fn feet(&self) -> Vec2 {
        self.feet.get()
    }

    /// The tile that holds the middle of the hero's body.
    pub fn tile(&self) -> Tile {
        (self.feet().x.floor() as i32, (self.feet().y - TALLNESS / 2.0).floor() as i32)
    }

    /// Whether the hero is on the ground or on a lift.
    pub fn is_standing(&self) -> bool {
        self.footing != Footing::Air
    }

    /// Moves for one tick. The lifts must already have moved.
    pub(crate) fn run<G: Game>(
        &mut self,
        tick: &mut Tick<G>,
        actions: &mut Actions<Act>,
        lifts: &[Lift],
        is_solid: impl Fn(Tile) -> bool,
    ) {
        let seconds = tick.seconds();
        let push = actions.axis(Act::Left, Act::Right);
        if push != 0.0 {
            self.facing = push.signum();
        }
        self.jump_or_fall(actions, seconds);

        let before = self.feet();
        let mut step = Vec2::new(push * RUN_SPEED, self.falling) * seconds;
        if let Footing::Lift(index) = self.footing {
            step += lifts[index].moved;
        }
        let (feet, _) = slide(before, Vec2::new(step.x, 0.0), &is_solid);
        let (mut feet, is_stopped) = slide(feet, Vec2::new(0.0, step.y), &is_solid);

        self.footing = if is_stopped && step.y > 0.0 { Footing::Ground } else { Footing::Air };
        // A ceiling sweeps the hero off a lift that rises past it.
        let has_room =
            |lift: &Lift| !tiles_at(Vec2::new(feet.x, lift.corner().y), 0.0).any(&is_solid);
        if let Some(index) = lifts.iter().position(|it| lands_on(it, before, feet) && has_room(it))
        {
            feet.y = lifts[index].corner().y;
            self.footing = Footing::Lift(index);
        }
        if is_stopped || self.is_standing() {
            self.falling = 0.0;
        }
        self.feet.set(tick, feet);
    }

    fn jump_or_fall(&mut self, actions: &mut Actions<Act>, seconds: f32) {
        self.grace = if self.is_standing() { GRACE } else { (self.grace - seconds).max(0.0) };
        if self.grace > 0.0 && actions.consume(Act::Jump, EARLY_JUMP) {
            (self.falling, self.grace) = (-JUMP_SPEED, 0.0);
        }
        let is_cut_short = self.falling < 0.0 && !actions.held(Act::Jump);
        let gravity = if is_cut_short { 2.0 * GRAVITY } else { GRAVITY };
        self.falling = (self.falling + gravity * seconds).min(FALL_SPEED);
    }
}

/// Whether feet that were above a lift have come down to it, or it has come up to them.
fn lands_on(lift: &Lift, before: Vec2, after: Vec2) -> bool {
    let Vec2 { x: left, y: top } = lift.corner();
    let is_over = after.x + HALF_WIDTH > left && after.x - HALF_WIDTH < left + Lift::WIDTH;
    is_over && before.y <= top - lift.moved.y + SKIN && after.y >= top
}

/// The tiles that the hero's body overlaps, if it is made wider by `reach` on each side.
pub(crate) fn tiles_at(feet: Vec2, reach: f32) -> impl Iterator<Item = Tile> {
    let span = |low: f32, high: f32| (low + SKIN).floor() as i32..=(high - SKIN).floor() as i32;
    let columns = span(feet.x - HALF_WIDTH - reach, feet.x + HALF_WIDTH + reach);
    columns.flat_map(move |column| span(feet.y - TALLNESS, feet.y).map(move |row| (column, row)))
}

/// Moves along one axis as far as the walls allow, and says whether one was in the way.
fn slide(mut feet: Vec2, step: Vec2, is_solid: impl Fn(Tile) -> bool) -> (Vec2, bool) {
    // No part is longer than half a tile, so that a low tick rate cannot skip a wall.
    let parts = (2.0 * (step.x + step.y).abs()).ceil();
    for _ in 0..parts as u32 {
        feet += step * (1.0 / parts);
        // A falling body looks a little ahead, so that it finds the floor at a high tick rate too.
        let ahead = Vec2::new(0.0, if step.y > 0.0 { 2.0 * SKIN } else { 0.0 });
        let Some((column, row)) = tiles_at(feet + ahead, 0.0).find(|&tile| is_solid(tile)) else {
            continue;
        };
        let (left, top) = (column as f32, row as f32);
        if step.x != 0.0 {
            feet.x = if step.x > 0.0 { left - HALF_WIDTH } else { left + 1.0 + HALF_WIDTH };
        } else {
            feet.y = if step.y > 0.0 { top } else { top + 1.0 + TALLNESS };
        }
        return (feet, true);
    }
    (feet, false)
}
