//! The version number of the recording format.

/// The version that is written, and the newest that can be read.
pub(super) const VERSION: u16 = 3;
