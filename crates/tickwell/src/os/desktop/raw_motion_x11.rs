//! Turns X11's raw mouse motion off while the game has no use for it.
//!
//! winit asks for all raw events whenever its window gets focus. Each move of the mouse then comes
//! twice, which doubles what a fast one costs.

use std::sync::Arc;

use winit::window::Window;
use x11_dl::xinput2::{self, XIEventMask, XInput2};
use x11_dl::xlib::Xlib;

use super::xlib::display_of;

pub struct RawMotion {
    /// It keeps the display open.
    window: Arc<Window>,
    libraries: Option<(Xlib, XInput2)>,
    /// Whether raw motion is asked for, while the window has focus.
    is_on: Option<bool>,
}

impl RawMotion {
    pub fn new(window: &Arc<Window>) -> Self {
        let is_x11 = display_of(window).is_some();
        let libraries = is_x11.then(|| Xlib::open().ok().zip(XInput2::open().ok())).flatten();
        Self { window: Arc::clone(window), libraries, is_on: None }
    }

    pub fn set_focused(&mut self, focused: bool) {
        self.is_on = focused.then_some(true);
    }

    pub fn want(&mut self, on: bool) {
        if self.is_on == Some(!on) {
            self.is_on = Some(on);
            self.select(on);
        }
    }

    fn select(&self, motion: bool) -> Option<()> {
        let (xlib, xinput) = self.libraries.as_ref()?;
        let display = display_of(&self.window)?;
        let bits = xinput2::XI_RawButtonPressMask
            | xinput2::XI_RawButtonReleaseMask
            | xinput2::XI_RawKeyPressMask
            | xinput2::XI_RawKeyReleaseMask
            | if motion { xinput2::XI_RawMotionMask } else { 0 };
        let mut bytes = bits.to_le_bytes();
        let mut mask = XIEventMask {
            deviceid: xinput2::XIAllMasterDevices,
            mask_len: 4,
            mask: bytes.as_mut_ptr(),
        };
        // SAFETY: the display is winit's, and open for as long as the window is. The mask has the four
        // bytes that it says, and is only read during the call.
        unsafe {
            (xinput.XISelectEvents)(display, (xlib.XDefaultRootWindow)(display), &mut mask, 1);
            (xlib.XFlush)(display);
        }
        Some(())
    }
}
