//! Playing with a mouse or a gamepad.

use moby_dick::draw::centre;
use moby_dick::rules::Cell;
use moby_dick::{Choice, Screen, Steer};
use tickwell::{Event, Key, MouseButton, Pad, PadAxis, PadButton, Vec2};

use crate::session::{Session, about_to_win};

const PAD: Pad = Pad(0);

fn push_stick(play: &mut Session, x: f32, y: f32) {
    play.game.event(Event::PadMoved(PAD, PadAxis::LeftX, x));
    play.game.event(Event::PadMoved(PAD, PadAxis::LeftY, y));
}

#[test]
fn a_click_sails_to_its_cell_and_one_off_the_chart_does_nothing() {
    let mut play = Session::in_open_water();
    for at in [centre(Cell::new(8, 7)), Vec2::new(5.0, 5.0)] {
        play.point(at);
        play.keys(&[MouseButton::Left]);
        play.wait(1000);
        assert_eq!(play.ship(), (8, 7));
    }
}

#[test]
fn the_ship_follows_a_held_mouse_and_a_key_takes_the_helm_back() {
    let mut play = Session::in_open_water();
    play.point(centre(Cell::new(6, 5)));
    play.game.event(Event::press(MouseButton::Left));
    play.wait(400);
    play.point(centre(Cell::new(16, 5)));
    play.wait(300);
    play.game.event(Event::release(MouseButton::Left));
    play.keys(&[Key::ArrowDown]);
    play.wait(2000);
    assert_eq!(play.ship(), (8, 6));
}

#[test]
fn the_press_on_set_sail_does_not_steer() {
    let mut play = Session::at_title();
    play.point(play.game.game().buttons()[0].area.centre());
    play.game.event(Event::press(MouseButton::Left));
    play.wait(1000);
    assert_eq!((play.screen(), play.ship()), (Screen::Play, (2, 5)));
}

#[test]
fn a_late_click_from_the_chase_presses_no_button() {
    let mut play = Session::just_won();
    play.choose(Choice::Sail);
    assert_eq!(play.screen(), Screen::End);
}

#[test]
fn the_dpad_and_the_left_stick_steer_and_a_stick_near_rest_does_not() {
    let mut play = Session::in_open_water();
    play.keys(&[PAD.button(PadButton::DpadLeft)]);
    push_stick(&mut play, 0.3, 0.0);
    play.wait(500);
    assert_eq!(play.ship(), (4, 5));
    push_stick(&mut play, 0.7, 0.7);
    play.wait(500);
    push_stick(&mut play, 0.0, 0.0);
    play.wait(500);
    assert_eq!(play.ship(), (7, 8));
}

#[test]
fn a_gamepad_alone_works_the_menus() {
    use PadButton::*;
    let mut play = Session::at_title();
    play.keys(&[DpadRight, DpadRight, South].map(|it| PAD.button(it)));
    [0.7, 0.9, 1.0, 0.0].into_iter().for_each(|y| push_stick(&mut play, 0.0, y));
    play.keys(&[PAD.button(South)]);
    assert_eq!(play.screen(), Screen::Rebind(Steer::South));
    play.keys(&[East, East, East, DpadLeft, DpadLeft, Start].map(|it| PAD.button(it)));
    assert_eq!((play.screen(), play.ship()), (Screen::Play, (2, 5)));
}

#[test]
fn a_catch_rumbles_once() {
    let mut play = Session::new(about_to_win(), moby_dick::MobyDick::settings());
    play.game.event(Event::PadConnected(PAD));
    [Key::ArrowRight, Key::ArrowRight, Key::ArrowLeft].into_iter().for_each(|key| play.tap(key));
    let mut rumbles = 0;
    for _ in 0..1000 {
        let frames = play.game.report().frames;
        play.wait(1);
        rumbles += (play.game.report().frames - frames) * play.game.wishes().rumbles.len() as u64;
    }
    assert_eq!((play.screen(), rumbles), (Screen::End, 1));
}
