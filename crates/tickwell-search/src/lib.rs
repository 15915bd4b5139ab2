//! Plays a Tickwell game by itself, to finish it and to find what can go wrong in it.
//!
//! Games get all of this from the `tickwell` crate. Start at [`Search`].

#![forbid(unsafe_code)]

mod archive;
mod branches;
mod cause;
mod cells;
mod checks;
mod console;
mod controls;
mod crew;
mod dead_ends;
mod explorer;
mod findings;
mod folder;
mod given;
mod near;
mod page;
mod panics;
mod picture;
mod plan;
mod play;
mod pulse;
mod recorder;
mod search;
mod session;
mod shared;
mod shrink;
mod subject;
mod timeline;
mod trail;
mod util;
mod worker;

pub use self::findings::{Bug, Effort, Findings, Route};
pub use self::picture::Screenshot;
pub use self::search::Search;
