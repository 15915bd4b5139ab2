//! The examples, each in a real window.

use std::ops::Range;

use desktop::{Desktop, Picture, Program, WindowId, wait_for};
use tempfile::TempDir;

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
    /// Its working folder.
    folder: TempDir,
}

impl Example {
    fn open(name: &str, title: &str) -> Self {
        let file = built(name);
        let desktop = Desktop::start();
        let folder = TempDir::new().unwrap();
        let program = Program::start(desktop.command(file).current_dir(&folder));
        let window = desktop.find(title);
        let example = Self { program, window, desktop, folder };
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

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_boss_glides_to_the_centre_fires_and_flees() {
    let arena = Example::open("boss", "Boss");
    arena.until("the boss in the centre, and a shot", |picture| {
        picture.at(320, 150) == RED && picture.pixels.contains(&AMBER)
    });
    arena.until("the boss to leave", |picture| picture.at(320, 150) != RED);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn each_hit_is_heard_once_even_if_it_is_made_in_a_hit_stop() {
    let dojo = Example::open("hit_stop", "Hit-stop");
    dojo.desktop.xdotool("key --delay 60 space space");
    wait_for("two thuds", || (dojo.program.output() == "thud 1\nthud 2\n").then_some(()));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_held_key_rewinds_the_skater_to_where_it_began() {
    let rink = Example::open("rewind", "Rewind");
    let is_at_start = |picture: &Picture| [306, 334].map(|x| picture.at(x, 200)) == [BLUE; 2];
    rink.desktop.xdotool("keydown Right");
    rink.until("the skater at the edge", |picture| picture.at(620, 200) == BLUE);
    rink.desktop.xdotool("keyup Right keydown r");
    rink.until("the skater at the start", is_at_start);
    rink.desktop.xdotool("keyup r keydown Left");
    rink.until("play to go on", |picture| picture.at(20, 200) == BLUE);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_loaded_save_has_the_fuses_that_were_saved() {
    let quarry = Example::open("saving", "Saving");
    let charges = |picture: &Picture| picture.pixels.iter().filter(|it| **it == RED).count();
    quarry.desktop.xdotool("key s");
    wait_for("the file", || quarry.folder.path().join("quarry.save").exists().then_some(()));
    quarry.desktop.xdotool("key space");
    quarry.until("a charge", |picture| charges(picture) > 0);
    quarry.desktop.xdotool("key s");
    quarry.until("the blast", |picture| charges(picture) == 0);
    quarry.desktop.xdotool("key l");
    quarry.until("the charge again", |picture| charges(picture) > 0);
}
