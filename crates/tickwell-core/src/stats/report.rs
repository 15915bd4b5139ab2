//! What happened in one frame, and in the whole run.

use alloc::collections::VecDeque;
use core::fmt;
use core::time::Duration;

use super::{Account, Accounts, Histogram};
use crate::time::Rate;

/// How many frames [`Report::recent`] remembers.
const RECENT: usize = 256;

/// What happened in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameReport {
    /// Real time since the frame before started, unclamped. Zero for the first frame.
    pub gap: Duration,
    /// How far its start lay from the plan, early or late. `None` if no start was planned.
    pub lateness: Option<Duration>,
    /// The real time that it took.
    pub cost: Duration,
    /// The ticks that it ran.
    pub ticks: u64,
    /// Game time given up to a stall or to ticks that could not keep up.
    pub dropped: Duration,
    /// If its work went past the next frame's deadline: the name of the costliest part.
    pub overrun: Option<&'static str>,
    /// Whether the wait before it ended more than a quarter of a frame late.
    pub woke_late: bool,
}

/// How an online match is going.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NetworkReport {
    /// The round trip to the furthest machine, smoothed over the last few packets.
    pub ping: Duration,
    /// By how many ticks this machine is ahead of the others. It is negative if it is behind.
    pub ahead: f32,
    /// By how many ticks this machine delays its players' input.
    pub input_delay: u32,
    /// How often a prediction was wrong, so that the game went back.
    pub rollbacks: u64,
    /// How many ticks those rollbacks have undone in all.
    pub undone_ticks: u64,
    /// The most ticks that one rollback has undone.
    pub longest_rollback: u64,
    /// How often a tick was due and had to wait for another machine.
    pub waits: u64,
}

/// The timing of a run so far. Its size does not grow with the length of the run.
///
/// These figures differ from run to run and are not replayed, so they are offered to drawing and to
/// the exit hook, but not to ticks. `Display` gives a summary of a few lines.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Real time from the first frame's start to the last one's.
    pub elapsed: Duration,
    /// Frames run.
    pub frames: u64,
    /// Ticks run. In an online match, these are the confirmed ones.
    pub ticks: u64,
    /// In a replay, after how many ticks the game's state has been compared with the recorded one. If
    /// there are none, a replay that ends well says little: only its length and its random numbers agree.
    pub compared_ticks: u64,
    /// Game time given up to stalls and to ticks that could not keep up.
    pub dropped: Duration,
    /// Real time from each frame's start to the next one's, unclamped.
    pub gaps: Histogram,
    /// How far frames started from their planned starts.
    pub lateness: Histogram,
    /// The time from each press to the present of the first picture that has its tick, or a guess at
    /// that. The device's and the screen's own delays come on top. A replay measures none.
    ///
    /// Presses that a pause has held up are left out, and at most 64 waiting presses are measured.
    pub press_to_present: Histogram,
    /// What the GPU took for each picture, if the renderer says.
    pub gpu: Histogram,
    /// Frames whose work went past the next frame's deadline.
    pub overruns: u64,
    /// Frames that started over a quarter of a frame late although the one before ended in time.
    /// The cause is a coarse system timer or a busy machine, not the game.
    pub late_wakes: u64,
    /// How often the clock was seen to run backwards.
    pub clock_steps_back: u64,
    /// Input events refused because a queue was full. Releases are never among them.
    pub input_overflows: u64,
    /// The longest that a timer was overdue when a frame had to leave it for the next. It is zero
    /// unless timers have been due more often than they could be run.
    pub timer_backlog: Duration,
    /// How many vblank times the host has passed on.
    pub vblanks: u64,
    /// The display's rate as measured from them, while they keep to one.
    pub refresh: Option<Rate>,
    /// Whether an adaptive or calibrated rate now finds even its minimum too fast for this machine.
    pub below_minimum: bool,
    /// Whether [look-ahead](crate::Context::set_look_ahead) is off for now, because it made frames late.
    pub look_ahead_too_costly: bool,
    /// How often the sound card has found the [audio queue](crate::host::Loop::audio) empty in play.
    pub audio_underruns: u64,
    /// Whether that card has taken nothing for a second or more. The game goes on without it.
    pub audio_stopped: bool,
    /// There in an online match.
    pub network: Option<NetworkReport>,
    pub(crate) accounts: Accounts,
    recent: VecDeque<FrameReport>,
}

impl Report {
    /// What the ticks, the frame hook, drawing and each named task have cost.
    pub fn accounts(&self) -> &[Account] {
        &self.accounts.list
    }

    /// The last 256 frames, oldest first.
    pub fn recent(&self) -> impl DoubleEndedIterator<Item = &FrameReport> + ExactSizeIterator {
        self.recent.iter()
    }

    pub(crate) fn note_timer_backlog(&mut self, overdue: Duration) {
        self.timer_backlog = self.timer_backlog.max(overdue);
    }

    #[inline]
    pub(crate) fn add(&mut self, frame: FrameReport) {
        if self.frames == 0 {
            self.recent.reserve_exact(RECENT);
        } else {
            self.gaps.record(frame.gap);
        }
        if let Some(lateness) = frame.lateness {
            self.lateness.record(lateness);
        }
        self.elapsed += frame.gap;
        self.frames += 1;
        self.ticks += frame.ticks;
        self.dropped = self.dropped.saturating_add(frame.dropped);
        self.overruns += u64::from(frame.overrun.is_some());
        self.late_wakes += u64::from(frame.woke_late);
        if self.recent.len() == RECENT {
            self.recent.pop_front();
        }
        self.recent.push_back(frame);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frames, ticks, dropped, .. } = self;
        let seconds = self.elapsed.as_secs_f64();
        let gap = self.gaps.max();
        write!(f, "{frames} frames and {ticks} ticks in {seconds:.2} s")?;
        write!(f, "; {dropped:.1?} dropped; longest gap {gap:.1?}")?;
        if self.lateness.count() > 0 {
            let [median, p99] = [50.0, 99.0].map(|percent| self.lateness.percentile(percent));
            write!(f, "\nFrames started {median:.1?} from plan (median), 99% within {p99:.1?}")?;
        }
        if self.press_to_present.count() > 0 {
            let [median, p99] =
                [50.0, 99.0].map(|percent| self.press_to_present.percentile(percent));
            write!(
                f,
                "\nPresses were presented after {median:.1?} (median), 99% within {p99:.1?}"
            )?;
        }
        if self.gpu.count() > 0 {
            let [median, p99] = [50.0, 99.0].map(|percent| self.gpu.percentile(percent));
            write!(f, "\nThe GPU took {median:.1?} a picture (median), 99% within {p99:.1?}")?;
        }
        if self.look_ahead_too_costly {
            write!(f, "\nLook-ahead is off: copying the game and ticking it made frames late")?;
        }
        if self.audio_underruns > 0 {
            write!(f, "\nTimes that the sound ran out: {}", self.audio_underruns)?;
        }
        if self.audio_stopped {
            write!(f, "\nThe sound device has stopped taking samples")?;
        }
        let blamed = self.accounts().iter().filter(|account| account.overruns > 0);
        if let Some(worst) = blamed.max_by_key(|account| account.overruns) {
            let count = self.overruns;
            let name = worst.name;
            write!(f, "\nFrames that ran past their deadline: {count}, mostly in {name:?}")?;
        }
        if !self.timer_backlog.is_zero() {
            let backlog = self.timer_backlog;
            write!(f, "\nTimers fell behind by up to {backlog:.1?}: one is due too often")?;
        }
        if let Some(refresh) = self.refresh {
            write!(f, "\nThe display refreshes at {:.3} Hz", refresh.as_hz())?;
        }
        if self.below_minimum {
            write!(f, "\nThis machine cannot reach the game's minimum frame rate")?;
        }
        if self.late_wakes > 0 {
            let cause = "the system's timer is coarse or the machine is busy";
            write!(f, "\nWaits that ended late: {} ({cause})", self.late_wakes)?;
        }
        if self.clock_steps_back > 0 {
            write!(f, "\nTimes that the clock ran backwards: {}", self.clock_steps_back)?;
        }
        if self.input_overflows > 0 {
            write!(f, "\nInput events refused by a full queue: {}", self.input_overflows)?;
        }
        Ok(())
    }
}
