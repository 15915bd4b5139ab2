//! Looks for a moment from which the game can no longer be won.
//!
//! The cells on the way to a win are known to be good. From each other place of the archive, a small
//! search of its own then tries to reach a good cell, and all on its way become good too. Where that
//! fails, the run to that place is followed to the move after which it left the good cells for ever.

use std::sync::{Arc, Mutex};

use tickwell_core::Random;

use crate::archive::{Archive, Source};
use crate::cause::{Cause, Stop, attempt};
use crate::cells::Eye;
use crate::controls::{Controls, Lever, Style};
use crate::explorer::{Explorer, play_and_look};
use crate::play::Play;
use crate::timeline::is_ending;
use crate::trail::{Move, Trail};
use crate::util::{Set, lock};

/// An inquiry gives up after this many steps with no new place, or half as many as the win took.
const LEAST_STALE_STEPS: u64 = 200_000;

pub(crate) struct DeadEnds {
    goal: &'static str,
    explorer: Explorer,
    good: Set<u64>,
    /// The places that are still to be tried, with the next at the end.
    candidates: Vec<Trail>,
    inquiry: Option<Inquiry>,
    /// A place from which no win was found, while the way to it is being tried.
    suspect: Option<Trail>,
    patience: u64,
    memory: usize,
}

struct Inquiry {
    from: Trail,
    archive: Mutex<Archive>,
    steps: u64,
    stale: u64,
    places: u64,
}

impl DeadEnds {
    /// For a search that took `steps` to win.
    pub fn new(goal: &'static str, steps: u64, has_cells: bool, memory: usize) -> Self {
        let explorer = Explorer::new(Eye::new(&Arc::default(), has_cells));
        let (good, candidates, inquiry, suspect) = Default::default();
        Self {
            goal,
            explorer,
            good,
            candidates,
            inquiry,
            suspect,
            patience: LEAST_STALE_STEPS.max(steps / 2),
            memory,
        }
    }

    /// Does one run's worth of work, and returns a dead end once it has one.
    pub fn advance(
        &mut self,
        play: &mut Play,
        (archive, win): (&Mutex<Archive>, &Trail),
        controls: &Controls,
        random: &mut Random,
    ) -> Result<Option<(Cause, Trail)>, Stop> {
        match self.inquiry.take() {
            Some(inquiry) => self.pursue(inquiry, play, controls, random),
            None => self.begin_next(play, archive, win, random).map(|()| None),
        }
    }

    /// Tries with all its patience to win from the end of a trail, and returns that as a dead end if it cannot.
    pub fn inquire(
        &mut self,
        from: &Trail,
        play: &mut Play,
        controls: &Controls,
        random: &mut Random,
    ) -> Result<Option<(Cause, Trail)>, Stop> {
        (self.suspect, self.inquiry) =
            (Some(from.clone()), Some(self.new_inquiry(from.clone(), random)));
        while let Some(inquiry) = self.inquiry.take() {
            if play.pulse().must_stop() {
                return Err(Stop::Halted);
            }
            let outcome = self.pursue(inquiry, play, controls, random);
            if matches!(outcome, Ok(Some(_)) | Err(Stop::Halted)) {
                return outcome;
            }
        }
        Ok(None)
    }

    fn new_inquiry(&self, from: Trail, random: &mut Random) -> Inquiry {
        let archive = Archive::with_lens(self.memory, self.explorer.eye.lens(), random.next_u64());
        Inquiry { from, archive: Mutex::new(archive), steps: 0, stale: 0, places: 0 }
    }

    fn pursue(
        &mut self,
        mut inquiry: Inquiry,
        play: &mut Play,
        controls: &Controls,
        random: &mut Random,
    ) -> Result<Option<(Cause, Trail)>, Stop> {
        let before = play.steps;
        let outcome = self.explore(&mut inquiry, play, controls, random);
        inquiry.note_run(play.steps - before);
        if let Ok(true) = outcome {
            let moves = play.trail().moves_since(&inquiry.from);
            self.mark_good(play, &inquiry.from, &moves)?;
        } else if inquiry.stale < self.patience
            || matches!(outcome, Err(Stop::Halted | Stop::Found(_)))
        {
            self.inquiry = Some(inquiry);
        } else if self.suspect.is_none() {
            self.suspect = Some(inquiry.from);
        } else {
            play.go_to(&inquiry.from)?;
            let cause = Cause::DeadEnd {
                last_move: describe_last_move(play, &inquiry.from),
                ticks_tried: inquiry.steps,
            };
            return Ok(Some((cause, inquiry.from)));
        }
        outcome.map(|_| None)
    }

    fn begin_next(
        &mut self,
        play: &mut Play,
        archive: &Mutex<Archive>,
        win: &Trail,
        random: &mut Random,
    ) -> Result<(), Stop> {
        let from = match self.suspect.clone() {
            Some(suspect) => {
                self.first_after_good(play, &suspect).inspect_err(|_| self.suspect = None)?
            }
            None => match self.candidates.pop() {
                Some(candidate) => {
                    play.go_to(&candidate)?;
                    Some(candidate)
                        .filter(|_| !self.good.contains(&self.explorer.eye.look(play).cell()))
                }
                None => return self.begin_round(play, archive, win),
            },
        };
        self.suspect.take_if(|_| from.is_none());
        self.inquiry = from.map(|from| self.new_inquiry(from, random));
        Ok(())
    }

    /// Lists the archive's places. The first of each region are tried before all others.
    fn begin_round(
        &mut self,
        play: &mut Play,
        archive: &Mutex<Archive>,
        win: &Trail,
    ) -> Result<(), Stop> {
        let archive = lock(archive);
        let lens = archive.settled_lens();
        if !lens.has_same_milestones(self.explorer.eye.lens()) {
            self.good.clear();
        }
        self.explorer.eye.set_lens(&lens);
        let regions = archive.regions().iter().filter(|region| !region.is_paused);
        let mut places: Vec<_> =
            regions.flat_map(|region| region.place_nodes().zip(0_u32..)).collect();
        places.sort_by_key(|(_, nth)| *nth);
        self.candidates = places.into_iter().rev().map(|(node, _)| node.trail.clone()).collect();
        drop(archive);
        self.mark_good(play, win.root(), &win.moves())
    }

    /// Says whether the run has won, or has come to a good cell.
    fn explore(
        &mut self,
        inquiry: &mut Inquiry,
        play: &mut Play,
        controls: &Controls,
        random: &mut Random,
    ) -> Result<bool, Stop> {
        let choice = lock(&inquiry.archive).choose(random);
        let (before, source) = (play.steps, choice.as_ref().map_or(Source::Nothing, |it| it.1));
        play.stop_at(Some(&Cause::Goal(self.goal)));
        let outcome = attempt(|| {
            play.go_to(choice.as_ref().map_or(&inquiry.from, |(trail, _)| trail))?;
            let is_good = |eye: &Eye| self.good.contains(&eye.sight.cell());
            self.explorer.run(
                play,
                (&inquiry.archive, source),
                (controls, Style::Plain),
                random,
                is_good,
            )
        });
        play.stop_at(None);
        lock(&inquiry.archive).charge(
            source,
            play.steps - before,
            self.explorer.first_region.take(),
        );
        match outcome {
            Err(Stop::Found(Cause::Goal(_))) => Ok(true),
            // Playing on from a rewind may win, but cannot be tried quickly.
            Err(Stop::NeedsHistory) => Ok(true),
            other => other,
        }
    }

    fn mark_good(&mut self, play: &mut Play, from: &Trail, moves: &[Move]) -> Result<(), Stop> {
        play.go_to(from)?;
        let (eye, good) = (&mut self.explorer.eye, &mut self.good);
        play_and_look(play, moves, 1, |play| _ = good.insert(eye.look(play).cell()))
    }

    /// The first moment of a trail after which it has no good cell.
    fn first_after_good(&mut self, play: &mut Play, trail: &Trail) -> Result<Option<Trail>, Stop> {
        play.go_to(trail.root())?;
        let mut first = None;
        play_and_look(play, &trail.moves(), 1, |play| {
            let sight = self.explorer.eye.look(play);
            if self.good.contains(&sight.cell()) {
                first = None;
            } else if first.is_none() && !sight.is_paused {
                first = Some(play.trail());
            }
        })?;
        Ok(first)
    }
}

impl Inquiry {
    fn note_run(&mut self, steps: u64) {
        let places =
            lock(&self.archive).regions().iter().map(|region| u64::from(region.places)).sum();
        self.steps += steps;
        self.stale = if places > self.places { 0 } else { self.stale + steps };
        self.places = self.places.max(places);
    }
}

/// What is held at the end of a trail, or else the last thing that was pressed.
fn describe_last_move(play: &Play, trail: &Trail) -> String {
    if !play.held().is_empty() {
        return format!("holding {}", Lever(play.held().to_vec()));
    }
    let last =
        trail.moves().into_iter().rev().filter(|next| !is_ending(next)).find_map(
            |next| match next {
                Move::Event(event) => Some(event),
                _ => None,
            },
        );
    last.map_or_else(|| "waiting".into(), |event| format!("a press of {}", Lever(vec![event])))
}
