//! wgpu and egui in a real window, on Mesa's software Vulkan.

use std::process::Command;

use desktop::{Desktop, Picture, Program, WindowId, wait_for};
use tempfile::NamedTempFile;

const GAME: &str = env!("CARGO_BIN_EXE_wgpu-egui");
const NAVY: u32 = 0x00_00_33;
const ORANGE: u32 = 0xff_99_00;
const GREEN: u32 = 0x00_cc_66;

const FIELD: [usize; 2] = [150, 61];
const RENAME: [usize; 2] = [189, 61];
const LOSE_SURFACE: [usize; 2] = [300, 61];
const OUTSIDE: [usize; 2] = [600, 500];

/// The game, recording, on a desktop of its own.
struct Scene {
    game: Program,
    window: WindowId,
    recording: NamedTempFile,
    desktop: Desktop,
}

impl Scene {
    fn open() -> Self {
        let desktop = Desktop::start();
        let recording = NamedTempFile::new().unwrap();
        let arguments = ["record", recording.path().to_str().unwrap()];
        let (game, window) = desktop.open(GAME, &arguments, "wgpu and egui");
        let scene = Self { game, window, recording, desktop };
        scene.see("the square", |picture| square(picture, ORANGE) == Some((40, 40)));
        scene
    }

    #[track_caller]
    fn see(&self, what: &str, test: impl Fn(&Picture) -> bool) -> Picture {
        wait_for(what, || Some(self.desktop.screenshot(self.window)).filter(&test))
    }

    /// Clicks, and waits until egui has shown the result.
    fn click(&self, place: [usize; 2]) {
        let point = |[x, y]: [usize; 2]| {
            self.desktop.xdotool(&format!("mousemove --window {} {x} {y}", self.window))
        };
        let is_lit = |picture: &Picture| picture.at(RENAME[0], RENAME[1]) == 0x40_40_40;
        point(RENAME);
        self.see("the button to light up", is_lit);
        point(place);
        self.see("the pointer to arrive", |picture| is_lit(picture) == (place == RENAME));
        self.desktop.xdotool("click 1");
        let has_focus = |picture: &Picture| picture.at(60, 51) & 0xff > 0xe0;
        self.see("egui's focus", |picture| has_focus(picture) == (place == FIELD));
    }

    /// Moves the pointer, clicks and runs `then`, all while the game is stopped. It gets them in one frame.
    /// The pointer must go into the text field, or out of it.
    fn click_at_once(&self, [x, y]: [usize; 2], then: &str) {
        let edge_of_field = |picture: &Picture| picture.at(60, 51);
        let before = edge_of_field(&self.desktop.screenshot(self.window));
        self.game.signal("STOP");
        self.desktop.xdotool(&format!("mousemove --window {} {x} {y} click 1 {then}", self.window));
        self.game.signal("CONT");
        // egui would take the click to be wherever the pointer has gone by the end of that frame.
        self.see("the field to answer", |picture| edge_of_field(picture) != before);
    }

    fn pause(&self) {
        self.desktop.xdotool("key p");
        self.game.wait_until_idle();
    }

    /// Quits, checks that a replay with no window ends the same, and returns what was printed.
    fn quit(mut self) -> String {
        self.desktop.xdotool("key alt+F4");
        assert!(self.game.wait().success());
        let replay = Command::new(GAME).arg("check").arg(self.recording.path()).output().unwrap();
        let said = String::from_utf8(replay.stdout).unwrap();
        assert!(replay.status.success() && said.contains(" is at "), "{said}");
        assert!(self.game.output().ends_with(&said), "{said}");
        self.game.output()
    }
}

/// The left edge and the width of the square, if it has this colour.
fn square(picture: &Picture, color: u32) -> Option<(usize, usize)> {
    let mut row = (0..picture.width).filter(|&x| picture.at(x, 420) == color);
    Some((row.next()?, row.count() + 1))
}

/// The inside of the text field.
fn field(picture: &Picture) -> Vec<u32> {
    (20..170).map(|x| picture.at(x, 62)).collect()
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and Mesa: run `cargo xtask integrations`"]
fn what_egui_takes_never_reaches_the_game_and_its_button_replays() {
    let scene = Scene::open();
    scene.click(FIELD);
    scene.desktop.xdotool("type --delay 60 paddled");
    scene.click(RENAME);
    scene.see("a green square that has not moved", |it| square(it, GREEN) == Some((40, 40)));

    let recorded = scene.quit();
    assert!(recorded.starts_with("\"paddled\" is at 0 ") && recorded.ends_with("clicks: 0\n"));
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and Mesa: run `cargo xtask integrations`"]
fn a_click_in_the_frame_in_which_the_pointer_arrives_goes_only_to_what_is_under_it() {
    let scene = Scene::open();
    scene.click(OUTSIDE);
    // Escape would end the game if it got there.
    scene.click_at_once(FIELD, "key Escape");
    scene.click(RENAME);
    scene.see("a green square", |picture| square(picture, GREEN).is_some());
    for _ in 0..2 {
        scene.click(FIELD);
        scene.click_at_once(OUTSIDE, "");
    }
    assert!(scene.quit().ends_with("clicks: 3\n"));
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and Mesa: run `cargo xtask integrations`"]
fn a_key_that_is_let_go_while_egui_has_the_keyboard_does_not_stick() {
    let scene = Scene::open();
    scene.desktop.xdotool("keydown d");
    scene.see("the square to move", |it| square(it, ORANGE).is_some_and(|(x, _)| x > 60));
    scene.click(FIELD);
    scene.desktop.xdotool("keyup d");
    scene.click(OUTSIDE);
    // If D were still held, A could only cancel it.
    scene.desktop.xdotool("keydown a");
    scene.see("the square to come back", |it| square(it, ORANGE) == Some((40, 40)));
    scene.desktop.xdotool("keyup a");
    assert!(scene.quit().ends_with("clicks: 1\n"));
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and Mesa: run `cargo xtask integrations`"]
fn egui_lives_on_while_the_game_is_paused_and_then_both_sleep() {
    let scene = Scene::open();
    scene.pause();
    scene.click(FIELD);
    // With no event at all, the cursor blinks.
    let mut last = field(&scene.desktop.screenshot(scene.window));
    for _ in 0..4 {
        last = field(&scene.see("the cursor to blink", |picture| field(picture) != last));
    }
    scene.desktop.xdotool("type Ahab");
    scene.click(RENAME);
    scene.see("a green square", |picture| square(picture, GREEN).is_some());
    scene.game.wait_until_idle();
    assert!(scene.quit().starts_with("\"Ahab\""));
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and Mesa: run `cargo xtask integrations`"]
fn the_picture_fills_a_resized_window_and_is_not_stretched() {
    let scene = Scene::open();
    for (width, height) in [(1000, 700), (500, 460)] {
        let window = scene.window;
        scene.desktop.xdotool(&format!("windowmove {window} 0 0"));
        scene.desktop.xdotool(&format!("windowsize {window} {width} {height}"));
        scene.see("a full picture", |it| {
            (it.width, it.height) == (width, height)
                && it.at(width - 1, height - 1) == NAVY
                && square(it, ORANGE) == Some((40, 40))
        });
        if width == 1000 {
            scene.pause();
        }
    }
    scene.quit();
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and Mesa: run `cargo xtask integrations`"]
fn the_picture_follows_the_desktops_dpi() {
    let desktop = Desktop::start();
    desktop.set_dpi(96);
    let _game = Program::start(desktop.command(GAME).env_remove("WINIT_X11_SCALE_FACTOR"));
    desktop.find("wgpu and egui");
    let area = || desktop.screen().pixels.iter().filter(|pixel| **pixel == ORANGE).count();
    wait_for("a square of 40 pixels", || (area() == 40 * 40).then_some(()));
    desktop.set_dpi(120);
    wait_for("a square of 50 pixels", || (area() == 50 * 50).then_some(()));
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and Mesa: run `cargo xtask integrations`"]
fn a_lost_surface_is_made_anew_even_while_paused() {
    let scene = Scene::open();
    scene.pause();
    scene.click(LOSE_SURFACE);
    wait_for("the loss", || scene.game.output().contains("was lost").then_some(()));
    scene.click(RENAME);
    scene.see("a new picture", |picture| square(picture, GREEN).is_some());
    scene.quit();
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and Mesa: run `cargo xtask integrations`"]
fn with_no_adapter_it_says_what_to_install() {
    let desktop = Desktop::start();
    // It is built without OpenGL.
    let output = desktop.command(GAME).env("WGPU_BACKEND", "gl").output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{complaint}");
    assert!(complaint.contains("no graphics adapter") && complaint.contains("mesa-vulkan-drivers"));
}

#[test]
#[ignore = "needs Xvfb and Mesa: run `cargo xtask integrations`"]
fn the_report_says_what_the_gpu_took() {
    let desktop = Desktop::start();
    let (mut game, window) = desktop.open(GAME, &[], "wgpu and egui");
    desktop.xdotool("keydown d");
    wait_for("the square to move", || {
        square(&desktop.screenshot(window), ORANGE).filter(|at| at.0 > 100)
    });
    desktop.xdotool("keyup d key Escape");
    assert!(game.wait().success());
    assert!(game.output().contains("The GPU took"), "{}", game.output());
}
