//! Input on a desktop as people set theirs up: shortcuts, remapped keys, the clipboard and the saver.

use std::process::Stdio;
use std::time::{Duration, Instant};

use desktop::{Desktop, Program, WindowId, wait_for};
use tickwell::Window;

use crate::reporter::Reporter;
use crate::sluggard::{Sluggard, assert_holds_are_timed};
use crate::witness::{Watched, in_own_process};

/// X11's codes for keys, which xdotool takes as they are, whatever the layout.
const S: u8 = 39;
const CAPS_LOCK: u8 = 66;
const CONTROL_LEFT: u8 = 37;
const V: u8 = 55;
const VOLUME_UP: u8 = 123;

fn open_with(window: Window, game: Reporter) -> (Desktop, WindowId, Watched) {
    let start = in_own_process(window, game);
    let desktop = Desktop::start();
    desktop.set_layout("us");
    let mut game = start(&|program| desktop.command(program));
    let window = desktop.find("Reporter");
    game.until("tick with");
    settle(&desktop, &mut game);
    (desktop, window, game)
}

fn open() -> (Desktop, WindowId, Watched) {
    open_with(Reporter::window(), Reporter::new())
}

/// Waits until all that was sent has reached a tick, and returns what was printed meanwhile.
fn settle(desktop: &Desktop, game: &mut Watched) -> String {
    desktop.xdotool("key Pause");
    game.until("Released(Key(Pause))") + &game.ticks(2)
}

fn clipboard(desktop: &Desktop) -> String {
    let output = desktop.command("xclip").args(["-selection", "clipboard", "-o"]).output();
    String::from_utf8(output.expect("xclip to be installed").stdout).unwrap()
}

/// Has another program own the clipboard, for as long as the result lives.
fn offer(desktop: &Desktop, text: &str) -> Program {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let mut xclip = desktop.command("xclip");
    xclip.args(["-quiet", "-selection", "clipboard"]).arg(file.path()).stderr(Stdio::null());
    let owner = Program::start(&mut xclip);
    wait_for("the clipboard", || (clipboard(desktop) == text).then_some(()));
    owner
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_key_and_a_button_are_held_again_after_a_volume_key_with_no_new_press() {
    let (desktop, window, mut game) = open();
    desktop.bind_key(VOLUME_UP);
    desktop.xdotool(&format!("mousemove --window {window} 50 50 keydown w mousedown 1"));
    game.until("Pressed(Mouse(Left))");
    game.ticks(1);
    desktop.xdotool(&format!("key {VOLUME_UP}"));
    game.until("Focused(true)");
    let meanwhile = settle(&desktop, &mut game).replace("Pressed(Key(Pause))", "");
    let state = game.until("W is");
    assert!(state.contains("Key(KeyW)") && state.contains("walking true"), "{state}");
    assert!(state.contains("Mouse(Left)"), "{state}");
    assert!(!meanwhile.contains("Pressed") && !meanwhile.contains("fired"), "{meanwhile}");
    desktop.xdotool("keyup w mouseup 1");
    game.until("tick with [], walking false");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn after_alt_tab_the_other_keys_are_held_and_the_tab_is_not() {
    let (desktop, window, mut game) = open();
    let _other = desktop.other_window();
    game.until("Focused(false)");
    desktop.xdotool("keydown w keydown Tab");
    desktop.focus(window);
    game.until("Focused(true)");
    let meanwhile = settle(&desktop, &mut game);
    let state = game.until("W is");
    assert!(state.contains("[Key(KeyW)]"), "{state}");
    assert!(!meanwhile.contains("Tab"), "{meanwhile}");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_click_has_its_new_place_after_the_window_changes_under_a_still_mouse() {
    let (desktop, window, mut game) = open();
    let click = |game: &mut Watched| {
        settle(&desktop, game);
        desktop.xdotool("click 1");
        game.until("Pressed(Mouse(Left)) at ");
        game.until("\n")
    };
    let expected = |scale: f32| {
        format!("{:?}", Some(desktop.pointer(window).map(|pixels| f32::from(pixels) / scale)))
    };
    desktop.xdotool(&format!("windowmove --sync {window} 100 100"));
    desktop.xdotool(&format!("mousemove --window {window} 120 80"));
    assert_eq!(click(&mut game), "Some([120.0, 80.0])");
    desktop.xdotool(&format!("windowsize {window} 640 512"));
    game.until("width: 640");
    // The place is right before any click, too.
    settle(&desktop, &mut game);
    desktop.xdotool("key a");
    game.until("Pressed(Key(KeyA)) at ");
    assert_eq!(game.until("\n"), "Some([60.0, 40.0])");
    desktop.xdotool(&format!("windowmove --sync {window} 60 60"));
    assert_eq!(click(&mut game), expected(2.0));
    desktop.set_fullscreen(window, true);
    game.until("width: 1280");
    assert_eq!(click(&mut game), expected(4.0));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn caps_lock_is_ctrl_or_escape_if_the_desktop_says_so() {
    let (desktop, _, mut game) = open();
    desktop.set_layout("us -option ctrl:nocaps");
    desktop.xdotool(&format!("keydown {CAPS_LOCK} key {S} keyup {CAPS_LOCK}"));
    game.until("fired ");
    assert_eq!(game.until("\n"), "save");
    game.until("tick with []");
    desktop.set_layout("us -option  -option caps:escape");
    desktop.xdotool(&format!("key {CAPS_LOCK}"));
    let heard = settle(&desktop, &mut game);
    assert!(heard.contains("Released(Key(Escape))") && !heard.contains("CapsLock"), "{heard}");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn typing_in_the_same_long_frame_as_the_key_that_opens_a_chat_is_kept() {
    let mut slow = Reporter::new();
    slow.frame_cost = Duration::from_millis(200);
    let (desktop, _, mut game) = open_with(Reporter::window(), slow);
    desktop.xdotool("key --delay 2 t h i");
    game.until("TextEntry(true)");
    settle(&desktop, &mut game);
    game.until("typed ");
    assert_eq!(game.until("\n"), "\"hi\"");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_click_that_takes_the_mouse_back_is_no_press_and_the_next_one_is() {
    let (desktop, window, mut game) = open();
    desktop.xdotool("key F1");
    game.until("Released(Key(F1))");
    game.ticks(30);
    desktop.wait_for_grab(true);
    let _other = desktop.other_window();
    game.until("Focused(false)");
    desktop.wait_for_grab(false);
    desktop.xdotool(&format!("mousemove --window {window} 50 50 click 1"));
    let mut heard = game.until("Focused(true)");
    heard += &settle(&desktop, &mut game);
    assert!(!heard.contains("Mouse(Left)"), "{heard}");
    desktop.xdotool("click 1");
    game.until("Pressed(Mouse(Left))");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_tenth_button_of_x11_is_the_sixth_of_the_mouse() {
    let (desktop, window, mut game) = open();
    desktop.xdotool(&format!("mousemove --window {window} 50 50 click 10"));
    let heard = settle(&desktop, &mut game);
    assert!(heard.contains("Pressed(Mouse(Button6))"), "{heard}");
    assert!(heard.contains("Released(Mouse(Button6))"), "{heard}");
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xclip: run `cargo xtask x11`"]
fn text_is_pasted_only_in_text_entry_on_any_layout_and_can_be_copied() {
    let (desktop, _, mut game) = open();
    let _owner = offer(&desktop, "a\r\nñ\n");
    desktop.xdotool("key ctrl+v t");
    game.until("typing true");
    desktop.xdotool("key ctrl+v");
    game.until("typed \"a ñ\"");
    desktop.set_layout("ru");
    desktop.xdotool(&format!("keydown {CONTROL_LEFT} key {V} keyup {CONTROL_LEFT}"));
    game.until("typed \"a ña ñ\"");
    desktop.xdotool("key F4");
    wait_for("the copy", || (clipboard(&desktop) == "Call me Ishmaël").then_some(()));
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xclip: run `cargo xtask x11`"]
fn a_clipboard_whose_owner_hangs_does_not_stop_the_game() {
    let (desktop, _, mut game) = open();
    let owner = offer(&desktop, "late");
    desktop.xdotool("key t");
    game.until("typing true");
    owner.signal("STOP");
    desktop.xdotool("key ctrl+v");
    game.until("Released(Key(KeyV))");
    owner.signal("CONT");
    game.until("typed \"late\"");
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xclip: run `cargo xtask x11`"]
fn a_late_paste_does_not_land_in_the_next_text_box() {
    let (desktop, _, mut game) = open();
    let owner = offer(&desktop, "secret");
    desktop.xdotool("key t");
    game.until("typing true");
    owner.signal("STOP");
    desktop.xdotool("key ctrl+v F6");
    game.until("typing false");
    desktop.xdotool("key t");
    game.until("typing true");
    owner.signal("CONT");
    assert_eq!(clipboard(&desktop), "secret");
    assert!(!game.ticks(30).contains("secret"));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_screen_saver_stays_off_in_play_and_comes_on_in_a_pause() {
    let (desktop, _, _game) = open();
    desktop.set_screen_saver(2);
    desktop.xdotool("key a");
    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(4) {
        assert!(!desktop.is_screen_saver_on(), "it came on after {:?}", began.elapsed());
        std::thread::sleep(Duration::from_millis(100));
    }
    desktop.xdotool("key F2");
    wait_for("the screen saver", || desktop.is_screen_saver_on().then_some(()));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn labels_follow_the_layout_with_no_key_pressed_and_without_focus() {
    let (desktop, _, mut game) = open();
    let set_layout =
        |name| assert!(desktop.command("setxkbmap").arg(name).status().unwrap().success());
    set_layout("fr");
    game.until("W is z");
    let _other = desktop.other_window();
    game.until("Focused(false)");
    set_layout("us");
    game.until("W is w");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn dropped_files_reach_a_tick_in_order() {
    let (desktop, window, mut game) = open();
    let folder = tempfile::tempdir().unwrap();
    let paths = ["sea chart.toml", "log"].map(|it| folder.path().canonicalize().unwrap().join(it));
    paths.iter().for_each(|path| std::fs::write(path, "").unwrap());
    desktop.drop_files(window, &[&paths[0], &paths[1]]);
    let heard = settle(&desktop, &mut game);
    let places = paths.map(|path| heard.find(&format!("FileDropped({path:?})")));
    assert!(places[0].is_some() && places[0] < places[1], "{heard}");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_hidden_cursor_still_points_and_is_not_held() {
    let (desktop, window, mut game) = open();
    desktop.xdotool(&format!("mousemove --window {window} 50 50"));
    assert!(desktop.is_cursor_visible());
    desktop.xdotool("key F5");
    wait_for("the cursor to go", || (!desktop.is_cursor_visible()).then_some(()));
    desktop.xdotool(&format!("mousemove --window {window} 70 60"));
    game.until("at Some([70.0, 60.0])");
    assert!(!desktop.is_pointer_grabbed());
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_desktop_is_told_the_windows_icon_and_id() {
    let window = Reporter::window().app_id("org.example.Whale").icon(1, 1, &[0, 1, 2, 255]);
    let (desktop, window, _game) = open_with(window, Reporter::new());
    let mut xprop = desktop.command("xprop");
    xprop.args(["-id", &window.to_string(), "-f", "_NET_WM_ICON", "32x", " = $0+\\n"]);
    let output = xprop.args(["WM_CLASS", "_NET_WM_ICON"]).output().unwrap();
    let properties = String::from_utf8(output.stdout).unwrap();
    assert!(properties.contains(r#""org.example.Whale", "org.example.Whale""#), "{properties}");
    assert!(properties.contains("0x1, 0x1, 0xff000102"), "{properties}");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn keys_and_buttons_have_their_own_times_however_slow_the_frames_are() {
    let start = in_own_process(tickwell::Window::new("Sluggard"), Sluggard::default());
    let desktop = Desktop::start();
    let game = start(&|program| desktop.command(program));
    let window = desktop.find("Sluggard");
    assert_holds_are_timed(&game.program, |is_down| desktop.set_key(38, is_down));
    desktop.xdotool(&format!("mousemove --window {window} 50 50 sleep 0.5 click 1 sleep 0.5"));
    assert_holds_are_timed(&game.program, |is_down| {
        desktop.xdotool(if is_down { "mousedown 1" } else { "mouseup 1" });
    });
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn raw_motion_counts_once_whatever_the_mouse_did_before_the_mode_began() {
    let uneven: String = (1..=8).map(|x| format!("mousemove_relative {x} 0 ")).collect();
    let sums = [true, false].map(|is_from_accelerated| {
        let mut reporter = Reporter::new();
        reporter.frame_cost = Duration::from_millis(50);
        let (desktop, window, mut game) = open_with(Reporter::window(), reporter);
        if is_from_accelerated {
            desktop.xdotool("key F3");
            desktop.wait_for_grab(true);
            desktop.xdotool(&uneven);
            settle(&desktop, &mut game);
        }
        desktop.xdotool("key F1");
        settle(&desktop, &mut game);
        if !is_from_accelerated {
            // Raw motion comes with the focus, and the grab only after a frame.
            let _other = desktop.other_window();
            desktop.wait_for_grab(false);
            let shake = "mousemove_relative 1 0 sleep 0.002 mousemove_relative 0 1 ".repeat(80);
            desktop.xdotool(&format!("windowactivate {window} {shake}"));
        }
        desktop.wait_for_grab(true);
        game.ticks(10);
        settle(&desktop, &mut game);
        desktop.xdotool(&uneven);
        let heard = settle(&desktop, &mut game);
        let x = |line: &str| {
            line.strip_prefix("MouseMotion(Vec2 { x: ")?.split_once(',')?.0.parse::<f32>().ok()
        };
        heard.lines().filter_map(x).sum::<f32>()
    });
    assert_eq!(sums, [36.0; 2]);
}
