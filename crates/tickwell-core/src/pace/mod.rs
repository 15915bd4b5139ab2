//! How often frames run, and how they line up with the display and with ticks.
//!
//! Choose a [`FrameRate`] in the game's [`Settings`](crate::Settings), and say with [`Inactive`] what
//! the loop does while the window is hidden or has no focus. Nothing here sleeps: a host does that.

mod calibration;
mod claim;
mod compositor;
mod fixed_rate;
mod follower;
mod frame_rate;
mod governor;
mod limiter;
mod pacer;
mod predictor;
mod present;
mod queue;
mod rate_range;
mod refresh;
mod samples;
mod smoother;
mod synced;
mod tick_sync;
mod variable;
pub(crate) mod waiter;

pub use calibration::Calibration;
pub(crate) use fixed_rate::Start;
pub(crate) use follower::ClockFollower;
pub use frame_rate::{FrameRate, Inactive};
pub use limiter::Limiter;
pub(crate) use pacer::{PaceRequest, Pacer};
pub use rate_range::RateRange;
#[cfg(target_has_atomic = "ptr")]
pub(crate) use samples::RecentSamples;
pub use tick_sync::TickSync;
pub(crate) use tick_sync::{Fit, PhaseLock, Slip};
pub use waiter::Precision;
