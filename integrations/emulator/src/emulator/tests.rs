use tickwell::{AudioSync, Harness};

use super::*;
use crate::rally::PROGRAM;

fn play(run_ahead: u32, sync: AudioSync) -> Harness<Emulator> {
    let sound = AudioQueue::new(48_000, 2, Duration::from_millis(60));
    let game = Emulator::new(Chip8::new(&PROGRAM), sound.clone(), false);
    let mut play = Harness::with_settings(game, settings(run_ahead).unwrap());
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
fn thirty_seconds_can_be_rewound_and_no_more() {
    let mut play = play(0, AudioSync::Resample);
    let mut checksums = Vec::new();
    for _ in 0..1900 {
        play.advance_ticks(1);
        checksums.push(play.game().checksum());
    }
    play.press(Key::Backspace);
    play.advance(Duration::from_secs(35));
    // Thirty seconds are 1,802 of the machine's frames, and the newest state is not in the history.
    assert_eq!(play.game().checksum(), checksums[1899 - 1803]);
}

#[test]
fn run_ahead_shows_a_later_frame_and_leaves_the_machine_as_it_is() {
    let [plain, ahead, later] = [(0, 10), (3, 10), (0, 13)].map(|(run_ahead, ticks)| {
        let mut play = play(run_ahead, AudioSync::Resample);
        let mut canvas = Canvas::new(660, 400);
        play.advance_ticks(ticks);
        play.draw(&mut canvas);
        (play.game().checksum(), canvas.pixels().to_vec())
    });
    assert_eq!(ahead.0, plain.0);
    assert!(ahead.1 == later.1 && ahead.1 != plain.1);
}

/// The sample holds rewinds, also to the very start, and save states, also in a pause and in a rewind.
#[test]
fn a_recording_of_version_2_replays_with_the_same_checksums() {
    let silence = AudioQueue::new(1, 1, Duration::ZERO);
    let game = Emulator::new(Chip8::new(&PROGRAM), silence, false);
    let recording = include_bytes!("../../tests/samples/version-2.replay");
    let game = Harness::replay(game, recording).unwrap();
    assert_eq!(game.checksum(), Some(12_666_493_179_529_688_433));
}

#[test]
fn bytes_that_are_no_dump_are_refused() {
    let mut dump = Chip8::new(&PROGRAM).dump();
    assert!(Chip8::from_dump(&dump[1..]).is_none());
    assert!(Chip8::from_dump(&[&dump[..], &[0, 0]].concat()).is_none());
    dump.fill(0xff);
    assert!(Chip8::from_dump(&dump).is_none(), "its stack is too deep");
}

#[test]
fn running_and_showing_a_frame_allocate_nothing() {
    let mut play = play(0, AudioSync::Resample);
    let mut canvas = Canvas::new(660, 400);
    play.advance_ticks(1);
    play.draw(&mut canvas);
    let mut machine = Chip8::from_dump(&play.game().machine.dump()).unwrap();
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
        let copy = Chip8::from_dump(&machine.dump()).unwrap();
        let hasher = BuildHasherDefault::<SipHasher13>::default();
        assert_eq!(hasher.hash_one(copy), hasher.hash_one(machine));
    }
}
