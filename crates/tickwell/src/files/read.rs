//! Reads a small text file that people edit.

use std::io::{ErrorKind, Read};
use std::path::Path;

use encoding_rs::UTF_8;

use super::error::{Fault, FileError};
use crate::store;

/// Far more than anyone types, and little enough to read during a frame or two.
pub(super) const MAX_BYTES: u64 = 1 << 20;

/// The text of a file that people edit, or `None` if there is no such file.
///
/// It may be UTF-8, or UTF-16 that begins with a byte order mark. Every line ending becomes `\n`.
/// A file over 1 MiB is refused, and no more than that is read of it.
pub fn read_text(path: &Path) -> Result<Option<String>, FileError> {
    let mut bytes = Vec::new();
    let text = match store::open(path).and_then(|it| it.take(MAX_BYTES + 1).read_to_end(&mut bytes))
    {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(_) if path.is_dir() => Err(Fault::new("this is a folder", "name a file in it")),
        Err(error) => Err(Fault::unreadable(error)),
        Ok(length) if length as u64 > MAX_BYTES => {
            Err(Fault::new("it is larger than 1 MiB", "check that it is the right file"))
        }
        Ok(_) => decode(&bytes),
    };
    text.map(Some).map_err(|fault| fault.in_file(path))
}

fn decode(bytes: &[u8]) -> Result<String, Fault> {
    // A byte order mark overrides UTF-8, and each malformed sequence becomes U+FFFD.
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find(|it| it == '\0' || (is_malformed && it == char::REPLACEMENT_CHARACTER)) {
        Some(offset) => {
            let cause = "this is not UTF-8 text, nor UTF-16 that begins with a byte order mark";
            Err(Fault::new(cause, "save the file as plain text in UTF-8").at(&text, offset))
        }
        None => Ok(text),
    }
}
