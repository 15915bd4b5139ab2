//! `tickwell doctor --trial`, with real keys and a real pointer.

use std::time::Duration;

use desktop::{Desktop, wait_for};

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_user_who_follows_the_trial_gets_a_verdict_and_a_file_without_their_keys() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trial.json");
    let desktop = Desktop::start();
    let arguments = ["doctor", "--trial", "--out", path.to_str().unwrap()];
    let (mut program, _) =
        desktop.open(env!("CARGO_BIN_EXE_tickwell"), &arguments, "Tickwell trial");
    let has_printed = |text| program.output().contains(text);
    wait_for("the keyboard's step", || has_printed("Step 2").then_some(()));
    desktop.xdotool("type --delay 74 swordfishswordfish");
    wait_for("the mouse's step", || has_printed("Step 3").then_some(()));
    wait_for("the verdict", || {
        for by in ["30 0", "0 30", "-30 0", "0 -30"] {
            desktop.xdotool(&format!("mousemove_relative -- {by}"));
            std::thread::sleep(Duration::from_millis(50));
        }
        has_printed("Verdict").then_some(())
    });
    assert!(program.wait().success());

    let output = program.output();
    for line in ["Raw mouse: good", "Accelerated mouse: good", "18 presses", "trial.json"] {
        assert!(output.contains(line), "no {line:?} in {output}");
    }
    let text = std::fs::read_to_string(path).unwrap();
    let file: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert!(file["measurements"]["stopped_in"].is_null());
    assert!(file["measurements"]["frames"]["gaps_us"].as_array().unwrap().len() > 30);
    assert!(!text.contains("sword") && !text.contains("KeyW"));
}
