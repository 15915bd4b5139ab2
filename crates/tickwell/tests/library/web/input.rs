//! What the game hears, and what is left to the browser.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use browser_rig::Tab;
use serde_json::json;

/// Puts the game at the top of a long page, with a button after it.
const LONG_PAGE: &str = r#"document.addEventListener("readystatechange", () => {
    document.body.insertAdjacentHTML("afterbegin", `<div id="tickwell" style="width: 400px"></div>
        <button>Next</button><div style="height: 9000px"></div>`);
    addEventListener("keydown", (event) => (window.prevented = event.defaultPrevented));
}, { once: true });"#;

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
fn game_keys_and_the_wheel_do_not_scroll_but_shortcuts_and_tab_are_the_browsers() {
    let mut tab = Tab::open("web-probe", LONG_PAGE);
    tab.hear("width: 400, height: 300");
    for key in ["Space", "ArrowDown", "PageDown", "End"] {
        tab.tap(key);
        tab.hear(&format!("Released(Key({key}))"));
    }
    let wheel = json!({"type": "mouseWheel", "x": 50, "y": 50, "deltaX": 0, "deltaY": 120});
    tab.call("Input.dispatchMouseEvent", wheel);
    tab.hear("Wheel(Notches(Vec2 { x: 0.0, y: -1.0 }))");
    assert_eq!(tab.settled("scrollY"), 0.0);

    const CONTROL: u8 = 2;
    for (key, modifiers) in [("F5", 0), ("F12", 0), ("KeyK", CONTROL)] {
        tab.tap_with(key, json!({"modifiers": modifiers}));
        assert_eq!(tab.eval("prevented"), false, "{key}");
    }
    tab.tap("Tab");
    tab.hear("Released(Key(Tab))");
    tab.hear("Focused(false)");
    tab.tap("PageDown");
    tab.wait_for("scrollY > 0");
}

#[test]
#[ignore = "needs Chromium: run `cargo xtask web --test`"]
fn relative_mode_locks_the_pointer_and_a_click_takes_it_back() {
    let mut tab = Tab::open("web-probe", "");
    tab.move_mouse(100, 100);
    tab.tap("KeyL");
    tab.wait_for("document.pointerLockElement !== null");
    tab.move_mouse(100, 100);
    tab.move_mouse(130, 90);
    tab.hear("MouseMotion(");

    tab.eval("document.exitPointerLock()");
    tab.wait_for("document.pointerLockElement === null");
    tab.click(100, 100);
    tab.wait_for("document.pointerLockElement !== null");
    tab.tap("KeyM");
    tab.wait_for("document.pointerLockElement === null");
}

#[test]
#[ignore = "needs Chromium: run `cargo xtask web --test`"]
fn a_browser_that_locks_the_pointer_only_within_a_gesture_needs_no_second_one() {
    // As WebKit does, this refuses a request that is not made while an event is being handled.
    let strict = "const lock = Element.prototype.requestPointerLock;
        let handling = false;
        for (const name of ['keydown', 'keyup', 'pointerdown', 'pointerup']) {
            addEventListener(name, () => handling = true, true);
            addEventListener(name, () => handling = false);
        }
        Element.prototype.requestPointerLock = function () {
            return handling ? lock.call(this) : Promise.reject(window.refused = true);
        };";
    let mut tab = Tab::open("web-probe", strict);
    let key = |kind| json!({"type": kind, "code": "KeyL", "key": "l"});
    tab.call("Input.dispatchKeyEvent", key("keyDown"));
    tab.wait_for("window.refused === true");
    tab.call("Input.dispatchKeyEvent", key("keyUp"));
    tab.wait_for("document.pointerLockElement !== null");
}

#[test]
#[ignore = "needs Chromium: run `cargo xtask web --test`"]
fn a_browser_that_copies_only_within_a_gesture_gets_the_text_once_as_the_key_comes_up() {
    let strict = "let handling = false;
        for (const name of ['keydown', 'keyup', 'pointerdown', 'pointerup']) {
            addEventListener(name, () => handling = true, true);
            addEventListener(name, () => handling = false);
        }
        window.copied = [];
        navigator.clipboard.writeText = (text) =>
            handling ? Promise.resolve(copied.push(text)) : Promise.reject(window.refused = true);";
    let mut tab = Tab::open("web-probe", strict);
    let key = |kind| json!({"type": kind, "code": "KeyC", "key": "c"});
    tab.call("Input.dispatchKeyEvent", key("keyDown"));
    tab.wait_for("window.refused === true");
    tab.call("Input.dispatchKeyEvent", key("keyUp"));
    tab.wait_for("copied.length > 0");
    tab.tap("KeyZ");
    tab.hear("Released(Key(KeyZ))");
    assert_eq!(tab.eval("copied"), json!(["Ishmael"]));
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
