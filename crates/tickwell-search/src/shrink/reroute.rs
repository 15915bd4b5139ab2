//! Looks for another way through the cells of a run, which takes fewer events.
//!
//! Cuts alone hardly shorten a deep run, since each one upsets the timing of all that follows. So this
//! goes along the run from its start. It plays short, sparing runs from the cheapest ways that it has to
//! the cells so far, and keeps those that come to a later cell more cheaply. Loops drop out by that too.

use tickwell_core::{Event, Random};

use super::{OutOfTime, Shrinker};
use crate::cause::Stop;
use crate::cells::Eye;
use crate::controls::{Controls, Player, Style};
use crate::explorer::play_and_look;
use crate::play::Play;
use crate::timeline::Timeline;
use crate::trail::{Length, Trail};
use crate::util::{Map, index_below, spread};

/// Here waiting is nearly free, since only events have to be read.
const STEPS_PER_EVENT: i64 = 128;
const RUNS_PER_CELL: u32 = 16;
/// A run begins behind the cursor, by a number of cells that has up to this many doublings.
const DOUBLINGS_BEHIND: f32 = 5.0;
/// Where no run gets on, one event of what has been saved is given up after this many runs.
const RUNS_PER_EVENT_GIVEN_UP: u32 = 48;
/// The share of the runs that make the original's moves, and not random ones.
const SHARE_OF_GUIDED_RUNS: f32 = 0.25;
const RUNS_AT_THE_END: u32 = 1024;

/// A moment of the original run.
struct Waypoint {
    length: Length,
    held: Vec<Event>,
    /// The cheapest way to its cell so far.
    best: Trail,
}

impl Waypoint {
    fn saving(&self) -> i64 {
        cost(self.length) - cost(self.best.length())
    }
}

fn cost(length: Length) -> i64 {
    i64::from(length.events) * STEPS_PER_EVENT + i64::from(length.steps)
}

struct Route {
    timeline: Timeline,
    waypoints: Vec<Waypoint>,
    /// The last waypoint in each cell.
    places: Map<u64, usize>,
}

impl Shrinker<'_> {
    pub(super) fn reroute(
        &mut self,
        eye: &mut Eye,
        controls: &Controls,
        random: &mut Random,
    ) -> Result<(), OutOfTime> {
        let timeline = self.original.timeline.clone();
        let mut route = Route { timeline, waypoints: Vec::new(), places: Map::default() };
        let (root, moves) = (self.best.root().clone(), self.best.moves());
        self.shows(|play| {
            play.go_to(&root)?;
            let interval = eye.interval(play);
            play_and_look(play, &moves, interval, |play| {
                route.add_waypoint(eye.look(play).cell(), play)
            })
        });
        // In a game with no cells to tell apart there is no route to follow.
        if route.places.len() < 4 {
            return Ok(());
        }
        let (mut cursor, mut wanted_saving, mut runs) = (0, 0, 0);
        while runs < RUNS_AT_THE_END || cursor + 1 < route.waypoints.len() {
            self.check_time()?;
            let from = route.choose_start(cursor, random);
            if let Some(trail) = self.shows(|play| route.run(from, play, eye, controls, random)) {
                self.offer(trail, 0);
            }
            runs += 1;
            let has_saving =
                |place: &usize| route.waypoints[*place].saving() >= wanted_saving - STEPS_PER_EVENT;
            match (cursor + 1..route.waypoints.len()).find(has_saving) {
                Some(next) if runs >= RUNS_PER_CELL => {
                    (cursor, runs) = (next, 0);
                    wanted_saving = wanted_saving.max(route.waypoints[next].saving());
                }
                None if runs.is_multiple_of(RUNS_PER_EVENT_GIVEN_UP) => {
                    wanted_saving -= STEPS_PER_EVENT
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Route {
    fn add_waypoint(&mut self, cell: u64, play: &mut Play) {
        if self.places.get(&cell).is_some_and(|place| place + 1 == self.waypoints.len()) {
            return;
        }
        let earlier = self.places.insert(cell, self.waypoints.len());
        let best = earlier.map_or_else(|| play.trail(), |place| self.waypoints[place].best.clone());
        self.waypoints.push(Waypoint { length: play.length(), held: play.held().to_vec(), best });
    }

    /// The one with the most saved, of a few waypoints at the cursor or a little behind it.
    fn choose_start(&self, cursor: usize, random: &mut Random) -> usize {
        let behind = spread(1.0, DOUBLINGS_BEHIND, random) as usize;
        let candidates = [(); 3].map(|()| cursor.saturating_sub(index_below(behind, random)));
        candidates.into_iter().max_by_key(|place| self.waypoints[*place].saving()).unwrap_or(cursor)
    }

    fn run(
        &mut self,
        from: usize,
        play: &mut Play,
        eye: &mut Eye,
        controls: &Controls,
        random: &mut Random,
    ) -> Result<(), Stop> {
        let start = &self.waypoints[from];
        play.go_to(&start.best)?;
        let (interval, at) = (eye.interval(play), start.length.steps);
        let steps = interval * spread(6.0, 4.0, random) as u32;
        if random.chance(0.3) {
            // What moves by itself may have to come round first.
            if random.chance(0.5) {
                play.hold_only(&[]);
            }
            play.wait(interval * spread(1.0, 7.0, random) as u32)?;
        }
        if random.chance(SHARE_OF_GUIDED_RUNS) {
            play.hold_only(&start.held);
            let moves = self.timeline.between(at..at.saturating_add(steps));
            return play_and_look(play, &moves, interval, |play| self.offer(from, eye, play));
        }
        let mut player = Player::new(controls, Style::Sparing, play, random);
        for _ in 0..steps / interval {
            (0..interval).try_for_each(|_| player.step(play, random))?;
            self.offer(from, eye, play);
        }
        Ok(())
    }

    fn offer(&mut self, from: usize, eye: &mut Eye, play: &mut Play) {
        let Some(&place) = self.places.get(&eye.look(play).cell()).filter(|place| **place > from)
        else {
            return;
        };
        let waypoint = &mut self.waypoints[place];
        if cost(play.length()) < cost(waypoint.best.length()) {
            waypoint.best = play.trail();
        }
    }
}
