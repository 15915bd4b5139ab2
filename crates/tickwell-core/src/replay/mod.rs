//! The one door: all that a game can observe and that does not follow from its own state.

mod checksum;
mod door;
mod error;
mod format;
mod journal;
mod readings;
mod record;
mod source;
mod summary;
mod version;

pub use checksum::checksum;
pub use door::Door;
pub use error::{Diverged, ReplayError};
pub use format::{RecordTooLarge, Tape};
pub use journal::{Journal, Recorder};
pub(crate) use readings::Readings;
pub use readings::Unrecorded;
pub use record::{About, Command, Ending};
pub(crate) use record::{Arrival, End, FrameRecord, Header, Returned};
pub use source::Replay;
pub use summary::Summary;
