//! Cuts frames and events from a player's recording, for as long as the same thing still goes wrong.

use std::ops::Range;
use std::sync::Arc;

use tickwell_core::host::{ArrivalKind, Edit};

use crate::cause::{Cause, attempt};
use crate::pulse::Pulse;
use crate::subject::{Reached, Subject};

/// Time is cut in pieces down to this part of the whole.
const FINEST_CUT_OF_TIME: usize = 64;
/// With at most this many presses left, the stretch between each two of them is tried as well.
const FEW_PRESSES: usize = 48;

struct Shrinker<'a> {
    subject: &'a Arc<dyn Subject>,
    pulse: &'a Pulse,
    best: Edit,
    cause: &'a Cause,
    on_gain: &'a mut dyn FnMut(&Edit, Cause, Reached),
    has_time: bool,
    has_shrunk: bool,
}

/// Shrinks a recording that goes wrong by `cause`, until the pulse says to stop. `on_gain` is told of each
/// shorter one. Returns false if the time ran out.
///
/// A player's recording may hold what no move of the search can say, such as messages and recorded values. So
/// it is edited as it is.
pub(crate) fn shrink_recording(
    subject: &Arc<dyn Subject>,
    pulse: &Pulse,
    (recording, cause): (Edit, &Cause),
    on_gain: &mut dyn FnMut(&Edit, Cause, Reached),
) -> bool {
    let mut it = Shrinker {
        subject,
        pulse,
        best: recording,
        cause,
        on_gain,
        has_time: true,
        has_shrunk: true,
    };
    while it.has_time && std::mem::take(&mut it.has_shrunk) {
        it.cut_time();
        it.cut_arrivals(ArrivalKind::Start);
        if !it.has_shrunk {
            it.cut_between_presses();
            it.cut_arrivals(ArrivalKind::Release);
        }
    }
    it.has_time
}

impl Shrinker<'_> {
    /// Keeps a shorter recording if it still has the fault, and says whether it did.
    fn tries(&mut self, mut edit: Edit) -> bool {
        self.has_time = !self.pulse.must_stop();
        if !self.has_time {
            return false;
        }
        let mut reached = Reached::default();
        let outcome =
            attempt(|| Arc::clone(self.subject).replay(&edit.to_bytes(), self.pulse, &mut reached));
        let Some(cause) = outcome.err().filter(|cause| cause.is_like(self.cause)) else {
            return false;
        };
        edit.end_after(reached.frame);
        (self.on_gain)(&edit, cause, reached);
        self.best = edit;
        self.has_shrunk = true;
        true
    }

    /// Tries to cut each half of `count` things, then each quarter, and so on down to `finest`.
    fn cut_in_pieces(
        &mut self,
        count: impl Fn(&Edit) -> usize,
        finest: usize,
        cut: impl Fn(&Edit, Range<usize>) -> Edit,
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
        let between = |edit: &Edit| edit.last_frame().saturating_sub(1);
        let finest = between(&self.best) / FINEST_CUT_OF_TIME;
        self.cut_in_pieces(between, finest, |edit, cut| {
            edit.without_frames(cut.start + 1..cut.end + 1)
        });
    }

    fn cut_arrivals(&mut self, kind: ArrivalKind) {
        self.cut_in_pieces(
            |edit| edit.frames_with(kind).len(),
            1,
            |edit, cut| edit.without_arrivals(kind, cut),
        );
    }

    /// A detour can often go only as a whole, and even pieces seldom match it.
    fn cut_between_presses(&mut self) {
        let mut frames = self.best.frames_with(ArrivalKind::Start);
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
