//! The window host, on a headless Wayland compositor.

use desktop::Sway;

use crate::programs::built;
use crate::witness::{Watched, Witness, error_without, wait_for_area};

fn open(witness: Witness) -> (Sway, Watched) {
    let start = witness.prepare();
    let sway = Sway::start();
    let mut game = start(&|program| sway.command(program));
    game.until("Resized");
    desktop::wait_for("the keyboard", || {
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
