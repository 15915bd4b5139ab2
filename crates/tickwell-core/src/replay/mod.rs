//! Recording and replay. All that a game can observe, and that does not follow from its own state,
//! passes one [`Door`] as plain data.

mod door;
pub(crate) mod edit;
mod error;

mod format;
mod journal;
mod playback;
mod reader;
mod record;
mod redaction;
mod rolling;
mod rules;

mod summary;
mod timeline;
mod version;

pub(crate) use door::{CheckLog, Task};
pub use door::{Door, OnDivergence};
pub use error::{Diverged, ReplayError};

pub(crate) use format::Encoder;
pub use format::{RecordTooLarge, Tape};
pub use journal::{Journal, Recorder};
pub use playback::Playback;
pub(crate) use reader::Bookmark;
pub use reader::Replay;
pub use record::{About, Command, Ending};
pub(crate) use record::{
    Arrival, Cuts, Derived, End, FrameRecord, Header, Returned, Scheme, TickSum,
};
pub(crate) use rolling::Reach;
pub use rolling::RollingJournal;
pub(crate) use rules::Rules;

pub use summary::Summary;
pub use timeline::{Mark, Timeline};
