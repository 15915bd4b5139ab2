//! What is kept in the config folder.

use std::fs;
use std::path::Path;

use moby_dick::{Choice, MobyDick, Priorities, Priority, PriorityTarget, Screen, Steer, Storage};
use tempfile::tempdir;
use tickwell::{Key, ProcessClass, ThreadPriority};

use crate::session::{Session, about_to_win};

const FILES: [&str; 3] = ["settings.toml", "best-times.toml", "bindings.toml"];

/// Signs a win, binds W, and lowers the priority of the test's own thread.
fn change_everything(folder: &Path) -> Session {
    let mut play =
        Session::new(about_to_win().with_storage(Storage::at(folder)), MobyDick::settings());
    play.win();
    play.wait(1000);
    play.keys(&[Key::Enter]);
    play.write("\"Ahab\" \\ Ω");
    play.keys(&[Key::Enter, Key::Escape]);
    play.choose(Choice::Open(Screen::Settings));
    play.keys(&[Key::Enter, Key::KeyW]);
    play.choose(Choice::Open(Screen::Levels(PriorityTarget::MainThread)));
    play.choose(Choice::Set(Priority::MainThread(ThreadPriority::BelowNormal)));
    play.wait(100);
    play
}

#[test]
fn names_bindings_and_priorities_are_there_at_the_next_start() {
    let config = tempdir().unwrap();
    let folder = config.path().join("not/yet/made");
    change_everything(&folder);
    let mut play = Session::keeping_files_in(&folder);
    assert_eq!(play.notices(), "");
    assert_eq!(play.game.game().best_times().entries()[0].name, "\"Ahab\" \\ Ω");
    assert_eq!(play.game.game().priorities().main_thread, ThreadPriority::BelowNormal);
    play.keys(&[Key::KeyW]);
    assert_eq!(play.ship(), (2, 4));
    play.assert_replays_on(MobyDick::for_player());
}

#[test]
fn a_replay_saves_nothing() {
    let first = tempdir().unwrap();
    let second = tempdir().unwrap();
    change_everything(first.path())
        .assert_replays_on(about_to_win().with_storage(Storage::at(second.path())));
    assert_eq!(second.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_damaged_or_newer_file_is_reported_and_never_overwritten() {
    for damage in [&b"[[[ version"[..], b"version = 2\n[sails]\n", b"\xff\x00\xfe"] {
        let folder = tempdir().unwrap();
        FILES.iter().for_each(|name| fs::write(folder.path().join(name), damage).unwrap());
        let notices = Session::keeping_files_in(folder.path()).notices();
        assert!(change_everything(folder.path()).notices().starts_with("Not saved"));
        for name in FILES {
            assert!(notices.contains(name), "{notices}");
            assert_eq!(fs::read(folder.path().join(name)).unwrap(), damage);
        }
    }
}

#[test]
fn a_starving_priority_is_not_restored_and_the_player_is_told() {
    let folder = tempdir().unwrap();
    let text = "\u{feff}version = 1\r\n[priority]\r\nprocess = 'Real-Time'\r\n";
    fs::write(folder.path().join("settings.toml"), text).unwrap();
    let play = Session::keeping_files_in(folder.path());
    assert!(play.notices().contains("not restored"), "{}", play.notices());
    assert_eq!(ProcessClass::current(), ProcessClass::Normal);
}

#[test]
fn an_unknown_priority_gets_its_line_and_the_choices() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("settings.toml"), "version = 1\n[priority]\nprocess = 'fast'")
        .unwrap();
    let problem = &Storage::at(folder.path()).load().problems[0];
    assert!(problem.contains("line 3") && problem.contains("above normal"), "{problem}");
}

#[test]
fn a_slip_in_the_settings_gets_its_line_and_its_true_cause() {
    for (line, cause) in [
        ("process = idle", r#"quotes are missing: write process = "idle""#),
        ("process = normal # as ever", r#"quotes are missing: write process = "normal""#),
        ("main_thread = time critical", "quotes are missing"),
        ("process = “idle”", "straight quotes"),
        ("process = \"idle", "a quote is not closed"),
        ("process = 'idle\"", "a quote is not closed"),
        ("process =", "the value is missing"),
    ] {
        let folder = tempdir().unwrap();
        let text = format!("version = 1\n[priority]\n{line}\n");
        fs::write(folder.path().join("settings.toml"), text).unwrap();
        let problem = &Storage::at(folder.path()).load().problems[0];
        assert!(problem.contains("line 3") && problem.contains(cause), "{problem}");
    }
}

#[test]
fn pasted_settings_are_read_and_a_version_that_is_missing_or_quoted_is_explained() {
    let load = |text: &str| {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("settings.toml"), text).unwrap();
        Storage::at(folder.path()).load()
    };
    let pasted = load("```toml\nversion\u{a0}= 1\n[priority]\nprocess =\u{a0}'idle'\n```\n");
    assert_eq!(pasted.priorities.process, ProcessClass::Idle, "{:?}", pasted.problems);
    for text in ["version = '1'", "[priority]"] {
        assert!(load(text).problems[0].contains("version = 1, with no quotes"), "{text}");
    }
}

#[test]
fn the_files_of_version_one_still_load() {
    let saved =
        Storage::at(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/version-1")).load();
    assert_eq!(saved.problems, [""; 0]);
    let main_thread = ThreadPriority::Lowest;
    let cloud_thread = ThreadPriority::TimeCritical;
    assert_eq!(
        saved.priorities,
        Priorities { process: ProcessClass::BelowNormal, main_thread, cloud_thread }
    );
    let wins = saved.best_times.entries().iter().map(|it| (&*it.name, it.milliseconds, it.moves));
    assert_eq!(wins.collect::<Vec<_>>(), [("Queequeg", 4250, 17), ("Измаил", 9100, 40)]);
    assert_eq!(saved.bindings.of(Steer::North)[0], Key::KeyW.into());
    assert_eq!(saved.bindings.of(Steer::West), Steer::default_bindings().of(Steer::West));
}
