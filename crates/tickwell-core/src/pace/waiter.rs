//! Reaches a deadline exactly, for little more than the cost of sleeping.
//!
//! A long sleep ends late by a widely varying amount, because the processor has gone into a deep
//! rest. A short one soon after it is far more exact. So a wait has three parts: a long sleep that
//! surely ends in time, a short one that surely does, and a spin for what is left. Both margins are
//! learnt from how this machine has overslept lately.

use core::time::Duration;

use super::recent::Recent;
use crate::time::{Clock, RealInstant};

/// The longest sleep that still counts as short.
const SHORT: Duration = Duration::from_micros(300);
/// A sleep that would save less than this costs as much as spinning, and is less sure.
const SHORTEST: Duration = Duration::from_micros(5);
/// How many waits go by between two reckonings of the margins.
const REVIEW_EVERY: u32 = 16;
/// What a late frame is worth, in margin. A fixed percentile would chase the rare milliseconds for
/// which a busy machine takes the processor away, and no affordable margin covers those. The long
/// margin is mostly slept through, so more of it can be had for the same processor time.
const SHORT_PRICE: Duration = Duration::from_micros(1500);
const LONG_PRICE: Duration = Duration::from_millis(12);

/// A clock that can also wait: the system's, or a simulated one.
pub trait Sleeper: Clock {
    /// Gives up the processor for about `span`. It may return late, or early.
    fn sleep(&mut self, span: Duration);

    /// Passes a moment without giving up the processor.
    fn spin(&mut self) {
        core::hint::spin_loop();
    }
}

/// How much processor time to spend on starting frames exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// One sleep a wait and no spinning. It ends as late as the system makes it.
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
/// does so until [`wake_time`](Self::wake_time), and then calls [`finish`](Self::finish).
#[derive(Clone, Debug)]
pub struct Waiter<S> {
    sleeper: S,
    precision: Precision,
    max_spin: Option<Duration>,
    /// What the shortest possible sleep takes: the step of the system's timer.
    grain: Duration,
    long: Margin,
    short: Margin,
    waits: u32,
}

/// How early to end one kind of sleep.
#[derive(Clone, Debug, Default)]
struct Margin {
    oversleeps: Recent<256>,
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
        let grain = probes[1].min(probes[2]).min(probes[3]);
        let (mut long, mut short) = (Margin::default(), Margin::default());
        long.oversleeps.push(grain + SHORT);
        short.oversleeps.push(grain + Duration::from_micros(30));
        let precision = Precision::default();
        let mut waiter = Self { sleeper, precision, max_spin: None, grain, long, short, waits: 0 };
        waiter.review();
        waiter
    }

    /// Sets the trade between exactness and processor time.
    #[must_use]
    pub fn precision(mut self, precision: Precision) -> Self {
        self.precision = precision;
        self.review();
        self
    }

    /// Bounds the spinning in one wait, in place of the bound that the precision sets.
    #[must_use]
    pub fn max_spin(mut self, bound: Duration) -> Self {
        self.max_spin = Some(bound);
        self.review();
        self
    }

    /// The clock that deadlines are on.
    pub fn sleeper(&self) -> &S {
        &self.sleeper
    }

    /// Returns at `deadline`, never before it, with the time at which it did.
    pub fn wait_until(&mut self, deadline: RealInstant) -> RealInstant {
        let (wake, mut slept) = (self.wake_time(deadline), false);
        let began = self.sleeper.now();
        let mut now = began;
        while began <= now && now < wake {
            self.sleeper.sleep(wake - now);
            (now, slept) = (self.sleeper.now(), true);
        }
        if now < began { now } else { self.finish(deadline, slept) }
    }

    /// When the long part of a wait for `deadline` should end.
    pub fn wake_time(&self, deadline: RealInstant) -> RealInstant {
        deadline - self.long.value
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
        let overslept = if slept { now - self.wake_time(deadline) } else { self.grain };
        self.long.oversleeps.push(overslept);
        self.waits = self.waits.wrapping_add(1);
        if self.waits.is_multiple_of(REVIEW_EVERY) {
            self.review();
            now = self.sleeper.now();
        }
        let mut napped = false;
        while began <= now && now < deadline {
            let room = (deadline - now).saturating_sub(self.short.value);
            if room < SHORTEST.min(self.short.value) || room.is_zero() {
                self.sleeper.spin();
                now = self.sleeper.now();
            } else {
                let (nap, before) = (room.min(SHORT), now);
                self.sleeper.sleep(nap);
                (now, napped) = (self.sleeper.now(), true);
                self.short.oversleeps.push((now - before).saturating_sub(nap));
            }
        }
        if !napped && self.short.value > 4 * self.grain {
            self.short.oversleeps.push(self.grain);
        }
        now
    }

    fn review(&mut self) {
        let bound = match self.precision {
            Precision::NeverSpin => Duration::ZERO,
            Precision::Balanced => self.max_spin.unwrap_or(Duration::from_millis(1)),
            Precision::MostExact => self.max_spin.unwrap_or(Duration::from_millis(20)),
        };
        let margin = |kind: &Margin, price| match self.precision {
            Precision::MostExact => kind.oversleeps.exceeded_by(0).max(self.grain) * 17 / 16,
            _ => kind.oversleeps.worth_covering(price).max(self.grain),
        };
        let mut short = margin(&self.short, SHORT_PRICE);
        let mut long = margin(&self.long, LONG_PRICE).max(short);
        if self.grain > bound || bound.is_zero() {
            // No sleep is exact enough for the spinning that is allowed to make up for it.
            (short, long) = (Duration::ZERO, Duration::ZERO);
        }
        self.short.value = short.min(bound);
        self.long.value = long.min(bound + 2 * SHORT);
    }
}
