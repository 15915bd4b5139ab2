//! Recording and replay. All that a game can observe, and that does not follow from its own state,
//! passes one [`Door`] as plain data.

mod checksum;
mod door;
mod error;
mod format;
mod journal;
mod playback;
mod reader;
mod record;
mod rules;
mod summary;
mod version;

pub use checksum::checksum;
pub use door::Door;
pub use error::{Diverged, ReplayError};
pub use format::{RecordTooLarge, Tape};
pub use journal::{Journal, Recorder};
pub use playback::Playback;
pub use reader::Replay;
pub use record::{About, Command, Ending};
pub(crate) use record::{Arrival, Cuts, End, FrameRecord, Header, Returned};
pub(crate) use rules::Rules;
pub use summary::Summary;
