//! What a piece of work is likely to cost next time.

/// How many samples each of the two figures remembers, roughly.
const MEAN_WINDOW: u8 = 16;
const DEVIATION_WINDOW: u8 = 48;
/// A cost that exceeds the usual by less than this is never an outlier.
const MIN_OUTLIER_NANOS: f32 = 50_000.0;

/// A running mean of recent costs, and of how far they stray from it. All in nanoseconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Estimate {
    mean: f32,
    deviation: f32,
    samples: u8,
    /// Whether the last cost given to `add_damping_outliers` was far beyond the usual.
    last_was_outlier: bool,
}

impl Estimate {
    #[inline]
    pub fn add_nanos(&mut self, cost: f32) {
        if self.samples < DEVIATION_WINDOW {
            return self.add_early(cost);
        }
        self.blend(cost, 1.0 / f32::from(MEAN_WINDOW), 1.0 / f32::from(DEVIATION_WINDOW));
    }

    /// As `add_nanos`, but an outlier is clamped unless the cost before it was one too. A single
    /// outlier usually means that the thread was preempted. A task that is shed because of it would
    /// seldom run, so its estimate would take long to recover.
    #[inline]
    pub fn add_damping_outliers(&mut self, cost: f32) {
        let limit = 2.0 * self.mean + self.spread_nanos() + MIN_OUTLIER_NANOS;
        let is_outlier = self.is_known() && cost > limit;
        let is_lone = is_outlier && !self.last_was_outlier;
        self.last_was_outlier = is_outlier;
        self.add_nanos(if is_lone { limit } else { cost });
    }

    /// Until there are enough samples for the usual weights, this is their plain average.
    #[cold]
    fn add_early(&mut self, cost: f32) {
        self.samples += 1;
        // The first run may have met cold caches, so it is dropped if the second is much faster.
        if self.samples == 1 || (self.samples == 2 && cost < self.mean / 2.0) {
            self.mean = cost;
            self.deviation = cost.abs() / 8.0;
        } else {
            self.blend(
                cost,
                1.0 / f32::from(self.samples.min(MEAN_WINDOW)),
                1.0 / f32::from(self.samples),
            );
        }
    }

    #[inline]
    fn blend(&mut self, cost: f32, mean_weight: f32, deviation_weight: f32) {
        let error = cost - self.mean;
        self.mean += error * mean_weight;
        // Adding 1 ns keeps the deviation from decaying into subnormal floats, which are slow.
        self.deviation += (error.abs() + 1.0 - self.deviation) * deviation_weight;
    }

    /// Moves the mean, for a change that is already known.
    pub fn shift(&mut self, by: f32) {
        self.mean += by;
    }

    pub fn is_known(&self) -> bool {
        self.samples > 0
    }

    pub fn mean_nanos(&self) -> f32 {
        self.mean
    }

    /// What to allow beyond the mean. Under one in a hundred of normally spread costs exceed it.
    pub fn spread_nanos(&self) -> f32 {
        3.2 * self.deviation
    }
}
