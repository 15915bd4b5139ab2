//! Saved games in real files.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tempfile::tempdir;
use tickwell::prelude::*;
use tickwell::{Harness, SaveFile};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Farm {
    rain: f32,
    harvests: u32,
    diary: String,
}

/// S saves, and L loads.
struct Farmer {
    farm: Farm,
    file: SaveFile,
    errors: Vec<String>,
}

impl Game for Farmer {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.schedule(Schedule::every_millis(70), |it, _, _| it.farm.harvests += 1);
        Ok(())
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        let outcome = match (input.pressed(Key::KeyS), input.pressed(Key::KeyL)) {
            (true, _) => self.file.save(cx, &self.farm),
            (_, true) => self.file.load(cx).map(|farm| self.farm = farm),
            _ => Ok(()),
        };
        self.errors.extend(outcome.err().map(|error| error.to_string()));
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.farm.rain += tick.random().between(0.0, 1.0);
    }

    fn checksum(&self) -> Option<u64> {
        tickwell::checksum(&self.farm)
    }
}

fn farmer(path: &Path, farm: Farm) -> Farmer {
    Farmer { farm, file: SaveFile::new(path, 2), errors: vec![] }
}

/// Plays `before` ticks, taps a key, and plays twenty more.
fn play(game: Farmer, before: u64, key: Key) -> Harness<Farmer> {
    let mut play = Harness::with_settings(game, Settings::new().seed(before));
    play.advance_ticks(before);
    play.tap(key);
    play.advance_ticks(20);
    play
}

fn with_diary(bytes: usize) -> Farm {
    Farm { diary: "a".repeat(bytes), ..Farm::default() }
}

#[test]
fn another_run_goes_on_as_the_saved_one_did_and_replays_without_the_file() {
    for diary in [0, 1_500_000] {
        let folder = tempdir().unwrap();
        let path = folder.path().join("not/yet/made.save");
        let saved = play(farmer(&path, with_diary(diary)), 33, Key::KeyS);
        let (loaded, recording) = play(farmer(&path, Farm::default()), 5, Key::KeyL).finish();
        assert!(loaded.farm == saved.game().farm && loaded.errors.is_empty());

        fs::remove_file(&path).unwrap();
        let replayed = Harness::replay(farmer(&path, Farm::default()), &recording).unwrap();
        assert!(replayed.farm == loaded.farm);
        Harness::replay(farmer(&path, with_diary(diary)), &saved.finish().1).unwrap();
        assert!(!path.exists());
    }
}

#[test]
fn a_file_that_cannot_be_loaded_gets_its_cause_and_changes_nothing() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("farm.save");
    let untouched = play(farmer(&path, Farm::default()), 5, Key::KeyX).game().farm.clone();
    let refuses = |cause: &str| {
        let (game, _) = play(farmer(&path, Farm::default()), 5, Key::KeyL).finish();
        assert!(game.errors[0].contains(cause), "{:?}", game.errors);
        assert_eq!(game.farm, untouched);
    };
    refuses("nothing has been saved");
    play(Farmer { file: SaveFile::new(&path, 3), ..farmer(&path, Farm::default()) }, 9, Key::KeyS);
    refuses("a later version");
    let good = fs::read_to_string(&path).unwrap();
    for (bytes, cause) in [
        (good.replace('\n', "\r\n").into_bytes(), "line endings"),
        (good.replace("rain", "snow").into_bytes(), "changed"),
        (b"{}".to_vec(), "not a saved game"),
        (vec![0; (8 << 20) + 1], "8 MiB"),
    ] {
        fs::write(&path, bytes).unwrap();
        refuses(cause);
    }
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    refuses("farm.save");
}

#[test]
fn a_state_that_cannot_be_saved_leaves_the_last_save_as_it_was() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("farm.save");
    play(farmer(&path, Farm::default()), 9, Key::KeyS);
    let good = fs::read(&path).unwrap();
    let flooded = Farm { rain: f32::NAN, ..Farm::default() };
    for (farm, cause) in [(flooded, "does not fit"), (with_diary(8 << 20), "8 MiB")] {
        let mut play = Harness::new(farmer(&path, farm));
        play.tap(Key::KeyS);
        play.advance_ticks(1);
        assert!(play.game().errors[0].contains(cause), "{:?}", play.game().errors);
        assert!(fs::read(&path).unwrap() == good);
    }
    let under_a_file = play(farmer(&path.join("farm.save"), Farm::default()), 1, Key::KeyS);
    assert!(under_a_file.game().errors[0].contains("farm.save"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
