//! Asks macOS when an event was made, and to keep the display awake, with a power assertion.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;
use std::time::Duration;

use objc2::runtime::AnyObject;
use objc2::{class, msg_send};
use tickwell_core::RealInstant;
use winit::event::WindowEvent;
use winit::window::Window;

use super::interface::{Services, is_from_device};
use crate::os::timestamps::MAX_AGE_MS;

const UTF_8: u32 = 0x0800_0100;
const LEVEL_ON: u32 = 255;

#[link(name = "CoreFoundation", kind = "framework")]
unsafe extern "C" {
    fn CFStringCreateWithCString(
        allocator: *const c_void,
        text: *const c_char,
        encoding: u32,
    ) -> *const c_void;
    fn CFRelease(object: *const c_void);
}

#[link(name = "IOKit", kind = "framework")]
unsafe extern "C" {
    fn IOPMAssertionCreateWithName(
        kind: *const c_void,
        level: u32,
        name: *const c_void,
        id: *mut u32,
    ) -> i32;
    fn IOPMAssertionRelease(id: u32) -> i32;
}

struct MacOs {
    assertion: Option<Assertion>,
}

pub fn open(_: &Arc<Window>) -> Option<Box<dyn Services>> {
    Some(Box::new(MacOs { assertion: None }))
}

/// The seconds since the event that the application is handling was made.
fn age_of_current_event() -> Option<f64> {
    // SAFETY: winit's handlers run on the main thread, where AppKit may be called. These methods take
    // no argument and have these types, and the objects outlive the handler.
    unsafe {
        let application: *mut AnyObject = msg_send![class!(NSApplication), sharedApplication];
        let event: *mut AnyObject = msg_send![application.as_ref()?, currentEvent];
        let process: *mut AnyObject = msg_send![class!(NSProcessInfo), processInfo];
        let made: f64 = msg_send![event.as_ref()?, timestamp];
        let now: f64 = msg_send![process.as_ref()?, systemUptime];
        Some(now - made)
    }
}

impl Services for MacOs {
    fn made_at(&mut self, event: &WindowEvent, now: RealInstant) -> Option<RealInstant> {
        let age = is_from_device(event).then(age_of_current_event)??;
        let age = Duration::try_from_secs_f64(age).ok()?;
        (age.as_millis() <= MAX_AGE_MS.into()).then(|| now - age)
    }

    fn keep_screen_on(&mut self, on: bool) {
        if on != self.assertion.is_some() {
            self.assertion = on.then(Assertion::new).flatten();
        }
    }
}

/// The display stays awake until this is dropped.
struct Assertion(u32);

impl Assertion {
    fn new() -> Option<Self> {
        let kind = Text::new(c"PreventUserIdleDisplaySleep")?;
        let name = Text::new(c"A game is being played")?;
        let mut id = 0;
        // SAFETY: both strings are live, and `id` can be written.
        let error = unsafe { IOPMAssertionCreateWithName(kind.0, LEVEL_ON, name.0, &mut id) };
        (error == 0).then(|| Self(id))
    }
}

impl Drop for Assertion {
    fn drop(&mut self) {
        // SAFETY: the id is that of an assertion which has not been released yet.
        unsafe { IOPMAssertionRelease(self.0) };
    }
}

/// A Core Foundation string that we own.
struct Text(*const c_void);

impl Text {
    fn new(text: &CStr) -> Option<Self> {
        // SAFETY: the text ends in a zero and is copied. A null allocator is the default one.
        let string = unsafe { CFStringCreateWithCString(std::ptr::null(), text.as_ptr(), UTF_8) };
        (!string.is_null()).then(|| Self(string))
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        // SAFETY: the string is not null, and this is our only reference to it.
        unsafe { CFRelease(self.0) };
    }
}
