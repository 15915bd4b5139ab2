//! When a timer fires, and how often.

use core::fmt;
use core::num::NonZeroU32;
use core::time::Duration;

use serde::{Deserialize, Serialize};

use crate::time::nanos;

/// When a timer fires: once, or again and again.
///
/// Repeats are counted from when each firing was due, not from when it ran, so they do not drift.
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::{Missed, Schedule};
///
/// let fuse = Schedule::after(Duration::from_secs(3));
/// let poison = Schedule::every_millis(500).times(6).named("poison");
/// let autosave = Schedule::every(Duration::from_secs(60))?.missed(Missed::Skip);
/// # Ok::<(), tickwell_core::ZeroPeriod>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Schedule {
    pub(crate) delay: u64,
    /// Zero for a timer that fires once.
    pub(crate) period: u64,
    times: Option<u32>,
    lasting: Option<u64>,
    pub(super) missed: Missed,
    pub(crate) group: Option<Group>,
    pub(crate) name: &'static str,
}

impl Schedule {
    pub(crate) const UNNAMED: &str = "timers";

    /// Once, after `delay`. With no delay it fires in the next pass.
    pub fn after(delay: Duration) -> Self {
        Self {
            delay: nanos(delay),
            period: 0,
            times: None,
            lasting: None,
            missed: Missed::default(),
            group: None,
            name: Self::UNNAMED,
        }
    }

    /// Every `period`, starting one period from now, until cancelled.
    pub fn every(period: Duration) -> Result<Self, ZeroPeriod> {
        if period.is_zero() {
            return Err(ZeroPeriod(()));
        }
        Ok(Self { period: nanos(period), ..Self::after(period) })
    }

    /// As [`every`](Self::every), for a period that is written in the source.
    ///
    /// # Panics
    /// If `period` is 0. For a number that is not a literal, use [`every`](Self::every).
    #[track_caller]
    pub fn every_millis(period: u64) -> Self {
        match Self::every(Duration::from_millis(period)) {
            Ok(schedule) => schedule,
            Err(error) => panic!("{error}"),
        }
    }

    /// Moves the first firing.
    pub fn first_after(self, delay: Duration) -> Self {
        Self { delay: nanos(delay), ..self }
    }

    /// Ends after it has been due `count` times. Merged and skipped firings count.
    pub fn times(self, count: u32) -> Self {
        Self { times: Some(count), ..self }
    }

    /// Ends with the last firing that is due within `span` from now, not counting time for which
    /// the timer is paused. It fires at most `u32::MAX` times.
    pub fn lasting(self, span: Duration) -> Self {
        Self { lasting: Some(nanos(span)), ..self }
    }

    /// What to do when several firings are due at once. By default all are delivered.
    pub fn missed(self, missed: Missed) -> Self {
        Self { missed, ..self }
    }

    /// Makes it part of a group, which can be paused or cancelled as one.
    pub fn group(self, group: Group) -> Self {
        Self { group: Some(group), ..self }
    }

    /// The account that the loop charges its cost to. Timers without a name share `timers`.
    ///
    /// A [save](crate::Context::save) knows a timer by this name. One without a name is known only by
    /// its delay and its period, so it cannot outlast an update that changes those.
    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// The same schedule, counted from `span` later.
    pub(crate) fn later_by(self, span: Duration) -> Self {
        let later = |time: u64| time.saturating_add(nanos(span));
        Self { delay: later(self.delay), lasting: self.lasting.map(later), ..self }
    }

    /// How often it will be due, or `None` for ever.
    pub(super) fn count(&self) -> Option<u32> {
        let within = self.lasting.map(|span| match span.checked_sub(self.delay) {
            Some(room) => u32::try_from(room / self.period.max(1))
                .map_or(u32::MAX, |more| more.saturating_add(1)),
            None => 0,
        });
        [(self.period == 0).then_some(1), self.times, within].into_iter().flatten().min()
    }
}

/// What a repeating timer does when it has fallen a whole period or more behind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Missed {
    /// It fires once for each time that it was due.
    #[default]
    Deliver,
    /// It fires once, as of the first time that it was due, and its count says for how many.
    Merge,
    /// It fires once, as of the last time that it was due. The others are forgotten.
    Skip,
}

/// Whether a task of any kind is running, paused or ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Status {
    #[default]
    Running,
    Paused,
    Ended,
}

/// Tasks that are paused, resumed or cancelled together.
///
/// The loop hands out groups for its tasks, and a [`Timers`](super::Timers) for its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Group(NonZeroU32);

impl Group {
    pub(crate) fn number(self) -> u32 {
        self.0.get()
    }

    pub(super) const FIRST: Self = Self(NonZeroU32::MIN);

    /// Numbers come round again after four billion groups.
    pub(super) fn next(self) -> Self {
        self.0.checked_add(1).map_or(Self::FIRST, Self)
    }
}

/// A repeat was given a period of zero, with which it would never stop firing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ZeroPeriod(());

impl fmt::Display for ZeroPeriod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a repeat needs a period above zero; for work in every frame, use a frame task")
    }
}

impl core::error::Error for ZeroPeriod {}
