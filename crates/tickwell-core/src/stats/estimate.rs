//! What a piece of work is likely to cost next time.

/// A running mean of recent costs, and of how far they stray from it. All in nanoseconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Estimate {
    mean: f32,
    deviation: f32,
    samples: u8,
}

impl Estimate {
    /// Until there are enough samples for the usual weights, this is their plain average.
    #[inline]
    pub fn add_nanos(&mut self, cost: f32) {
        self.samples = self.samples.saturating_add(1);
        if self.samples == 2 && cost < self.mean / 2.0 {
            // The first run met cold caches and unloaded files, and says nothing of the others.
            (self.mean, self.deviation) = (cost, cost.abs() / 8.0);
        }
        let error = cost - self.mean;
        let strayed = if self.samples == 1 { cost.abs() / 8.0 } else { error.abs() };
        self.mean += error / f32::from(self.samples.min(16));
        self.deviation += (strayed - self.deviation) / f32::from(self.samples.min(48));
    }

    /// Moves the mean, for a change that is already known.
    pub fn shift(&mut self, by: f32) {
        self.mean += by;
    }

    pub fn mean_nanos(&self) -> f32 {
        self.mean
    }

    /// What to allow beyond the mean. Under one in a hundred of normally spread costs exceed it.
    pub fn spread_nanos(&self) -> f32 {
        3.2 * self.deviation
    }
}
