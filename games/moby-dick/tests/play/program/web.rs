//! The game in a browser, played with nothing but keys and screenshots.

use browser_rig::{Picture, Tab};

// As in Moby Dick's `draw` module.
const HULL: u32 = 0x8a4b2a;
const WHALE_SKIN: u32 = 0xf6f9ff;
const CELL: usize = 48;
const CHART_CORNER: [usize; 2] = [48, 92];

/// The cell in the middle of all that has this colour.
fn find(picture: &Picture, color: u32) -> Option<[usize; 2]> {
    let mut count = 0;
    let mut x = 0;
    let mut y = 0;
    for (index, _) in picture.pixels.iter().enumerate().filter(|&(_, &pixel)| pixel == color) {
        count += 1;
        x += index % picture.width;
        y += index / picture.width;
    }
    let along = |sum: usize, corner| (sum / count).saturating_sub(corner) / CELL;
    (count >= 20).then(|| [along(x, CHART_CORNER[0]), along(y, CHART_CORNER[1])])
}

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn moby_dick_sails_by_the_arrow_keys_rests_without_focus_and_quits_with_escape() {
    let mut tab = Tab::open("moby-dick", "");
    tab.wait_until("the title screen", |tab| find(&tab.look("title"), WHALE_SKIN).is_some());
    assert_eq!(tab.eval("document.title"), "Moby Dick");
    for (key, cell) in [("ArrowRight", [3, 5]), ("ArrowUp", [3, 4]), ("ArrowLeft", [2, 4])] {
        tab.tap(key);
        tab.wait_until("the ship to arrive", |tab| find(&tab.look("voyage"), HULL) == Some(cell));
    }

    tab.eval("document.activeElement.blur()");
    tab.settled("requests");
    assert_eq!(tab.look("paused").at(890, 320), 0x33261c, "the banner's ink");
    tab.click(5, 5);
    tab.wait_until("the banner to go", |tab| tab.look("resumed").at(890, 320) != 0x33261c);

    tab.tap("Escape");
    tab.wait_for("document.body.innerText.includes('The game has ended')");
    assert_eq!(tab.errors(), [""; 0]);
}

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn a_quick_save_in_the_browsers_storage_loads_after_the_page_is_opened_again() {
    let mut tab = Tab::open("moby-dick", "");
    let sail = |tab: &mut Tab, key, cell| {
        tab.tap(key);
        tab.wait_until("the ship to arrive", |tab| find(&tab.look("save"), HULL) == Some(cell));
    };
    let wait_for_title = |tab: &mut Tab| {
        tab.wait_until("the title screen", |tab| find(&tab.look("title"), WHALE_SKIN).is_some());
    };
    wait_for_title(&mut tab);
    sail(&mut tab, "ArrowRight", [3, 5]);
    sail(&mut tab, "ArrowUp", [3, 4]);
    tab.tap("F2");
    tab.wait_for("Object.values(localStorage).some((it) => it.startsWith('tickwell-save 2'))");

    tab.reload();
    wait_for_title(&mut tab);
    sail(&mut tab, "ArrowRight", [3, 5]);
    sail(&mut tab, "F4", [3, 4]);
}

/// Other browsers would open their own tools at F12, and ask where to put the file.
mod chromium {
    use std::process::Command;

    use serde_json::{Value, json};

    use super::*;

    #[test]
    #[ignore = "needs Chromium: run `cargo xtask web --test`"]
    fn the_recording_that_f12_downloads_replays_on_a_desktop_with_the_same_checksums() {
        let mut tab = Tab::open("moby-dick", "");
        let folder = tempfile::tempdir().unwrap();
        tab.call(
            "Page.setDownloadBehavior",
            json!({"behavior": "allow", "downloadPath": folder.path()}),
        );
        tab.wait_until("the title screen", |tab| find(&tab.look("title"), WHALE_SKIN).is_some());
        tab.tap("ArrowRight");
        tab.wait_until("the ship to arrive", |tab| find(&tab.look("voyage"), HULL) == Some([3, 5]));
        tab.tap("F12");
        tab.wait_until("the download", |_| folder.path().join("moment.replay").exists());

        let mut game = Command::new(env!("CARGO_BIN_EXE_moby-dick"));
        game.args(["--headless", "--replay", "moment.replay", "--report", "report.json"]);
        assert!(
            game.current_dir(&folder)
                .env("XDG_CONFIG_HOME", folder.path())
                .status()
                .unwrap()
                .success()
        );
        let report = std::fs::read(folder.path().join("report.json")).unwrap();
        let report: Value = serde_json::from_slice(&report).unwrap();
        assert!(report["compared_ticks"].as_u64().unwrap() > 5, "{report}");
    }
}
