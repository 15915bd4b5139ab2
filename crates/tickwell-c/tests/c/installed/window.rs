//! The examples, in real windows and with real keys.

use std::fs;

use desktop::{Desktop, Picture, Program, WindowId, wait_for};

use super::game::valgrind;
use crate::rig::{Home, source, succeed};

const WHITE: u32 = 0xff_ff_ff;
/// The background of the overlay and of the timeline.
const OVERLAY: u32 = 0x0b_0e_14;

fn open(
    home: &Home,
    desktop: &Desktop,
    program: &str,
    arguments: &str,
    title: &str,
) -> (Program, WindowId) {
    let mut command = desktop.command(program);
    let program = Program::start(home.enter(&mut command).args(arguments.split_whitespace()));
    let window = desktop.find(title);
    // SDL may replace its first window with one that suits the renderer.
    let has_drawn = |it: Picture| it.pixels.iter().any(|pixel| *pixel != it.pixels[0]);
    wait_for("a picture", || has_drawn(desktop.screenshot(window)).then_some(()));
    (program, window)
}

fn close(desktop: &Desktop, mut program: Program) -> String {
    desktop.xdotool("key alt+F4");
    assert!(program.wait().success());
    program.output()
}

/// Where the square begins, in a row through it.
fn left_edge(desktop: &Desktop, window: WindowId, row: usize) -> Option<usize> {
    let picture = desktop.screenshot(window);
    (0..picture.width).find(|x| picture.at(*x, row) == WHITE)
}

/// Moves a square to the right, and rewinds it to where it began.
fn move_and_rewind(desktop: &Desktop, window: WindowId, row: usize) {
    let start = wait_for("the square", || left_edge(desktop, window, row));
    desktop.xdotool("keydown Right");
    wait_for("a move", || left_edge(desktop, window, row).filter(|x| *x > start + 40));
    desktop.xdotool("keyup Right keydown r");
    wait_for("a rewind", || left_edge(desktop, window, row).filter(|x| *x == start));
    desktop.xdotool("keyup r");
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn taps_counts_200_of_200_on_sdl_and_raylib_at_each_rate() {
    let (home, desktop, file) = (Home::linux(), Desktop::start(), source("examples/taps.c"));
    let sdl = home.build("sdl", &file, "tickwell sdl3", "");
    let raylib = home.build_with_raylib("raylib", &file, "-DUSE_RAYLIB");
    for (program, rate) in
        [&sdl, &raylib].into_iter().flat_map(|it| [30, 60, 240].map(|rate| (it, rate)))
    {
        let (running, _) = open(&home, &desktop, program, &format!("--fps {rate}"), "C taps");
        desktop.xdotool(&format!("key --delay 4 {} sleep 0.3", "space ".repeat(200)));
        assert_eq!(
            close(&desktop, running).lines().last(),
            Some("{\"presses\":200}"),
            "{program} at {rate}"
        );
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn raylib_with_no_glfw_in_reach_still_counts_taps_within_a_frame() {
    let (home, desktop) = (Home::linux(), Desktop::start());
    let program = home.build_with_raylib(
        "taps",
        &source("examples/taps.c"),
        "-DUSE_RAYLIB -DTW_RAYLIB_WITHOUT_GLFW",
    );
    let (running, _) = open(&home, &desktop, &program, "--fps 30", "C taps");
    desktop.xdotool(&format!("key --delay 4 {} sleep 0.3", "space ".repeat(15)));
    assert_eq!(close(&desktop, running).lines().last(), Some("{\"presses\":15}"));
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn the_manuals_game_moves_rewinds_and_replays_with_a_timeline() {
    let (home, desktop) = (Home::linux(), Desktop::start());
    let manual = fs::read_to_string(source("../../docs/c.md")).unwrap();
    let game = manual.split("```c\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(game, fs::read_to_string(source("examples/square.c")).unwrap());
    let program = home.build("square", &source("examples/square.c"), "tickwell-static sdl3", "");

    let (running, window) = open(&home, &desktop, &program, "--record a.replay", "C square");
    move_and_rewind(&desktop, window, 110);
    desktop.xdotool("keydown Right");
    wait_for("a move", || left_edge(&desktop, window, 110).filter(|x| *x > 60));
    desktop.xdotool("keyup Right");
    close(&desktop, running);
    succeed(home.command(&program).args(["--headless", "--replay", "a.replay"]));

    let (running, window) =
        open(&home, &desktop, &program, "--replay a.replay --run-to 1", "C square");
    wait_for("the banner", || (desktop.screenshot(window).at(500, 336) == OVERLAY).then_some(()));
    desktop.xdotool(&format!("mousemove --window {window} 638 354 click 1"));
    wait_for("a seek to the end", || left_edge(&desktop, window, 110).filter(|x| *x > 50));
    desktop.xdotool("key Home");
    wait_for("a seek to the start", || left_edge(&desktop, window, 110).filter(|x| *x == 0));
    close(&desktop, running);
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn the_overlay_shows_on_sdl_and_raylib_and_a_paused_sdl_game_rests() {
    let (home, desktop, file) = (Home::linux(), Desktop::start(), source("examples/taps.c"));
    let sdl = home.build("sdl", &file, "tickwell sdl3", "");
    for program in [&sdl, &home.build_with_raylib("raylib", &file, "-DUSE_RAYLIB")] {
        let (running, window) = open(&home, &desktop, program, "--overlay", "C taps");
        let shows_overlay = || desktop.screenshot(window).at(3, 3) == OVERLAY;
        wait_for("the overlay", || shows_overlay().then_some(()));
        desktop.xdotool("key F6 key F3");
        wait_for("the game alone", || (!shows_overlay()).then_some(()));
        if *program == sdl {
            wait_for("a second with few wake-ups", || {
                let before = running.wake_ups();
                desktop.xdotool("sleep 1");
                (running.wake_ups() - before < 20).then_some(())
            });
        }
        close(&desktop, running);
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_game_on_glfw_needs_no_adapter() {
    let (home, desktop) = (Home::linux(), Desktop::start());
    let program = home.build("glfw", &source("examples/glfw.c"), "tickwell glfw3 gl", "");
    let (running, window) = open(&home, &desktop, &program, "", "C GLFW");
    move_and_rewind(&desktop, window, 180);
    close(&desktop, running);
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_game_on_main_callbacks_pauses_resumes_and_gets_its_own_events() {
    let (home, desktop) = (Home::linux(), Desktop::start());
    let program = home.build("catch", &source("examples/callbacks.c"), "tickwell sdl3", "");
    let (mut running, window) = open(&home, &desktop, &program, "--record a.replay", "C catch");
    let says_paused = || {
        let picture = desktop.screenshot(window);
        (600..630)
            .all(|x| x % 8 != 0 || (x..x + 8).any(|x| picture.at(x, 14) != picture.at(0, 359)))
    };
    for is_paused in [true, false] {
        desktop.xdotool("key p");
        wait_for("the pause to change", || (says_paused() == is_paused).then_some(()));
    }
    desktop.xdotool("key Escape");
    assert!(running.wait().success());
    succeed(home.command(&program).args(["--headless", "--replay", "a.replay"]));
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn the_examples_run_clean_under_the_sanitizer_and_valgrind() {
    let (home, desktop) = (Home::linux(), Desktop::start());
    let arguments = ["--seconds", "0.5", "--overlay", "--record", "a.replay"];
    for example in ["square.c", "taps.c", "callbacks.c", "sparks.cpp"] {
        let file = source("examples").join(example);
        // The drivers of X11 and OpenGL have reports of their own, which would hide ours.
        let software = [("SDL_VIDEO_DRIVER", "dummy"), ("SDL_RENDER_DRIVER", "software")];
        let sanitized =
            home.build("example", &file, "tickwell-static sdl3", "-fsanitize=address,undefined");
        succeed(home.command(sanitized).envs(software).args(arguments));
        succeed(
            valgrind(&home)
                .arg(home.build("example", &file, "tickwell sdl3", ""))
                .envs(software)
                .args(arguments),
        );
    }
    for program in [
        home.build("glfw", &source("examples/glfw.c"), "tickwell glfw3 gl", "-fsanitize=address"),
        home.build_with_raylib(
            "raylib",
            &source("examples/taps.c"),
            "-DUSE_RAYLIB -fsanitize=address",
        ),
    ] {
        succeed(
            home.enter(&mut desktop.command(&program))
                .env("ASAN_OPTIONS", "detect_leaks=0")
                .args(arguments),
        );
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn sdls_gamepads_mouse_and_text_reach_the_ticks_and_the_games_own_events() {
    let home = Home::linux();
    let program =
        home.build("devices", &source("tests/programs/sdl_devices.c"), "tickwell sdl3", "");
    assert_eq!(
        succeed(home.command(program).env("SDL_VIDEO_DRIVER", "dummy")),
        "north 1, stick -1.0, pad 1 then 0, clicks 1 and 1 at 30, typed e9, text input 1\n"
    );
}
