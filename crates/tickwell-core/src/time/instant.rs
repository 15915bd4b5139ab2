//! Points on the two timelines, real and game, as types that cannot be mixed.

use core::fmt::Debug;
use core::ops::{Add, AddAssign, Sub};
use core::time::Duration;

/// A span in whole nanoseconds, saturating at 584 years.
#[inline]
pub(crate) fn nanos(span: Duration) -> u64 {
    match span.as_secs() {
        0 => span.subsec_nanos().into(),
        _ => u64::try_from(span.as_nanos()).unwrap_or(u64::MAX),
    }
}

/// The reverse of [`nanos`]. Nearly all spans in a frame are under a second, and need no division.
#[inline]
pub(crate) fn span(nanos: u64) -> Duration {
    if nanos < 1_000_000_000 { Duration::new(0, nanos as u32) } else { long_span(nanos) }
}

#[cold]
fn long_span(nanos: u64) -> Duration {
    Duration::from_nanos(nanos)
}

mod sealed {
    pub trait Sealed {
        fn from_raw(nanos: u64) -> Self;
        fn raw(self) -> u64;
    }
}

/// Either [`RealInstant`] or [`GameInstant`], for tools that work on both timelines.
pub trait Instant:
    sealed::Sealed
    + Copy
    + Ord
    + Debug
    + Default
    + Add<Duration, Output = Self>
    + Sub<Output = Duration>
{
}

macro_rules! instant {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// It counts nanoseconds in 64 bits, which last for 584 years. All arithmetic saturates:
        /// an earlier instant minus a later one is zero.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(u64);

        impl $name {
            /// The start of the timeline.
            pub const ZERO: Self = Self(0);
            /// The end of the timeline.
            pub const MAX: Self = Self(u64::MAX);

            /// The instant that lies `nanos` nanoseconds after the start.
            pub const fn from_nanos(nanos: u64) -> Self {
                Self(nanos)
            }

            /// Nanoseconds since the start.
            pub const fn as_nanos(self) -> u64 {
                self.0
            }

            /// The time since the start.
            pub const fn since_start(self) -> Duration {
                Duration::from_nanos(self.0)
            }
        }

        impl Add<Duration> for $name {
            type Output = Self;
            #[inline]
            fn add(self, span: Duration) -> Self {
                Self(self.0.saturating_add(nanos(span)))
            }
        }

        impl AddAssign<Duration> for $name {
            #[inline]
            fn add_assign(&mut self, span: Duration) {
                *self = *self + span;
            }
        }

        impl Sub<Duration> for $name {
            type Output = Self;
            #[inline]
            fn sub(self, span: Duration) -> Self {
                Self(self.0.saturating_sub(nanos(span)))
            }
        }

        impl Sub for $name {
            type Output = Duration;
            #[inline]
            fn sub(self, earlier: Self) -> Duration {
                span(self.0.saturating_sub(earlier.0))
            }
        }

        impl sealed::Sealed for $name {
            #[inline]
            fn from_raw(nanos: u64) -> Self {
                Self(nanos)
            }
            #[inline]
            fn raw(self) -> u64 {
                self.0
            }
        }

        impl Instant for $name {}
    };
}

instant! {
    /// A moment in real time, which cannot be paused or scaled.
    RealInstant
}

instant! {
    /// A moment in game time, which can be paused, scaled and stepped. It starts at zero.
    GameInstant
}
