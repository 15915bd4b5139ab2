//! What an adapter needs besides events: waiting, presenting, and the overlay.

use std::ffi::{c_int, c_void};

use super::{tw_loop, with};
use crate::error::Error;
use crate::session::{CallFn, Host, Session, WaitFn};

#[derive(Default)]
#[repr(C)]
pub struct tw_picture {
    rgba: *const u8,
    width: i32,
    height: i32,
    x: i32,
    y: i32,
    w: i32,
    h: i32,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_set_host(
    handle: *mut tw_loop,
    wait: Option<WaitFn>,
    end: Option<CallFn>,
    user: *mut c_void,
) -> bool {
    let set = with("tw_set_host", handle, |session| {
        session.expect_setup()?;
        if session.host.get().is_some() {
            return Err(Error::Order("the loop has a host already"));
        }
        session.host.set(Some(Host { wait, end, user }));
        Ok(())
    });
    set.is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_host_data(handle: *mut tw_loop) -> *mut c_void {
    let host = with("tw_host_data", handle, |session| Ok(session.host.get()));
    host.flatten().map(|it| it.user).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_pump(
    handle: *mut tw_loop,
    pump: Option<CallFn>,
    user: *mut c_void,
) -> bool {
    let has_returned = with("tw_pump", handle, |session| {
        let function = pump.ok_or(Error::Null("pump"))?;
        // SAFETY: the program has given this callback, with its pointer.
        Ok(unsafe { session.pump.run(function, user) })
    });
    has_returned.unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_presenting(handle: *mut tw_loop) -> bool {
    with("tw_presenting", handle, Session::presenting).is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_overlay(handle: *mut tw_loop, index: c_int) -> tw_picture {
    let picture = with("tw_overlay", handle, |session| {
        let overlay = session.link.overlay.borrow();
        let mut pictures = overlay.pictures().filter(|(_, it)| !it.pixels.is_empty());
        let found = usize::try_from(index).ok().and_then(|index| pictures.nth(index));
        Ok(found.map(|(corner, bitmap)| {
            let [width, height] = bitmap.size.map(|it| it as i32);
            let [[x, y], [w, h]] =
                [corner, bitmap.size_in_window].map(|pair| pair.map(|it| it as i32));
            tw_picture { rgba: bitmap.pixels.as_ptr().cast(), width, height, x, y, w, h }
        }))
    });
    picture.flatten().unwrap_or_default()
}
