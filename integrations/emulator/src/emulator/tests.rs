use tickwell::{AudioSync, Harness};

use super::*;
use crate::rally::PROGRAM;

fn play(run_ahead: u32, sync: AudioSync) -> Harness<Emulator> {
    let sound = AudioQueue::new(48_000, 2, Duration::from_millis(60));
    let game = Emulator::new(Chip8::new(&PROGRAM), sound.clone(), run_ahead, false);
    let mut play = Harness::with_settings(game, settings().unwrap());
    play.audio(sound, sync);
    play
}

#[test]
fn the_bat_beeps_and_the_sound_never_runs_out() {
    for sync in [AudioSync::FollowCard, AudioSync::Resample] {
        let mut play = play(2, sync);
        play.set_sound_card_speed(1.005);
        play.advance(Duration::from_secs(1));
        assert_eq!(play.game().machine.v[6], 1);
        let beep = play.take_sound().iter().filter(|sample| **sample != 0.0).count();
        assert!((beep as f32 / (2.0 * 48_000.0 / 60.0) - 4.0).abs() < 0.2, "{beep} samples");
        for key in [Key::Tab, Key::Backspace, Key::KeyQ] {
            play.press(key);
            play.advance(Duration::from_secs(2));
            play.release(key);
            play.advance(Duration::from_secs(2));
        }
        assert_eq!(play.report().audio_underruns, 0);
    }
}

#[test]
fn frame_advance_rewind_and_a_save_state_reach_the_same_machine() {
    let mut play = play(0, AudioSync::Resample);
    let mut after = |keys: &[Key]| {
        for &key in keys {
            play.tap(key);
            play.advance(Duration::from_millis(100));
        }
        (play.game().machine.v[0], play.game().checksum())
    };
    let saved = after(&[Key::KeyP, Key::KeyN, Key::F2]);
    assert_eq!(after(&[Key::KeyN, Key::KeyN]).0, saved.0 + 2);
    assert_eq!(after(&[Key::F4]), saved);
    after(&[Key::KeyN]);
    play.press(Key::Backspace);
    play.tap(Key::KeyN);
    play.advance(Duration::from_millis(100));
    assert_eq!(play.game().checksum(), saved.1);
}

#[test]
fn running_and_showing_a_frame_allocate_nothing() {
    let mut play = play(0, AudioSync::Resample);
    let mut canvas = Canvas::new(660, 400);
    play.advance_ticks(1);
    play.draw(&mut canvas);
    let mut machine = play.game().machine.clone();
    let counted = allocation_counter::measure(|| {
        machine.run_frame([false; 16], || 0);
        play.draw(&mut canvas);
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn no_program_breaks_the_machine() {
    let mut random = tickwell::Random::new(1);
    for _ in 0..200 {
        let program: Vec<_> = (0..2000).map(|_| random.next_u32() as u16).collect();
        let mut machine = Chip8::new(&program);
        (0..20).for_each(|_| machine.run_frame([true; 16], || 0xff));
        assert!(machine.pc < 4096);
    }
}
