//! A run as moves at their steps, which is the form in which they can be moved and cut.

use std::ops::Range;

use tickwell_core::Event;

use crate::cause::Stop;
use crate::play::{Play, ending_of, ends};
use crate::trail::{Move, Trail, append};

/// A changed run is played from the last multiple of this many steps before the change.
const STEPS_BETWEEN_STOPS: u32 = 32;

#[derive(Clone, Default)]
pub(crate) struct Timeline {
    /// All moves but the waits, each with the number of steps before it, in order.
    pub moves: Vec<(u32, Move)>,
    pub end: u32,
}

impl Timeline {
    pub fn of(moves: Vec<Move>) -> Self {
        let mut this = Self::default();
        for next in moves {
            match next {
                Move::Wait(steps) => this.end = this.end.saturating_add(steps),
                next => this.moves.push((this.end, next)),
            }
        }
        this
    }

    /// The moves and the waits of some of its steps.
    pub fn between(&self, steps: Range<u32>) -> Vec<Move> {
        let first = self.moves.partition_point(|(at, _)| *at < steps.start);
        let (mut moves, mut now) = (Vec::new(), steps.start);
        for (at, next) in self.moves[first..].iter().take_while(|(at, _)| *at < steps.end) {
            append(&mut moves, Move::Wait(at - std::mem::replace(&mut now, *at)));
            moves.push(next.clone());
        }
        append(&mut moves, Move::Wait(steps.end.saturating_sub(now)));
        moves
    }

    /// The place of the move that ends the effect of the one at `place`.
    pub fn ending_of(&self, place: usize) -> Option<usize> {
        let Move::Event(event) = &self.moves[place].1 else { return None };
        ending_of(event)?;
        let is_ending =
            |(_, next): &(u32, Move)| matches!(next, Move::Event(it) if ends(it, event));
        Some(place + 1 + self.moves[place + 1..].iter().position(is_ending)?)
    }

    /// Without some steps. What is held after them is still held.
    pub fn without_steps(&self, cut: Range<u32>) -> Self {
        let is_needed = |place: usize, next: &Move| {
            is_ending(next)
                || matches!(next, Move::Event(it) if ending_of(it).is_some())
                    && self.ending_of(place).is_none_or(|ending| self.moves[ending].0 >= cut.end)
        };
        let shifted = |at: u32| at - (at.clamp(cut.start, cut.end) - cut.start);
        let kept = self
            .moves
            .iter()
            .enumerate()
            .filter(|(place, (at, it))| !cut.contains(at) || is_needed(*place, it));
        Self {
            moves: kept.map(|(_, (at, it))| (shifted(*at), it.clone())).collect(),
            end: shifted(self.end),
        }
    }
}

/// Whether a move only undoes an earlier one. It is left out by itself once that has gone.
pub(crate) fn is_ending(next: &Move) -> bool {
    matches!(
        next,
        Move::Event(Event::Released(_) | Event::PadMoved(_, _, 0.0) | Event::Focused(true))
    )
}

/// A timeline with trails along it, so that a variation of it need not be played from the start.
#[derive(Default)]
pub(crate) struct Original {
    pub timeline: Timeline,
    stops: Vec<Trail>,
}

impl Original {
    pub fn new(root: &Trail, timeline: Timeline) -> Self {
        let mut this = Self { timeline: Timeline::default(), stops: vec![root.clone()] };
        this.replace(timeline, 0);
        this
    }

    /// Becomes a timeline that is the same as this one before the step `changed`.
    pub fn replace(&mut self, timeline: Timeline, changed: u32) {
        self.stops.truncate(1 + (changed / STEPS_BETWEEN_STOPS) as usize);
        for stop in self.stops.len() as u32..timeline.end.div_ceil(STEPS_BETWEEN_STOPS) {
            let moves =
                timeline.between((stop - 1) * STEPS_BETWEEN_STOPS..stop * STEPS_BETWEEN_STOPS);
            self.stops.push(self.stops[stop as usize - 1].then(&moves));
        }
        self.timeline = timeline;
    }

    /// Goes to a step that is no later than `changed`, and returns it.
    pub fn go_before(&self, changed: u32, play: &mut Play) -> Result<u32, Stop> {
        let stop = (changed / STEPS_BETWEEN_STOPS).min(self.stops.len() as u32 - 1);
        play.go_to(&self.stops[stop as usize])?;
        Ok(stop * STEPS_BETWEEN_STOPS)
    }
}
