//! Irons out what systems do to the wheel, to buttons and to raw motion.

use std::time::Duration;

use tickwell_core::{MouseButton, RealInstant, Vec2};
use winit::event::ElementState;

/// On X11, a wheel without smooth scrolling (and any remote or scripted one) is buttons 4 to 7, and
/// winit reports a notch for both the press and the release. Its raw events, which come just before
/// and only with focus, tell which is which. Without focus, a release is known by being the same
/// notch again, sooner than a hand can turn a wheel.
#[derive(Debug, Default)]
pub(super) struct WheelButtons {
    pub announced: Option<ElementState>,
    press: Option<(Vec2, RealInstant)>,
}

impl WheelButtons {
    /// Whether a notch that has just been reported is the release of the one before.
    pub fn is_echo(&mut self, turn: Vec2, now: RealInstant, focused: bool) -> bool {
        let is_duplicate = |(before, at)| before == turn && now - at < Duration::from_millis(8);
        let seems_echo = !focused && turn.length() == 1.0 && self.press.is_some_and(is_duplicate);
        let is_echo = self.announced.take().map_or(seems_echo, |state| !state.is_pressed());
        self.press = (!is_echo).then_some((turn, now));
        is_echo
    }
}

/// While the pointer is grabbed, X11 sends each raw motion twice: once for the grab, and once for
/// the root window. winit hides the timestamps that would tell, so the copy is known by its value.
#[derive(Debug, Default)]
pub(super) struct DoubledMotion {
    first: Option<Vec2>,
    /// Motions in a row that had no copy. A few show that this server sends none.
    singles: u8,
    /// The first batch of a grab also has motions from before it, which prove nothing.
    is_first_batch: bool,
}

impl DoubledMotion {
    pub fn for_new_grab() -> Self {
        Self { is_first_batch: true, ..Self::default() }
    }

    /// Ends a batch of events.
    pub fn flush(&mut self) {
        self.is_first_batch = false;
    }

    pub fn is_duplicate(&mut self, motion: Vec2) -> bool {
        if self.singles >= 3 {
            return false;
        }
        let first = self.first.take();
        if first == Some(motion) {
            self.singles = 0;
            return true;
        }
        self.first = Some(motion);
        self.singles += u8::from(first.is_some() && !self.is_first_batch);
        false
    }
}

/// When another window takes the mouse in mid-drag, the release goes there. The device's raw events
/// still come here, and tell when no button is down any more.
#[derive(Debug, Default)]
pub(super) struct LostCapture {
    down: Vec<u32>,
    /// What the window itself has seen go down.
    held: Vec<MouseButton>,
    /// Whether a held button's raw press was missed, as that of the click which brings focus is.
    missed_raw_press: bool,
    all_up: bool,
}

impl LostCapture {
    pub fn raw_button(&mut self, button: u32, state: ElementState) {
        self.down.retain(|down| *down != button);
        self.down.extend(state.is_pressed().then_some(button));
        self.all_up = self.down.is_empty() && !self.missed_raw_press;
    }

    /// Hears of a press or a release that the window itself got.
    pub fn button(&mut self, button: MouseButton, state: ElementState) {
        self.held.retain(|held| *held != button);
        if state.is_pressed() {
            self.held.push(button);
            self.all_up = false;
            self.missed_raw_press |= self.held.len() > self.down.len();
        }
        self.missed_raw_press &= !self.held.is_empty();
    }

    /// Ends a batch of events.
    pub fn flush(&mut self, release: impl FnMut(MouseButton)) {
        if std::mem::take(&mut self.all_up) {
            self.held.drain(..).for_each(release);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_release_that_went_elsewhere_is_made_up_for() {
        use ElementState::{Pressed, Released};
        let made_up = |capture: &mut LostCapture| {
            let mut events = Vec::new();
            capture.flush(|button| events.push(button));
            events
        };
        let mut stolen = LostCapture::default();
        stolen.raw_button(1, Pressed);
        stolen.button(MouseButton::Left, Pressed);
        stolen.raw_button(1, Released);
        assert_eq!(made_up(&mut stolen), [MouseButton::Left]);

        let mut focusing = LostCapture::default();
        focusing.button(MouseButton::Left, Pressed);
        for state in [Pressed, Released] {
            focusing.raw_button(3, state);
            focusing.button(MouseButton::Right, state);
        }
        assert_eq!(made_up(&mut focusing), []);
    }

    #[test]
    fn doubled_raw_motion_counts_once_and_single_motion_is_left_alone() {
        let kept = |xs: &[f32]| {
            let mut doubled_motion = DoubledMotion::default();
            xs.iter()
                .copied()
                .filter(|&x| !doubled_motion.is_duplicate(Vec2::new(x, 0.0)))
                .collect::<Vec<_>>()
        };
        assert_eq!(kept(&[9.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0]), [9.0, 1.0, 1.0, 2.0]);
        assert_eq!(kept(&[1.0, 2.0, 3.0, 4.0, 4.0, 4.0]), [1.0, 2.0, 3.0, 4.0, 4.0, 4.0]);
    }
}
