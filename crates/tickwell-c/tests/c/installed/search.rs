//! `--search`, whose game runs in other processes.

use super::scripted::Scripted;
use crate::rig::all_of;

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn it_finds_and_shrinks_a_crash_a_failure_and_a_hang() {
    for (kind, finding) in [
        ("null", "a bad access to memory"),
        ("assert", "an abort"),
        ("status", "exit status 3"),
        ("fail", "the hero is in a wall"),
        ("hang", "the game hung"),
    ] {
        let game = Scripted::new().with("CRASH", kind);
        let output = game.run("--search 20 --seed 1");
        let said = all_of(&output);
        assert!(output.status.code() == Some(1) && said.contains(finding), "{said}");
        if kind != "hang" {
            let file = said.split('"').find(|it| it.ends_with(".replay")).unwrap();
            let replay = game.run(&format!("--headless --replay {file}"));
            assert!(
                !replay.status.success() && !all_of(&replay).contains("cannot"),
                "{}",
                all_of(&replay)
            );
            assert!(
                game.with("CRASH", "none")
                    .run(&format!("--headless --replay {file}"))
                    .status
                    .success()
            );
        }
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn it_reaches_a_goal_and_names_the_recording_last() {
    let game = Scripted::new().with("GOAL", "1");
    let output = game.run("--search 60");
    assert!(output.status.success(), "{}", all_of(&output));
    let printed = String::from_utf8_lossy(&output.stdout);
    let file = printed.lines().rfind(|it| it.ends_with(".replay")).unwrap();
    let end = game.play(&format!("--headless --replay {file}"));
    assert!(end["x"].as_i64() >= Some(200) && end["taps"].as_i64() >= Some(2), "{end}");
    // Shrinking goes back from the goal to earlier states, which must not count as having reached it.
    let counts = printed.split_once("shrunk from ").and_then(|(_, it)| it.split_once('.'));
    let (found, left) = counts.and_then(|(it, _)| it.split_once(" to ")).expect(&printed);
    assert!(left != found || left.len() == 1, "{printed}");
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_sound_game_passes_and_none_of_its_saves_reaches_the_disk() {
    let game = Scripted::new();
    std::fs::write(game.home.path("keys.toml"), "[actions]\njump = ['F2', 'F4', 'Space', 'R']")
        .unwrap();
    let output = game.run("--search 2 --page search.html");
    assert!(output.status.success() && all_of(&output).contains("No bug"), "{}", all_of(&output));
    let page = std::fs::read_to_string(game.home.path("search.html")).unwrap();
    assert!(page.contains("<html") && page.contains("scripted"), "{page}");
    let cells = all_of(&output)
        .split("reaching ")
        .last()
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse::<u32>();
    assert!(cells.unwrap() > 3 && !game.home.path("saves").exists(), "{}", all_of(&output));
}
