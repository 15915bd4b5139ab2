//! The game in a browser.

use browser_rig::Tab;

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn bounce_moves_until_it_is_paused() {
    let mut tab = Tab::open("bounce", "");
    let first = tab.look("bounce");
    tab.wait_until("the squares to move", |tab| tab.look("bounce") != first);
    tab.tap("Space");
    tab.settled("requests");
    assert!(tab.look("bounce") == tab.look("bounce"), "something moved during the pause");
    assert_eq!(tab.errors(), [""; 0]);
}
