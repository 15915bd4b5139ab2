//! Plays one random run after another, each from a new game or from a promising moment.

use alloc::format;
use alloc::vec::Vec;
use core::time::Duration;

use super::Search;
use super::archive::{Archive, Moment, Records};
use super::bug::Watch;
use super::fault::{Cause, Fault, Judge, Reached, catch};
use super::random_player::{RandomPlayer, spread};
use crate::failure::Failure;
use crate::game_loop::Loop;
use crate::harness::Harness;
use crate::harness::replaying::replaying;
use crate::random::Random;
use crate::replay::Door;
use crate::time::{Clock, ManualClock, RealInstant};
use crate::world::Game;

/// With a measure of progress, this share of the runs still begins with a new game and a new seed.
const SHARE_OF_NEW_GAMES: f32 = 0.05;
const SHORTEST_RUN: Duration = Duration::from_millis(500);
/// So a run from a moment lasts up to 16 s, and one from a new game up to 8 minutes.
const DOUBLINGS_FROM_MOMENT: f32 = 5.0;
const DOUBLINGS_FROM_NEW_GAME: f32 = 10.0;
/// The real clock is read once in this many frames.
const FRAMES_PER_LOOK_AT_CLOCK: u64 = 16;

/// What outlasts the runs of a search.
struct Exploration<'a, G> {
    archive: Archive<G>,
    random: Random,

    watch: &'a mut Watch,
}

impl<G> Exploration<'_, G> {
    fn has_time(&mut self) -> bool {
        self.watch.has_time(|effort| format!("Searching: {effort}"))
    }
}

impl<G: Game> Search<G> {
    /// Returns the first fault with its recording, or `None` once the time has run out.
    pub(super) fn explore(&mut self, watch: &mut Watch) -> Option<(Fault, Vec<u8>)> {
        let mut all =
            Exploration { archive: Archive::new(), random: Random::new(self.seed), watch };
        while all.has_time() {
            all.watch.effort.runs += 1;
            let is_new = all.random.chance(SHARE_OF_NEW_GAMES);
            let from = (!is_new).then(|| all.archive.choose(&mut all.random)).flatten();
            let records = from.as_ref().map_or_else(Records::default, |it| it.records.fork());
            let fault = catch(|reached| {
                let (play, doublings) = match &from {
                    Some(moment) => (self.go_on_from(moment, &records)?, DOUBLINGS_FROM_MOMENT),
                    None => (self.start(all.random.next_u64(), &records)?, DOUBLINGS_FROM_NEW_GAME),
                };
                let length = spread(SHORTEST_RUN, doublings, &mut all.random);
                self.play(play, length, &records, &mut all, reached)
            });
            if let Some(fault) = fault {
                return Some((fault, records.to_bytes(&[])));
            }
        }
        None
    }

    fn start(&mut self, seed: u64, records: &Records) -> Result<Harness<G>, Failure> {
        let door = Door::new().record(records.clone());
        let mut play =
            Harness::with_door(door, (self.new_game)(), self.settings.clone().or_seed(seed))?;
        play.running.omit_checksums();
        Ok(play)
    }

    fn go_on_from(&mut self, moment: &Moment<G>, records: &Records) -> Result<Harness<G>, Failure> {
        let clock = ManualClock::new();
        let running = moment.branch.go_on(
            clock.clone(),
            self.settings.clone(),
            records.clone(),
            |must_replay| {
                if !must_replay {
                    return Loop::start(
                        (self.new_game)(),
                        ManualClock::new(),
                        self.settings.clone(),
                    );
                }
                let door = replaying(&moment.records.to_bytes(&moment.branch.last_record()))?;
                let mut play = Harness::with_door(door, (self.new_game)(), self.settings.clone())?;
                while play.frame_by(RealInstant::MAX).is_some() {}
                Ok(play.running)
            },
        )?;
        Ok(Harness::around(running, clock))
    }

    fn play(
        &mut self,
        mut play: Harness<G>,
        length: Duration,
        records: &Records,
        all: &mut Exploration<G>,
        reached: &mut Reached,
    ) -> Result<(), Cause> {
        let mut player = RandomPlayer::new(&self.controls, &mut all.random);
        let end = play.clock.now() + length;
        let mut progress = self.progress.as_ref().map(|measure| measure(play.game()));
        reached.tick = play.ticks();
        while play.clock.now() < end && !play.has_ended() {
            let next_move = play.clock.now() + player.pause(&mut all.random);
            while let Some(frame) = play.frame_by(next_move) {
                all.watch.effort.ticks += frame.ticks;
                reached.tick = play.ticks();
                self.judge.look(&mut play)?;
                let now = self.progress.as_ref().map(|measure| measure(play.game()));
                let has_changed = core::mem::replace(&mut progress, now) != now;
                if let Some(now) = now.filter(|_| has_changed && !play.has_ended()) {
                    all.watch.effort.best_progress = all.watch.effort.best_progress.max(Some(now));
                    all.archive.offer(now, reached.tick, &mut all.random, || {
                        let branch = play.running.branch()?;
                        Some(Moment { branch, records: records.fork(), ticks: reached.tick })
                    });
                }
                if play.report().frames.is_multiple_of(FRAMES_PER_LOOK_AT_CLOCK) && !all.has_time()
                {
                    return Ok(());
                }
            }
            play.clock.set(next_move.max(play.clock.now()));
            player.make_move(&mut play, &mut all.random);
        }
        Judge::finish(play)
    }
}
