//! When the next frame should start, and how to wait for it. Policy only: nothing here sleeps.

mod frame_rate;
mod pacer;
mod recent;
mod waiter;

pub use frame_rate::{FrameRate, Inactive};
pub(crate) use pacer::{Pacer, Start};
pub use waiter::{Precision, Sleeper, Waiter};
