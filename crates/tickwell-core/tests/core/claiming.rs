//! What a claim can ask about the input, and motion in the game's own units.

use tickwell_core::*;

use crate::rig::{Probe, ms};

#[derive(Default)]
struct Menu {
    chosen: Vec<(&'static str, Option<Vec2>)>,
}

impl Game for Menu {
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        let input = cx.event_input();
        let bindings = Bindings::new()
            .with("down", Key::KeyS)
            .with("save", Binding::from(Key::KeyS).ctrl())
            .with("undo", Binding::letter('z').ctrl())
            .with("quit", Binding::from(PadButton::Start).holding(PadButton::Select))
            .with("click", MouseButton::Left);
        let action = bindings.chord_pressed_by(event, input);
        self.chosen.extend(action.map(|it| (it, input.pointer().map(|it| it.canvas))));
        action.is_some()
    }
}

#[test]
fn each_click_of_one_frame_is_claimed_at_its_own_place() {
    let mut play = Harness::new(Menu::default());
    play.click(1.0, 2.0);
    play.click(30.0, 40.0);
    play.move_mouse(500.0, 600.0);
    play.advance_frames(1);
    let places = [Vec2::new(1.0, 2.0), Vec2::new(30.0, 40.0)];
    assert_eq!(play.game().chosen, places.map(|place| ("click", Some(place))));
}

#[test]
fn a_chord_wins_over_its_key_and_follows_the_layout() {
    let mut play = Harness::new(Menu::default());
    play.event(Event::Label(Key::KeyY, Label::Character('z')));
    play.event(Event::Label(Key::KeyZ, Label::Character('y')));
    play.tap(Key::KeyS);
    play.press(Key::ControlLeft);
    [Key::KeyS, Key::KeyZ, Key::KeyY].into_iter().for_each(|key| play.tap(key));
    play.release(Key::ControlLeft);
    play.tap(Key::KeyS);
    play.press(Pad(0).button(PadButton::Select));
    [1, 0].into_iter().for_each(|pad| play.tap(Pad(pad).button(PadButton::Start)));
    play.advance_frames(1);
    let chosen: Vec<_> = play.game().chosen.iter().map(|it| it.0).collect();
    assert_eq!(chosen, ["down", "save", "undo", "down", "quit"]);
}

#[test]
fn motion_adds_up_in_window_units_from_the_pointer_and_in_a_relative_mode() {
    let mut play = Harness::new(Probe::default());
    for x in [10.0, 30.0] {
        let window = Vec2::new(x, 0.0);
        play.event(Event::MouseMoved(Position { window, canvas: window / 4.0 }));
    }
    play.event(Event::MouseMotion(Vec2::new(4.0, 4.0)));
    play.advance(ms(20));
    let tick = &play.game().ticks[0];
    assert_eq!(tick.motion(), Vec2::new(24.0, 4.0));
}
