//! Reaches a deadline exactly, for little more than the cost of sleeping.
//!
//! A long sleep ends late by a widely varying amount, because the processor has gone into a deep
//! idle state. A short one soon after it is far more exact. So a wait has three parts: a long sleep,
//! short sleeps, and a spin for what is left. Each kind of sleep ends early by a margin, which is
//! learnt from how this machine has overslept lately.
//!
//! On a busy machine any sleep may end late, a short one too. There the spin takes their place.
//!
//! Some systems stretch a sleep in proportion to its length. There the long sleep is made in steps.

use core::time::Duration;

use super::samples::RecentSamples;
use crate::time::{Clock, RealInstant};

/// The longest sleep that still counts as short. A virtual machine's host waits for about this long
/// before it gives the processor to another.
const MAX_SHORT_SLEEP: Duration = Duration::from_micros(150);
/// What a long sleep is taken to oversleep by, until that has been measured.
const FIRST_LONG_MARGIN: Duration = Duration::from_micros(300);
/// The long margin can be this much longer than the spin may be.
const MAX_IN_SHORT_SLEEPS: Duration = Duration::from_micros(600);
/// A sleep that would save less than this costs as much as spinning, and is less sure.
const MIN_SLEEP: Duration = Duration::from_micros(5);
/// Where the system stretches sleeps, the last step is at most this long, so that the margin covers
/// its lateness.
const MAX_LAST_STEP: Duration = Duration::from_micros(400);
/// The margins are recomputed once in this many waits.
const WAITS_PER_UPDATE: u32 = 16;
/// The cost of waking late, in units of margin: a margin grows only while that saves more than it
/// costs. A fixed percentile would instead follow the rare preemptions of several milliseconds,
/// which no affordable margin covers. The long margin is mostly spent asleep, so it is cheaper and
/// its penalty is higher.
const LONG_LATE_PENALTY: Duration = Duration::from_millis(3);
const SHORT_LATE_PENALTY: Duration = Duration::from_micros(600);
/// A margin costs less of a core where waits are rare. So both penalties grow by half of whatever the time
/// between two waits lies above the first of these, up to the second.
const PERIODS_THAT_ADD_PENALTY: (Duration, Duration) =
    (Duration::from_millis(4), Duration::from_millis(20));
/// The machine counts as busy while this many long sleeps in a thousand end beyond their margin.
const LATE_WHEN_BUSY: usize = 80;
/// On a busy machine the spin begins this part of a frame before the deadline.
const BUSY_SPIN_DIVISOR: u32 = 50;

/// A clock that can also wait: the system's, or a simulated one.
pub trait Sleeper: Clock {
    /// Gives up the processor for about `span`. It may return late, or early.
    fn sleep(&mut self, span: Duration);

    /// Whether a sleep may last up to a quarter longer than asked, as on macOS, which delays timers
    /// to fire them together.
    fn stretches_sleeps(&self) -> bool {
        false
    }

    /// Busy-waits for a moment, without giving up the processor.
    fn spin(&mut self) {
        core::hint::spin_loop();
    }
}

/// How much processor time to spend on starting frames exactly.
///
/// A wait is a long sleep, a short sleep and a spin. The sleeps end early by margins that are
/// learnt from the last 256. If over 8% of the long sleeps overshoot their margin, the spin grows
/// to at most 2% of the frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Only the long sleep, and no spinning. It ends as late as the system makes it.
    NeverSpin,
    /// Nearly all waits end on time, with at most 1 ms of spinning, and mostly far less.
    #[default]
    Balanced,
    /// Allows for the worst recent sleep, and spins for up to 20 ms, which covers a system whose
    /// timer has steps of 15.6 ms.
    MostExact,
}

/// Waits until deadlines, and learns as it goes how early it must wake.
///
/// [`wait_until`](Self::wait_until) does it all. A host that has to wait inside its own event loop
/// does so until [`wake_time`](Self::wake_time), in sleeps of [`sleep_span`](Self::sleep_span), and
/// then calls [`finish`](Self::finish).
#[derive(Clone, Debug)]
pub struct Waiter<S> {
    sleeper: S,
    precision: Precision,
    max_spin: Option<Duration>,
    /// What the shortest possible sleep takes: the step of the system's timer.
    timer_step: Duration,
    long: Margin,
    short: Margin,
    waits: u32,
    last_deadline: RealInstant,
    /// The shortest time between two deadlines since the margins were last updated.
    period: Option<Duration>,
}

/// How early to end one kind of sleep.
#[derive(Clone, Debug, Default)]
struct Margin {
    oversleeps: RecentSamples<256>,
    value: Duration,
}

impl<S: Sleeper + Default> Default for Waiter<S> {
    fn default() -> Self {
        Self::new(S::default())
    }
}

impl<S: Sleeper> Waiter<S> {
    /// A waiter on `sleeper`. It takes four of the shortest sleeps, to find the timer's step.
    pub fn new(mut sleeper: S) -> Self {
        let probes = [(); 4].map(|()| {
            let before = sleeper.now();
            sleeper.sleep(Duration::from_micros(1));
            sleeper.now() - before
        });
        // The first probe begins anywhere within a step of the timer, so it may be too short.
        let timer_step = probes[1].min(probes[2]).min(probes[3]);
        let mut long = Margin::default();
        let mut short = Margin::default();
        long.oversleeps.push(timer_step + FIRST_LONG_MARGIN);
        short.oversleeps.push(timer_step + Duration::from_micros(30));
        let precision = Precision::default();
        let mut waiter = Self {
            sleeper,
            precision,
            max_spin: None,
            timer_step,
            long,
            short,
            waits: 0,
            last_deadline: RealInstant::ZERO,
            period: None,
        };
        waiter.update_margins();
        waiter
    }

    /// Sets the trade between exactness and processor time.
    #[must_use]
    pub fn precision(mut self, precision: Precision) -> Self {
        self.precision = precision;
        self.update_margins();
        self
    }

    /// Bounds the spinning in one wait, in place of the bound that the precision sets.
    #[must_use]
    pub fn max_spin(mut self, bound: Duration) -> Self {
        self.max_spin = Some(bound);
        self.update_margins();
        self
    }

    /// The clock that deadlines are on.
    pub fn sleeper(&self) -> &S {
        &self.sleeper
    }

    /// Returns at `deadline`, never before it, with the time at which it did.
    pub fn wait_until(&mut self, deadline: RealInstant) -> RealInstant {
        let wake = self.wake_time(deadline);
        let mut slept = false;
        let began = self.sleeper.now();
        let mut now = began;
        while began <= now && now < wake {
            self.sleeper.sleep(self.sleep_span(wake - now));
            now = self.sleeper.now();
            slept = true;
        }
        if now < began { now } else { self.finish(deadline, slept) }
    }

    /// When the long part of a wait for `deadline` should end.
    pub fn wake_time(&self, deadline: RealInstant) -> RealInstant {
        deadline - self.long.value
    }

    /// How long to sleep when `left` remains until the [`wake_time`](Self::wake_time). It is all of
    /// that, unless the system [stretches sleeps](Sleeper::stretches_sleeps): then ask again after it.
    pub fn sleep_span(&self, left: Duration) -> Duration {
        if self.sleeper.stretches_sleeps() && left > MAX_LAST_STEP { left - left / 4 } else { left }
    }

    /// Waits out the last part, and returns the time at which it ended. `slept` says whether the
    /// caller has just woken from a sleep until [`wake_time`](Self::wake_time).
    ///
    /// It returns early only if the clock steps back.
    pub fn finish(&mut self, deadline: RealInstant, slept: bool) -> RealInstant {
        let began = self.sleeper.now();
        let mut now = began;
        // A wait that had no room to sleep learns nothing, but it must still push old samples out:
        // one bad sleep would otherwise keep the margin too wide to ever sleep again.
        let overslept = if slept { now - self.wake_time(deadline) } else { self.timer_step };
        self.long.oversleeps.push(overslept);
        let period = deadline - core::mem::replace(&mut self.last_deadline, deadline);
        self.period = Some(self.period.map_or(period, |shortest| shortest.min(period)));
        self.waits = self.waits.wrapping_add(1);
        if self.waits.is_multiple_of(WAITS_PER_UPDATE) {
            self.update_margins();
            now = self.sleeper.now();
        }
        let mut slept_short = false;
        while began <= now && now < deadline {
            let room = (deadline - now).saturating_sub(self.short.value);
            if room < MIN_SLEEP.min(self.short.value) || room.is_zero() {
                self.sleeper.spin();
                now = self.sleeper.now();
            } else {
                let short_sleep = room.min(MAX_SHORT_SLEEP);
                let before = now;
                self.sleeper.sleep(short_sleep);
                now = self.sleeper.now();
                slept_short = true;
                self.short.oversleeps.push((now - before).saturating_sub(short_sleep));
            }
        }
        if !slept_short && self.short.value > 4 * self.timer_step {
            self.short.oversleeps.push(self.timer_step);
        }
        now
    }

    fn update_margins(&mut self) {
        let bound = match self.precision {
            Precision::NeverSpin => Duration::ZERO,
            Precision::Balanced => self.max_spin.unwrap_or(Duration::from_millis(1)),
            Precision::MostExact => self.max_spin.unwrap_or(Duration::from_millis(20)),
        };
        let margin = |kind: &Margin, penalty| match self.precision {
            Precision::MostExact => kind.oversleeps.exceeded_by(0).max(self.timer_step) * 17 / 16,
            _ => kind.oversleeps.cheapest_margin(penalty).max(self.timer_step),
        };
        let margins = |added| {
            let short = margin(&self.short, SHORT_LATE_PENALTY + added);
            (short, margin(&self.long, LONG_LATE_PENALTY + added))
        };
        let (mut short, mut long) = margins(Duration::ZERO);
        if let Some(period) = self.period.take() {
            if self.long.oversleeps.exceeded_by(LATE_WHEN_BUSY) > long {
                // A wider long margin would be filled with more sleeps, and each may end late.
                short = short.max(period / BUSY_SPIN_DIVISOR);
            } else {
                let (least, most) = PERIODS_THAT_ADD_PENALTY;
                (short, long) = margins((period.clamp(least, most) - least) / 2);
            }
        }
        long = long.max(short);
        if self.timer_step > bound || bound.is_zero() {
            // The allowed spinning cannot make up for the timer's step, so just sleep to the deadline.
            short = Duration::ZERO;
            long = Duration::ZERO;
        }
        self.short.value = short.min(bound);
        self.long.value = long.min(bound + MAX_IN_SHORT_SLEEPS);
    }
}
