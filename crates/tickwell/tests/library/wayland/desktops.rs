//! The window host under the compositors of GNOME and KDE.

use desktop::{Compositor, Desktop, Kind, Program, wait_for};

use crate::programs::built;
use crate::sluggard::{Sluggard, assert_holds_are_timed};
use crate::window::lost_display::{Doing, Session};
use crate::window::second;
use crate::witness::{Witness, in_own_process, wait_for_area};

const KINDS: [Kind; 3] = [Kind::Mutter(60), Kind::Mutter(144), Kind::KWin];

fn in_window(kind: Kind) -> (Compositor, Desktop) {
    println!("{kind:?}");
    let desktop = Desktop::without_manager();
    (Compositor::in_window(kind, &desktop), desktop)
}

/// The compositor draws the cursor, so that is moved out of the way.
fn wait_for_picture(desktop: &Desktop) {
    let screen = || {
        desktop.xdotool("mousemove 1000 700 mousemove 1001 701");
        desktop.screen()
    };
    wait_for_area(screen, 320, 240);
}

fn type_until(desktop: &Desktop, game: &Program, key: &str, heard: &str) {
    wait_for(heard, || {
        desktop.xdotool(&format!("key {key} sleep 0.1"));
        game.output().contains(heard).then_some(())
    });
}

#[test]
#[ignore = "needs Mutter and KWin: run `cargo xtask wayland`"]
fn the_picture_keys_text_fullscreen_and_a_sleep_work() {
    for kind in KINDS {
        let start = Witness::default().prepare();
        let (compositor, desktop) = in_window(kind);
        let mut game = start(&|program| compositor.command(program));
        wait_for_picture(&desktop);
        type_until(&desktop, &game.program, "period", "Text('.')");
        desktop.xdotool("key a");
        for text in ["Pressed(Key(KeyA))", "Text('a')", "Released(Key(KeyA))", "tick with 0 held"] {
            game.until(text);
        }
        for (on, width, height) in [(true, 1024, 768), (false, 320, 240)] {
            desktop.xdotool("key f");
            let answer = format!("Fullscreen({on})");
            wait_for(&answer, || game.program.output().contains(&answer).then_some(()));
            game.until(&format!("width: {width}, height: {height}"));
        }
        wait_for_picture(&desktop);
        game.sleep(|| _ = desktop.xdotool("key z"));
        game.until("Text('z')");
        game.until("draw");
    }
}

#[test]
#[ignore = "needs Mutter: run `cargo xtask wayland`"]
fn a_minimised_window_sleeps_and_comes_back_and_can_refuse_to_close() {
    let start = Witness::default().prepare();
    let (compositor, desktop) = in_window(Kind::Mutter(60));
    let mut game = start(&|program| compositor.command(program));
    type_until(&desktop, &game.program, "period", "Text('.')");
    // Mutter leaves a window at the wrong scale if it is minimised while it is still opening.
    wait_for_picture(&desktop);
    desktop.xdotool("key super+h");
    game.until("Visible(false)");
    game.program.wait_until_idle();
    desktop.xdotool("key alt+Escape");
    game.until("Visible(true)");
    game.ticks(10);
    wait_for_picture(&desktop);
    desktop.xdotool("key alt+F4");
    game.until("CloseRequested");
    game.ticks(10);
    desktop.xdotool("key alt+F4");
    assert!(game.program.wait().success());
}

#[test]
#[ignore = "needs Mutter and KWin: run `cargo xtask wayland`"]
fn keys_and_buttons_have_their_own_times_however_slow_the_frames_are() {
    for kind in KINDS {
        let start = in_own_process(tickwell::Window::new("Sluggard"), Sluggard::default());
        let (compositor, desktop) = in_window(kind);
        let game = start(&|program| compositor.command(program));
        assert_holds_are_timed(&game.program, |is_down| desktop.set_key(38, is_down));
        desktop.xdotool("mousemove 500 400 sleep 0.5 click 1 sleep 0.5");
        assert_holds_are_timed(&game.program, |is_down| {
            desktop.xdotool(if is_down { "mousedown 1" } else { "mouseup 1" });
        });
    }
}

#[test]
#[ignore = "needs Mutter and KWin: run `cargo xtask wayland`"]
fn a_second_window_is_drawn_and_takes_keys() {
    for kind in [Kind::Mutter(60), Kind::KWin] {
        let start = second::prepare();
        let (compositor, desktop) = in_window(kind);
        let game = start(&|program| compositor.command(program));
        type_until(&desktop, &game.program, "period", "Text('.') in 0");
        desktop.xdotool("key m");
        second::wait_for_a_moving_map(|| desktop.screen());
        type_until(&desktop, &game.program, "comma", "Text(',') in 1");
    }
}

#[test]
#[ignore = "needs Mutter and KWin: run `cargo xtask wayland`"]
fn the_loss_of_the_compositor_runs_the_exit_hook_and_completes_the_recording() {
    for kind in [Kind::Mutter(60), Kind::KWin] {
        let start = Session::prepare(Doing::Playing);
        let compositor = Compositor::headless(kind);
        let session = start(&|program| compositor.command(program));
        drop(compositor);
        session.assert_ends_well();
    }
}

#[test]
#[ignore = "needs Mutter and KWin: run `cargo xtask wayland`"]
fn frames_keep_the_monitors_rate_and_ticks_their_own() {
    for (kind, hertz) in KINDS.into_iter().zip([60.0, 144.0, 60.0]) {
        let compositor = Compositor::headless(kind);
        wait_for(&format!("three good seconds under {kind:?}"), || {
            let mut bounce = compositor.command(built("bounce"));
            let report = Program::start_with_report(bounce.args(["--seconds", "3"])).report();
            let [frames, ticks] = ["frames", "ticks"].map(|it| report[it].as_f64().unwrap() / 3.0);
            println!("{kind:?}: {frames} frames and {ticks} ticks a second");
            assert!(frames < hertz * 1.05, "{report}");
            (frames > hertz * 0.85 && (ticks - 60.0).abs() < 1.0).then_some(())
        });
    }
}
