//! Feeds input to a loop that runs inside miniquad 0.4, or inside macroquad, which is built on it.

mod keys;

use miniquad::{EventHandler, KeyCode, KeyMods};
use tickwell_core::host::Loop;
use tickwell_core::{Event, Game, MouseButton, Position, Scroll, Touch, TouchPhase, Vec2};

use self::keys::key;

/// Passes miniquad's events on to a [`Loop`], in order: keys, text, the mouse, touch and focus.
///
/// Give it to macroquad's `repeat_all_miniquad_input` before each frame. Polling `is_key_pressed`
/// instead would count two taps in one frame as one.
pub struct Adapter<'a, G>(&'a mut Loop<G>);

impl<'a, G: Game> Adapter<'a, G> {
    /// It keeps nothing, so make one for each frame.
    pub fn new(game: &'a mut Loop<G>) -> Self {
        Self(game)
    }

    fn forward(&mut self, event: Option<Event>) {
        event.into_iter().for_each(|event| self.0.event(event));
    }
}

impl<G: Game> EventHandler for Adapter<'_, G> {
    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, is_repeat: bool) {
        self.forward(key(code).map(if is_repeat { Event::Repeated } else { Event::press }));
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.forward(key(code).map(Event::release));
    }

    fn char_event(&mut self, character: char, held: KeyMods, _: bool) {
        // Windows reports AltGr as Ctrl with Alt, so that combination is text and not a shortcut.
        let is_shortcut = held.logo || (held.ctrl && !held.alt);
        self.forward((!is_shortcut).then_some(Event::Text(character)));
    }

    fn mouse_button_down_event(&mut self, which: miniquad::MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.forward(button(which).map(Event::press));
    }

    fn mouse_button_up_event(&mut self, which: miniquad::MouseButton, _: f32, _: f32) {
        self.forward(button(which).map(Event::release));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.0.event(Event::MouseMoved(Position::new(x, y)));
    }

    /// miniquad passes on each system's own units and signs.
    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.0.event(Event::Wheel(if cfg!(windows) {
            Scroll::Notches(Vec2::new(x / 120.0, y / 120.0))
        } else if cfg!(target_os = "linux") {
            Scroll::Notches(Vec2::new(0.0 - x, y))
        } else {
            Scroll::Pixels(Vec2::new(0.0 - x, y))
        }));
    }

    fn touch_event(&mut self, phase: miniquad::TouchPhase, id: u64, x: f32, y: f32) {
        let phase = match phase {
            miniquad::TouchPhase::Started => TouchPhase::Started,
            miniquad::TouchPhase::Moved => TouchPhase::Moved,
            miniquad::TouchPhase::Ended => TouchPhase::Ended,
            miniquad::TouchPhase::Cancelled => TouchPhase::Cancelled,
        };
        self.0.event(Event::Touch(phase, Touch { id, position: Position::new(x, y) }));
    }

    // Despite their names, miniquad calls these two when focus is lost and regained.
    fn window_minimized_event(&mut self) {
        self.0.event(Event::Focused(false));
    }

    fn window_restored_event(&mut self) {
        self.0.event(Event::Focused(true));
    }

    fn update(&mut self) {}

    fn draw(&mut self) {}
}

fn button(which: miniquad::MouseButton) -> Option<MouseButton> {
    match which {
        miniquad::MouseButton::Left => Some(MouseButton::Left),
        miniquad::MouseButton::Middle => Some(MouseButton::Middle),
        miniquad::MouseButton::Right => Some(MouseButton::Right),
        miniquad::MouseButton::Unknown => None,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tickwell_core::{Context, Failure, Input, Key, ManualClock, Settings, Tick};

    use super::*;

    struct LastInput(Input);

    impl Game for LastInput {
        fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
            cx.set_text_entry(true);
            Ok(())
        }

        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.0 = tick.input().clone();
        }
    }

    #[test]
    fn a_repeat_is_no_press_a_shortcut_is_no_text_and_a_finger_is_no_mouse() {
        let clock = ManualClock::new();
        let mut game =
            Loop::start(LastInput(Input::default()), clock.clone(), Settings::new()).unwrap();
        game.frame(|_, _| {});
        let mut adapter = Adapter::new(&mut game);
        let plain = KeyMods::default();
        for is_repeat in [false, true] {
            adapter.key_down_event(KeyCode::Key1, plain, is_repeat);
            adapter.char_event('1', plain, is_repeat);
        }
        adapter.char_event('s', KeyMods { ctrl: true, ..plain }, false);
        adapter.touch_event(miniquad::TouchPhase::Started, 7, 10.0, 20.0);
        clock.advance(Duration::from_millis(17));
        game.frame(|_, _| {});

        let input = &game.game().0;
        assert_eq!((input.presses(Key::Digit1), input.text()), (1, "11"));
        assert_eq!((input.touches().len(), input.held(MouseButton::Left)), (1, false));
    }
}
