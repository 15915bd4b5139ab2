//! When frames come, how big they are, and how they end.

use std::time::Instant;

use browser_rig::Tab;

pub const BLUE: u32 = 0x204080;

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn frames_follow_the_refresh_then_a_fixed_rate_and_stop_on_demand() {
    let mut tab = Tab::open("web-probe", "");
    tab.wait_for("frames_run > 30");
    assert!(tab.number("requests - frames_run") >= 0.0, "a frame came by no animation frame");

    tab.tap("KeyR");
    tab.hear("Pressed(Key(KeyR))");
    let began = Instant::now();
    let before = tab.number("frames_run");
    tab.wait_for(&format!("frames_run >= {before} + 8"));
    assert!(began.elapsed().as_secs_f64() > 6.0 / 7.0, "faster than 7 frames a second");

    tab.tap("KeyD");
    tab.settled("requests + frames_run");
    tab.tap("KeyW");
    tab.hear("counted Ok(5000)");
    tab.settled("requests + frames_run");
}

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn a_hidden_tab_pauses_by_default() {
    let mut tab = Tab::open("web-probe", "");
    tab.wait_for("ticks_run > 0");
    tab.hide();
    tab.hear("Visible(false)");
    let ticks = tab.settled("ticks_run");
    tab.show();
    tab.hear("Visible(true)");
    tab.wait_for(&format!("ticks_run > {ticks}"));
}

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn the_picture_follows_the_size_and_fullscreen() {
    let mut tab = Tab::open("web-probe", "");
    tab.hear("width: 960, height: 640, scale: 1.0");
    tab.tap("KeyD");
    tab.resize(600, 300);
    tab.hear("width: 600, height: 300");
    assert_eq!(tab.look("resized").at(599, 299), BLUE);

    for (on, element) in [(true, "!== null"), (false, "=== null"), (true, "!== null")] {
        tab.tap("KeyF");
        tab.hear(&format!("Fullscreen({on})"));
        tab.wait_for(&format!("document.fullscreenElement {element}"));
    }
    tab.eval("document.exitFullscreen()");
    tab.hear("Fullscreen(false)");
    tab.settled("frames_run");
    assert_eq!(tab.eval("document.fullscreenElement === null"), true, "the player's choice stands");
}

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn refusals_are_errors_a_reload_runs_the_exit_hook_and_a_panic_is_shown_as_text() {
    let mut tab = Tab::open("web-probe", "");
    tab.hear("farewell None");
    tab.tap("KeyX");
    tab.hear("periodic Some(");
    tab.hear("a browser has no priorities");
    tab.hear("Headless cannot run there");
    tab.reload();
    tab.hear(r#"farewell Some("goodbye")"#);

    tab.tap("KeyP");
    tab.wait_for("document.body.innerText.includes('<b>on purpose</b>')");
    tab.tap("KeyP");
    tab.settled("requests");
    assert!(matches!(&tab.errors()[..], [error] if error.contains("on purpose")));
}

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn a_page_that_is_kept_for_the_back_button_runs_the_exit_hook_and_starts_anew() {
    let mut tab = Tab::open("web-probe", "");
    tab.hear("farewell None");
    let send =
        |name| format!("dispatchEvent(new PageTransitionEvent('{name}', {{persisted: true}}))");
    tab.eval(&send("pagehide"));
    tab.wait_for("Object.values(localStorage).includes('goodbye')");
    tab.eval(&send("pageshow"));
    tab.hear(r#"farewell Some("goodbye")"#);
}
