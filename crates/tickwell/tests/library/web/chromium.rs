//! What only Chromium's DevTools can bring about, such as a frozen tab or an input method.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use browser_rig::Tab;
use serde_json::json;

#[test]
#[ignore = "needs Chromium: run `cargo xtask web --test`"]
fn a_hidden_tab_that_is_to_run_needs_no_timer_of_the_page_and_survives_a_freeze() {
    // A hidden page's timers are slowed down. Here they never fire.
    let mut tab = Tab::open("web-probe", "window.runs_hidden = true; window.setTimeout = () => 0;");
    tab.hide();
    tab.hear("Visible(false)");
    let before = tab.number("frames_run");
    tab.wait_for(&format!("frames_run > {before} + 60"));

    tab.call("Page.setWebLifecycleState", json!({"state": "frozen"}));
    let ticks = tab.settled("ticks_run");
    tab.call("Page.setWebLifecycleState", json!({"state": "active"}));
    tab.wait_for(&format!("ticks_run > {ticks} + 30"));
}

#[test]
#[ignore = "needs Chromium: run `cargo xtask web --test`"]
fn a_key_counts_from_when_it_was_pressed_not_from_when_the_page_heard() {
    let mut tab = Tab::open("web-probe", "");
    tab.tap("KeyD");
    tab.settled("frames_run");
    let pressed =
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap() - Duration::from_millis(400);
    tab.tap_with("KeyA", json!({"timestamp": pressed.as_secs_f64()}));
    tab.wait_for("age_of_a >= 390");
}

#[test]
#[ignore = "needs Chromium: run `cargo xtask web --test`"]
fn modifiers_whose_releases_the_system_swallowed_come_up_with_the_next_move_of_the_mouse() {
    const META: u8 = 4;
    const SHIFT: u8 = 8;
    let mut tab = Tab::open("web-probe", "");
    for (key, modifiers) in [("Meta", META), ("Shift", META | SHIFT)] {
        let code = format!("{key}Left");
        let press = json!({"type": "keyDown", "code": code, "key": key, "modifiers": modifiers});
        tab.call("Input.dispatchKeyEvent", press);
    }
    tab.wait_for("heard.includes('Pressed(Key(ShiftLeft))')");
    assert_eq!(tab.eval("heard.some((line) => line.startsWith('Released'))"), false);
    tab.move_mouse(100, 100);
    tab.hear("Released(Key(MetaLeft))");
    tab.hear("Released(Key(ShiftLeft))");
}

#[test]
#[ignore = "needs Chromium: run `cargo xtask web --test`"]
fn typing_composing_clicks_and_fingers_each_arrive_once() {
    let mut tab = Tab::open("web-probe", "");
    tab.tap("KeyT");
    tab.hear("TextEntry(true)");
    tab.tap("KeyH");
    let composing = json!({"text": "くじら", "selectionStart": 3, "selectionEnd": 3});
    tab.call("Input.imeSetComposition", composing);
    tab.call("Input.insertText", json!({"text": "鯨"}));
    tab.tap("Enter");
    tab.wait_for("heard.includes('TextEntry(false)')");
    let text = tab.eval("heard.filter((line) => /^(Text\\(|Focused)/.test(line))");
    assert_eq!(text, json!(["Text('h')", "Text('鯨')"]));
    tab.hear(r#"Preedit { text: "くじら""#);

    for (kind, points) in [("touchStart", json!([{"x": 40, "y": 30}])), ("touchEnd", json!([]))] {
        tab.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
    }
    tab.click(10, 10);
    tab.wait_for("heard.includes('Released(Mouse(Left))')");
    let pointing =
        tab.eval("heard.flatMap((line) => line.match(/^Touch\\(\\w+|.*Mouse\\(.*/) ?? [])");
    let expected =
        ["Touch(Started", "Touch(Ended", "Pressed(Mouse(Left))", "Released(Mouse(Left))"];
    assert_eq!(pointing, json!(expected));
}

#[test]
#[ignore = "needs Chromium: run `cargo xtask web --test`"]
fn the_wheel_does_not_scroll_and_shortcuts_are_the_browsers() {
    let mut tab = Tab::open("web-probe", super::input::LONG_PAGE);
    let wheel = json!({"type": "mouseWheel", "x": 50, "y": 50, "deltaX": 0, "deltaY": 120});
    tab.call("Input.dispatchMouseEvent", wheel);
    tab.hear("Wheel(Notches(Vec2 { x: 0.0, y: -1.0 }))");
    assert_eq!(tab.settled("scrollY"), 0.0);

    const CONTROL: u8 = 2;
    for (key, modifiers) in [("F5", 0), ("F12", 0), ("KeyK", CONTROL)] {
        tab.tap_with(key, json!({"modifiers": modifiers}));
        assert_eq!(tab.eval("prevented"), false, "{key}");
    }
}

#[test]
#[ignore = "needs Chromium: run `cargo xtask web --test`"]
fn the_picture_and_the_pointer_follow_the_scale() {
    let mut tab = Tab::open("web-probe", "");
    tab.tap("KeyD");
    tab.resize_with_scale(500, 300, 1.5);
    tab.hear("width: 750, height: 450, scale: 1.5");
    assert_eq!(tab.look("scaled").at(749, 449), super::frames::BLUE);
    tab.move_mouse(100, 50);
    tab.hear("window: Vec2 { x: 150.0, y: 75.0 }, canvas: Vec2 { x: 100.0, y: 50.0 }");
}
