//! Irons out what systems do to the wheel, to buttons, and to a mouse that reports very often.

use std::time::Duration;

use tickwell_core::{MouseButton, RealInstant, Vec2};
use winit::event::ElementState;

/// Motion has no stamps on every system, and is late by up to this.
const LONGEST_BATCH: Duration = Duration::from_millis(17);
/// What is allowed for handling one report, and about what it costs to wake up once more.
const HANDLING: Duration = Duration::from_micros(5);
const ONE_WAKE_UP: Duration = Duration::from_micros(100);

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
}

impl DoubledMotion {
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
        self.singles += u8::from(first.is_some());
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

/// Notices a mouse that reports more than 400 times a second. To wake up for each report would cost
/// far more than to handle it, so the host then takes them in batches.
#[derive(Debug, Default)]
pub(super) struct FastMouse {
    /// Moves of the cursor, and raw ones. Either kind may be missing.
    pub reports: [u32; 2],
    since: RealInstant,
    /// Reports a second.
    rate: f64,
}

impl FastMouse {
    /// How long to let events pile up, of a wait that has `left` to go. Where presses have no `stamps`
    /// of their own, they are late by up to this.
    pub fn batching_delay(
        &mut self,
        now: RealInstant,
        left: Duration,
        stamps: bool,
    ) -> Option<Duration> {
        let elapsed = now - self.since;
        if elapsed >= Duration::from_millis(10) {
            let [moves, raw] = std::mem::take(&mut self.reports);
            self.rate = f64::from(moves.max(raw)) / elapsed.as_secs_f64();
            self.since = now;
        }
        if !stamps {
            return (self.rate > 1500.0).then_some(left.min(Duration::from_millis(2)));
        }
        // A large batch is taken early enough for the frame to start on time.
        let handling =
            HANDLING.mul_f64((self.rate * left.min(LONGEST_BATCH).as_secs_f64()).min(1e3));
        let early = if handling > ONE_WAKE_UP { handling } else { Duration::ZERO };
        (self.rate > 400.0).then_some(left.saturating_sub(early).min(LONGEST_BATCH))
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

    #[test]
    fn a_fast_mouse_is_taken_in_batches_that_are_long_only_where_presses_have_stamps() {
        let delay = |reports, stamps| {
            let mut fast_mouse = FastMouse { reports: [reports; 2], ..FastMouse::default() };
            let ten = Duration::from_millis(10);
            fast_mouse.batching_delay(RealInstant::ZERO + ten, ten, stamps).map(|it| it.as_micros())
        };
        assert_eq!([1, 10, 80].map(|reports| delay(reports, false)), [None, None, Some(2000)]);
        assert_eq!(
            [1, 10, 80].map(|reports| delay(reports, true)),
            [None, Some(10_000), Some(9600)]
        );
    }
}
