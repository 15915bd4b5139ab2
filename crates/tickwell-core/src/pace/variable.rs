//! Finds out whether a display has a variable refresh rate, and caps the frames just under its top rate.
//!
//! At its top rate such a display behaves like any other, and pictures queue up for it. So the cap is
//! tried for a few frames. A fixed display keeps to its own period, and a variable one takes the cap's.

use core::time::Duration;

use crate::time::{Rate, RealInstant, nanos};

/// Each judgement is of this many intervals between vblanks together, which evens out their noise.
const INTERVALS: u32 = 12;
/// The cap is tried no further once no vblank has come for this long.
const LONGEST_SILENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, Default)]
pub(super) struct VariableRefresh {
    verdict: Verdict,
    last: Option<(RealInstant, Option<u64>)>,
    window: Window,
    /// How many more refreshes may keep to the top rate before the display counts as fixed. Those of a
    /// variable one do so too, for as long as a picture is queued.
    patience: u64,
    /// Whether the vblanks kept to one grid when the last one came.
    was_steady: bool,
}

/// The intervals since the last judgement.
#[derive(Clone, Copy, Debug, Default)]
struct Window {
    intervals: u32,
    refreshes: u64,
    nanos: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Verdict {
    /// The window system has told of no vblank.
    #[default]
    Unknown,
    Trying,
    /// The latest judgement was in favour, and it takes two in a row.
    Likely,
    Variable,
    Fixed,
}

/// What else is known of a display when one of its vblanks comes.
#[derive(Clone, Copy)]
pub(super) struct Circumstances {
    /// The rate that it claims.
    pub top: Rate,
    /// Whether its vblanks have kept to one grid.
    pub is_steady: bool,
    pub presents_block: bool,
}

/// The rate that NVIDIA's Reflex has made usual: 138 Hz for a `top` rate of 144, and 59 for 60.
fn cap_for(top: Rate) -> Rate {
    let hz = top.as_hz().min(1000.0);
    Rate::of_period(1e9 / (hz - hz * hz / 3600.0))
}

/// By what share the cap's period is longer than that of the `top` rate.
fn excess_of_cap(top: Rate) -> f64 {
    top.as_hz() / cap_for(top).as_hz() - 1.0
}

/// How long the cap takes to catch up with a picture that has a whole refresh to wait, and to be
/// seen to have done so.
fn refreshes_to_drain(top: Rate) -> u64 {
    excess_of_cap(top).recip() as u64 + 2 * u64::from(INTERVALS)
}

impl VariableRefresh {
    pub fn is_found(&self) -> bool {
        self.verdict == Verdict::Variable
    }

    /// The rate to keep to in place of the display's `top` rate, if any.
    pub fn cap(&self, top: Rate) -> Option<Rate> {
        matches!(self.verdict, Verdict::Trying | Verdict::Likely | Verdict::Variable)
            .then(|| cap_for(top))
    }

    /// Ends a try for which no vblanks come, and says whether it has.
    #[inline]
    pub fn give_up_if_silent(&mut self, now: RealInstant) -> bool {
        let gives_up = matches!(self.verdict, Verdict::Trying | Verdict::Likely)
            && self.last.is_some_and(|(at, _)| now > at + LONGEST_SILENCE);
        if gives_up {
            self.verdict = Verdict::Fixed;
        }
        gives_up
    }

    /// Takes in a vblank from the window system.
    pub fn add(&mut self, at: RealInstant, count: Option<u64>, known: Circumstances) {
        let Circumstances { top, is_steady, presents_block } = known;
        // A display often becomes variable only when a game goes fullscreen, which upsets the grid.
        let has_lost_grid = core::mem::replace(&mut self.was_steady, is_steady) && !is_steady;
        if self.verdict == Verdict::Unknown || (has_lost_grid && self.verdict == Verdict::Fixed) {
            let patience = if presents_block { refreshes_to_drain(top) } else { 0 };
            *self = Self { verdict: Verdict::Trying, patience, ..Self::default() };
        }
        if self.verdict == Verdict::Fixed {
            return;
        }
        let Some((before, counted)) = self.last.replace((at, count)) else { return };
        let periods = ((at - before).div_duration_f64(top.period()) + 0.5) as u64;
        let refreshes = count.zip(counted).map_or(periods, |(now, was)| now.saturating_sub(was));
        self.window.intervals += 1;
        self.window.refreshes = self.window.refreshes.saturating_add(refreshes);
        self.window.nanos = self.window.nanos.saturating_add(nanos(at - before));
        if self.window.intervals == INTERVALS {
            self.judge(top, is_steady);
        }
    }

    fn judge(&mut self, top: Rate, is_steady: bool) {
        let Window { refreshes, nanos, .. } = core::mem::take(&mut self.window);
        let excess = nanos as f64 * top.as_hz() / 1e9 / refreshes.max(1) as f64 - 1.0;
        // This is 0 for a display that keeps to its top rate, and 1 for one that follows the cap.
        let following = excess / excess_of_cap(top);
        if following < 0.5 {
            self.verdict = match self.verdict {
                _ if refreshes > self.patience => Verdict::Fixed,
                Verdict::Likely => Verdict::Trying,
                as_before => as_before,
            };
            self.patience = self.patience.saturating_sub(refreshes);
            return;
        }
        self.patience = refreshes_to_drain(top);
        self.verdict = match self.verdict {
            Verdict::Variable => Verdict::Variable,
            Verdict::Likely if following < 1.5 => Verdict::Variable,
            _ if following < 1.5 => Verdict::Likely,
            // Either the frames are slower than the cap, or the display is slower than it claims.
            _ if is_steady => Verdict::Fixed,
            _ => Verdict::Trying,
        };
    }
}
