//! Finds a display's true period and phase from noisy vblank times, or finds that it has none.

use core::time::Duration;

use super::samples::RecentSamples;
use crate::time::{Rate, RealInstant, nanos};

/// The rate assumed for a display that reports none, as virtual and remote ones do.
const DEFAULT_RATE: Rate = Rate::hz(60);
/// Vblanks in a row that must fit before frames are timed by them. It doubles with each early loss,
/// because a variable-refresh display looks steady for just as long as our own frames are.
const VBLANKS_TO_LOCK: u32 = 30;
const MAX_VBLANKS_TO_LOCK: u32 = VBLANKS_TO_LOCK << 10;
/// If the lock is lost after this many vblanks that fit, the display is taken to have really changed.
const LONG_STEADY: u32 = 1200;
/// How many vblanks are spent on measuring the rate of a display that reports none.
const SEARCH_VBLANKS: u32 = 4 * VBLANKS_TO_LOCK;

#[derive(Clone, Debug)]
pub(super) struct RefreshEstimator {
    claimed: Option<Rate>,
    /// The rate that the fit began from: the claimed one, unless the vblanks showed another.
    assumed: Rate,
    assumed_nanos: f64,
    fit: Option<Fit>,
    last: Option<(RealInstant, Option<u64>)>,
    intervals: RecentSamples<8>,
    /// A moving average of the share of vblanks that lay off the grid.
    outlier_share: f32,
    steady: u32,
    vblanks_to_lock: u32,
    /// Whether the grid has been lost and not found again.
    lost_lock: bool,
    /// Vblanks taken in, across all fresh starts.
    vblanks_seen: u32,
}

/// A Kalman filter on the time of the latest vblank and the period, in nanoseconds. The covariances
/// are in units of the noise's variance, so the gains do not depend on knowing that.
#[derive(Clone, Copy, Debug)]
struct Fit {
    vblank: RealInstant,
    period: f64,
    phase_variance: f64,
    covariance: f64,
    period_variance: f64,
    noise: f64,
    samples: u32,
}

impl Fit {
    fn new(vblank: RealInstant, period: f64, period_variance: f64) -> Self {
        let phase_variance = 1.0;
        let covariance = 0.0;
        let noise = 0.0;
        Self { vblank, period, phase_variance, covariance, period_variance, noise, samples: 0 }
    }

    /// Takes in a vblank, unless it lies more than a quarter of a period off the grid.
    fn add(&mut self, at: RealInstant) -> bool {
        let since = nanos(at - self.vblank) as f64;
        let steps = (since / self.period + 0.5) as u64 as f64;
        let error = since - steps * self.period;
        if steps == 0.0 || error.abs() > self.period / 4.0 {
            return false;
        }
        // The small constants are process noise. They model the drift of the display's clock, and
        // keep the gains from falling to zero.
        self.phase_variance +=
            steps * (2.0 * self.covariance + steps * self.period_variance + 1e-5);
        self.covariance += steps * self.period_variance;
        let total = self.phase_variance + 1.0;
        let phase_gain = self.phase_variance / total;
        let period_gain = self.covariance / total;
        self.vblank +=
            Duration::from_nanos((steps * self.period + phase_gain * error + 0.5) as u64);
        self.period += period_gain * error;
        self.period_variance += steps * 1e-11 - period_gain * self.covariance;
        self.phase_variance = phase_gain;
        self.covariance = period_gain;
        self.samples = self.samples.saturating_add(1);
        self.noise += (error * error / total - self.noise) / f64::from(self.samples.min(32));
        true
    }
}

impl RefreshEstimator {
    pub fn new(claimed: Option<Rate>) -> Self {
        let assumed = claimed.unwrap_or(DEFAULT_RATE);
        Self {
            claimed,
            assumed,
            assumed_nanos: 1e9 / assumed.as_hz(),
            fit: None,
            last: None,
            intervals: RecentSamples::default(),
            outlier_share: 0.0,
            steady: 0,
            vblanks_to_lock: VBLANKS_TO_LOCK,
            lost_lock: false,
            vblanks_seen: 0,
        }
    }

    pub fn claimed(&self) -> Option<Rate> {
        self.claimed
    }

    /// The rate to choose divisors of. It does not follow each small change of the estimate.
    pub fn rate(&self) -> Rate {
        if self.is_locked() { self.assumed } else { self.claimed.unwrap_or(DEFAULT_RATE) }
    }

    /// Whether the vblanks have kept to one grid for long enough to time frames by it.
    pub fn is_locked(&self) -> bool {
        self.steady >= self.vblanks_to_lock
    }

    /// Whether the display is new, and its rate neither claimed nor found yet.
    pub fn is_unknown(&self) -> bool {
        self.claimed.is_none() && !self.is_locked() && self.vblanks_seen < SEARCH_VBLANKS
    }

    /// Whether the refresh rate looks fixed. It does unless the grid has been lost and not found again.
    pub fn seems_fixed(&self) -> bool {
        !self.lost_lock
    }

    /// The period in nanoseconds. It is just the assumed one until the vblanks are five standard
    /// errors away from that, so that a display which matches the ticks stays in step with them.
    pub fn period_nanos(&self) -> f64 {
        let differs = |fit: &Fit| {
            let gap = fit.period - self.assumed_nanos;
            fit.samples >= 8 && gap * gap > 25.0 * fit.noise.max(1.0) * fit.period_variance
        };
        self.fit.filter(differs).map_or(self.assumed_nanos, |fit| fit.period)
    }

    pub fn period(&self) -> Duration {
        Duration::from_nanos(self.period_nanos() as u64)
    }

    /// The best estimate of the true rate.
    pub fn measured(&self) -> Option<Rate> {
        self.fit.filter(|_| self.is_locked()).map(|fit| Rate::of_period(fit.period))
    }

    /// The first vblank after `moment`.
    pub fn after(&self, moment: RealInstant) -> RealInstant {
        let Some(fit) = self.fit else { return moment + self.period() };
        let passed = (nanos(moment - fit.vblank) as f64 / fit.period) as u64;
        let steps = passed + u64::from(moment >= fit.vblank);
        fit.vblank + Duration::from_nanos((steps as f64 * fit.period) as u64)
    }

    /// Takes in a vblank. Without a `count`, it is thought to lie `stride` refreshes after the last.
    /// `may_override_claim` says whether these times may overrule a rate that the display has claimed.
    pub fn add(
        &mut self,
        at: RealInstant,
        count: Option<u64>,
        stride: u32,
        may_override_claim: bool,
    ) {
        self.vblanks_seen = self.vblanks_seen.saturating_add(1);
        let mut miscounted = false;
        if let Some((before, counted)) = self.last.replace((at, count)) {
            let refreshes =
                count.zip(counted).map_or(stride.into(), |(now, was)| now.wrapping_sub(was));
            match nanos(at - before).checked_div(refreshes) {
                Some(interval) if at != before => {
                    self.intervals.push(Duration::from_nanos(interval));
                    // At 120 Hz, every other vblank also fits a grid of 60 Hz. Only the system's
                    // count of vblanks tells the two apart.
                    miscounted = count.and(counted).is_some()
                        && (interval as f64 / self.assumed_nanos - 1.0).abs() > 0.4;
                }
                _ => return,
            }
        }
        let Some(fit) = &mut self.fit else {
            self.fit = Some(Fit::new(at, self.assumed_nanos, 0.02));
            return;
        };
        let fits = !miscounted && fit.add(at);
        // A display that follows our frames, while we follow it, drifts away from any fixed rate.
        let drifted =
            fit.samples > VBLANKS_TO_LOCK && (fit.period / self.assumed_nanos - 1.0).abs() > 0.03;
        // Frames of varied cost on such a display can stay near a grid by chance, but only loosely.
        let loose = fit.noise * 100.0 > fit.period * fit.period;
        self.outlier_share += (f32::from(!fits) - self.outlier_share) / 16.0;
        if self.outlier_share > 0.25 || drifted {
            self.start_again(at, may_override_claim, count.is_some());
        } else if fits && (!loose || self.is_locked()) {
            self.steady = self.steady.saturating_add(1);
            self.lost_lock &= !self.is_locked();
            // A first guess from a few intervals is too rough to choose divisors by.
            let period = self.period_nanos();
            if (period * self.assumed.as_hz() / 1e9 - 1.0).abs() > 0.002 {
                self.assumed = Rate::of_period(period);
            }
        } else if !self.is_locked() {
            self.steady = self.steady.saturating_sub(VBLANKS_TO_LOCK / 3);
        }
    }

    /// Notes a frame that was shown off the vblank grid, which suggests a variable-refresh display.
    pub fn add_miss(&mut self, at: RealInstant) {
        self.vblanks_seen = self.vblanks_seen.saturating_add(1);
        self.outlier_share += (1.0 - self.outlier_share) / 16.0;
        if self.outlier_share > 0.25 {
            self.start_again(at, false, false);
            // The frame's own time says nothing of the phase.
            self.fit = None;
        }
    }

    /// Whether `at` is a later vblank than the last one taken in.
    pub fn is_new(&self, at: RealInstant) -> bool {
        self.last.is_none_or(|(last, _)| at > last + self.period() / 4)
    }

    fn start_again(&mut self, at: RealInstant, may_override_claim: bool, counted: bool) {
        let vblanks_to_lock = match self.steady {
            LONG_STEADY.. if self.steady / 2 > self.vblanks_to_lock => VBLANKS_TO_LOCK,
            _ if self.is_locked() => MAX_VBLANKS_TO_LOCK.min(self.vblanks_to_lock * 2),
            _ => self.vblanks_to_lock,
        };
        let last = self.last;
        let intervals = self.intervals.clone();
        let vblanks_seen = self.vblanks_seen;
        let before = self.assumed_nanos;
        *self = Self {
            last,
            intervals,
            vblanks_to_lock,
            vblanks_seen,
            lost_lock: true,
            ..Self::new(self.claimed)
        };
        // The median, because up to three of the eight intervals are from before the change.
        let middle_two = self.intervals.exceeded_by(375) + self.intervals.exceeded_by(500);
        let seen = nanos(middle_two) as f64 / 2.0;
        // Slow frames can slow a variable-refresh display down, but cannot make it faster than it
        // claims. So counted vblanks that come faster are believed.
        let may_measure =
            may_override_claim || self.claimed.is_none() || (counted && seen < self.assumed_nanos);
        // No display refreshes at under 20 Hz or over 1,000 Hz.
        if may_measure
            && (1e6..5e7).contains(&seen)
            && (seen / self.assumed_nanos - 1.0).abs() > 0.03
        {
            self.assumed = Rate::of_period(seen);
            self.assumed_nanos = seen;
            if counted && seen < before * 0.75 {
                // Our frames cannot have caused these faster refreshes, so the display has changed.
                self.vblanks_to_lock = VBLANKS_TO_LOCK;
            } else if self.claimed.is_some_and(|claimed| self.assumed < claimed) {
                // A display that runs below its claimed rate more likely has a variable rate than a
                // wrong claim.
                self.vblanks_to_lock = self.vblanks_to_lock.max(4 * VBLANKS_TO_LOCK);
            }
        }
        self.fit = Some(Fit::new(at, self.assumed_nanos, 0.1));
    }
}
