//! Starting a loop, running it, and ending it.

use std::ffi::{c_char, c_int};

use super::handles::{self, FAILED_START};
use super::options::tw_options;
use super::{CText, ask, check_size, guard, tw_loop, with};
use crate::error::{self, Error};
use crate::request::Request;
use crate::session::{Host, Session};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_start(options: *const tw_options) -> *mut tw_loop {
    let mut status = 1;
    let read = guard("tw_start", || {
        let options = match options.is_null() {
            true => &tw_options::DEFAULT,
            // SAFETY: the struct begins with its size, and is whole if that is ours.
            false => unsafe { check_size("options", options).map(|()| &*options) }?,
        };
        let read = options.read();
        status = read.as_ref().map_or_else(Error::exit_status, |_| 0);
        read
    });
    let handle = read.flatten().map(|options| handles::add(Session::new(options)));
    FAILED_START.set(handle.is_none().then_some(status));
    handle.unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_frame(handle: *mut tw_loop) -> bool {
    with("tw_frame", handle, Session::frame).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_tick(handle: *mut tw_loop) -> bool {
    with("tw_tick", handle, Session::tick).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_quit(handle: *mut tw_loop) -> bool {
    ask("tw_quit", handle, || Ok(Request::Quit))
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_fail(handle: *mut tw_loop, reason: CText) -> bool {
    ask("tw_fail", handle, || {
        Ok(Request::Fail(String::from_utf8_lossy(reason.bytes("reason")?).into()))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_end(handle: *mut tw_loop) -> c_int {
    let status = with("tw_end", handle, |session| {
        session.expect_no_callback()?;
        let is_finished = guard("tw_end", || session.finish()).is_some();
        session.pump.end();
        if let Some(Host { end: Some(end), user, .. }) = session.host.take() {
            // SAFETY: the program has given this callback, with its pointer.
            unsafe { end(user) };
        }
        handles::remove(handle);
        Ok(c_int::from(session.has_failed.get() || !is_finished))
    });
    status.or(FAILED_START.get().filter(|_| handle.is_null())).unwrap_or(1)
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_error() -> *const c_char {
    error::latest()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_current() -> *mut tw_loop {
    handles::newest()
}
