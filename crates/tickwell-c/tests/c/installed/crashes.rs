//! What a crash leaves behind.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Output;

use super::scripted::Scripted;
use crate::rig::all_of;

const SIGABRT: i32 = 6;
const SIGSEGV: i32 = 11;
const TO_THE_CRASH: &str = "tap:Space ticks:5 tap:Space ticks:5 tap:C ticks:500 quit";

/// `timeout` ends itself with its command's signal, or gives 128 more than that.
fn signal_of(output: &Output) -> Option<i32> {
    output.status.signal().or(output.status.code().map(|it| it - 128))
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn each_kind_of_crash_leaves_recordings_that_meet_it_again() {
    for (kind, signal) in [
        ("null", SIGSEGV),
        ("assert", SIGABRT),
        ("stack", SIGSEGV),
        ("heap", SIGABRT),
        ("thread", SIGSEGV),
    ] {
        let game = Scripted::new().with("CRASH", kind);
        let output = game.run(&format!("{TO_THE_CRASH} --record whole.replay"));
        assert_eq!(signal_of(&output), Some(signal), "{kind}: {}", all_of(&output));
        assert!(all_of(&output).contains("crashes/crash-1.replay"), "{kind}: {}", all_of(&output));
        for file in ["crashes/crash-1.replay", "whole.replay"] {
            let replay = game.run(&format!("--headless --replay {file}"));
            assert_eq!(signal_of(&replay), Some(signal), "{kind}, {file}: {}", all_of(&replay));
        }
        assert!(!game.home.path("crashes/crash-2.replay").exists());
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn the_sanitizer_still_reports_a_crash() {
    let game = Scripted::built_with("-fsanitize=address").with("CRASH", "null");
    let said = all_of(&game.run(TO_THE_CRASH));
    assert!(said.contains("crash-1.replay") && said.contains("in write_to_null"), "{said}");
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_game_that_calls_exit_has_a_whole_recording() {
    let game = Scripted::new().with("CRASH", "exit");
    assert!(game.run(&format!("{TO_THE_CRASH} --record a.replay")).status.success());
    let info = game.tickwell("replay info a.replay");
    assert!(!info.contains("cut short"), "{info}");
    assert!(game.states("--headless --replay a.replay").is_empty());
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn typed_text_stays_out_of_a_crash_recording() {
    for (opening, verb, masked) in
        [("press:Mouse ticks:3", "char", "xxxxxxxxx"), ("typing", "own-char", "")]
    {
        let typing: String =
            "swordfish".chars().map(|it| format!("{verb}:{it} ticks:1 ")).collect();
        let game = Scripted::new().with("CRASH", "null");
        let script = format!("{opening} {typing} no-typing frames:5 around-name {TO_THE_CRASH}");
        let live = game.run(&format!("{script} --record whole.replay"));
        assert!(
            signal_of(&live) == Some(SIGSEGV)
                && fs::exists(game.home.path("whole.replay")).unwrap()
        );
        let game = game.with("CRASH", "none");
        let name_in = |file| {
            let replay = game.run(&format!("--headless --ignore-checksums --replay {file}"));
            super::scripted::states_in(&replay).pop().unwrap()["name"].as_str().unwrap().to_owned()
        };
        assert_eq!(name_in("whole.replay"), "swordfish");
        assert_eq!(name_in("crashes/crash-1.replay"), masked);
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn so_does_wide_text_that_an_event_handler_later_copies_over_other_text() {
    let typing =
        "press:Mouse ticks:3 wide-char:g wide-char:o wide-char:l wide-char:d ticks:3 release:Mouse";
    // Where letters stay as they were, the change is in pieces too short to mask, and is left out.
    let wide = |text: &str| text.chars().map(|it| it as u32 + 0x430 - 'a' as u32).collect();
    for (earlier, more, left) in [
        ("name", "", vec![120; 4]),
        ("note", "", wide("note")),
        ("golf", "", wide("golf")),
        ("game", "many-cells", wide("game")),
    ] {
        let game = Scripted::built_with("-DCELLS=2000").with("CRASH", "null");
        let taps = format!("tap:Space tap:Space ticks:3 wide:{earlier}");
        let copy = format!("ticks:9 wide:gold {more} ticks:3");
        let live = game.run(&format!("{taps} {typing} {copy} tap:C ticks:500"));
        assert_eq!(signal_of(&live), Some(SIGSEGV));
        let replay = game.with("CRASH", "none").run("--headless --replay crashes/crash-1.replay");
        assert_eq!(super::scripted::states_in(&replay)[0]["cells"], serde_json::json!(left));
    }
}
