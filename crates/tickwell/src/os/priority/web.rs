//! Priorities in a browser, which has only the normal ones.

use std::io;

use super::levels::{PriorityError, ProcessClass, ThreadPriority};

/// A page has only one thread, so it needs no id.
#[derive(Clone, Copy, PartialEq)]
pub struct Thread;

pub fn this_thread() -> Thread {
    Thread
}

pub fn can_starve(_: ProcessClass, _: ThreadPriority) -> bool {
    false
}

pub fn set_class(
    class: ProcessClass,
    _previous: ProcessClass,
    _level_of: impl Fn(Thread) -> ThreadPriority,
) -> Result<(), PriorityError> {
    allow_if(class == ProcessClass::Normal)
}

pub fn set_level(_: ProcessClass, level: ThreadPriority) -> Result<(), PriorityError> {
    allow_if(level == ThreadPriority::Normal)
}

fn allow_if(is_normal: bool) -> Result<(), PriorityError> {
    is_normal.then_some(()).ok_or_else(|| PriorityError::Refused {
        cause: io::Error::new(io::ErrorKind::Unsupported, "a browser has no priorities"),
        remedy: "run the game as a program of its own".into(),
    })
}
