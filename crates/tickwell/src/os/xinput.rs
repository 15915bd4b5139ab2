//! XInput's two calls.

use windows_sys::Win32::Foundation::ERROR_SUCCESS;
use windows_sys::Win32::UI::Input::XboxController::{
    XINPUT_GAMEPAD, XINPUT_STATE, XINPUT_VIBRATION, XInputGetState, XInputSetState,
};

/// The state of the pad in a slot, or `None` if that is empty.
pub fn state(slot: usize) -> Option<XINPUT_GAMEPAD> {
    let mut state = XINPUT_STATE::default();
    // SAFETY: the call fills the structure that it is given.
    (unsafe { XInputGetState(slot as u32, &mut state) } == ERROR_SUCCESS).then_some(state.Gamepad)
}

/// Each strength is from 0 to 1. The casts bring any other number into that range.
pub fn set_motors(slot: usize, strong: f32, weak: f32) {
    let motors = XINPUT_VIBRATION {
        wLeftMotorSpeed: (strong * 65535.0) as u16,
        wRightMotorSpeed: (weak * 65535.0) as u16,
    };
    // SAFETY: the call only reads the structure, and fails for an empty slot.
    unsafe { XInputSetState(slot as u32, &motors) };
}
