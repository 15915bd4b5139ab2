//! Cuts frames and events from a recording, for as long as the same thing still goes wrong.

use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

use super::Search;
use super::bug::{Shrinking, Watch};
use super::fault::Fault;
use super::take::{Kind, Take};
use crate::replay::Replay;
use crate::world::Game;

/// Time is cut in pieces down to this part of the whole.
const FINEST_CUT_OF_TIME: usize = 64;
/// With at most this many presses left, the stretch between each two of them is tried as well.
const FEW_PRESSES: usize = 48;

struct Shrinker<'a, G> {
    search: &'a mut Search<G>,
    watch: &'a mut Watch,
    best: Take,
    fault: Fault,
    has_time: bool,
    has_shrunk: bool,
}

impl<G: Game> Search<G> {
    /// The fault, and the shortest recording of it that was found. `None` if nothing goes wrong.
    pub(super) fn shrink_take(
        &mut self,
        mut take: Take,
        watch: &mut Watch,
    ) -> Option<(Fault, Vec<u8>, Shrinking)> {
        let fault = self.fault_in(&take)?;
        let events_before = take.events();
        take.end_after(fault.reached.frame);
        let mut it =
            Shrinker { search: self, watch, best: take, fault, has_time: true, has_shrunk: true };
        while it.has_time && core::mem::take(&mut it.has_shrunk) {
            it.cut_time();
            it.cut_arrivals(Kind::Start);
            if !it.has_shrunk {
                it.cut_between_presses();
                it.cut_arrivals(Kind::Release);
            }
        }
        Some((it.fault, it.best.to_bytes(), Shrinking { events_before, is_complete: it.has_time }))
    }

    fn fault_in(&mut self, take: &Take) -> Option<Fault> {
        self.judge.play((self.new_game)(), Replay::from_bytes(take.to_bytes()).ok()?)
    }
}

impl<G: Game> Shrinker<'_, G> {
    /// Keeps a shorter recording if it still has the fault, and says whether it did.
    fn tries(&mut self, mut take: Take) -> bool {
        let note = |_| format!("Shrinking: the events are down to {}", self.best.events());
        self.has_time = self.has_time && self.watch.has_time(note);
        let fault = self.has_time.then(|| self.search.fault_in(&take)).flatten();
        let Some(fault) = fault.filter(|fault| fault.is_like(&self.fault)) else { return false };
        take.end_after(fault.reached.frame);
        self.best = take;
        self.fault = fault;
        self.has_shrunk = true;
        true
    }

    /// Tries to cut each half of `count` things, then each quarter, and so on down to `finest`.
    fn cut_in_pieces(
        &mut self,
        count: impl Fn(&Take) -> usize,
        finest: usize,
        cut: impl Fn(&Take, Range<usize>) -> Take,
    ) {
        let mut length = count(&self.best);
        while length >= finest.max(1) {
            let mut start = 0;
            while self.has_time && start < count(&self.best) {
                let end = (start + length).min(count(&self.best));
                if !self.tries(cut(&self.best, start..end)) {
                    start = end;
                }
            }
            length = if length > 1 { length.div_ceil(2) } else { 0 };
        }
    }

    fn cut_time(&mut self) {
        // The start hook's record stays, and so does the last frame.
        let between = |take: &Take| take.last_frame().saturating_sub(1);
        let finest = between(&self.best) / FINEST_CUT_OF_TIME;
        self.cut_in_pieces(between, finest, |take, cut| {
            take.without_frames(cut.start + 1..cut.end + 1)
        });
    }

    fn cut_arrivals(&mut self, kind: Kind) {
        self.cut_in_pieces(
            |take| take.frames_with(kind).len(),
            1,
            |take, cut| take.without_arrivals(kind, cut),
        );
    }

    /// A detour can often go only as a whole, and even pieces seldom match it.
    fn cut_between_presses(&mut self) {
        let mut frames = self.best.frames_with(Kind::Start);
        frames.dedup();
        if frames.len() > FEW_PRESSES {
            return;
        }
        for skipped in (1..frames.len()).rev() {
            for (from, to) in frames.iter().zip(&frames[skipped..]) {
                if self.tries(self.best.without_frames(*from..*to)) || !self.has_time {
                    return;
                }
            }
        }
    }
}
