//! A recording made by the Windows build, under Wine, replays on Linux.

use std::process::Command;

use desktop::Program;

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn a_recording_made_under_wine_replays_on_linux_to_the_same_checksum() {
    let exe = std::env::var_os("TICKWELL_MOBY_DICK").expect("to be run by `cargo xtask wine`");
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("voyage.replay");

    let mut windows = Command::new("wine");
    windows.arg(exe).args(["--headless", "--seconds=4", "--speed=20", "--record"]).arg(&file);
    let recorded = Program::start_with_report(&mut windows).report();
    let mut linux = Command::new(env!("CARGO_BIN_EXE_moby-dick"));
    let replayed =
        Program::start_with_report(linux.args(["--headless", "--replay"]).arg(&file)).report();

    assert!(
        recorded["checksum"].is_string() && recorded["ticks"].as_u64() > Some(600),
        "{recorded}"
    );
    for key in ["checksum", "ticks", "frames"] {
        assert_eq!(replayed[key], recorded[key], "{key}");
    }
}
