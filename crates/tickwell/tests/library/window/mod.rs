//! The window host, in a real window on X11. Most tests play Bounce.

mod examples;
mod input;
mod input_method;
pub mod lost_display;
mod overlay;
mod picture;
pub mod second;
mod timeline;

use desktop::{Desktop, Program, WindowId, wait_for};

use crate::programs::built;
use crate::witness::{Watched, Witness, error_without, wait_for_area};

const PAPER: u32 = 0x14_18_20;

fn bounce(desktop: &Desktop, arguments: &str) -> (Program, WindowId) {
    let mut command = desktop.command(built("bounce"));
    let program = Program::start_with_report(command.args(arguments.split_whitespace()));
    let window = desktop.find("Bounce");
    wait_for_motion(desktop, window);
    (program, window)
}

fn wait_for_motion(desktop: &Desktop, window: WindowId) {
    wait_for("a picture", || desktop.screenshot(window).pixels.contains(&PAPER).then_some(()));
    let before = desktop.screenshot(window);
    wait_for("motion", || (desktop.screenshot(window) != before).then_some(()));
}

fn watch(witness: Witness) -> (Desktop, WindowId, Watched) {
    let start = witness.prepare();
    let desktop = Desktop::start();
    let game = start(&|program| desktop.command(program));
    let window = desktop.find("Witness");
    (desktop, window, game)
}

/// Quits, and returns the real seconds in which no ticks ran, and those of them that were dropped.
fn quit(desktop: &Desktop, mut program: Program) -> (f64, f64) {
    desktop.xdotool("key Escape");
    let report = program.report();
    let number = |key: &str| report[key].as_f64().unwrap();
    (number("seconds") - number("ticks") / 60.0, number("dropped_ms") / 1000.0)
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn ticks_follow_real_time_at_any_frame_rate() {
    let desktop = Desktop::start();
    for fps in ["7", "display", "240", "uncapped"] {
        let (program, _) = bounce(&desktop, &format!("--fps {fps}"));
        let (without_ticks, dropped) = quit(&desktop, program);
        assert!((without_ticks - dropped).abs() < 0.2, "{fps}: {without_ticks} s had no ticks");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn without_focus_a_pausing_game_sleeps_and_comes_back_with_no_burst() {
    let desktop = Desktop::start();
    let (program, window) = bounce(&desktop, "--unfocused pause");
    let _other = desktop.other_window();
    program.wait_until_idle();
    desktop.focus(window);
    wait_for_motion(&desktop, window);
    let (without_ticks, dropped) = quit(&desktop, program);
    assert!(without_ticks - dropped > 0.9, "{without_ticks} s had no ticks, {dropped} s dropped");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_throttled_game_keeps_its_ticks_in_few_frames() {
    let desktop = Desktop::start();
    let (mut program, _) = bounce(&desktop, "--unfocused throttle --seconds 6");
    let _other = desktop.other_window();
    let report = program.report();
    let number = |key: &str| report[key].as_f64().unwrap();
    assert!(number("ticks") + number("dropped_ms") * 0.06 >= 358.0, "{report}");
    assert!(number("frames") < 240.0, "{report}");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_minimised_window_sleeps_until_it_is_restored() {
    let desktop = Desktop::start();
    let (program, window) = bounce(&desktop, "");
    desktop.xdotool(&format!("windowminimize {window}"));
    program.wait_until_idle();
    desktop.focus(window);
    wait_for_motion(&desktop, window);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_paused_window_sleeps_but_repaints_when_uncovered_or_resized() {
    let desktop = Desktop::start();
    let (program, window) = bounce(&desktop, "");
    desktop.xdotool("key p");
    program.wait_until_idle();
    let lanes = || desktop.screenshot(window).pixels[..640 * 240].to_vec();
    let before = lanes();

    let (other, cover) = desktop.other_window();
    desktop.xdotool(&format!("windowmove {window} 0 0 windowmove {cover} 100 60"));
    wait_for("the cover", || (lanes() != before).then_some(()));
    drop(other);
    wait_for("a repaint", || (lanes() == before).then_some(()));

    desktop.xdotool(&format!("windowsize {window} 1000 440"));
    wait_for("the canvas between black bars", || {
        let picture = desktop.screenshot(window);
        (picture.width == 1000 && [170, 815].map(|x| picture.at(x, 5)) == [0, PAPER]).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_canvas_follows_the_displays_scale() {
    let desktop = Desktop::start();
    let mut command = desktop.command(built("bounce"));
    let _program = Program::start(command.env("WINIT_X11_SCALE_FACTOR", "1.5"));
    let window = desktop.find("Bounce");
    wait_for("a canvas of 960 by 660", || {
        let picture = desktop.screenshot(window);
        ((picture.width, picture.height) == (960, 660) && picture.at(955, 655) == PAPER)
            .then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_paused_run_still_ends_by_its_time_limit_or_its_close_button() {
    let desktop = Desktop::start();
    let (mut timed, _) = bounce(&desktop, "--seconds 5");
    desktop.xdotool("key p");
    assert!(timed.report()["seconds"].as_f64().unwrap() >= 5.0);

    let (mut closed, _) = bounce(&desktop, "");
    desktop.xdotool("key p alt+F4");
    assert!(closed.report()["frames"].as_u64().unwrap() > 0);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_window_left_on_another_workspace_sleeps_until_it_is_seen_again() {
    let desktop = Desktop::start();
    let (program, window) = bounce(&desktop, "");
    desktop.xdotool("set_num_desktops 2 set_desktop 1");
    program.wait_until_idle();
    desktop.xdotool("set_desktop 0");
    wait_for_motion(&desktop, window);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_stale_wayland_variable_does_not_hide_a_working_x_server() {
    let desktop = Desktop::start();
    let mut command = desktop.command(built("bounce"));
    let _program = Program::start(command.env("WAYLAND_DISPLAY", "long-gone"));
    wait_for_motion(&desktop, desktop.find("Bounce"));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn f11_fills_the_screen_and_goes_back_also_while_paused() {
    let desktop = Desktop::start();
    let (_program, window) = bounce(&desktop, "");
    for (keys, size) in [("F11", (1280, 1024)), ("p F11", (640, 440))] {
        desktop.xdotool(&format!("key {keys}"));
        wait_for("the canvas at its new size", || {
            let picture = desktop.screenshot(window);
            ((picture.width, picture.height) == size && picture.at(size.0 - 5, size.1 / 2) == PAPER)
                .then_some(())
        });
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_game_and_the_window_manager_can_each_undo_the_others_fullscreen() {
    let (desktop, window, mut game) =
        watch(Witness { opens_fullscreen: true, ..Witness::default() });
    let mut expect = |on: bool| {
        game.until(&format!("Fullscreen({on})"));
        let (width, height) = if on { (1280, 1024) } else { (320, 240) };
        wait_for_area(|| desktop.screen(), width, height);
    };
    expect(true);
    for (by_game, on) in [(false, false), (true, true), (true, false), (false, true), (true, false)]
    {
        if by_game {
            desktop.xdotool("key f");
        } else {
            desktop.set_fullscreen(window, on);
        }
        expect(on);
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn with_no_window_manager_fullscreen_is_refused_once() {
    let start = Witness { opens_fullscreen: true, ..Witness::default() }.prepare();
    let desktop = Desktop::without_manager();
    let mut game = start(&|program| desktop.command(program));
    assert!(!game.until("Fullscreen(false)").contains("Fullscreen"));
    assert!(!game.ticks(150).contains("Fullscreen"));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_window_follows_a_change_of_the_desktops_dpi() {
    let start = Witness::default().prepare();
    let desktop = Desktop::start();
    desktop.set_dpi(96);
    let mut game = start(&|program| {
        let mut command = desktop.command(program);
        command.env_remove("WINIT_X11_SCALE_FACTOR");
        command
    });
    wait_for_area(|| desktop.screen(), 320, 240);
    desktop.set_dpi(144);
    game.until("width: 480, height: 360, scale: 1.5");
    desktop.xdotool(&format!("windowmove --sync {} 50 50", desktop.find("Witness")));
    game.ticks(30);
    wait_for_area(|| desktop.screen(), 480, 360);
    desktop.set_dpi(96);
    game.until("width: 320, height: 240, scale: 1.0");
    wait_for_area(|| desktop.screen(), 320, 240);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_game_can_refuse_to_close() {
    let (desktop, _, mut game) = watch(Witness::default());
    desktop.xdotool("key alt+F4");
    game.until("CloseRequested");
    game.ticks(10);
    desktop.xdotool("key alt+F4");
    assert!(game.program.wait().success());
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn after_a_sleep_the_game_does_not_rush_and_no_key_is_stuck() {
    let (desktop, _, mut game) = watch(Witness::default());
    desktop.xdotool("keydown Left");
    game.until("tick with 1 held");
    game.sleep(|| drop(desktop.xdotool("keyup Left")));
    game.until("tick with 0 held");
    game.until("draw");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_missing_library_is_an_error_that_names_its_package() {
    let desktop = Desktop::without_manager();
    let said = error_without("libxkbcommon-x11.so.0", desktop.command(built("bounce")));
    assert!(said.contains("libxkbcommon-x11-0"), "{said}");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn tens_of_thousands_of_pictures_take_no_more_memory_and_go_on_showing() {
    let desktop = Desktop::start();
    let (program, window) = bounce(&desktop, "--fps uncapped");
    desktop.xdotool(&format!("windowsize --sync {window} 16 16"));
    let memory_after = |seconds| {
        std::thread::sleep(std::time::Duration::from_secs(seconds));
        program.resident_kib()
    };
    let before = memory_after(2);
    let after = memory_after(8);
    assert!(after < before + 128, "{before} KiB, and then {after}");
    desktop.xdotool(&format!("windowsize --sync {window} 400 300"));
    wait_for_motion(&desktop, window);
}
