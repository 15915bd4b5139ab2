//! The title, the ends of voyages, pausing and quitting.

use moby_dick::MobyDick;
use moby_dick::rules::Cell;
use tickwell::{Event, Key};

use crate::session::Session;

/// A voyage that has just been won, with the left arrow still down.
fn just_won() -> Session {
    let mut play = Session::between(Cell::new(5, 5), Cell::new(6, 5), MobyDick::settings());
    play.tap(Key::ArrowRight);
    play.tap(Key::ArrowRight);
    play.wait(300);
    play.press(Key::ArrowLeft);
    play.wait(200);
    assert!(play.voyage().outcome().is_some_and(|outcome| outcome.won));
    play
}

#[test]
fn the_title_waits_for_an_arrow_and_that_press_moves() {
    let mut play = Session::at_title();
    play.tap(Key::KeyA);
    play.wait(90_000);
    assert!(play.game.game().voyage().is_none());
    play.tap(Key::ArrowUp);
    play.wait(80);
    assert_eq!(play.ship(), (2, 4));
    play.wait(1000);
    assert_eq!(play.ship(), (2, 4));
}

#[test]
fn a_held_arrow_does_not_dismiss_the_ending() {
    let mut play = just_won();
    play.wait(5000);
    assert!(play.voyage().outcome().is_some());
}

#[test]
fn a_late_tap_from_the_chase_does_not_dismiss_the_ending_but_a_later_one_sails() {
    let mut play = just_won();
    play.release(Key::ArrowLeft);
    play.tap(Key::ArrowUp);
    play.wait(1500);
    assert!(play.voyage().outcome().is_some());
    play.tap(Key::ArrowDown);
    play.wait(500);
    assert_eq!((play.ship(), play.voyage().outcome()), ((2, 6), None));
}

#[test]
fn space_plays_again_on_a_clean_chart_and_the_logbook_remembers() {
    let mut play = just_won();
    let time = play.voyage().elapsed();
    play.release(Key::ArrowLeft);
    play.tap(Key::Space);
    play.wait(1100);
    assert!(Cell::all().all(|cell| !play.voyage().is_marked(cell)));
    assert_eq!(play.voyage().cloud().track().cell.column, 14, "one timer moves the cloud, not two");
    play.wait(60_000);
    let logbook = play.game.game().logbook();
    assert_eq!((logbook.voyages, logbook.wins, logbook.best), (2, 1, Some(time)));
}

#[test]
fn without_focus_the_voyage_stands_still_and_lets_go_of_the_keys() {
    let mut play = Session::in_open_water();
    play.press(Key::ArrowRight);
    play.wait(100);
    play.game.event(Event::Focused(false));
    play.wait(100);
    let paused = play.voyage().clone();
    play.wait(120_000);
    assert_eq!(*play.voyage(), paused);
    play.game.event(Event::Focused(true));
    play.wait(1000);
    assert_eq!((play.ship(), play.voyage().elapsed().as_secs()), ((6, 5), 1));
}

#[test]
fn escape_quits_from_anywhere() {
    let mut paused = Session::in_open_water();
    paused.game.command(tickwell::Command::Pause);
    for mut play in [Session::at_title(), Session::in_open_water(), just_won(), paused] {
        play.wait(100);
        assert!(!play.has_ended());
        play.tap(Key::Escape);
        play.wait(50);
        assert!(play.has_ended());
    }
}
