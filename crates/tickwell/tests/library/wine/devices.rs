//! The mouse modes, text entry, the system's shortcuts, fullscreen and DPI, under Wine.

use std::process::Command;

use desktop::wait_for;

use super::Probe;
use crate::sluggard::assert_holds_are_timed;

impl Probe {
    /// The sum of the horizontal motion that the game has been told of.
    fn motion(&self) -> f32 {
        let x = |line: &str| {
            line.strip_prefix("MouseMotion(Vec2 { x: ")?.split(',').next()?.parse::<f32>().ok()
        };
        self.program.output().lines().filter_map(x).sum()
    }

    fn pointer(&self) -> [usize; 2] {
        let place = self.desktop.xdotool("getmouselocation");
        let mut numbers = place.split([':', ' ']).filter_map(|word| word.parse().ok());
        [(); 2].map(|()| numbers.next().unwrap())
    }
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn both_relative_modes_give_motion_beyond_the_screens_edge_and_put_the_cursor_back() {
    for mode in ["2", "3"] {
        let probe = Probe::open(&[]);
        let home = probe.pointer();
        probe.act(&format!("key {mode} sleep 0.5"));
        let before = probe.motion();
        probe.act(&"mousemove_relative 20 0 sleep 0.05 ".repeat(60));
        wait_for("a thousand pixels of motion", || {
            (probe.motion() - before > 1000.0).then_some(())
        });
        assert!(probe.motion() - before < 1400.0, "{}", probe.motion() - before);
        probe.act("key 1");
        probe.hears("MouseWarped");
        wait_for("the cursor to be back", || (probe.pointer() == home).then_some(()));
    }
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn a_cursor_that_was_outside_the_window_is_held_inside_it() {
    let probe = Probe::open(&[]);
    let area = probe.area();
    probe.act(&format!("mousemove {} {}", area.right + 150, area.bottom + 150));
    probe.act("key 2");
    wait_for("a cursor in the window", || {
        let [x, y] = probe.pointer();
        ((area.left..area.right).contains(&x) && (area.top..area.bottom).contains(&y)).then_some(())
    });
    probe.act("click 3");
    probe.hears("Pressed(Mouse(Right))");
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn a_held_cursor_is_free_once_a_second_window_has_the_focus() {
    let probe = Probe::open(&[]);
    probe.act("key 2");
    let reaches_the_corner = || {
        probe.act("mousemove 780 580");
        probe.pointer() == [780, 580]
    };
    wait_for("the cursor to be held", || (!reaches_the_corner()).then_some(()));
    probe.act("key 7");
    probe.hears("MouseWarped");
    wait_for("the cursor to be free", || reaches_the_corner().then_some(()));
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn two_shifts_stay_held_while_they_are_down_and_then_both_come_up() {
    const SHIFTS: [u8; 2] = [50, 62];
    let probe = Probe::open(&[]);
    SHIFTS.into_iter().for_each(|shift| probe.desktop.set_key(shift, true));
    probe.act("key 25");
    probe.hears("Released(Key(KeyW))");
    assert!(!probe.program.output().contains("Released(Key(Shift"));
    SHIFTS.into_iter().for_each(|shift| probe.desktop.set_key(shift, false));
    probe.hears("Released(Key(ShiftLeft))");
    probe.hears("Released(Key(ShiftRight))");
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn text_arrives_only_during_text_entry_with_its_shifts_and_repeats() {
    let probe = Probe::open(&[]);
    probe.act("key x sleep 0.5 key 4");
    probe.hears("TextEntry(true)");
    probe.act("key shift+h key i key comma keydown BackSpace");
    probe.hears("Repeated(Backspace)");
    probe.act("keyup BackSpace");
    let output = probe.program.output();
    let typed = output.lines().filter_map(|line| line.strip_prefix("Text('")?.chars().next());
    assert_eq!(typed.collect::<String>(), "Hi,");
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn alt_and_space_open_the_system_menu_and_are_not_play() {
    let mut probe = Probe::open(&[]);
    probe.act("keydown alt key q key space keyup alt sleep 1");
    probe.hears("Pressed(Key(KeyQ))");
    // The menu's letter for Close.
    probe.act("key c");
    assert!(probe.program.wait().success());
    assert!(!probe.program.output().contains("Space"));
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn fullscreen_fills_the_screen_and_gives_the_old_window_back() {
    let probe = Probe::open(&[]);
    let start = probe.area();
    probe.act("key 5");
    probe.hears("Fullscreen(true)");
    probe.hears("width: 800, height: 600");
    wait_for("a full picture", || {
        (probe.area().right == 799 && probe.area().top == 0).then_some(())
    });
    probe.act("key 5");
    probe.hears("Fullscreen(false)");
    wait_for("the old window", || (probe.area() == start).then_some(()));
}

/// Sets the prefix's dots per inch, and puts the usual 96 back when it is dropped.
struct Density;

impl Density {
    fn set(dots: &str) {
        let key = r"HKCU\Control Panel\Desktop";
        let mut edit = Command::new("wine");
        edit.args(["reg", "add", key, "/v", "LogPixels", "/t", "REG_DWORD", "/d", dots, "/f"]);
        assert!(edit.status().unwrap().success());
        Command::new("wineserver").arg("--wait").status().unwrap();
    }
}

impl Drop for Density {
    fn drop(&mut self) {
        Self::set("96");
    }
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn at_144_dots_per_inch_the_window_grows_and_the_pointer_is_told_in_points() {
    let _density = Density;
    Density::set("144");
    let probe = Probe::open(&[]);
    probe.hears("width: 480, height: 360, scale: 1.5");
    let area = probe.area();
    probe.act(&format!("mousemove {} {}", area.left + 150, area.top + 90));
    probe.hears("window: Vec2 { x: 150.0, y: 90.0 }, canvas: Vec2 { x: 100.0, y: 60.0 }");
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn keys_have_their_own_times_however_slow_the_frames_are() {
    let probe = Probe::open(&[]);
    probe.act("key 6");
    assert_holds_are_timed(&probe.program, |is_down| probe.desktop.set_key(38, is_down));
}
