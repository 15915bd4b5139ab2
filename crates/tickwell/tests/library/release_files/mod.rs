//! Files that an earlier release wrote still open to the same states.
//!
//! Commit b77c378 made `samples/release-2` from a game that saves, loads and rewinds, played with
//! random input and stalls. The files must never be made again, since that would hide a break.

mod game;

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use serde::Deserialize;
use tickwell::prelude::*;
use tickwell::{Harness, Random, TickSync};

use self::game::{RandomGame, world};

const SEEDS: u64 = 14;

/// What the release itself got from the files of one seed.
#[derive(Deserialize)]
struct Expected {
    ticks: u64,
    last_checksum: u64,
    loaded_world: u64,
    checksum_120_ticks_after_load: u64,
    panic_tick: u64,
    panic_checksum: u64,
}

fn read(seed: u64, ending: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/release-2");
    fs::read(folder.join(format!("{seed:02}{ending}"))).unwrap()
}

fn samples() -> impl Iterator<Item = (u64, Expected)> {
    (0..SEEDS).map(|seed| (seed, serde_json::from_slice(&read(seed, ".json")).unwrap()))
}

/// Loads a save in a new run, and plays 120 ticks from there.
fn play_on_from(seed: u64, save: &[u8]) -> RandomGame {
    let settings = Settings::new().tick_sync(TickSync::Free);
    let mut play = RandomGame::with_save(seed, settings, save);
    play.advance_ticks(10);
    play.tap(Key::KeyL);
    play.advance_ticks(120);
    play.finish().0
}

#[test]
fn each_recording_replays_to_the_same_checksums() {
    for (seed, expected) in samples() {
        let game = Harness::replay(RandomGame::new(seed), &read(seed, ".replay"))
            .unwrap_or_else(|failure| panic!("seed {seed}: {failure}"));
        assert_eq!(game.checksum(), Some(expected.last_checksum), "seed {seed}");
    }
}

#[test]
fn each_recording_has_the_same_checksums_when_it_is_sought_back_and_forth() {
    for (seed, expected) in samples() {
        let new_game = move || RandomGame::new(seed);
        let mut replay = Harness::open_replay(new_game, &read(seed, ".replay")).unwrap();
        let mut stops = Vec::new();
        while replay.step_tick() {
            stops.push((replay.ticks(), replay.game().checksum()));
        }
        assert_eq!(replay.ticks(), expected.ticks, "seed {seed}");
        let mut dice = Random::new(seed);
        for _ in 0..24 {
            let &(tick, checksum) = dice.pick(&stops).unwrap();
            replay.seek(tick);
            assert_eq!(replay.game().checksum(), checksum, "seed {seed}, tick {tick}");
        }
        while replay.step_tick() {}
        assert_eq!(replay.game().checksum(), Some(expected.last_checksum), "seed {seed}");
    }
}

#[test]
fn each_crash_recording_begins_midway_and_meets_its_panic() {
    for (seed, expected) in samples() {
        let recording = read(seed, "-crash.replay");
        let opened = Harness::open_replay(move || RandomGame::new(seed), &recording).unwrap();
        assert!(opened.ticks() > 0, "seed {seed}");
        let panic = match catch_unwind(|| Harness::replay(RandomGame::new(seed), &recording)) {
            Ok(outcome) => panic!("seed {seed} did not panic: {:?}", outcome.err()),
            Err(panic) => panic,
        };
        let words = world::last_words(expected.panic_tick, expected.panic_checksum);
        assert_eq!(panic.downcast_ref(), Some(&words), "seed {seed}");
    }
}

#[test]
fn each_save_loads_to_the_same_world_and_goes_on_in_the_same_way() {
    for (seed, expected) in samples() {
        let game = play_on_from(seed, &read(seed, ".save"));
        assert_eq!(game.session.loaded_world, Some(expected.loaded_world), "seed {seed}");
        assert_eq!(game.checksum(), Some(expected.checksum_120_ticks_after_load), "seed {seed}");
    }
}
