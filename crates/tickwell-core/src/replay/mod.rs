//! The one door: all that a game can observe and that does not follow from its own state.

mod door;
mod record;

pub(crate) use door::Door;
pub use door::{Diverged, Journal};
pub use record::Command;
pub(crate) use record::{Arrival, FrameRecord, Header, Returned};
