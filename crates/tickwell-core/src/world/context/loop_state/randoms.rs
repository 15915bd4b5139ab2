//! The game's random numbers.

use serde::{Deserialize, Serialize};

use super::Phase;
use crate::random::Random;

/// Ticks and frames have a sequence each, so that what ticks get does not depend on the frame rate.
/// This is stored data: its fields keep their order.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Randoms {
    pub seed: u64,
    of_ticks: Random,
    of_frames: Random,
}

impl Randoms {
    pub fn new(seed: u64) -> Self {
        Self { seed, of_ticks: Random::new(seed), of_frames: Random::on_stream(seed, 1) }
    }

    pub fn swap_those_of_frames(&mut self, other: &mut Self) {
        core::mem::swap(&mut self.of_frames, &mut other.of_frames);
    }

    pub fn is_untouched(&self) -> bool {
        crate::state::checksum(self) == crate::state::checksum(&Self::new(self.seed))
    }

    #[inline]
    pub fn of(&mut self, phase: Phase) -> &mut Random {
        match phase {
            Phase::Start | Phase::BeforeTick { .. } | Phase::Tick { .. } => &mut self.of_ticks,
            Phase::Claim { .. } | Phase::Frame | Phase::Exit => &mut self.of_frames,
        }
    }
}
