//! The window host, on a headless Wayland compositor.

mod desktops;

use std::process::Stdio;

use desktop::{Desktop, Program, Sway, wait_for};

use crate::programs::built;
use crate::reporter::Reporter;
use crate::sluggard::{Sluggard, assert_holds_are_timed};
use crate::window::lost_display::{Doing, Reaction, Session};
use crate::window::second;
use crate::witness::{Watched, Witness, error_without, in_own_process, wait_for_area};

fn open(witness: Witness) -> (Sway, Watched) {
    let start = witness.prepare();
    let sway = Sway::start();
    let mut game = start(&|program| sway.command(program));
    game.until("Resized");
    wait_for("the keyboard", || {
        sway.type_text(".");
        game.program.output().contains("Text('.')").then_some(())
    });
    (sway, game)
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn the_picture_is_shown_and_keys_and_text_arrive() {
    let (sway, mut game) = open(Witness::default());
    wait_for_area(|| sway.screen(), 320, 240);
    sway.type_text("añ");
    for text in ["Text('a')", "Released(Key(", "Pressed(Key(", "Text('ñ')", "tick with 0 held"] {
        game.until(text);
    }
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn the_game_and_the_compositor_can_each_undo_the_others_fullscreen() {
    let (sway, mut game) = open(Witness { opens_fullscreen: true, ..Witness::default() });
    let mut expect = |on: bool| {
        game.until(&format!("Fullscreen({on})"));
        let (width, height) = if on { (1024, 768) } else { (320, 240) };
        wait_for_area(|| sway.screen(), width, height);
    };
    expect(true);
    sway.order("fullscreen disable");
    expect(false);
    sway.order("fullscreen enable");
    expect(true);
    sway.type_text("f");
    expect(false);
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn the_window_follows_a_change_of_the_outputs_scale() {
    let (sway, mut game) = open(Witness::default());
    sway.order("output HEADLESS-1 scale 2");
    game.until("width: 640, height: 480, scale: 2.0");
    sway.order("move position center");
    wait_for_area(|| sway.screen(), 640, 480);
    sway.order("output HEADLESS-1 scale 1");
    game.until("width: 320, height: 240, scale: 1.0");
    wait_for_area(|| sway.screen(), 320, 240);
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn a_game_can_refuse_to_close() {
    let (sway, mut game) = open(Witness::default());
    sway.order("kill");
    game.until("CloseRequested");
    game.ticks(10);
    sway.order("kill");
    assert!(game.program.wait().success());
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn a_hidden_window_keeps_ticking_without_drawing_if_its_policy_says_run() {
    let (sway, mut game) = open(Witness { runs_hidden: true, ..Witness::default() });
    sway.order("workspace 2");
    game.until("Focused(false)");
    game.until("Visible(false)");
    let hidden = game.ticks(90);
    assert!(!hidden.contains("draw") && !hidden.contains("Visible"), "{hidden}");
    // One frame makes up for 15 ticks at most, and a throttled one runs six.
    assert!(hidden.matches("frame").count() > 20, "{hidden}");
    sway.order("workspace 1");
    game.until("Visible(true)");
    game.until("draw");
    wait_for_area(|| sway.screen(), 320, 240);
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn a_hidden_window_sleeps_by_default_and_comes_back_when_shown() {
    let (sway, mut game) = open(Witness::default());
    sway.order("workspace 2");
    game.until("Visible(false)");
    game.program.wait_until_idle();
    sway.order("workspace 1");
    game.until("Visible(true)");
    game.ticks(10);
    game.until("draw");
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn after_a_sleep_the_game_does_not_rush_and_is_drawn_again() {
    let (sway, mut game) = open(Witness::default());
    game.sleep(|| sway.type_text("z"));
    game.until("Text('z')");
    game.ticks(20);
    game.until("draw");
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn a_missing_library_is_an_error_that_names_its_package() {
    let sway = Sway::start();
    let said = error_without("libwayland-client.so.0", sway.command(built("bounce")));
    assert!(said.contains("libwayland-client0"), "{said}");
}

/// Opens a reporter, and waits until keys reach it.
fn open_reporter() -> (Sway, Watched) {
    let start = in_own_process(Reporter::window().app_id("org.example.Whale"), Reporter::new());
    let sway = Sway::start();
    let game = start(&|program| sway.command(program));
    wait_for("the keyboard", || {
        sway.type_text(".");
        game.program.output().contains("Released").then_some(())
    });
    (sway, game)
}

fn wtype(sway: &Sway, words: &str) -> Program {
    Program::start(sway.command("wtype").args(words.split(' ')))
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn a_key_is_held_again_when_focus_returns() {
    let (sway, mut game) = open_reporter();
    // wtype gives its second key the place of 1.
    let _held = wtype(&sway, "-p y -P x -s 600000");
    game.until("tick with [Key(Digit1)]");
    sway.order("workspace 2");
    sway.order("workspace 1");
    game.until("Held(Key(Digit1))");
    game.until("tick with [Key(Digit1)]");
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn the_compositor_knows_the_id_and_keeps_the_screen_on_until_the_game_pauses() {
    let (sway, _game) = open_reporter();
    let wait_for_tree = |text: &str| {
        wait_for(text, || {
            let tree = sway.command("swaymsg").args(["-t", "get_tree"]).output().unwrap().stdout;
            String::from_utf8_lossy(&tree).contains(text).then_some(())
        });
    };
    wait_for_tree(r#""app_id": "org.example.Whale""#);
    wait_for_tree(r#""application": "enabled""#);
    // The sixtieth key that wtype makes up has the place of F2.
    let fillers: String = ('\u{4e00}'..).take(59).collect();
    sway.type_text(&format!("{fillers}x"));
    wait_for_tree(r#""application": "none""#);
}

#[test]
#[ignore = "needs sway, wtype and wl-clipboard: run `cargo xtask wayland`"]
fn labels_come_before_their_keys_and_text_is_pasted_and_copied() {
    let (sway, mut game) = open_reporter();
    let mut copy = sway.command("wl-copy");
    let _owner = Program::start(copy.args(["--foreground", "añ"]).stderr(Stdio::null()));
    let wait_for_clipboard = |text: &str| {
        wait_for(text, || {
            let found = sway.command("wl-paste").arg("--no-newline").output().unwrap().stdout;
            (found == text.as_bytes()).then_some(())
        });
    };
    wait_for_clipboard("añ");
    // wtype gives its keys the places 1, 2, 3 and so on. W has 17, T has 20, F4 has 62.
    let keys = |count| ('\u{4e00}'..).take(count).map(|it| format!("-p U{:X} ", u32::from(it)));
    let unpressed = |count| keys(count).collect::<String>();
    let layout = wtype(&sway, &format!("{}-s 600000 z", unpressed(16)));
    game.until("W is z");
    drop(layout);
    wtype(&sway, &format!("{}t", unpressed(19))).wait();
    game.until("typing true");
    wtype(&sway, "-M ctrl v -m ctrl").wait();
    game.until("añ\"");
    wtype(&sway, &format!("{}c", unpressed(61))).wait();
    wait_for_clipboard("Call me Ishmaël");
}

/// wtype gives its keys no times. So sway runs in a window here, and gets X11's keys.
#[test]
#[ignore = "needs sway, Xvfb and xdotool: run `cargo xtask wayland`"]
fn keys_and_buttons_have_their_own_times_however_slow_the_frames_are() {
    let start = in_own_process(tickwell::Window::new("Sluggard"), Sluggard::default());
    let desktop = Desktop::start();
    let sway = Sway::in_window(&desktop);
    let game = start(&|program| sway.command(program));
    assert_holds_are_timed(&game.program, |is_down| desktop.set_key(38, is_down));
    desktop.xdotool("mousemove 600 500 sleep 0.5 click 1 sleep 0.5");
    assert_holds_are_timed(&game.program, |is_down| {
        desktop.xdotool(if is_down { "mousedown 1" } else { "mouseup 1" });
    });
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn a_second_window_is_drawn_takes_keys_and_closes() {
    let start = second::prepare();
    let sway = Sway::start();
    let mut game = start(&|program| sway.command(program));
    let type_until = |game: &Watched, key, heard| {
        wait_for(heard, || {
            sway.type_text(key);
            game.program.output().contains(heard).then_some(())
        });
    };
    type_until(&game, ".", "Text('.') in 0");
    sway.type_text("m");
    second::wait_for_a_moving_map(|| sway.screen());
    type_until(&game, ",", "Text(',') in 1");
    sway.order("kill");
    game.until("WindowCloseRequested(WindowId(1))");
    wait_for("the map to close", || (!sway.screen().pixels.contains(&second::SEA)).then_some(()));
    type_until(&game, ";", "Text(';') in 0");
}

fn lose_the_compositor(doing: Doing) {
    let start = Session::prepare(doing);
    let sway = Sway::start();
    let session = start(&|program| sway.command(program));
    drop(sway);
    session.assert_ends_well();
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn the_loss_of_the_compositor_runs_the_exit_hook_and_completes_the_recording() {
    lose_the_compositor(Doing::Playing);
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn the_loss_is_named_though_the_renderer_fails_first() {
    lose_the_compositor(Doing::Presenting(Reaction::Fails));
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn the_loss_ends_the_game_well_though_the_renderer_panics_first() {
    lose_the_compositor(Doing::Presenting(Reaction::Panics));
}

#[test]
#[ignore = "needs sway, wtype and grim: run `cargo xtask wayland`"]
fn a_renderers_own_failure_is_not_taken_for_the_loss_of_the_compositor() {
    let start = Session::prepare(Doing::Presenting(Reaction::Fails));
    let sway = Sway::start();
    start(&|program| sway.command(program)).assert_ends_with("the renderer failed: no surface");
}
