//! The functions of `tickwell.h`, which documents them. A test checks that the two agree.
//!
//! Those that are `unsafe` take pointers, each of which must be NULL or valid as the header describes.

#![allow(non_camel_case_types, reason = "the types have their names in C")]

mod actions;
mod events;
mod handles;
mod host;
mod input;
mod lifetime;
mod options;
mod state;
mod tasks;
mod time;

use std::ffi::{CStr, c_char};
use std::path::PathBuf;
use std::time::Duration;

use self::handles::{guard, tw_loop, with};
use crate::error::{Error, Result};
use crate::os;
use crate::request::Request;

/// A hundred years. Beyond that a time is surely a slip.
const MAX_SECONDS: f64 = 100.0 * 365.25 * 24.0 * 3600.0;

/// A string from the program, which may be NULL.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct CText(*const c_char);

impl CText {
    fn is_null(self) -> bool {
        self.0.is_null()
    }

    fn bytes<'a>(self, name: &'static str) -> Result<&'a [u8]> {
        match self.is_null() {
            true => Err(Error::Null(name)),
            // SAFETY: only C makes these, and it passes strings that end in a zero and outlive the call.
            false => Ok(unsafe { CStr::from_ptr(self.0) }.to_bytes()),
        }
    }

    fn text<'a>(self, name: &'static str) -> Result<&'a str> {
        str::from_utf8(self.bytes(name)?).map_err(|_| Error::NotText(name))
    }

    fn path(self, name: &'static str) -> Result<PathBuf> {
        Ok(os::string_of(self.bytes(name)?).ok_or(Error::NotText(name))?.into())
    }
}

fn seconds(name: &'static str, given: f64) -> Result<Duration> {
    match given {
        0.0..=MAX_SECONDS => Ok(Duration::from_secs_f64(given.abs())),
        _ => Err(Error::Range { name, given, expected: "from 0 seconds to 100 years" }),
    }
}

/// Checks the first field of a struct, which is its size as the program knows it.
///
/// # Safety
///
/// `pointer` must be NULL, or point to a struct that begins with a `size_t`.
unsafe fn check_size<T>(name: &'static str, pointer: *const T) -> Result<()> {
    // SAFETY: the caller has promised this.
    match unsafe { pointer.cast::<usize>().as_ref() } {
        None => Err(Error::Null(name)),
        Some(size) if *size == size_of::<T>() => Ok(()),
        Some(&given) => Err(Error::StructSize { name, given, expected: size_of::<T>() }),
    }
}

/// The body of a function that only makes a request.
fn ask(name: &str, handle: *mut tw_loop, request: impl FnOnce() -> Result<Request>) -> bool {
    with(name, handle, |session| request().map(|it| session.ask(it))).is_some()
}
