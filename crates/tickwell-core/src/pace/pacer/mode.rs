//! The three ways in which frames can be spaced.

use crate::pace::fixed_rate::FixedRate;
use crate::pace::synced::Synced;
use crate::time::RealInstant;

#[derive(Clone, Debug, Default)]
pub(super) enum Mode {
    /// Each frame starts as soon as the last one has ended.
    #[default]
    Free,
    Fixed(FixedRate),
    Synced(Synced),
}

impl Mode {
    /// When the next frame should start, unless it may start at once.
    #[inline]
    pub fn deadline(&self) -> Option<RealInstant> {
        match self {
            Self::Free => None,
            Self::Fixed(fixed) => Some(fixed.deadline()),
            Self::Synced(synced) => Some(synced.deadline),
        }
    }

    /// When the frame in progress should be done, if it matters.
    #[inline]
    pub fn due(&self) -> Option<RealInstant> {
        match self {
            Self::Free => None,
            Self::Fixed(fixed) => Some(fixed.deadline()),
            Self::Synced(synced) => Some(synced.due()),
        }
    }

    /// Whether frames follow the display, and start by the clock rather than when a present returns.
    #[inline]
    pub fn is_aimed_at_vblanks(&self) -> bool {
        matches!(self, Self::Synced(synced) if synced.is_timed())
    }
}
