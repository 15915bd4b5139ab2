//! The examples, each in a real window.

use std::ops::Range;

use desktop::{Desktop, Picture, Program, WindowId, wait_for};

use crate::programs::built;

const PAPER: u32 = 0x14_18_20;
const BLUE: u32 = 0x5c_c8_ff;
const AMBER: u32 = 0xff_cc_66;
const RED: u32 = 0xff_7a_66;
const WHITE: u32 = 0xff_ff_ff;

struct Example {
    program: Program,
    window: WindowId,
    desktop: Desktop,
}

impl Example {
    fn open(name: &str, title: &str) -> Self {
        let file = built(name);
        let desktop = Desktop::start();
        let (program, window) = desktop.open(file, &[], title);
        let example = Self { program, window, desktop };
        example.until("a picture", |picture| picture.pixels.contains(&PAPER));
        example
    }

    fn picture(&self) -> Picture {
        self.desktop.screenshot(self.window)
    }

    #[track_caller]
    fn until(&self, what: &str, mut shows: impl FnMut(&Picture) -> bool) -> Picture {
        wait_for(what, || Some(self.picture()).filter(&mut shows))
    }
}

fn area(picture: &Picture, xs: Range<usize>, ys: Range<usize>) -> Vec<u32> {
    ys.flat_map(|y| xs.clone().map(move |x| picture.at(x, y))).collect()
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn timers_on_real_time_go_on_through_a_pause_and_those_on_game_time_do_not() {
    let timers = Example::open("timers", "Timers");
    let dial = |picture: &Picture, x: usize| area(picture, x - 90..x + 90, 70..250);
    timers.desktop.xdotool("key p");
    let mut last = timers.picture();
    let mut beats_alone = 0;
    timers.until("four beats of the real-time dial alone", |now| {
        beats_alone += u32::from(dial(now, 520) != dial(&last, 520));
        beats_alone *= u32::from(dial(now, 120) == dial(&last, 120));
        last = now.clone();
        beats_alone == 4
    });
    timers.desktop.xdotool("key p space");
    timers.until("the fuse to turn its dial", |picture| picture.at(356, 98) == RED);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn slow_motion_draws_new_pictures_between_two_ticks() {
    let balls = Example::open("slow_motion", "Slow motion");
    balls.desktop.xdotool("keydown space");
    let mut last = balls.until("the rings", |picture| picture.pixels.contains(&WHITE));
    balls.until("motion while the count of ticks stands still", |now| {
        let before = std::mem::replace(&mut last, now.clone());
        *now != before && area(now, 0..640, 20..40) == area(&before, 0..640, 20..40)
    });
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_full_budget_sheds_an_optional_task_but_does_not_starve_it() {
    let scene = Example::open("budget", "Budget");
    scene.desktop.xdotool("key --repeat 16 Up");
    scene.until("a whole lane with only a few stripes", |picture| {
        let lane = (0..96).map(|age| picture.at(606 - 6 * age, 300) == RED).collect::<Vec<_>>();
        lane.chunks(24).all(|part| (1..12).contains(&part.iter().filter(|ran| **ran).count()))
    });
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_loading_screen_shows_progress_and_then_the_level() {
    let world = Example::open("loading_screen", "Loading screen");
    let is_loaded = |picture: &Picture| picture.pixels.contains(&AMBER);
    let first = world.until("the first level", is_loaded);
    world.desktop.xdotool("key space");
    world.until("a bar that is partly full", |picture| {
        [166, 473].map(|x| picture.at(x, 184)) == [BLUE, PAPER]
    });
    assert!(world.until("the second level", is_loaded) != first);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn rebinding_moves_an_action_to_the_key_that_is_pressed() {
    let hopper = Example::open("rebinding", "Rebinding");
    hopper.desktop.xdotool("key F1 j keydown j");
    hopper.until("the ball at the left end", |picture| picture.at(50, 332) == BLUE);
    hopper.desktop.xdotool("keyup j key F3 j");
    hopper.until("a conflict", |picture| picture.pixels.contains(&RED));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn text_entry_keeps_characters_and_backspaces_in_their_order() {
    let log = Example::open("text_entry", "Text entry");
    log.desktop.xdotool("key --delay 0 shift+a h x BackSpace o y Return");
    wait_for("the line", || (log.program.output() == "Ahoy\n").then_some(()));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_turn_based_game_runs_no_frames_while_it_waits_for_the_player() {
    let game = Example::open("turn_based", "Turn based");
    game.program.wait_until_idle();
    // The picture holds the count of frames.
    let before = game.picture();
    game.program.wait_until_idle();
    assert!(game.picture() == before);
    game.desktop.xdotool("key Shift_L");
    game.until("a frame for the key", |picture| *picture != before);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_turn_based_opponent_moves_without_focus() {
    let game = Example::open("turn_based", "Turn based");
    // Stopped, the game cannot begin to think before the focus has gone.
    game.program.signal("STOP");
    game.desktop.xdotool(&format!("mousemove --window {} 320 200 click 1", game.window));
    let (_other, other) = game.desktop.other_window();
    game.program.signal("CONT");
    game.until("both discs", |picture| {
        picture.at(320, 327) == AMBER && picture.pixels.contains(&RED)
    });
    assert_eq!(game.desktop.xdotool("getwindowfocus"), other.to_string());
    game.program.wait_until_idle();
}
