//! Recordings that leave the page, and that are dropped on it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use browser_rig::Tab;
use tickwell::prelude::*;
use tickwell::{Harness, State};

/// The rules of the page's probe, for a desktop.
#[derive(Clone, Default)]
struct Probe(u32);

impl Game for Probe {
    const STATE: State<Self> = State::part(&|probe: &mut Self| &mut probe.0);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.after(Duration::from_secs(3600), |probe, _| probe.0 += 1);
        cx.after(Duration::from_secs(3600), |probe, _| probe.0 *= 2);
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        assert!(*event != Event::press(Key::KeyP) || cx.now().as_nanos() == 0, "on purpose");
        false
    }
}

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn the_recording_of_a_crash_meets_it_on_a_desktop_and_when_it_is_dropped_on_the_crashed_page() {
    let mut tab = Tab::open("web-probe", "");
    tab.wait_for("ticks_run > 30");
    tab.tap("KeyP");
    tab.wait_for("document.querySelector('[role=alert] a[download=\"crash.replay\"]') !== null");
    tab.look("crash");
    let download = "fetch(document.querySelector('a').href).then((it) => it.arrayBuffer())
        .then((it) => Array.from(new Uint8Array(it)))";
    let recording: Vec<u8> = serde_json::from_value(tab.eval(download)).unwrap();
    let replayed =
        catch_unwind(AssertUnwindSafe(|| Harness::replay(Probe::default(), &recording).err()));
    assert_eq!(replayed.unwrap_err().downcast_ref(), Some(&"on purpose"));

    tab.reload_by(&Tab::dropping("crash.replay", &recording));
    tab.wait_for("document.body.innerText.includes('on purpose') && ticks_run > 30");
    tab.reload();
    tab.wait_for("ticks_run > 120");
    assert_eq!(tab.errors(), [""; 0]);
}

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn a_dropped_file_that_is_no_recording_of_this_game_is_refused_and_the_game_goes_on() {
    struct Chess;
    impl Game for Chess {}

    let mut tab = Tab::open("web-probe", "");
    for (name, bytes, cause) in [
        ("<b>notes</b>", b"Call me Ishmael.".to_vec(), "<b>notes</b>.*not a Tickwell recording"),
        ("game.replay", Harness::new(Chess).finish().1, "another game, .Chess"),
    ] {
        tab.eval(&Tab::dropping(name, &bytes));
        tab.wait_for(&format!("new RegExp('{cause}').test(document.body.innerText)"));
    }
    let ticks = tab.number("ticks_run");
    tab.wait_for(&format!("ticks_run > {ticks} + 10"));
}
