//! The game in a harness, on the couch and online.

use std::time::Duration;

use duel::{Duel, Stage};
use tickwell::{Harness, Key, Settings};
use tickwell_online::{Link, OnlineHarness};

const MINUTE: Duration = Duration::from_secs(60);

#[test]
fn each_player_has_keys_of_their_own_and_two_discs_to_throw() {
    let mut play = Harness::new(Duel::default());
    play.advance_until(MINUTE, |duel| duel.bout.stage == Stage::Fighting);
    for key in [Key::KeyK, Key::KeyK, Key::KeyK, Key::KeyF] {
        play.tap(key);
        play.advance_ticks(2);
    }
    assert_eq!(play.game().bout.throws, [1, 2]);
}

#[test]
fn the_computer_wins_a_bout_against_a_player_who_stands_still() {
    let mut play = Harness::new(Duel::with_computer([false, true]));
    play.advance_until(3 * MINUTE, |duel| duel.victories() != [0, 0]);
    assert_eq!(play.game().bout.winner(), Some(1));
}

#[test]
fn five_minutes_hold_a_few_bouts_and_both_sides_win_some() {
    let victories = (0..3).fold([0; 2], |all, seed| {
        let mut play =
            Harness::with_settings(Duel::with_computer([true; 2]), Settings::new().seed(seed));
        play.advance(5 * MINUTE);
        [0, 1].map(|player| all[player] + play.game().victories()[player])
    });
    assert!(victories.iter().all(|it| (3..=15).contains(it)), "{victories:?}");
}

#[test]
fn online_both_machines_count_the_same_victories_and_the_recording_has_them_too() {
    let ms = Duration::from_millis;
    let link = Link::new().round_trip(ms(100)).jitter(ms(20)).loss(0.05);
    let mut machines = OnlineHarness::new(link, 2, |_, online| {
        online.ticks(9000).play(Duel::default, |it| &mut it.bout.players).autopilot(Duel::autopilot)
    });
    machines.advance(3 * MINUTE);
    let victories = machines[0].game().victories();
    assert!(victories != [0, 0] && machines.iter().all(|it| it.has_ended()));
    assert_eq!(machines[1].game().victories(), victories);
    assert_eq!(
        Harness::replay(Duel::default(), &machines[0].recording()).unwrap().victories(),
        victories
    );
}
