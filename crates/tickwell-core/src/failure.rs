//! The error type of a game's hooks.

use alloc::boxed::Box;

/// Any error with which a game can end the loop. `?` converts to it.
pub type Failure = Box<dyn core::error::Error + Send + Sync>;
