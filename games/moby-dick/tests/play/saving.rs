//! The quick-save.

use std::fs;
use std::path::Path;

use moby_dick::{MobyDick, Screen};
use tempfile::tempdir;
use tickwell::Key;

use crate::session::Session;

/// Sails two cells east, and then taps F2.
fn saved_in(folder: &Path) -> Session {
    let mut play = Session::keeping_files_in(folder);
    play.keys(&[Key::Space, Key::ArrowRight, Key::ArrowRight]);
    play.wait(1500);
    play.game.tap(Key::F2);
    play
}

#[test]
fn a_later_run_goes_on_as_the_saved_one_did_and_replays() {
    let folder = tempdir().unwrap();
    let mut first = saved_in(folder.path());
    first.game.advance_ticks(600);
    let mut second = Session::keeping_files_in(folder.path());
    second.game.tap(Key::F4);
    second.game.advance_ticks(600);
    assert_eq!((second.screen(), second.notices()), (Screen::Play, String::new()));
    assert_eq!(second.voyage(), first.voyage());
    first.assert_replays_on(MobyDick::for_player());
    second.assert_replays_on(MobyDick::for_player());
}

#[test]
fn a_damaged_or_missing_quick_save_is_reported_and_the_voyage_goes_on() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("quick.save");
    let mut play = saved_in(folder.path());
    play.keys(&[Key::ArrowDown]);
    let ship = play.ship();
    fs::write(&file, &fs::read(&file).unwrap()[..200]).unwrap();
    play.keys(&[Key::F4]);
    assert!(play.notices().contains("cut short"), "{}", play.notices());
    fs::remove_file(&file).unwrap();
    play.keys(&[Key::F4]);
    assert!(play.notices().contains("nothing has been saved"), "{}", play.notices());
    assert_eq!((play.screen(), play.ship()), (Screen::Play, ship));
}

#[test]
fn a_quick_save_of_version_one_still_loads() {
    let folder = tempdir().unwrap();
    let sample = include_bytes!("../samples/version-1/quick.save");
    fs::write(folder.path().join("quick.save"), sample).unwrap();
    let mut play = Session::keeping_files_in(folder.path());
    play.game.tap(Key::F4);
    play.game.advance_ticks(600);
    assert_eq!(
        (play.ship(), tickwell::checksum(play.voyage())),
        ((4, 5), Some(180_703_263_324_510_889))
    );
}
