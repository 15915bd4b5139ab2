//! A scripted player, which knows a way through each level and uses only the keyboard.

use platformer::{Platformer, Stage};
use std::time::Duration;
use tickwell::Harness;
use tickwell::prelude::*;

pub type Play = Harness<Platformer>;

pub fn new_game() -> Play {
    Harness::new(Platformer::default())
}

pub fn feet(play: &Play) -> Vec2 {
    play.game().stage().hero.feet()
}

pub fn hold(play: &mut Play, key: Key, ticks: u64) {
    play.press(key);
    play.advance_ticks(ticks);
    play.release(key);
}

#[track_caller]
pub fn wait(play: &mut Play, condition: impl Fn(&Stage) -> bool) {
    play.advance_until(Duration::from_secs(15), |game| condition(game.stage()));
}

/// Runs to `x`, or until the level ends, and then waits to stand.
#[track_caller]
pub fn run_to(play: &mut Play, x: f32) {
    let (level, side) = (play.game().level(), (x - feet(play).x).signum());
    let key = if side > 0.0 { Key::ArrowRight } else { Key::ArrowLeft };
    play.press(key);
    play.advance_until(Duration::from_secs(5), |game| {
        game.is_won() || game.level() != level || (game.stage().hero.feet().x - x) * side >= 0.0
    });
    play.release(key);
    wait(play, |stage| stage.hero.is_standing());
    assert_eq!(play.game().stage().tumbles, 0, "on the way to {x} in level {level}");
}

#[track_caller]
pub fn jump(play: &mut Play, from: f32, to: f32) {
    run_to(play, from);
    play.press(Key::Space);
    run_to(play, to);
    play.release(Key::Space);
}

pub fn win_the_meadow(play: &mut Play) {
    jump(play, 3.5, 7.0);
    jump(play, 8.5, 12.0);
    jump(play, 13.5, 16.0);
    jump(play, 17.3, 20.0);
    run_to(play, 28.5);
}

pub fn win_the_gorge(play: &mut Play) {
    // The map is read from the top left, so the lift over the gorge comes first.
    run_to(play, 6.0);
    wait(play, |stage| stage.lifts[0].corner().x == 12.0);
    run_to(play, 17.3);
    ride_up(play, 1, 19.0);
    run_to(play, 23.6);
    run_to(play, 28.5);
}

pub fn win_the_keep(play: &mut Play) {
    jump(play, 3.5, 7.5);
    jump(play, 10.5, 13.2);
    run_to(play, 14.6);
    jump(play, 15.7, 19.5);
    run_to(play, 25.3);
    ride_up(play, 0, 27.0);
    run_to(play, 29.3);
    jump(play, 28.3, 24.8);
    jump(play, 24.3, 20.8);
    run_to(play, 19.5);
    wait(play, |stage| stage.beetles[0].place().x < 13.0);
    wait(play, |stage| stage.beetles[0].place().x > 17.3);
    jump(play, 19.3, 15.5);
    run_to(play, 1.5);
}

/// Waits for a lift to come down, steps on at `x`, and rides it to the top.
fn ride_up(play: &mut Play, lift: usize, x: f32) {
    wait(play, |stage| stage.lifts[lift].corner().y < 12.0);
    wait(play, |stage| stage.lifts[lift].corner().y == 12.0);
    run_to(play, x);
    wait(play, |stage| stage.hero.feet().y == 5.0);
}

/// A game that has just reached the third level.
pub fn at_the_keep() -> Play {
    let mut play = new_game();
    win_the_meadow(&mut play);
    win_the_gorge(&mut play);
    play
}
