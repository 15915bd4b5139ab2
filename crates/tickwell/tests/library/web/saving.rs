//! Saves in the browser's storage.

use browser_rig::Tab;

/// Once the game is updated, its module ends in one more section, which is called "x" and is empty.
const UPDATER: &str = "if (sessionStorage.updated) {
    const real = fetch;
    window.fetch = async (...request) => {
        const parts = [await (await real(...request)).arrayBuffer(), Uint8Array.of(0, 2, 1, 120)];
        return new Response(new Blob(parts, {type: 'application/wasm'}));
    };
}";

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn a_save_outlives_its_page_and_another_build_refuses_what_is_known_only_by_its_order() {
    let mut tab = Tab::open("web-probe", UPDATER);
    tab.tap("KeyS");
    tab.hear("saved Ok");
    for outcome in ["loaded Ok(7)", "Schedule::named"] {
        tab.reload();
        tab.hear("farewell Some");
        tab.wait_for("window.frames_run > 1");
        tab.tap("KeyO");
        tab.hear(outcome);
        tab.eval("sessionStorage.updated = true");
    }
}
