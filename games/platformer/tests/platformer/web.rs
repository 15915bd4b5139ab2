//! The game in a browser, played with keys and screenshots.

use browser_rig::Tab;
use platformer::Platformer;
use tickwell::{Harness, Key};

/// As in the game's `draw` module.
const BELT: u32 = 0x3a_6e_e0;

/// How far from the left the hero is drawn, in pixels.
fn hero(tab: &mut Tab) -> Option<usize> {
    let picture = tab.look("platformer");
    picture.pixels.iter().position(|pixel| *pixel == BELT).map(|index| index % picture.width)
}

fn wait_for_hero(tab: &mut Tab, what: &str, is_there: impl Fn(usize) -> bool) -> usize {
    let mut last = None;
    tab.wait_until(what, |tab| {
        let before = std::mem::replace(&mut last, hero(tab));
        before == last && last.is_some_and(&is_there)
    });
    last.unwrap()
}

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn a_save_outlives_the_page_and_a_recording_from_a_desktop_plays_when_it_is_dropped() {
    let mut tab = Tab::open("platformer", "");
    let start = wait_for_hero(&mut tab, "the hero", |_| true);
    tab.wait_until("the hero to walk", |tab| {
        tab.tap("ArrowRight");
        hero(tab).is_some_and(|x| x > start + 3)
    });
    let saved = wait_for_hero(&mut tab, "the hero to stop", |_| true);
    tab.tap("F2");
    tab.wait_for("Object.values(localStorage).some((it) => it.startsWith('tickwell-save'))");
    tab.reload();
    wait_for_hero(&mut tab, "a new game", |x| x == start);
    tab.tap("F4");
    wait_for_hero(&mut tab, "the save", |x| x == saved);

    let mut play = Harness::new(Platformer::default());
    play.press(Key::ArrowRight);
    play.advance_ticks(25);
    play.release(Key::ArrowRight);
    play.advance_ticks(6000);
    tab.reload_by(&Tab::dropping("walk.replay", &play.finish().1));
    wait_for_hero(&mut tab, "the recorded walk", |x| x > start + 60);
    assert_eq!(tab.errors(), [""; 0]);
}
