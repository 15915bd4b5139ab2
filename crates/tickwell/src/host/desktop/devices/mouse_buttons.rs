//! Turns winit's events for the mouse's buttons and its wheel into ours.

use tickwell_core::{Event, MouseButton, RealInstant, Scroll, Vec2};
use winit::event::{ElementState, MouseScrollDelta};

use crate::host::desktop::buttons::{self, Buttons};
use crate::host::desktop::mouse::{LostCapture, WheelButtons};
use crate::os::desktop::Quirks;

#[derive(Default)]
pub(super) struct MouseButtons {
    quirks: Quirks,
    buttons: Buttons,
    capture: LostCapture,
    wheel: WheelButtons,
}

impl MouseButtons {
    pub fn new(quirks: Quirks) -> Self {
        Self { quirks, ..Self::default() }
    }

    /// Our name for one of winit's buttons, if it has one.
    pub fn named(&self, button: winit::event::MouseButton) -> Option<MouseButton> {
        buttons::named(button, self.quirks.sixth_button)
    }

    /// Takes a press or a release from the device itself, which comes whichever window has the mouse.
    pub fn raw_button(&mut self, button: u32, state: ElementState) {
        match button {
            4..=7 if self.quirks.wheel_may_be_buttons => self.wheel.announced = Some(state),
            _ => self.capture.raw_button(button, state),
        }
    }

    /// Takes a press or a release that the window got.
    pub fn button(
        &mut self,
        button: MouseButton,
        state: ElementState,
        emit: &mut impl FnMut(Event),
    ) {
        self.capture.button(button, state);
        match state {
            ElementState::Pressed => self.buttons.press(button, emit),
            ElementState::Released => self.buttons.release(button, emit),
        }
    }

    pub fn wheel(
        &mut self,
        delta: MouseScrollDelta,
        now: RealInstant,
        focused: bool,
        emit: &mut impl FnMut(Event),
    ) {
        // winit's x says which way the content moves, which is the opposite of ours.
        match delta {
            MouseScrollDelta::LineDelta(x, y) => {
                let turn = Vec2::new(0.0 - x, y);
                if !(self.quirks.wheel_may_be_buttons && self.wheel.is_echo(turn, now, focused)) {
                    emit(Event::Wheel(Scroll::Notches(turn)));
                }
            }
            MouseScrollDelta::PixelDelta(by) => {
                emit(Event::Wheel(Scroll::Pixels(Vec2::new(0.0 - by.x as f32, by.y as f32))));
            }
        }
    }

    /// Counts a button as up without telling the game, which never saw it go down.
    pub fn forget(&mut self, button: MouseButton) {
        self.buttons.release(button, &mut drop);
    }

    pub fn pointer_left(&mut self) {
        self.buttons.pointer_left();
    }

    /// Notes whether the game wants the pointer grabbed, and whether it is.
    pub fn set_grab(&mut self, wanted: bool, grabbed: bool) {
        self.buttons.set_grab(wanted, grabbed);
    }

    pub fn set_focused(&mut self, focused: bool) {
        self.wheel.announced = None;
        self.buttons.set_focused(focused);
        if !focused {
            self.capture = LostCapture::default();
        }
    }

    /// Reports the buttons that stayed down while focus was away as held.
    pub fn hold_again(&self, emit: &mut impl FnMut(Event)) {
        self.buttons.hold_again(emit);
    }

    /// Ends a batch of events.
    pub fn flush(&mut self, emit: &mut impl FnMut(Event)) {
        self.buttons.flush();
        self.capture.flush(|button| self.buttons.release(button, emit));
    }
}
