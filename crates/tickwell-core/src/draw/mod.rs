//! Drawing a game between two ticks.
//!
//! Implement [`Draw`] for your target. Keep what moves in an [`Interpolated`], and the [`Frame`] says
//! how far to blend it from the last tick to the next.

mod frame;
mod interpolated;

pub(crate) use frame::DrawRequests;
pub use frame::{Draw, Frame};
pub use interpolated::{Blend, Interpolated};
