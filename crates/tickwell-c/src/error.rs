//! Why a call failed, and how the program and its user hear of that.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};
use std::fmt::Display;
use std::io::{self, Write};

use tickwell::Failure;

/// A game that makes the same mistake in every tick is told once.
const REMEMBERED_MESSAGES: usize = 32;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is NULL")]
    Null(&'static str),
    #[error("this is no loop of this thread: it has ended, or another thread started it")]
    StaleLoop,
    #[error(
        "the `size` of {name} is {given}, and not {expected}: set it, and use the header that came with this library"
    )]
    StructSize { name: &'static str, given: usize, expected: usize },
    #[error("`{0}` is not UTF-8 text")]
    NotText(&'static str),
    #[error("`{name}` is {given}, but must be {expected}")]
    Range { name: &'static str, given: f64, expected: &'static str },
    #[error("{0} is no button that can be used here: use a TW_KEY_, TW_MOUSE_ or TW_PAD_ name")]
    NoSuchButton(i32),
    #[error("TW_ACTION + {0} has not been defined: call tw_bind first")]
    UnboundAction(u8),
    #[error("{0} is no type of event: use a TW_EVENT_ name")]
    NoSuchEvent(i32),
    #[error("the name {0:?} is taken: choose another")]
    NameTaken(String),
    #[error("{0:?} overlaps {1:?}, which has been declared already")]
    Overlap(String, &'static str),
    #[error("there can be no more than {0} {1}")]
    TooMany(usize, &'static str),
    #[error("the game has declared no state: call TW_STATE before the first frame")]
    NoState,
    #[error("this build has no --search: call tw_allow_search before the first frame")]
    NoSearch,
    #[error("{0}")]
    Order(&'static str),
    #[error("Tickwell has panicked, which is a bug in it")]
    Panicked,
    /// The command line is wrong. This holds the whole message.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Failed(#[from] Failure),
}

impl Error {
    pub fn of(cause: impl Into<Failure>) -> Self {
        Self::Failed(cause.into())
    }

    pub fn exit_status(&self) -> c_int {
        if matches!(self, Self::Usage(_)) { 2 } else { 1 }
    }
}

#[derive(Default)]
struct Messages {
    latest: CString,
    printed: Vec<String>,
}

thread_local!(static MESSAGES: RefCell<Messages> = RefCell::default());

/// Keeps the message for `tw_error`, and prints it.
pub fn report(message: impl Display) {
    let message = message.to_string();
    let is_repeat = MESSAGES.try_with(|messages| {
        let Messages { latest, printed } = &mut *messages.borrow_mut();
        *latest = c_string(&message);
        let is_repeat = printed.contains(&message);
        if !is_repeat {
            printed.truncate(REMEMBERED_MESSAGES - 1);
            printed.insert(0, message.clone());
        }
        is_repeat
    });
    if is_repeat != Ok(true) {
        tell(format_args!("error: {message}"));
    }
}

pub fn latest() -> *const c_char {
    MESSAGES.try_with(|messages| messages.borrow().latest.as_ptr()).unwrap_or(c"".as_ptr())
}

/// Writes a line to standard error. Unlike `eprintln!` this cannot panic.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}
