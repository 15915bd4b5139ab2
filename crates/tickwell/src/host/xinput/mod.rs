//! Gamepads through XInput, which unlike gilrs's own backend for Windows needs no focused window.

#[cfg(all(windows, feature = "xinput"))]
mod polling;
#[cfg_attr(not(all(windows, feature = "xinput")), allow(dead_code))]
mod slots;

#[cfg(all(windows, feature = "xinput"))]
pub use polling::Gamepads;
