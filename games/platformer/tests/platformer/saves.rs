//! Rewinding, saving and loading.

use crate::player::*;
use platformer::Platformer;
use std::time::Duration;
use tickwell::Harness;
use tickwell::prelude::*;

fn tap(play: &mut Play, key: Key) {
    play.tap(key);
    play.advance_ticks(1);
}

fn pause(play: &mut Play) {
    play.tap(Key::Escape);
    play.advance(Duration::from_secs(1));
    assert!(play.game().is_in_menu());
}

/// Where the first beetle is after each of the next 400 ticks, which is more than a whole patrol.
fn patrol(play: &mut Play) -> Vec<f32> {
    let next = |_| {
        play.advance_ticks(1);
        play.game().stage().beetles[0].place().x
    };
    (0..400).map(next).collect()
}

#[test]
fn rewinding_undoes_a_tumble() {
    let mut play = new_game();
    play.press(Key::ArrowRight);
    wait(&mut play, |stage| stage.tumbles == 1);
    play.release(Key::ArrowRight);
    hold(&mut play, Key::KeyR, 15);
    play.advance_ticks(60);
    assert_eq!((play.game().hero_tile(), play.game().stage().tumbles), ((3, 11), 0));
}

#[test]
fn rewinding_stops_at_the_start_of_the_level_which_can_still_be_won() {
    let mut play = at_the_keep();
    play.advance_ticks(200);
    hold(&mut play, Key::KeyR, 400);
    assert_eq!((play.game().level(), play.game().stage().beetles[0].place().x), (2, 12.5));
    win_the_keep(&mut play);
    assert!(play.game().is_won());
}

#[test]
fn rewinding_through_a_pause_does_not_open_the_menu() {
    let mut play = new_game();
    hold(&mut play, Key::ArrowRight, 20);
    pause(&mut play);
    tap(&mut play, Key::Escape);
    play.advance_ticks(20);
    play.press(Key::KeyR);
    for _ in 0..60 {
        play.advance_ticks(1);
        assert!(!play.game().is_in_menu());
    }
    assert_eq!(play.game().hero_tile(), (1, 11));
}

#[test]
fn a_load_returns_to_the_saved_level() {
    let mut play = new_game();
    run_to(&mut play, 3.0);
    let saved = feet(&play);
    tap(&mut play, Key::F2);
    assert_eq!(play.game().notice(), Some("Saved"));
    win_the_meadow(&mut play);
    tap(&mut play, Key::F4);
    assert_eq!((play.game().level(), feet(&play)), (0, saved));
    assert_eq!(play.game().notice(), Some("Loaded"));
}

#[test]
fn saving_and_loading_work_in_the_pause_menu_and_close_it() {
    let mut play = new_game();
    run_to(&mut play, 3.0);
    let saved = feet(&play);
    pause(&mut play);
    tap(&mut play, Key::F2);
    run_to(&mut play, 1.0);
    pause(&mut play);
    tap(&mut play, Key::F4);
    assert_eq!((feet(&play), play.game().is_in_menu()), (saved, false));
    win_the_meadow(&mut play);
    assert_eq!(play.game().level(), 1);
}

#[test]
fn a_later_run_goes_on_from_the_middle_of_a_patrol() {
    let mut first = at_the_keep();
    first.advance_ticks(130);
    pause(&mut first);
    tap(&mut first, Key::F2);
    // At 60 frames a second, the frame after a load can hold two ticks, and one would go unseen.
    let settings = Settings::new().frame_rate(FrameRate::Fixed(Rate::hz(240)));
    let mut later = Harness::with_saves(Platformer::default(), settings, first.saves());
    tap(&mut later, Key::F4);
    assert_eq!(later.game().level(), 2);
    assert_eq!(patrol(&mut later), patrol(&mut first));
}

#[test]
fn loading_with_no_save_says_so_and_changes_nothing() {
    let mut play = new_game();
    run_to(&mut play, 3.0);
    let before = feet(&play);
    tap(&mut play, Key::F4);
    assert_eq!(feet(&play), before);
    assert_eq!(play.game().notice(), Some("nothing has been saved yet"));
}

#[test]
fn earlier_saves_still_load() {
    tickwell::check_saves(Platformer::default, "tests/saves").unwrap();
}
