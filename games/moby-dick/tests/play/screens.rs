//! The title, the ends of voyages, pausing and quitting.

use moby_dick::rules::Cell;
use moby_dick::{Choice, PriorityTarget, Screen, Steer};
use tickwell::{Event, Key};

use crate::session::Session;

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
    let mut play = Session::just_won();
    play.wait(5000);
    assert!(play.voyage().outcome().is_some());
}

#[test]
fn a_late_tap_from_the_chase_does_not_dismiss_the_ending_but_a_later_one_sails() {
    let mut play = Session::just_won();
    play.release(Key::ArrowLeft);
    play.tap(Key::ArrowUp);
    play.wait(1500);
    assert!(play.voyage().outcome().is_some());
    play.tap(Key::ArrowDown);
    play.wait(500);
    assert_eq!((play.ship(), play.voyage().outcome()), ((2, 6), None));
}

#[test]
fn space_plays_again_on_a_clean_chart_and_the_stats_remember() {
    let mut play = Session::just_won();
    let time = play.voyage().elapsed();
    play.release(Key::ArrowLeft);
    play.wait(20);
    play.tap(Key::Space);
    play.wait(1100);
    assert!(Cell::all().all(|cell| !play.voyage().is_marked(cell)));
    assert_eq!(
        play.voyage().cloud().motion().cell.column,
        14,
        "one timer moves the cloud, not two"
    );
    play.wait(60_000);
    let stats = play.game.game().stats();
    assert_eq!((stats.voyages, stats.wins, stats.best), (2, 1, Some(time)));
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
fn escape_quits_from_the_title_the_sea_and_the_ending() {
    let mut paused = Session::in_open_water();
    paused.game.command(tickwell::Command::Pause);
    for mut play in [Session::at_title(), Session::in_open_water(), Session::just_won(), paused] {
        play.wait(100);
        assert!(!play.has_ended());
        play.tap(Key::Escape);
        play.wait(50);
        assert!(play.has_ended());
    }
}

#[test]
fn escape_goes_back_one_screen_from_all_the_others() {
    let over_settings = [Screen::Rebind(Steer::North), Screen::Levels(PriorityTarget::Process)];
    let paths = over_settings.map(|screen| vec![Screen::Settings, screen]);
    for path in paths.into_iter().chain([vec![Screen::Name], vec![Screen::BestTimes]]) {
        let mut play = Session::just_won();
        play.wait(1000);
        path.iter().for_each(|&screen| play.choose(Choice::Open(screen)));
        for &screen in path.iter().rev() {
            assert_eq!(play.screen(), screen);
            play.keys(&[Key::Escape]);
        }
        assert!(play.screen() == Screen::End && !play.has_ended());
        assert!(!play.game.wishes().text_entry);
    }
}

#[test]
fn the_keyboard_alone_reaches_the_settings_and_its_arrows_set_no_sail() {
    let mut play = Session::at_title();
    play.keys(&[Key::Tab, Key::Tab, Key::Enter, Key::ArrowDown, Key::ArrowRight, Key::Enter]);
    assert_eq!(play.screen(), Screen::Levels(PriorityTarget::MainThread));
    play.keys(&[Key::Escape, Key::Escape]);
    play.wait(500);
    assert!(play.screen() == Screen::Title && play.game.game().voyage().is_none());
}

#[test]
fn f11_and_alt_enter_toggle_fullscreen_and_choose_nothing() {
    let mut play = Session::at_title();
    play.keys(&[Key::F11]);
    assert!(play.game.wishes().fullscreen);
    play.game.event(Event::Fullscreen(true));
    play.press(Key::AltLeft);
    play.keys(&[Key::Enter]);
    assert!(!play.game.wishes().fullscreen);
    assert_eq!(play.screen(), Screen::Title);
}

#[test]
fn the_fullscreen_chord_of_macos_works_and_a_part_of_it_does_not() {
    let mut play = Session::at_title();
    play.press(Key::ControlLeft);
    play.keys(&[Key::KeyF]);
    assert!(!play.game.wishes().fullscreen);
    play.press(Key::MetaRight);
    play.keys(&[Key::KeyF]);
    assert!(play.game.wishes().fullscreen);
}
