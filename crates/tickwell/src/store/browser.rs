//! Files in a browser: entries of the site's `localStorage`, with the path as the key.

use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};

use wasm_bindgen::{JsCast, JsValue};
use web_sys::Storage;

pub const READ_REMEDY: &str = "let this site store data";
pub const WRITE_REMEDY: &str = "let this site store data, or clear some of it";

#[cfg(feature = "files")]
pub fn open(path: &Path) -> io::Result<impl Read + use<>> {
    read(path).map(Cursor::new)
}

/// An entry holds only text, so each byte is kept as the character with its number.
pub fn open_bytes(path: &Path) -> io::Result<impl Read + use<>> {
    Ok(Cursor::new(read(path)?.chars().map(|character| character as u8).collect::<Vec<_>>()))
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write(path, &bytes.iter().copied().map(char::from).collect::<String>())
}

pub fn write(path: &Path, text: &str) -> io::Result<()> {
    storage()?.set_item(&path.to_string_lossy(), text).map_err(refusal)
}

/// A site's storage is its own already.
pub fn data_folder() -> Option<PathBuf> {
    Some(PathBuf::new())
}

fn read(path: &Path) -> io::Result<String> {
    storage()?.get_item(&path.to_string_lossy()).map_err(refusal)?.ok_or(ErrorKind::NotFound.into())
}

fn storage() -> io::Result<Storage> {
    let storage = web_sys::window().map_or(Ok(None), |window| window.local_storage());
    storage.map_err(refusal)?.ok_or_else(|| io::Error::other("there is no localStorage here"))
}

fn refusal(thrown: JsValue) -> io::Error {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
    io::Error::other(message.unwrap_or_else(|| "the browser refused".into()))
}
