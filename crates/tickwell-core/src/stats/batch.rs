//! Lets many quick runs share one reading of the clock, which costs more than one of them does.

use super::{AccountId, Meter};

/// A run counts as quick below this many nanoseconds.
const QUICK: u64 = 1000;
/// After this many quick runs in a row, as many again share a reading.
const SIZE: u64 = 32;

/// Runs of one account that follow each other. While a tracer listens, each is timed alone.
pub(crate) struct Batch {
    account: AccountId,
    uncharged: u64,
    quick_runs: u64,
    /// The nanoseconds that each of the latest quick runs took.
    usual: u64,
}

impl Batch {
    #[inline]
    pub fn new() -> Self {
        Self { account: AccountId::TICK, uncharged: 0, quick_runs: 0, usual: 0 }
    }

    #[inline]
    pub fn begin_run(&mut self, account: AccountId, meter: &mut Meter) {
        if account != self.account {
            self.charge(meter);
            (self.account, self.quick_runs) = (account, 0);
        }
        meter.announce(account);
    }

    #[inline]
    pub fn end_run(&mut self, meter: &mut Meter) {
        self.uncharged += 1;
        if self.quick_runs < SIZE || self.uncharged == SIZE {
            self.charge(meter);
        }
    }

    /// Brings the meter up to date. If the runs have not been quick, one of them is taken to be the cause.
    #[inline]
    pub fn charge(&mut self, meter: &mut Meter) {
        let runs = core::mem::take(&mut self.uncharged);
        if runs == 0 {
            return;
        }
        let cost = meter.charge_time(self.account);
        let is_quick = cost < runs * QUICK;
        self.usual = if is_quick { cost / runs } else { self.usual };
        self.quick_runs =
            if is_quick && meter.tracers.is_empty() { self.quick_runs + runs } else { 0 };
        let costs = &mut meter.report.accounts.get_mut(self.account).cost;
        if runs > 1 {
            costs.record_many(self.usual, runs - 1);
        }
        costs.record_nanos(cost - (runs - 1) * self.usual);
    }
}
