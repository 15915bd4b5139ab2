//! Names the mouse's buttons, and decides what they do around a change of focus.

use tickwell_core::{Event, MouseButton};

/// `sixth` is the number that this system gives to the sixth button. Those beyond the sixteenth
/// have no name.
pub(super) fn named(button: winit::event::MouseButton, sixth: u16) -> Option<MouseButton> {
    use winit::event::MouseButton as Winit;
    Some(match button {
        Winit::Left => MouseButton::Left,
        Winit::Right => MouseButton::Right,
        Winit::Middle => MouseButton::Middle,
        Winit::Back => MouseButton::Back,
        Winit::Forward => MouseButton::Forward,
        Winit::Other(code) => {
            let after_sixth = usize::from(code.checked_sub(sixth)?);
            *MouseButton::ALL.get(MouseButton::Button6 as usize + after_sixth)?
        }
    })
}

/// How far the window has come in taking the mouse back, after it was without focus.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Retaking {
    #[default]
    Unfocused,
    Focused,
    /// The click that brought focus may still be among the events that wait.
    Grabbed,
    Done,
}

#[derive(Debug, Default)]
pub(super) struct Buttons {
    /// The buttons that the game saw go down, and whose release the window cannot have missed.
    down: Vec<MouseButton>,
    retaking: Retaking,
    wants_grab: bool,
}

impl Buttons {
    /// Passes on a press, unless it is the click that takes the mouse back.
    pub fn press(&mut self, button: MouseButton, emit: &mut impl FnMut(Event)) {
        if self.down.contains(&button) {
            self.release(button, emit);
        }
        if !self.wants_grab || self.retaking == Retaking::Done {
            self.down.push(button);
            emit(Event::press(button));
        } else if self.retaking != Retaking::Unfocused {
            // A system that never grants the grab must not lose more than this one click.
            self.retaking = Retaking::Done;
        }
    }

    pub fn release(&mut self, button: MouseButton, emit: &mut impl FnMut(Event)) {
        self.down.retain(|down| *down != button);
        emit(Event::release(button));
    }

    /// Hears that the pointer has left, so that releases may go to another window.
    pub fn pointer_left(&mut self) {
        self.down.clear();
    }

    pub fn set_focused(&mut self, focused: bool) {
        self.retaking = if focused { Retaking::Focused } else { Retaking::Unfocused };
    }

    /// Hears whether the game wants a relative mode, and whether the mouse is held for it.
    pub fn set_grab(&mut self, wanted: bool, grabbed: bool) {
        self.wants_grab = wanted;
        if self.retaking == Retaking::Focused && (grabbed || !wanted) {
            self.retaking = if wanted { Retaking::Grabbed } else { Retaking::Done };
        }
    }

    /// Holds again what the loop released when focus went.
    pub fn hold_again(&self, emit: &mut impl FnMut(Event)) {
        self.down.iter().for_each(|&button| emit(Event::Held(button.into())));
    }

    /// Ends a batch of events.
    pub fn flush(&mut self) {
        if self.retaking == Retaking::Grabbed {
            self.retaking = Retaking::Done;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_heard(buttons: &mut Buttons) -> bool {
        let mut heard = false;
        buttons.press(MouseButton::Left, &mut |_| heard = true);
        buttons.release(MouseButton::Left, &mut drop);
        heard
    }

    fn returning(grabbed: bool) -> Buttons {
        let mut buttons = Buttons::default();
        buttons.set_focused(true);
        buttons.set_grab(true, grabbed);
        buttons
    }

    #[test]
    fn only_the_click_that_comes_with_focus_is_kept_from_a_game_that_holds_the_mouse() {
        for grabbed in [false, true] {
            let mut clicked = returning(grabbed);
            assert_eq!([is_heard(&mut clicked), is_heard(&mut clicked)], [false, true]);
        }
        let mut by_keyboard = returning(true);
        by_keyboard.flush();
        assert!(is_heard(&mut by_keyboard));
        assert!(is_heard(&mut Buttons::default()), "the game only points");
    }

    #[test]
    fn a_button_is_held_again_unless_its_release_may_have_gone_elsewhere() {
        let mut buttons = Buttons::default();
        let mut events = Vec::new();
        buttons.press(MouseButton::Right, &mut drop);
        buttons.pointer_left();
        buttons.press(MouseButton::Left, &mut drop);
        buttons.hold_again(&mut |event| events.push(event));
        assert_eq!(events, [Event::Held(MouseButton::Left.into())]);
    }

    #[test]
    fn the_eighth_button_has_one_name_on_x11_wayland_and_macos() {
        for (code, sixth) in [(12, 10), (0x117, 0x115), (7, 5)] {
            assert_eq!(
                named(winit::event::MouseButton::Other(code), sixth),
                Some(MouseButton::Button8)
            );
        }
    }
}
