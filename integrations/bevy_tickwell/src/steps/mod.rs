//! The input of fixed steps.
//!
//! It comes from what the frames have: Bevy's messages say in which order things happened, and its
//! `ButtonInput`s say what the game has made of them. So it is the same in a live run and in a replay.

mod buttons;
mod feed;
mod presses;
mod readers;
mod view;

pub use feed::{Feed, FeedCursors, Moments};
pub use presses::{AnyButton, StepInput};
pub use readers::{find_readers, has_skipped_all_readers};
pub use view::StepView;
