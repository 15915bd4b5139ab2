//! One turn of the program, as plain data: what it is given, and what it gives back.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::{GameInstant, Missed, Random, Schedule, TimerId, Timers};

use crate::memory::Image;
use crate::request::{Request, Timing};
use crate::view::View;

#[derive(Serialize, Deserialize)]
pub struct Turn {
    pub job: Job,
    pub world: World,
    pub view: View,
    pub requests: Vec<Request>,
    /// Whether the program has asked for typed text.
    pub wants_text: bool,
    /// Whether it has reached the goal of a search.
    pub is_at_goal: bool,
    /// Why its callback has refused the state, if it has.
    pub refusal: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Job {
    Tick,
    /// The optional task with this place among them.
    Task(usize),
    /// Only the state is put in place, to see whether the program accepts it.
    Load,
    Draw,
}

impl Turn {
    pub fn new(job: Job, world: World, view: View) -> Self {
        let requests = Vec::new();
        Self { job, world, view, requests, wants_text: false, is_at_goal: false, refusal: None }
    }
}

/// All that a turn can change.
#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    pub image: Image,
    pub random: Random,
    pub timers: NumberedTimers,
}

impl World {
    pub fn new(seed: u64) -> Self {
        Self { image: Image::default(), random: Random::new(seed), timers: Default::default() }
    }
}

/// Timers that are known by numbers of the program's choice. A game that starts none pays nothing for them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct NumberedTimers {
    now: GameInstant,
    running: Option<Box<Running>>,
}

/// This is stored data.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Running {
    #[serde(with = "tickwell::saved")]
    timers: Timers<i32>,
    ids: BTreeMap<i32, TimerId>,
}

impl NumberedTimers {
    pub fn set(&mut self, number: i32, timing: Option<Timing>) {
        let Running { timers, ids } = &mut **self.running.get_or_insert_default();
        timers.advance_to(self.now);
        ids.remove(&number).and_then(|id| timers.cancel(id));
        if let Some(Timing { delay, period }) = timing {
            let repeating = Schedule::every(period).map(|it| it.first_after(delay));
            let schedule = repeating.unwrap_or(Schedule::after(delay)).missed(Missed::Merge);
            ids.insert(number, timers.add(schedule, number));
        }
    }

    pub fn left(&self, number: i32) -> Option<Duration> {
        let Running { timers, ids } = self.running.as_deref()?;
        timers.remaining(*ids.get(&number)?)
    }

    /// Gives the timers that have fired by `now`, and how often each has.
    pub fn advance_to(&mut self, now: GameInstant) -> Vec<(i32, u64)> {
        self.now = now;
        let Some(Running { timers, ids }) = self.running.as_deref_mut() else { return Vec::new() };
        timers.advance_to(now);
        let mut fired = Vec::new();
        while let Some(firing) = timers.pop() {
            fired.push((firing.payload, firing.count));
            if timers.remaining(firing.id).is_none() {
                ids.remove(&firing.payload);
            }
        }
        fired
    }
}
