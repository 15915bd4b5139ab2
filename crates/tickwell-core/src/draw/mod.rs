//! What drawing sees of the loop, and values that are drawn between two ticks.

mod frame;
mod interpolated;

pub(crate) use frame::DrawRequests;
pub use frame::{Draw, Frame};
pub use interpolated::{Blend, Interpolated};
