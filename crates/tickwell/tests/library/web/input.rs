//! What the game hears, and what is left to the browser.

use browser_rig::Tab;
use serde_json::json;

/// Puts the game at the top of a long page, with a button after it.
pub const LONG_PAGE: &str = r#"document.addEventListener("readystatechange", () => {
    document.body.insertAdjacentHTML("afterbegin", `<div id="tickwell" style="width: 400px"></div>
        <button>Next</button><div style="height: 9000px"></div>`);
    addEventListener("keydown", (event) => (window.prevented = event.defaultPrevented));
}, { once: true });"#;

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn game_keys_do_not_scroll_but_tab_is_the_browsers() {
    let mut tab = Tab::open("web-probe", LONG_PAGE);
    tab.hear("width: 400, height: 300");
    for key in ["Space", "ArrowDown", "PageDown", "End"] {
        tab.tap(key);
        tab.hear(&format!("Released(Key({key}))"));
    }
    assert_eq!(tab.settled("scrollY"), 0.0);
    tab.tap("Tab");
    tab.hear("Released(Key(Tab))");
    tab.hear("Focused(false)");
    tab.tap("PageDown");
    tab.wait_for("scrollY > 0");
}

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn relative_mode_locks_the_pointer_and_a_click_takes_it_back() {
    let mut tab = Tab::open("web-probe", "");
    tab.move_mouse(100, 100);
    // WebKit grants the lock as the key comes up, so a frame must have seen the press by then.
    tab.set_key("KeyL", true);
    tab.hear("Pressed(Key(KeyL))");
    tab.set_key("KeyL", false);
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
#[ignore = "needs a browser: run `cargo xtask web --test`"]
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
    tab.set_key("KeyL", true);
    tab.wait_for("window.refused === true");
    tab.set_key("KeyL", false);
    tab.wait_for("document.pointerLockElement !== null");
}

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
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
    tab.set_key("KeyC", true);
    tab.wait_for("window.refused === true");
    tab.set_key("KeyC", false);
    tab.wait_for("copied.length > 0");
    tab.tap("KeyZ");
    tab.hear("Released(Key(KeyZ))");
    assert_eq!(tab.eval("copied"), json!(["Ishmael"]));
}

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn typed_text_and_clicks_each_arrive_once() {
    let mut tab = Tab::open("web-probe", "");
    tab.tap("KeyT");
    tab.hear("TextEntry(true)");
    ["KeyH", "KeyI", "Enter"].into_iter().for_each(|key| tab.tap(key));
    tab.wait_for("heard.includes('TextEntry(false)')");
    tab.click(10, 10);
    tab.wait_for("heard.includes('Released(Mouse(Left))')");
    let heard = tab.eval("heard.filter((line) => /^Text\\(|^Focused|Mouse\\(/.test(line))");
    assert_eq!(
        heard,
        json!(["Text('h')", "Text('i')", "Pressed(Mouse(Left))", "Released(Mouse(Left))"])
    );
}
