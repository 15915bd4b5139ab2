//! How keys move the ship.

use std::time::Duration;

use moby_dick::MobyDick;
use moby_dick::rules::Cell;
use tickwell::{Key, Rate};

use crate::session::Session;

#[test]
fn a_tap_moves_exactly_one_cell_however_light() {
    for millis in [0, 1, 16, 100, 220] {
        let mut play = Session::in_open_water();
        play.press(Key::ArrowRight);
        play.wait(millis);
        play.release(Key::ArrowRight);
        play.wait(1000);
        assert_eq!(play.ship(), (6, 5), "held for {millis} ms");
    }
}

#[test]
fn taps_between_moves_are_sailed_in_order() {
    let mut play = Session::in_open_water();
    for key in [Key::ArrowRight, Key::ArrowRight, Key::ArrowUp, Key::ArrowLeft] {
        play.tap(key);
        play.wait(70);
    }
    play.wait(1000);
    assert_eq!(play.ship(), (6, 4));
    assert!(
        [(6, 5), (7, 5), (7, 4)].iter().all(|&(x, y)| play.voyage().is_marked(Cell::new(x, y)))
    );
}

#[test]
fn two_arrows_nearly_together_make_one_diagonal() {
    for apart in [0, 10, 45] {
        let mut play = Session::in_open_water();
        play.press(Key::ArrowUp);
        play.wait(apart);
        play.press(Key::ArrowRight);
        play.wait(60);
        play.release(Key::ArrowUp);
        play.release(Key::ArrowRight);
        play.wait(1000);
        let ship = play.voyage().ship();
        assert_eq!((ship.from, ship.cell), (Cell::new(5, 5), Cell::new(6, 4)), "{apart} ms apart");
    }
}

#[test]
fn a_tap_across_a_held_arrow_bends_one_move() {
    let mut play = Session::in_open_water();
    play.press(Key::ArrowRight);
    play.wait(120);
    play.tap(Key::ArrowDown);
    play.wait(420);
    assert_eq!(play.ship(), (8, 6));
}

#[test]
fn the_keypad_steers_eight_ways() {
    use Key::*;
    let keypad =
        [(Numpad7, 4, 4), (Numpad8, 5, 4), (Numpad9, 6, 4), (Numpad4, 4, 5), (Numpad6, 6, 5)];
    for (key, x, y) in keypad.into_iter().chain([(Numpad1, 4, 6), (Numpad2, 5, 6), (Numpad3, 6, 6)])
    {
        let mut play = Session::in_open_water();
        play.tap(key);
        play.wait(500);
        assert_eq!(play.ship(), (x, y), "{key}");
    }
}

#[test]
fn a_held_arrow_makes_five_moves_a_second_at_any_tick_rate() {
    for rate in [30, 60, 144, 1000] {
        let settings = MobyDick::settings().tick_rate(Rate::hz(rate));
        let mut play = Session::between(Cell::new(0, 9), Cell::new(17, 0), settings);
        play.press(Key::ArrowRight);
        play.wait(2000);
        assert_eq!(play.ship(), (10, 9), "{rate} ticks a second");
    }
}

#[test]
fn key_repeat_changes_nothing() {
    let mut play = Session::in_open_water();
    for _ in 0..40 {
        play.press(Key::ArrowRight);
        play.wait(25);
    }
    play.release(Key::ArrowRight);
    play.wait(1000);
    assert_eq!(play.ship(), (10, 5));
}

#[test]
fn drumming_on_the_keys_is_no_faster_and_soon_forgotten() {
    let mut play = Session::in_open_water();
    for key in [Key::ArrowLeft, Key::ArrowRight].repeat(50) {
        play.tap(key);
        play.watch(19, |before, after| {
            let before = before.ship();
            let after = after.ship();
            let has_moved_twice = before != after && before.from != before.cell;
            assert!(!has_moved_twice || after.since - before.since >= Duration::from_millis(200));
        });
    }
    play.wait(1100);
    play.watch(1000, |before, after| assert_eq!(before.ship(), after.ship()));
}

#[test]
fn the_edge_stops_the_ship_and_a_diagonal_slides_along_it() {
    let mut play = Session::between(Cell::new(0, 5), Cell::new(17, 0), MobyDick::settings());
    play.tap(Key::ArrowLeft);
    play.wait(300);
    assert_eq!(play.ship(), (0, 5));
    assert!(!play.voyage().is_marked(Cell::new(0, 5)));
    play.tap(Key::Numpad7);
    play.wait(300);
    assert_eq!(play.ship(), (0, 4));
}
