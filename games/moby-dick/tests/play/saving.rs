//! The quick-save, and rewinding.

use moby_dick::{Choice, MobyDick, Screen};

use tickwell::Key;

use crate::session::{Session, about_to_win};

/// Sails two cells east, and then taps F2.
fn saving() -> Session {
    let mut play = Session::at_title();
    play.keys(&[Key::Space, Key::ArrowRight, Key::ArrowRight]);
    play.wait(1500);
    play.game.tap(Key::F2);
    play
}

#[test]
fn a_later_run_goes_on_as_the_saved_one_did_and_replays() {
    let mut first = saving();
    first.game.advance_ticks(600);
    let mut second = Session::with_quick_save(&first.game.saves()["quick.save"]);
    second.game.tap(Key::F4);
    second.game.advance_ticks(600);
    assert_eq!((second.screen(), second.notices()), (Screen::Play, String::new()));
    assert_eq!(second.voyage(), first.voyage());
    first.assert_replays_on(MobyDick::for_player());
    second.assert_replays_on(MobyDick::for_player());
}

#[test]
fn a_damaged_or_missing_quick_save_is_reported_and_the_voyage_goes_on() {
    let mut first = saving();
    first.wait(100);
    let damaged = Session::with_quick_save(&first.game.saves()["quick.save"][..200]);
    for (mut play, cause) in
        [(damaged, "cut short"), (Session::at_title(), "nothing has been saved")]
    {
        play.keys(&[Key::Space, Key::ArrowDown]);
        play.wait(500);
        let ship = play.ship();
        play.keys(&[Key::F4]);
        assert!(play.notices().contains(cause), "{}", play.notices());
        assert_eq!((play.screen(), play.ship()), (Screen::Play, ship));
    }
}

#[test]
fn a_quick_save_of_version_one_still_loads() {
    let mut play = Session::with_quick_save(include_bytes!("../samples/version-1/quick.save"));
    play.game.tap(Key::F4);
    play.game.advance_ticks(600);
    assert_eq!(
        (play.ship(), tickwell::checksum(play.voyage())),
        ((4, 5), Some(180_703_263_324_510_889))
    );
}

#[test]
fn holding_r_runs_the_voyage_backwards_and_it_then_goes_the_same_way_again() {
    let mut play = Session::in_open_water();
    play.game.advance_ticks(100);
    let early = play.voyage().clone();
    play.game.advance_ticks(200);
    let late = play.voyage().clone();
    play.press(Key::KeyR);
    play.game.advance_ticks(200);
    assert_eq!(play.voyage(), &early);
    play.release(Key::KeyR);
    play.game.advance_ticks(200);
    assert_eq!(play.voyage(), &late);
}

#[test]
fn a_rewind_stops_at_the_start_of_the_voyage_and_replays() {
    let mut play = Session::at_title();
    play.wait(1000);
    play.keys(&[Key::Space, Key::ArrowRight]);
    play.press(Key::KeyR);
    play.wait(3000);
    assert_eq!(play.screen(), Screen::Play);
    assert!(play.voyage().elapsed().as_millis() < 40);
    play.assert_replays_on(MobyDick::for_player());
}

#[test]
fn a_win_after_a_rewind_is_no_record() {
    let mut play = Session::new(about_to_win(), MobyDick::settings());
    play.game.tap(Key::KeyR);
    play.game.advance_ticks(1);
    play.win();
    assert!(play.game.game().buttons().iter().all(|it| it.choice != Choice::Open(Screen::Name)));
}
