//! A whole game, with a pause, a save, a load and a rewind, replays exactly.

use crate::player::*;
use platformer::Platformer;
use std::time::Duration;
use tickwell::prelude::*;
use tickwell::{Harness, check_determinism};

fn eventful_win() -> Vec<u8> {
    let mut play = at_the_keep();
    play.tap(Key::Escape);
    play.advance(Duration::from_millis(500));
    play.tap(Key::F2);
    hold(&mut play, Key::ArrowRight, 120);
    hold(&mut play, Key::KeyR, 40);
    play.advance_ticks(30);
    play.tap(Key::F4);
    play.advance_ticks(1);
    win_the_keep(&mut play);
    play.finish().1
}

#[test]
fn the_run_replays_to_the_win() -> Result<(), Failure> {
    assert!(Harness::replay(Platformer::default(), &eventful_win())?.is_won());
    Ok(())
}

#[test]
fn a_seek_finds_the_same_moments_as_playing_does() -> Result<(), Failure> {
    let look = |play: &Play| {
        let beetles: Vec<_> = play.game().stage().beetles.iter().map(|it| it.place()).collect();
        (play.game().level(), feet(play), beetles, play.game().is_won())
    };
    let mut replay = Harness::open_replay(Platformer::default, &eventful_win())?;
    let mut moments = Vec::new();
    while replay.step_tick() {
        moments.push((replay.ticks(), look(&replay)));
    }
    assert!(replay.game().is_won());
    for (tick, seen) in moments.iter().rev().step_by(97).chain(moments.last()) {
        replay.seek(*tick);
        assert_eq!(look(&replay), *seen, "at tick {tick}");
    }
    Ok(())
}

#[test]
fn the_run_passes_check_mode() -> Result<(), Failure> {
    check_determinism(Platformer::default, &eventful_win())?;
    Ok(())
}
