//! What went wrong with a file, in words for the person who edits it.

use std::fmt::{self, Write};
use std::io;
use std::path::{Path, PathBuf};

use crate::store;

/// A file could not be read or written. `Display` gives the path, line, cause and remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    path: PathBuf,
    fault: Fault,
}

impl FileError {
    /// The line at fault, from 1, unless the trouble is with the whole file.
    pub fn line(&self) -> Option<usize> {
        self.fault.line
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.fault.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write_escaped(f, &format!("{}{line}: ", self.path.display()))?;
        self.fault.fmt(f)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(f, &format!("{}; {}", self.cause, self.remedy))
    }
}

/// A file from a stranger must not be able to send commands to a terminal.
fn write_escaped(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    text.chars().try_for_each(|it| match it {
        '"' | '\'' | '\\' => f.write_char(it),
        _ => write!(f, "{}", it.escape_debug()),
    })
}

impl std::error::Error for FileError {}

/// A [`FileError`] that does not know its file yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    line: Option<usize>,
    cause: String,
    remedy: String,
}

impl Fault {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into(), remedy: remedy.into() }
    }

    pub fn unreadable(error: io::Error) -> Self {
        Self::new(format!("cannot read it: {error}"), store::READ_REMEDY)
    }

    pub fn unwritable(error: io::Error) -> Self {
        Self::new(format!("cannot write it: {error}"), store::WRITE_REMEDY)
    }

    /// On the line that holds the byte at `offset` in `text`.
    pub fn at(self, text: &str, offset: usize) -> Self {
        let breaks = text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        Self { line: Some(breaks + 1), ..self }
    }

    pub fn in_file(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), fault: self }
    }
}

/// A piece of a file in quotes, cut short if it would swamp the message.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}
