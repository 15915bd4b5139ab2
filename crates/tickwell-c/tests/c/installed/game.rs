//! Input, time, tasks and replays.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::scripted::{Scripted, declared, words};
use crate::rig::{Home, all_of, source, succeed};

const A_LITTLE_OF_ALL: &str = "tap:Space ticks:3 save until-saved snapshot handle press:Right ticks:20 tap:Space \
    press:R frames:5 release:R load until-saved restore ticks:5 quit --record all.replay --overlay --trace all.json";

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn wrong_use_is_an_error_that_names_its_cause() {
    let home = Home::linux();
    let file = source("tests/programs/misuse.c");
    succeed(&mut home.command(home.build(
        "misuse",
        &file,
        "tickwell-static",
        "-fsanitize=address,undefined",
    )));
    succeed(valgrind(&home).arg(home.build("misuse", &file, "tickwell", "-pthread")));
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn each_remaining_call_does_what_the_header_says() {
    let home = Home::linux();
    succeed(&mut home.command(home.build(
        "calls",
        &source("tests/programs/calls.c"),
        "tickwell",
        "",
    )));
}

pub fn valgrind(home: &Home) -> Command {
    let mut command = home.command("valgrind");
    command.args([
        "-q",
        "--error-exitcode=9",
        "--leak-check=full",
        "--errors-for-leak-kinds=definite,indirect",
    ]);
    let suppressions = format!("--suppressions={}", source("tests/programs/loader.supp").display());
    command.args(["--show-leak-kinds=definite,indirect", &suppressions]);
    command
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_game_runs_clean_under_the_sanitizer_and_valgrind() {
    let mut game = Scripted::built_with("-fsanitize=address,undefined");
    let live = game.play(A_LITTLE_OF_ALL);
    assert_eq!(declared(&game.play("--headless --replay all.replay")), declared(&live));
    game.rebuild("");
    succeed(valgrind(&game.home).arg(&game.program).args(words(A_LITTLE_OF_ALL)));
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn each_tap_counts_once_although_look_ahead_runs_ticks_twice() {
    let end = Scripted::new()
        .play(&format!("{} ticks:5 quit", "tap:Space tap:Space frames:1 ".repeat(25)));
    assert_eq!([&end["taps"], &end["list"], &end["sounds"]], [50, 50, 50]);
    assert!(end["tick_runs"].as_u64() > end["tick"].as_u64().map(|it| it + 10), "{end}");
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_game_with_no_state_runs_each_tick_once_and_replays() {
    let game = Scripted::new().with("NO_STATE", "1");
    let live = game.play("tap:Space ticks:9 tap:Space ticks:9 quit --record a.replay");
    assert_eq!((&live["tick_runs"], &live["taps"]), (&live["tick"], &2.into()));
    let replay = game.run("--headless --replay a.replay");
    assert!(
        all_of(&replay).contains(&format!("\"dice\":{},", live["dice"])),
        "{}",
        all_of(&replay)
    );
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_replay_has_the_recorded_first_state_and_all_that_changed_outside_ticks() {
    let game = Scripted::new().with("DRAW_CHANGES", "1");
    let script = "handle tap:Space ticks:5 handle pull point:77 press:Right ticks:9 handle frames:1 handle tap:J ticks:3";
    let live = game.play(&format!("{script} tap:Space ticks:40 quit --record a.replay"));
    assert_eq!([&live["trigger"], &live["pointer_x"], &live["jumps"]], [75, 77, 1]);
    assert!(live["handled"].as_u64() >= Some(4) && live["drawn"].as_u64() > Some(3), "{live}");
    assert_eq!(declared(&game.play("--headless --replay a.replay")), declared(&live));
    // What the program changes during a replay is undone.
    let watched = game.play("--replay a.replay handle frames:1 handle until-taps:2 quit");
    assert_eq!([&watched["handled"], &watched["salt"]], [&live["handled"], &live["salt"]]);
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_replay_of_a_changed_game_names_the_part_that_differs() {
    let mut game = Scripted::new();
    // A recording has four bits for each part, which agree by chance in one run of sixteen.
    const RUNS: usize = 8;
    for run in 0..RUNS {
        game.play(&format!("ticks:5 tap:Space ticks:5 quit --record {run}.replay"));
    }
    game.rebuild("-Dtw_pressed=tw_repeated");
    let messages: [String; RUNS] = std::array::from_fn(|run| {
        let replay = game.run(&format!("--headless --replay {run}.replay"));
        assert_eq!(replay.status.code(), Some(1));
        all_of(&replay)
    });
    assert!(messages.iter().all(|it| it.contains("diverged at tick")), "{messages:?}");
    assert!(messages.iter().any(|it| it.contains("where `world` differs")), "{messages:?}");
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn timers_and_ticks_stand_still_in_a_pause() {
    let states =
        Scripted::new().states("ticks:25 pause frames:3 print frames:9 print resume ticks:25 quit");
    let [paused, later, end] = &states[..] else { panic!("{states:?}") };
    assert_eq!((paused, &paused["paused"], &end["paused"]), (later, &1.into(), &0.into()));
    let [chimes, tick] = ["chimes", "tick"].map(|it| end[it].as_u64().unwrap());
    assert!(tick >= 50 && (tick - 2) / 10 <= chimes && chimes <= tick / 10, "{end}");
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_slow_task_is_left_out_but_never_starves_and_a_replay_chooses_alike() {
    let game = Scripted::new().with("TASK", "1");
    let live = game.play("--seconds 1 --record a.replay --report a.json");
    let report: Value =
        serde_json::from_slice(&fs::read(game.home.path("a.json")).unwrap()).unwrap();
    let task = report["tasks"].as_array().unwrap().iter().find(|it| it["name"] == "slow").unwrap();
    assert!(task["skips"].as_u64() > Some(0) && task["runs"].as_u64() > Some(2), "{report}");
    assert_eq!(task["runs"], live["task_runs"]);
    assert_eq!(declared(&game.play("--headless --replay a.replay")), declared(&live));
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_replay_has_the_recorded_bindings_and_writes_none() {
    let game = Scripted::new();
    let keys = game.home.path("keys.toml");
    fs::write(&keys, "# Mine.\n[actions]\njump = 'K'\n").unwrap();
    let live = game.play("tap:J tap:K ticks:3 bind:Space frames:2 tap:Space tap:Space tap:K ticks:3 save-bindings quit --record a.replay");
    assert_eq!(live["jumps"], 3);
    assert_eq!(fs::read_to_string(&keys).unwrap(), "# Mine.\n[actions]\njump = [\"Space\"]\n");
    fs::remove_file(&keys).unwrap();
    assert_eq!(game.play("--headless --replay a.replay")["jumps"], 3);
    game.play("--replay a.replay save-bindings quit");
    assert!(!keys.exists());
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn the_tickwell_command_reads_its_files() {
    let game = Scripted::new();
    game.play(A_LITTLE_OF_ALL);
    assert!(game.tickwell("replay info all.replay").contains("scripted"));
    assert!(game.tickwell("save show saves/quick.save").contains("world"));
    game.tickwell("report all.json -o all.html");
    assert!(fs::read_to_string(game.home.path("all.html")).unwrap().contains("look ahead"));
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn each_name_of_a_button_in_the_header_is_that_button() {
    let header = fs::read_to_string(source("include/tickwell.h")).unwrap();
    let list = &header[header.find("TW_KEY_A = ").unwrap()..header.find("TW_ACTION = ").unwrap()];
    let names = list
        .split([' ', ',', '\n'])
        .filter(|it| it.starts_with("TW_") && !it.ends_with("T_X") && !it.ends_with("T_Y"));
    let lines: String =
        names.clone().map(|it| format!("puts(tw_button_name(loop, {it}));")).collect();
    let home = Home::linux();
    let program = format!(
        "#include <stdio.h>\n#include <tickwell.h>\nint main(void) {{ tw_loop *loop = tw_start(0); {lines} }}\n"
    );
    fs::write(home.path("names.c"), program).unwrap();
    let printed =
        succeed(&mut home.command(home.build("names", &home.path("names.c"), "tickwell", "")));
    let bare = |name: &str, prefixes: &[&str]| {
        let rest = prefixes.iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name);
        rest.replace('_', "").to_uppercase()
    };
    let expected: Vec<_> = names.map(|it| bare(it, &["TW_KEY_", "TW_PAD_", "TW_"])).collect();
    let actual: Vec<_> =
        printed.lines().map(|it| bare(it, &["Key", "Digit", "Arrow", "Gamepad"])).collect();
    assert_eq!(actual, expected);
    assert!(actual.len() > 120);
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_text_box_that_is_drawn_and_never_ticked_gets_text() {
    let end =
        Scripted::new().with("TEXT_BOX", "1").play("frames:4 char:h frames:1 char:i frames:4 quit");
    assert_eq!(end["name"], "hi");
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_failure_outside_the_ticks_ends_a_live_run_and_a_replay() {
    let game = Scripted::new();
    game.play("ticks:50 quit --record a.replay");
    for options in ["", "--replay a.replay"] {
        let output = game.run(&format!("{options} fail --seconds 5"));
        assert_eq!(
            (output.status.code(), all_of(&output)),
            (Some(1), "error: there is no window\n".into())
        );
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_tap_in_a_pause_does_not_stay_down() {
    assert_eq!(
        Scripted::new().play("pause frames:3 tap:Space tap:J until-up resume ticks:2 quit")["paused"],
        0
    );
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_child_that_the_game_forks_can_exit_and_leaves_the_recording_alone() {
    let game = Scripted::new();
    let live = game.play("tap:Space ticks:3 fork tap:Space ticks:3 quit --record a.replay");
    assert_eq!(declared(&game.play("--headless --replay a.replay")), declared(&live));
}

/// Unlike a Rust program, a C one is ended by SIGPIPE, which a race at the end of a loop could raise.
#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn thousands_of_loops_start_and_end_with_no_stray_signal() {
    let home = Home::linux();
    let body =
        "for (int i = 0; i < 5000; i++) { tw_loop *it = tw_start(0); tw_frame(it); tw_end(it); }";
    fs::write(home.path("many.c"), format!("#include <tickwell.h>\nint main(void) {{ {body} }}\n"))
        .unwrap();
    let program = home.build("many", &home.path("many.c"), "tickwell", "");
    let runs = [(); 4].map(|()| home.command(&program).spawn().unwrap());
    assert_eq!(runs.map(|mut it| it.wait().unwrap().code()), [Some(0); 4]);
}
