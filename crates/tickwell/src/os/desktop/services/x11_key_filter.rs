//! Leads keys past the input method while text entry is off, so that it keeps its mode.
//!
//! winit turns the input method off by destroying its input context, and fcitx5 keeps the choice of
//! Hangul or Latin in that context. So we leave it on, and put a filter before Xlib's own. Xlib asks
//! only the filter that was registered last.

use std::ffi::{c_int, c_void};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use winit::window::Window;
use x11_dl::xlib::{self, Display, XEvent, XKeyEvent, Xlib};
use xkeysym::Keysym;

use super::key_routing::{KeyKind, KeyRouting};
use crate::os::desktop::xlib::{display_of, function};

type Filter = unsafe extern "C" fn(*mut Display, xlib::Window, *mut XEvent, *const c_void) -> c_int;
type Register =
    unsafe extern "C" fn(*mut Display, xlib::Window, c_int, c_int, Filter, *const c_void);
type Unregister = unsafe extern "C" fn(*mut Display, xlib::Window, Filter, *const c_void);

/// Xlib holds the address of the box's content until this is dropped.
pub struct KeyFilter(Box<Registration>);

struct Registration {
    /// It keeps the display open.
    window: Arc<Window>,
    id: xlib::Window,
    xlib: Xlib,
    register: Register,
    unregister: Unregister,
    /// Xlib finds a filter by its address, and two mentions of a Rust function may give different ones.
    filter: Filter,
    routing: Mutex<KeyRouting>,
}

impl KeyFilter {
    /// `id` is the window's.
    pub fn new(window: &Arc<Window>, id: u32) -> Option<Self> {
        // SAFETY: these are the types in libX11's `Xlcint.h`. It exports both for input methods.
        let (register, unregister) =
            unsafe { (function("_XRegisterFilterByType")?, function("_XUnregisterFilter")?) };
        Some(Self(Box::new(Registration {
            window: Arc::clone(window),
            id: id.into(),
            xlib: Xlib::open().ok()?,
            register,
            unregister,
            filter,
            routing: Mutex::default(),
        })))
    }

    pub fn routing(&self) -> MutexGuard<'_, KeyRouting> {
        self.0.routing()
    }

    /// Puts the filter first. Xlib registers its own anew with each context, and each gain of focus.
    pub fn raise(&self) {
        self.0.remove();
        self.0.insert();
    }
}

impl Drop for KeyFilter {
    fn drop(&mut self) {
        self.0.remove();
    }
}

impl Registration {
    fn routing(&self) -> MutexGuard<'_, KeyRouting> {
        self.routing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn insert(&self) {
        let Some(display) = display_of(&self.window) else { return };
        let (first, last, data) = (xlib::KeyPress, xlib::KeyRelease, (&raw const *self).cast());
        // SAFETY: the display is open, and the filter is removed before `self` is dropped.
        unsafe { (self.register)(display, self.id, first, last, self.filter, data) };
    }

    fn remove(&self) {
        let Some(display) = display_of(&self.window) else { return };
        // SAFETY: the display is open. The call does nothing if the filter is not registered.
        unsafe { (self.unregister)(display, self.id, self.filter, (&raw const *self).cast()) };
    }

    fn kind_of(&self, mut key: XKeyEvent) -> KeyKind {
        if key.type_ != xlib::KeyPress {
            return KeyKind::Passive;
        }
        if key.keycode == 0 {
            return KeyKind::FinishedText;
        }
        // SAFETY: the event has come from Xlib, and names an open display.
        let symbol = Keysym::new(unsafe { (self.xlib.XLookupKeysym)(&mut key, 0) } as u32);
        match symbol.key_char() {
            _ if symbol.is_modifier_key() => KeyKind::Passive,
            Some(character) if character.is_alphabetic() => KeyKind::Letter,
            _ => KeyKind::OtherKey,
        }
    }
}

/// Returns true if the input method has taken the event.
unsafe extern "C" fn filter(
    _: *mut Display,
    window: xlib::Window,
    event: *mut XEvent,
    data: *const c_void,
) -> c_int {
    // SAFETY: Xlib passes the data that `insert` gave it, and an event of the types named there.
    let (this, key) = unsafe { (&*data.cast::<Registration>(), (*event).key) };
    let (kind, time) = (this.kind_of(key), key.time as u32);
    if !this.routing().is_for_input_method(kind, time) {
        return xlib::False;
    }
    this.remove();
    // SAFETY: the event is passed on as it came. Xlib does not hold its lock while it calls a filter,
    // and does not use the filter's entry afterwards.
    let is_taken = unsafe { (this.xlib.XFilterEvent)(event, window) };
    this.insert();
    this.routing().note(kind, time, is_taken != xlib::False);
    is_taken
}
