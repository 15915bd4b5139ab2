//! Instants, rates and speeds, all kept as integers so that time never drifts.
//!
//! A [`RealInstant`] is read from a [`Clock`]. A [`GameInstant`] follows the game's pauses and its
//! [`Speed`]. A [`Rate`] says exactly how often ticks or frames happen.

mod clock;
mod game_clock;
mod grid;
mod instant;
mod per_second;
mod rate;
mod speed;
mod steps;

pub use clock::{Clock, ManualClock, WrappingClock};
pub(crate) use game_clock::{GameClock, SavedClock, SpeedLayer};
pub(crate) use grid::Grid;
pub use instant::{GameInstant, Instant, RealInstant};
pub(crate) use instant::{nanos, span};
pub use per_second::PerSecond;
pub(crate) use rate::gcd;
pub use rate::{InvalidRate, Rate};
pub use speed::{InvalidSpeed, Speed};
pub(crate) use steps::{Shift, Span, Steps};
