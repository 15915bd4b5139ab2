//! Rewinding, saves and seeking.

use std::fs;

use super::scripted::{Scripted, declared, states_in};
use crate::rig::{Home, all_of, source, succeed};

const SAVE_AFTER_TWO_TAPS: &str = "tap:Space tap:Space ticks:3 tap:F2 until-saved quit";

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn saves_and_changes_from_outside_the_real_ticks_are_neither_lost_nor_reordered() {
    let home = Home::linux();
    let program = home.build("outside", &source("tests/programs/outside.c"), "tickwell", "");
    for case in [
        "unreached_prediction",
        "any_prediction",
        "prediction_that_closes",
        "prediction_after_going_back",
        "drawing",
        "restore_before_two_saves",
        "going_back_before_a_save",
        "load_between_two_saves",
        "backup_of_a_save",
        "save_after_a_predicted_restore",
        "predicted_picture_before_a_restore",
        "host",
        "no_frame",
        "order_of_changes",
    ] {
        succeed(home.command(&program).arg(case));
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_rewind_takes_back_memory_callbacks_and_random_numbers() {
    let script = "ticks:9 tap:Space ticks:60 print tap:Space ticks:5 print \
        press:R until-taps:1 release:R frames:9 print tap:Space ticks:5 quit --record a.replay";
    let game = Scripted::new();
    let states = game.states(script);
    let part = |at: usize| ["taps", "list", "dice", "cursor"].map(|name| states[at][name].clone());
    assert_eq!((part(2), part(3)), (part(0), part(1)));
    assert_ne!(part(0), part(1));
    assert_eq!(declared(&game.play("--headless --replay a.replay")), declared(&states[3]));
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_save_loads_in_another_process_with_its_pointers() {
    let game = Scripted::new().with("POINTERS", "1");
    let saved = game.play(&format!("{SAVE_AFTER_TWO_TAPS} --record a.replay"));
    assert_eq!(declared(&game.play("--headless --replay a.replay")), declared(&saved));
    assert_eq!(saved["label"], "tapper");
    let states = game.states("tap:F4 until-saved print tap:Space ticks:3 quit");
    for name in ["taps", "list", "dice", "salt", "label", "cursor", "saved"] {
        assert_eq!(states[0][name], saved[name], "{name}");
    }
    assert_eq!([&states[1]["taps"], &states[1]["cursor"]], [3, 3]);
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_pointer_that_no_other_process_could_follow_gets_one_warning() {
    for script in ["tap:Space frames:140 quit", "frames:2 stray save leave"] {
        let said = all_of(&Scripted::new().with("STRAY", "1").run(script));
        let warning = "warning: byte 120 of \"world\" seems to be a pointer";
        assert_eq!(said.matches(warning).count(), 1, "{script}: {said}");
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_save_with_such_a_pointer_is_refused_and_the_earlier_save_stays() {
    let game = Scripted::new();
    game.play(SAVE_AFTER_TWO_TAPS);
    for save in [
        "tap:Space ticks:3 tap:F2 until-saved",
        "stray save until-saved",
        "save stray until-saved",
        "stray save leave",
    ] {
        let script = format!("ticks:3 {save} quit --record a.replay");
        let said = all_of(&game.command(&script).env("STRAY", "1").output().unwrap());
        let refusal = "cannot save \"quick\": byte 120 of \"world\"";
        assert_eq!(said.matches(refusal).count(), 1, "{save}: {said}");
        assert_eq!(game.play("load until-saved quit")["taps"], 2);
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn numbers_and_letters_that_only_look_like_a_pointer_are_saved() {
    for flags in ["", "-no-pie", "-fsanitize=address"] {
        let output = Scripted::built_with(flags).run("lookalike save until-saved quit");
        assert_eq!(states_in(&output)[0]["saved"], 1, "{flags}: {}", all_of(&output));
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_save_of_another_layout_is_refused_and_changes_nothing() {
    let same_size = "-Dcells=other_cells -O1";
    for (saved_as, flags, loaded_as, refusal) in [
        (None, "-DCELLS=8", None, "its \"world\" has 136 bytes, and the game's has 152"),
        (None, same_size, None, "another build"),
        (Some("1"), same_size, Some("2"), "`state_version` is 1, and the game's is 2"),
        (Some("1"), same_size, Some("1"), ""),
    ] {
        let mut game = Scripted::new();
        game.variables.extend(saved_as.map(|it| ("STATE_VERSION", it)));
        game.play(SAVE_AFTER_TWO_TAPS);
        game.rebuild(flags);
        game.variables.extend(loaded_as.map(|it| ("STATE_VERSION", it)));
        let output = game.run("tap:Space ticks:3 load until-saved quit");
        let (end, loads) = (states_in(&output).pop().unwrap(), u64::from(refusal.is_empty()));
        assert!(all_of(&output).contains(refusal), "{}", all_of(&output));
        assert_eq!([&end["taps"], &end["list"], &end["saved"]], [1 + loads, 1 + loads, loads]);
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_save_that_the_games_callback_refuses_changes_nothing() {
    let game = Scripted::new();
    game.play(SAVE_AFTER_TWO_TAPS);
    let output = game.with("REFUSE", "1").run("load until-saved ticks:3 quit");
    let end = states_in(&output).pop().unwrap_or_else(|| panic!("{}", all_of(&output)));
    assert!(all_of(&output).contains("refused the bytes of \"list\""), "{}", all_of(&output));
    assert_eq!([&end["taps"], &end["list"], &end["saved"]], [0, 0, 0]);
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_replay_seeks_both_ways_and_plays_no_sound_twice() {
    let game = Scripted::new();
    game.play("press:Right ticks:30 tap:Space ticks:60 tap:Space ticks:200 quit --record a.replay");
    let states = game.states("--replay a.replay seek:20 until:20 print seek:280 until:280 print seek:20 until:20 print quit");
    assert_eq!(declared(&states[0]), declared(&states[2]));
    assert_eq!([&states[0]["taps"], &states[1]["taps"], &states[2]["sounds"]], [0, 2, 0]);
}

/// The samples were made on x86-64, whose layout their bytes have.
#[cfg(target_arch = "x86_64")]
#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn the_files_of_the_first_release_still_open() {
    let game = Scripted::new().with("STATE_VERSION", "1");
    let replayed =
        game.play(&format!("--headless --replay {}", source("tests/samples/c-1.replay").display()));
    assert_eq!([&replayed["taps"], &replayed["jumps"], &replayed["list"]], [2, 1, 2]);
    fs::create_dir(game.home.path("saves")).unwrap();
    fs::copy(source("tests/samples/c-1.save"), game.home.path("saves/quick.save")).unwrap();
    let loaded = game.play("load until-saved quit");
    assert_eq!((&loaded["taps"], &loaded["salt"]), (&1.into(), &replayed["salt"]));
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_pointer_whose_first_value_differs_between_runs_loads_rightly_or_is_refused() {
    let game = Scripted::new();
    game.play(&format!("{SAVE_AFTER_TWO_TAPS} --record a.replay"));
    for label in ["another literal", ""] {
        for script in ["load until-saved quit", "--headless --replay a.replay"] {
            let output = game.command(script).env("LABEL", label).output().unwrap();
            let has_hero = states_in(&output).first().is_some_and(|it| it["label"] == "hero");
            assert!(has_hero, "{label:?}, {script}: {}, {}", output.status, all_of(&output));
        }
    }
    let output = game.with("NO_TEXTURE", "1").run("load until-saved tap:Space ticks:3 quit");
    assert!(all_of(&output).contains("had not set up by its first frame"), "{}", all_of(&output));
    assert_eq!(states_in(&output)[0]["taps"], 1);
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_program_at_fixed_addresses_replays_with_a_pointer_to_its_heap() {
    let game = Scripted::built_with("-no-pie").with("SMALL_TEXTURE", "1");
    let live = game.play("tap:Space tap:Space ticks:3 quit --record a.replay");
    assert_eq!(declared(&game.play("--headless --replay a.replay")), declared(&live));
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_save_on_the_way_out_is_written() {
    for (script, saves_after_loop, place) in [
        ("save leave", false, "AT_TOP"),
        ("save quit", false, "AT_TOP"),
        ("quit", true, "AT_TOP"),
        ("leave", true, "AT_TOP"),
        ("leave", true, "BREAK"),
    ] {
        let game = Scripted::new().with(place, "1");
        let mut command = game.command(&format!("tap:Space ticks:3 {script} --record a.replay"));
        succeed(command.envs(saves_after_loop.then_some(("AUTOSAVE", "quick"))));
        let loaded = game.play("load until-saved quit");
        assert_eq!(
            [&loaded["taps"], &loaded["handled"]],
            [1, 7 * u64::from(saves_after_loop)],
            "{script}"
        );
        game.play("--headless --replay a.replay");
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_save_is_written_although_the_program_ends_within_its_frame() {
    let game = Scripted::new();
    // That tick is a prediction, a real one, or the first of the two runs of a check.
    for options in ["--fps 1000", "--fps 20", "--fps 20 --check-state"] {
        for way in [
            "EXIT_ON_SAVE",
            "END_ON_SAVE",
            "EXIT_IF_IT_COUNTS",
            "SAVE_IN_DRAWING",
            "LEAVE_ON_SAVE",
            "LEAVE_ON_SAVE BREAK",
            "LEAVE_ON_SAVE PRESENT BREAK",
            "LEAVE_ON_SAVE QUIT",
        ] {
            let variables = || way.split(' ').map(|it| (it, "1"));
            fs::remove_dir_all(game.home.path("saves")).ok();
            let script = format!("{options} --record a.replay tap:Space ticks:3 tap:Space tap:F2");
            let output = game.command(&script).envs(variables()).output().unwrap();
            assert!(output.status.success() && output.stderr.is_empty(), "{}", all_of(&output));
            let loaded = game.play("load until-saved quit");
            assert_eq!([&loaded["taps"], &loaded["list"]], [2, 2], "{options} {way}");
            assert_eq!(loaded["handled"], 7 * u64::from(way == "SAVE_IN_DRAWING"));
            succeed(game.command("--headless --replay a.replay").envs(variables()));
        }
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn each_save_on_the_way_out_holds_its_own_state_and_the_last_of_a_name_stays() {
    let game = Scripted::new();
    for way in ["LEAVE_ON_SAVE", "LEAVE_ON_SAVE BREAK", "LEAVE_ON_SAVE PRESENT BREAK"] {
        for (second, handled_in_quick) in [("other", 0), ("quick", 7)] {
            let mut command = game.command("--fps 1000 tap:Space ticks:3 tap:Space tap:F2");
            succeed(
                command
                    .envs(way.split(' ').map(|it| (it, "1")))
                    .envs([("AUTOSAVE", second), ("NEW_GAME", "1")]),
            );
            let handled = || game.play("load until-saved quit")["handled"].clone();
            assert_eq!(handled(), handled_in_quick, "{way}, {second}");
            let [from, to] =
                [second, "quick"].map(|it| game.home.path(&format!("saves/{it}.save")));
            fs::rename(from, to).unwrap();
            assert_eq!(handled(), 7, "{way}, {second}");
        }
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_change_outside_the_ticks_leaves_the_numbers_beside_it_alone() {
    let game = Scripted::new();
    let live = game.play("ticks:30 around-chimes ticks:3 quit --record a.replay");
    let changed =
        game.with("NO_TIMER", "1").play("--headless --ignore-checksums --replay a.replay");
    assert_ne!(live["chimes"], 0);
    assert_eq!([&changed["jumps"], &changed["chimes"], &changed["dice"]], [1, 0, 1]);
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_check_of_the_state_passes_a_sound_game_and_names_where_an_undeclared_static_shows() {
    let (game, script) = (Scripted::new(), "--check-state tap:Space ticks:9 quit");
    let end = game.play(script);
    assert_eq!([&end["taps"], &end["sounds"]], [1, 1]);
    let output = game.with("UNDECLARED", "1").run(script);
    assert!(
        !output.status.success() && all_of(&output).contains("at byte 0 of \"world\""),
        "{}",
        all_of(&output)
    );
}
