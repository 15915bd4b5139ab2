//! The MinGW library, as far as Wine can stand in for Windows.

use std::collections::BTreeSet;
use std::process::Command;

use desktop::{Desktop, Program, wait_for};

use super::scripted::{states_in, words};
use crate::rig::{Home, all_of, source, succeed};

/// The colours of `examples/callbacks.c`, and of the program below.
const PAPER: u32 = 0x10_14_20;
const INK: u32 = 0xff_c8_57;

/// Its block moves in each tick.
const OWN_LOOP: &str = r#"
#include <SDL3/SDL_main.h>
#include <tickwell_sdl3.h>

int main(int argc, char **argv) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Event event;
    int ticks = 0;
    SDL_CreateWindowAndRenderer("own loop", 640, 360, 0, &window, &renderer);
    tw_loop *loop = tw_sdl3_start(window, TW_OPTIONS(.argc = argc, .argv = argv));
    while (tw_frame(loop)) {
        while (tw_sdl3_poll_event(loop, &event)) {}
        while (tw_tick(loop)) ticks++;
        SDL_SetRenderDrawColor(renderer, 16, 20, 32, 255);
        SDL_RenderClear(renderer);
        SDL_SetRenderDrawColor(renderer, 255, 200, 87, 255);
        SDL_RenderFillRect(renderer, &(SDL_FRect){300, (float)(10 + ticks % 300), 20, 20});
        tw_sdl3_present(loop);
    }
    return tw_end(loop);
}
"#;

/// Ends what is left in the prefix, whose desktop suits only the X server that it began on.
fn end_wine() {
    for option in ["--kill", "--wait"] {
        let _ = Command::new("wineserver").arg(option).status();
    }
}

/// The top left corner of the game's picture on the screen.
fn corner(desktop: &Desktop) -> [usize; 2] {
    wait_for("the game's picture", || {
        let screen = desktop.screen();
        let first = screen.pixels.iter().position(|pixel| *pixel == PAPER)?;
        Some([first % screen.width, first / screen.width])
    })
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn an_sdl_game_goes_on_while_its_window_is_dragged() {
    let home = Home::mingw();
    std::fs::write(home.path("own.c"), OWN_LOOP).unwrap();
    for file in [home.path("own.c"), source("examples/callbacks.c")] {
        let program = home.build("game.exe", &file, "tickwell-static sdl3", "");
        end_wine();
        let desktop = Desktop::without_manager();
        let mut wine = desktop.command("wine");
        let mut running = Program::start_with_report(home.enter(&mut wine).arg(program));
        let [left, top] = corner(&desktop);
        desktop.xdotool(&format!(
            "mousemove {} {} sleep 0.3 mousedown 1 sleep 0.3",
            left + 200,
            top - 10
        ));
        wait_for("the window to follow", || {
            desktop.xdotool("mousemove_relative 4 3");
            (corner(&desktop)[0] > left + 10).then_some(())
        });
        // The mouse now rests, with its button down, for far longer than a stall may last.
        desktop.xdotool("sleep 0.3");
        let mut pictures = BTreeSet::new();
        wait_for("30 different pictures", || {
            let pixels = desktop.screen().pixels;
            pictures.insert((0..pixels.len()).filter(|at| pixels[*at] == INK).sum::<usize>());
            (pictures.len() >= 30).then_some(())
        });
        desktop.xdotool("mouseup 1 sleep 0.3 key alt+F4");
        let report = running.report();
        println!("{}: longest gap {} ms", file.display(), report["longest_gap_ms"]);
        end_wine();
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn a_crash_on_windows_leaves_a_recording_that_meets_it_again() {
    let home = Home::mingw();
    let program = home.build(
        "game.exe",
        &source("tests/programs/scripted.c"),
        "tickwell-static",
        "-static -pthread -Wno-use-after-free",
    );
    let run = |kind: &str, script: &str| {
        let mut wine = home.command("wine");
        // Wine's debugger would wait for a click.
        wine.env("WINEDLLOVERRIDES", "winedbg.exe=d").env("CRASH", kind);
        wine.arg(&program).args(words(script)).output().unwrap()
    };
    for (number, kind) in (1..).zip(["null", "assert", "thread"]) {
        let live = run(kind, "tap:Space tap:Space ticks:5 tap:C ticks:500 quit");
        assert!(
            all_of(&live).contains(&format!("crash-{number}.replay")),
            "{kind}: {}",
            all_of(&live)
        );
        let replay = format!("--headless --replay crashes/crash-{number}.replay");
        assert!(states_in(&run(kind, &replay)).is_empty());
        assert_eq!(states_in(&run("none", &replay))[0]["taps"], 2);
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn wrong_use_is_an_error_on_windows_too() {
    let home = Home::mingw();
    let program = home.build(
        "misuse.exe",
        &source("tests/programs/misuse.c"),
        "tickwell-static",
        "-static -pthread",
    );
    succeed(home.command("wine").arg(program));
}
