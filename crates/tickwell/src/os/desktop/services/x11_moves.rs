//! Drops a fast mouse's superseded moves from Xlib's queue, before winit spends time on each.
//!
//! The loop would merge them in any case, so a game sees no difference.

use std::ffi::{c_char, c_int};
use std::ptr::NonNull;
use std::sync::Arc;

use winit::window::Window;
use x11_dl::xinput2::{XI_Motion, XIDeviceEvent};
use x11_dl::xlib::{self, Display, XEvent, Xlib};

use crate::os::desktop::xlib::display_of;

/// The mode of `XEventsQueued` that first reads what the server has sent.
const QUEUED_AFTER_READING: c_int = 1;

pub struct MoveQueue {
    /// It keeps the display open.
    window: Arc<Window>,
    xlib: Xlib,
    /// The number that the server has given to the XInput extension.
    xinput: c_int,
}

/// A motion event that has been taken from the head of the queue, with its data.
struct Taken<'a> {
    xlib: &'a Xlib,
    display: *mut Display,
    event: XEvent,
}

impl MoveQueue {
    pub fn new(window: &Arc<Window>, xinput: u8) -> Option<Self> {
        Some(Self { window: Arc::clone(window), xlib: Xlib::open().ok()?, xinput: xinput.into() })
    }

    /// Leaves only the last of the moves that the queue begins with, and says how many have gone.
    pub fn drop_superseded(&self) -> Option<u32> {
        let display = display_of(&self.window)?;
        // SAFETY: the display is winit's, and open for as long as the window is.
        let queued = unsafe { (self.xlib.XEventsQueued)(display, QUEUED_AFTER_READING) };
        let mut moves = (0..queued).map_while(|_| self.take_move(display));
        let mut latest = moves.next()?;
        let mut dropped = 0;
        for next in moves {
            if latest.mover().is_none_or(|mover| Some(mover) != next.mover()) {
                next.put_back();
                break;
            }
            latest = next;
            dropped += 1;
        }
        latest.put_back();
        Some(dropped)
    }

    /// The first event of the queue, if it is motion.
    fn take_move(&self, display: *mut Display) -> Option<Taken<'_>> {
        /// Xlib asks this of one event after another. Its argument is taken at the first.
        unsafe extern "C" fn is_first_and_motion(
            _: *mut Display,
            event: *mut XEvent,
            xinput: *mut c_char,
        ) -> c_int {
            // SAFETY: Xlib passes an event, which is a cookie if its type says so, and the argument that
            // it was given below.
            c_int::from(unsafe {
                let xinput = (*xinput.cast::<Option<c_int>>()).take();
                (*event).type_ == xlib::GenericEvent
                    && Some((*event).generic_event_cookie.extension) == xinput
                    && (*event).generic_event_cookie.evtype == XI_Motion
            })
        }

        let Self { xlib, xinput, .. } = self;
        let mut event = XEvent { pad: [0; 24] };
        let mut xinput = Some(*xinput);
        let argument = (&raw mut xinput).cast();
        // SAFETY: the display is open, and the two pointers outlive the calls. An event that is found
        // is a cookie.
        let is_taken = unsafe {
            (xlib.XCheckIfEvent)(display, &mut event, Some(is_first_and_motion), argument) != 0
                && (xlib.XGetEventData)(display, &mut event.generic_event_cookie) != 0
        };
        is_taken.then(|| Taken { xlib, display, event })
    }
}

impl Taken<'_> {
    /// The window and the device, if the event tells of nothing but a new place.
    fn mover(&self) -> Option<(xlib::Window, c_int)> {
        // SAFETY: the data of a motion event is a device event, whose mask has the length that it
        // says. Both live until this is dropped.
        let (motion, axes) = unsafe {
            let motion = self.event.generic_event_cookie.data.cast::<XIDeviceEvent>().as_ref()?;
            let length = motion.valuators.mask_len.try_into().ok()?;
            let mask = NonNull::new(motion.valuators.mask)?;
            (motion, NonNull::slice_from_raw_parts(mask, length).as_ref())
        };
        has_only_x_and_y(axes).then_some((motion.event, motion.sourceid))
    }

    fn put_back(mut self) {
        // SAFETY: the display is open. Xlib queues a copy of the data, so ours is still to be freed.
        unsafe { (self.xlib.XPutBackEvent)(self.display, &mut self.event) };
    }
}

impl Drop for Taken<'_> {
    fn drop(&mut self) {
        // SAFETY: the data came from `XGetEventData`, and is freed only here.
        unsafe { (self.xlib.XFreeEventData)(self.display, &mut self.event.generic_event_cookie) };
    }
}

/// `axes` has a bit for each that has changed. A smooth wheel and a pen's pressure are further ones.
fn has_only_x_and_y(axes: &[u8]) -> bool {
    matches!(axes, [0..=0b11, rest @ ..] if rest.iter().all(|bits| *bits == 0))
}

#[test]
fn a_move_that_also_turns_a_wheel_is_more_than_a_move() {
    let masks: [&[u8]; 5] = [&[0b01, 0], &[0b11, 0], &[0b1000, 0], &[0b111, 0], &[0b11, 1]];
    assert_eq!(masks.map(has_only_x_and_y), [true, true, false, false, false]);
}
