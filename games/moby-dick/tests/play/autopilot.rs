//! Tests the autopilot, and that a voyage depends only on its seed and its input.

use std::cell::RefCell;
use std::rc::Rc;

use moby_dick::MobyDick;
use tickwell::{Game, Key, Rate, Settings};

use crate::session::Session;

fn one_voyage(settings: Settings) -> Session {
    let mut play = Session::new(MobyDick::one_voyage_on_autopilot(), settings);
    play.wait(61_000);
    assert!(play.has_ended());
    play
}

#[test]
fn the_autopilot_usually_wins_within_twenty_seconds() {
    let outcomes =
        (0..200).filter_map(|seed| one_voyage(Settings::new().seed(seed)).voyage().outcome());
    let quick = outcomes.filter(|outcome| outcome.won && outcome.time.as_secs() < 20).count();
    assert!(quick >= 190, "{quick} of 200");
}

#[test]
fn the_endless_autopilot_sails_again_and_announces_each_voyage_once() {
    let received = Rc::new(RefCell::new(Vec::new()));
    let sink = Rc::clone(&received);
    let game = MobyDick::endless_autopilot().on_outcome(move |end| sink.borrow_mut().push(end));
    let mut play = Session::new(game, Settings::new());
    play.wait(120_000);
    assert!(!play.has_ended() && received.borrow().len() > 5);
    assert_eq!(received.borrow().len(), play.game.game().stats().voyages as usize);
}

#[test]
fn a_seed_gives_the_same_voyage_at_any_frame_rate_on_any_platform() {
    let checksum = |seed: u64, fps: u32| {
        one_voyage(Settings::new().seed(seed).frame_rate(Rate::hz(fps))).game.game().checksum()
    };
    for fps in [13, 60, 240] {
        assert_eq!(checksum(7, fps), Some(12_787_464_654_786_442_426), "{fps} frames a second");
    }
    assert_ne!(checksum(8, 60), checksum(7, 60));
}

#[test]
fn a_played_voyage_replays_to_the_same_state() {
    let mut play = Session::at_title();
    for key in [Key::ArrowRight, Key::Numpad9, Key::ArrowDown].repeat(10) {
        play.tap(key);
        play.wait(173);
    }
    play.assert_replays_on(MobyDick::for_player());
}
