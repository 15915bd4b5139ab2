//! The levels can be won, and what is in them behaves.

use crate::player::*;
use platformer::{COLUMNS, HEIGHT, Hero, LEVELS, Platformer, Stage, WIDTH};
use std::time::Duration;
use tickwell::prelude::*;
use tickwell::{Harness, Pad, PadButton};

#[test]
fn all_three_levels_can_be_won_without_a_tumble() {
    let mut play = new_game();
    win_the_meadow(&mut play);
    assert_eq!((play.game().level(), play.game().hero_tile()), (1, (1, 11)));
    win_the_gorge(&mut play);
    assert_eq!((play.game().level(), play.game().is_won()), (2, false));
    win_the_keep(&mut play);
    assert_eq!((play.game().hero_tile(), play.game().is_won()), ((1, 4), true));
}

#[test]
fn every_map_is_whole_and_has_a_key_for_each_door() {
    for level in &LEVELS {
        assert!(level.map.iter().all(|row| row.len() == COLUMNS as usize), "{}", level.name);
        let count = |mark| level.find(mark).count();
        assert_eq!((count(b'@'), count(b'F'), count(b'k')), (1, 1, count(b'D')), "{}", level.name);
    }
}

#[test]
fn spikes_pits_and_beetles_send_the_hero_back_to_the_start() {
    let (spikes, mut pit, beetle) = (new_game(), new_game(), at_the_keep());
    jump(&mut pit, 3.5, 7.0);
    for mut play in [spikes, pit, beetle] {
        play.press(Key::ArrowRight);
        wait(&mut play, |stage| stage.tumbles == 1);
        play.release(Key::ArrowRight);
        play.advance_ticks(60);
        assert_eq!((play.game().hero_tile(), play.game().stage().tumbles), ((1, 11), 1));
    }
}

#[test]
fn a_door_stays_shut_without_a_key() {
    let mut play = new_game();
    jump(&mut play, 3.5, 7.0);
    jump(&mut play, 8.5, 12.0);
    hold(&mut play, Key::ArrowRight, 240);
    assert_eq!((play.game().hero_tile(), play.game().stage().doors.len()), ((23, 11), 1));
}

#[test]
fn a_lift_carries_nobody_into_a_wall() {
    fn start_at<const TENTHS: u16>(stage: &mut Stage, _jumps: bool) {
        if stage.index == 2 && stage.hero.tile() == (1, 11) {
            stage.hero = Hero::at(Vec2::new(f32::from(TENTHS) / 10.0, 12.0));
        }
    }
    // The keep's lift rises through a hole, and these places overhang each of its edges.
    for rule in [start_at::<257>, start_at::<259>, start_at::<281>, start_at::<283>] {
        let mut play = Harness::new(Platformer::with_rule(rule));
        win_the_meadow(&mut play);
        win_the_gorge(&mut play);
        wait(&mut play, |stage| stage.hero.tile().1 < 8);
        for _ in 0..300 {
            play.advance_ticks(1);
            let stage = play.game().stage();
            assert_ne!(stage.level().mark(stage.hero.tile()), b'#', "at {:?}", feet(&play));
        }
    }
}

#[test]
fn a_gamepad_runs_and_pauses() {
    let mut play = new_game();
    play.press(Button::Pad(Pad(0), PadButton::DpadRight));
    play.advance_ticks(20);
    assert_eq!(play.game().hero_tile(), (3, 11));
    play.tap(Button::Pad(Pad(0), PadButton::Start));
    play.advance(Duration::from_secs(5));
    assert_eq!((play.game().hero_tile(), play.game().is_in_menu()), ((3, 11), true));
}

#[test]
fn restarting_a_level_from_the_menu_restarts_its_beetles() {
    let beetle_x = |play: &Play| play.game().stage().beetles[0].place().x;
    let mut play = at_the_keep();
    play.advance_ticks(150);
    let first = beetle_x(&play);
    for key in [Key::Escape, Key::ArrowDown, Key::ArrowDown, Key::ArrowDown, Key::Enter] {
        play.tap(key);
    }
    play.advance_ticks(1);
    assert_eq!((play.game().level(), beetle_x(&play)), (2, 12.5));
    play.advance_ticks(150);
    assert!(first > 13.0);
    assert_eq!(beetle_x(&play), first);
}

#[test]
fn the_pause_menu_covers_the_middle_of_the_picture() {
    let mut canvas = Canvas::new(WIDTH as u32, HEIGHT as u32);
    let pixel = 180 * WIDTH as usize + 240;
    let mut play = new_game();
    play.draw(&mut canvas);
    assert_eq!(canvas.pixels()[pixel], 0x9a_d4_ee);
    play.tap(Key::Escape);
    play.advance_frames(1);
    play.draw(&mut canvas);
    assert_eq!(canvas.pixels()[pixel], 0x1e_20_34);
}
