//! Charges the real time of a frame, piece by piece, to accounts.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::time::Duration;

use super::{AccountId, Report, Tracer};
use crate::time::{Clock, RealInstant, span};

/// Holds the clock and the report. Each piece of work costs one clock reading, because the end of
/// one piece is the start of the next.
pub(crate) struct Meter {
    pub clock: Box<dyn Clock>,
    pub report: Report,
    pub frame_start: RealInstant,
    /// The latest reading.
    pub mark: RealInstant,
    pub last_charged: AccountId,
    /// Opened when the game first gives a checksum.
    checksum_account: Option<AccountId>,
    pub tracers: Vec<Box<dyn Tracer>>,
    /// For each account, the last frame that it was charged in, and its nanoseconds in that frame.
    frame_costs: Vec<(u64, u64)>,
}

impl Meter {
    pub fn new(clock: Box<dyn Clock>) -> Self {
        let now = clock.now();
        Self {
            clock,
            report: Report::default(),
            frame_start: now,
            mark: now,
            last_charged: AccountId::FRAME,
            checksum_account: None,
            tracers: Vec::new(),
            frame_costs: Vec::new(),
        }
    }

    pub fn begin_frame(&mut self, now: RealInstant) {
        self.frame_start = now;
        self.mark = now;
    }

    /// Whether the clock has run backwards, during the latest frame or since.
    #[inline]
    pub fn stepped_back(&self, now: RealInstant) -> bool {
        now < self.mark.max(self.frame_start)
    }

    /// Tells the tracers of work that is about to run.
    #[inline]
    pub fn announce(&mut self, account: AccountId) {
        for tracer in &mut self.tracers {
            tracer.work_begins(self.report.accounts.get_mut(account).name);
        }
    }

    /// Counts a run that was left out.
    pub fn skip(&mut self, account: AccountId) {
        let account = self.report.accounts.get_mut(account);
        account.skips += 1;
        self.tracers.iter_mut().for_each(|tracer| tracer.skipped(account.name, self.mark));
    }

    /// Charges the time since the latest reading to `account`, and returns it.
    #[inline]
    pub fn charge(&mut self, account: AccountId) -> Duration {
        let cost = self.charge_time(account);
        self.report.accounts.get_mut(account).cost.record_nanos(cost);
        span(cost)
    }

    /// The same in nanoseconds, for a caller that counts the runs itself.
    #[inline]
    pub(super) fn charge_time(&mut self, account: AccountId) -> u64 {
        let now = self.clock.now();
        let cost = now.as_nanos().saturating_sub(self.mark.as_nanos());
        for tracer in &mut self.tracers {
            tracer.work_ended(self.report.accounts.get_mut(account).name, self.mark.min(now)..now);
        }
        self.mark = now;
        self.last_charged = account;
        if self.frame_costs.len() <= account.index() {
            self.frame_costs.resize(account.index() + 1, (0, 0));
        }
        let (frame, sum) = &mut self.frame_costs[account.index()];
        *sum = if *frame == self.report.frames { *sum + cost } else { cost };
        *frame = self.report.frames;
        cost
    }

    /// Takes the game's checksum, and charges it to an account of its own.
    pub fn charge_checksum<T>(&mut self, take: impl FnOnce() -> Option<T>) -> Option<T> {
        self.checksum_account.into_iter().for_each(|account| self.announce(account));
        let checksum = take();
        if checksum.is_some() && self.checksum_account.is_none() {
            let account = self.report.accounts.open("checksum");
            self.checksum_account = Some(account);
            self.announce(account);
        }
        self.checksum_account.into_iter().for_each(|account| _ = self.charge(account));
        checksum
    }

    /// The time from the frame's start to the latest reading.
    #[inline]
    pub fn spent(&self) -> Duration {
        self.mark - self.frame_start
    }

    /// Counts an overrun against this frame's costliest work, and returns its name.
    pub fn blame(&mut self) -> Option<&'static str> {
        let frame = self.report.frames;
        let charged = self.frame_costs.iter().zip(&mut self.report.accounts.list);
        let (_, account) =
            charged.filter(|(last, _)| last.0 == frame).max_by_key(|(last, _)| last.1)?;
        account.overruns += 1;
        Some(account.name)
    }
}
