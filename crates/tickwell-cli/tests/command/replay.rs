//! `tickwell replay info`, as scripts and people call it.

use std::fs;
use std::time::Duration;

use serde_json::Value;
use tickwell::ManualClock;
use tickwell::host::{Door, Loop, RecordFile, Wake};
use tickwell::prelude::*;

use crate::folder::Folder;

struct Named(&'static str);

impl Game for Named {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        if tick.number() == 12 {
            tick.exit();
        }
    }

    fn name(&self) -> &str {
        self.0
    }

    fn version(&self) -> Option<&str> {
        Some(self.0)
    }

    fn checksum(&self) -> Option<u64> {
        Some(0xc0ffee)
    }
}

/// Twelve ticks with one press.
fn recording(name: &'static str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let settings = Settings::new().tick_rate(Rate::hz(250)).seed(7);
    let clock = ManualClock::new();
    let door = Door::new().record(RecordFile::create(file.path()).unwrap());
    let mut game = Loop::start_with(Named(name), clock.clone(), settings, door).unwrap();
    game.event(Event::press(Key::Space));
    while game.next_frame() != Wake::Never {
        game.frame(|_, _| {});
        clock.advance(Duration::from_millis(4));
    }
    game.finish();
    fs::read(file).unwrap()
}

fn json(folder: &Folder) -> Value {
    serde_json::from_str(&folder.run("replay info run --json").1).unwrap()
}

#[test]
fn a_good_file_is_described_and_left_as_it_was() {
    let bytes = recording("Pond");
    let folder = Folder::with("run", &bytes);
    let (status, table, error) = folder.run("replay info run");
    assert_eq!((status, &*error), (Some(0), ""));
    for text in ["\"Pond\"", "12, starting at 250 a second", "presses: 1", "the run finished"] {
        assert!(table.contains(text), "{table}");
    }
    let info = json(&folder);
    for (key, value) in [("ticks", 12), ("seed", 7), ("presses", 1), ("bytes", bytes.len())] {
        assert_eq!(info[key], value, "{key}");
    }
    assert_eq!([&info["checksum"], &info["ending"]], ["0000000000c0ffee", "finished"]);
    assert_eq!(fs::read(folder.path("run")).unwrap(), bytes);
}

#[test]
fn a_cut_file_is_described_with_a_warning() {
    // Longer than the writer's delay, so that the file has several blocks.
    let folder = Folder::with("run", "");
    assert_eq!(folder.run("input --headless --seconds 1.5 --record run").0, Some(0));
    let whole = json(&folder);
    let bytes = fs::read(folder.path("run")).unwrap();
    let folder = Folder::with("run", &bytes[..bytes.len() - 3]);
    let (status, table, warning) = folder.run("replay info run");
    assert!(status == Some(0) && warning.contains("cut short"), "{warning}");
    assert!(table.contains("ending      cut short"), "{table}");
    let cut = json(&folder);
    assert!(cut["ending"] == "cut_short" && cut["frames"].as_u64() <= whole["frames"].as_u64());
}

#[test]
fn a_bad_file_fails_with_its_name_and_the_cause_and_prints_nothing() {
    let good = recording("Pond");
    let changed = |place: usize| [&good[..place], &[good[place] ^ 64], &good[place + 1..]].concat();
    for (bytes, name, cause) in [
        (changed(good.len() - 5), "run", "damaged in the block at byte"),
        (changed(8), "run", "of the format, which is newer"),
        (b"[actions]\njump = []\n".to_vec(), "run", "not a Tickwell recording"),
        (Vec::new(), "run", "ends before"),
        (Vec::new(), "missing", "os error 2"),
    ] {
        let (status, out, error) = Folder::with("run", bytes).run(&format!("replay info {name}"));
        assert_eq!((status, &*out), (Some(1), ""));
        assert!(error.contains(&format!("{name:?}")) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_game_s_name_cannot_steer_the_terminal_or_forge_a_row() {
    const NAME: &str = "\x1b[2J\u{9b}31m\x7f\nseed        1";
    let folder = Folder::with("run", recording(NAME));
    for (arguments, lines) in [("replay info run", 14), ("replay info run --json", 1)] {
        let (_, out, _) = folder.run(arguments);
        assert_eq!(out.matches(char::is_control).collect::<String>(), "\n".repeat(lines));
    }
    assert_eq!(json(&folder)["game"], NAME);
}

#[test]
fn the_input_command_replays_without_its_bindings_file() {
    let folder = Folder::with("keys.toml", "[actions]\njump = 'Space'");
    let live = folder.run("input --headless --seconds 0.1 --bindings keys.toml --record run");
    assert!(live.1.contains(r#""actions":{"jump":0}"#), "{live:?}");
    fs::remove_file(folder.path("keys.toml")).unwrap();
    for more in ["", " --bindings keys.toml"] {
        assert_eq!(folder.run(&format!("input --headless --replay run{more}")), live);
    }
}
