//! Recordings of only the last part of a run.

use proptest::prelude::*;
use tickwell_core::*;

use crate::ledger::*;
use crate::rig::*;

fn rolling<G: Game>(game: G, journal: &RollingJournal, frames: u32) -> Table<G> {
    Table::start(game, at_fps(frames), Door::new().record_rolling(journal.clone()))
}

fn summary(recording: Vec<u8>) -> Summary {
    Replay::from_bytes(recording).unwrap().summarize().unwrap()
}

/// The recording of a password that is typed, and what a replay of it types.
fn typing(journal: RollingJournal) -> (Summary, String) {
    let mut table = rolling(Ledger::default(), &journal, 60);
    table.run_for(ms(50));
    table.tap(Key::Enter);
    for (key, character) in [(Key::KeyQ, 'q'), (Key::Digit7, '7'), (Key::KeyZ, 'ż')] {
        table.run_for(ms(50));
        table.game.event(Event::press(key));
        table.game.event(Event::Text(character));
        table.game.event(Event::release(key));
    }
    table.tap(Key::Enter);
    table.run_for(ms(50));
    assert_eq!(table.game.game().typed, "q7ż");
    let recording = journal.to_bytes().unwrap();
    let typed = Harness::replay(Ledger::default(), &recording).unwrap().typed;
    (summary(recording), typed)
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn at_any_moment_the_last_part_replays_to_the_present_state(seed: u64, frames in 11..150_u32) {
        let journal = RollingJournal::new(secs(1));
        let mut table = rolling(Ledger::default(), &journal, frames);
        let mut dice = Random::new(seed);
        for _ in 0..12 {
            table.play_at_random(&mut dice, 15);
            let recording = journal.to_bytes().unwrap();
            let again = Harness::replay(Ledger::default(), &recording).unwrap();
            prop_assert_eq!(again.hash, table.game.game().hash);
        }
        let length = summary(journal.to_bytes().unwrap()).length;
        prop_assert!((secs(1)..secs(6)).contains(&length), "{:?}", length);
    }
}

#[test]
fn an_hour_takes_no_more_room_than_a_minute() {
    let journal = RollingJournal::new(secs(10));
    let mut table = rolling(Ledger::default(), &journal, 60);
    let [minute, hour] = [65, 3540].map(|seconds| {
        table.run_for(secs(seconds));
        journal.to_bytes().unwrap().len()
    });
    assert!(hour < minute * 3 / 2, "{minute} and {hour} bytes");
}

#[test]
fn a_game_that_cannot_be_saved_is_kept_from_its_start() {
    let journal = RollingJournal::new(secs(1));
    rolling(Probe::default(), &journal, 60).run_for(ms(5001));
    let again = Harness::replay(Probe::default(), &journal.to_bytes().unwrap()).unwrap();
    assert_eq!(again.ticks.len(), 300);
}

#[test]
fn typed_text_and_its_keys_are_left_out_unless_asked_for() {
    let (summary, typed) = typing(RollingJournal::new(secs(60)));
    assert_eq!((summary.presses, typed.as_str()), (2, "xxx"));
    let (summary, typed) = typing(RollingJournal::new(secs(60)).with_text());
    assert_eq!((summary.presses, typed.as_str()), (5, "q7ż"));
}

#[test]
fn a_recording_that_begins_midway_can_be_sought_and_taken_over() {
    let journal = RollingJournal::new(secs(2));
    rolling(Ledger::default(), &journal, 60).run_for(secs(11));
    let mut replay = Harness::open_replay(Ledger::default, &journal.to_bytes().unwrap()).unwrap();
    let first = replay.ticks();
    assert!((400..=540).contains(&first), "{first}");
    replay.seek(first + 50);
    let hash = replay.game().hash;
    replay.seek(650);
    replay.seek(first + 50);
    assert_eq!(replay.game().hash, hash);
    replay.command(Command::TakeOver);
    replay.advance(secs(1));
    let (game, whole) = replay.finish();
    assert_eq!(Harness::replay(Ledger::default(), &whole).unwrap().hash, game.hash);
}

#[test]
fn a_stored_recording_with_a_keyframe_replays() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/version-2-keyframe.replay");
    let game = Harness::replay(Ledger::default(), &std::fs::read(path).unwrap()).unwrap();
    assert_eq!((game.ticks, game.hash), (599, 3754812086047799340));
}

#[test]
fn keys_that_were_typed_before_the_game_asked_for_text_are_left_out_too() {
    for frames_between in 0..3 {
        let journal = RollingJournal::new(secs(60));
        let mut table = rolling(Ledger::default(), &journal, 240);
        table.tap(Key::KeyA);
        table.run_for(ms(51));
        table.tap(Key::Enter);
        for (key, character) in [(Key::KeyQ, 'q'), (Key::KeyZ, 'z')] {
            table.game.event(Event::press(key));
            table.game.event(Event::Text(character));
            table.game.event(Event::release(key));
            table.run_for(ms(4 * frames_between));
        }
        table.run_for(ms(50));
        assert_eq!(table.game.game().typed, "qz");
        let recording = journal.to_bytes().unwrap();
        assert_eq!(Harness::replay(Ledger::default(), &recording).unwrap().typed, "xx");
        assert_eq!(summary(recording).presses, 2, "{frames_between}");
    }
}
