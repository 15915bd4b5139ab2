//! What crosses the wire.

use tickwell::prelude::*;
use tickwell::{Harness, Pad, PadAxis, PadButton, Position};
use tickwell_online::{Link, OnlineHarness};

use crate::tally::*;

#[test]
fn every_tap_reaches_one_tick_on_every_machine_of_two_three_and_four() {
    for seed in 0..9 {
        let count = 2 + seed as usize % 3;
        let mut machines = begun(rough_link(seed), count);
        let taps = tap_at_random(&mut machines, &Vec::from_iter(0..count), seed, ms(6000));
        machines.advance(ms(1000));
        for machine in machines.iter() {
            assert_eq!(machine.game().taps, taps, "seed {seed}");
            assert!(machine.report().network.unwrap().rollbacks > 20);
        }
    }
}

#[test]
fn no_tap_is_lost_or_doubled_while_the_delay_grows_and_shrinks_and_the_match_waits() {
    let mut machines = OnlineHarness::new(Link::new(), 3, |number, online| {
        tally(online.local_players(usize::from(number < 2)), 2)
    });
    machines.advance(ms(500));
    let (mut taps, mut delays) = ([0; 4], Vec::new());
    for (round, ping) in [400, 0, 250, 20].into_iter().enumerate() {
        machines.set_link(rough_link(0).round_trip(ms(ping)));
        machines[1].stall(ms(400));
        let more = tap_at_random(&mut machines, &[0, 1], round as u64, ms(5000));
        taps = std::array::from_fn(|it| taps[it] + more[it]);
        delays.push(machines[0].report().network.unwrap().input_delay);
    }
    machines.advance(ms(1500));
    assert!(delays[0] >= 7 && delays[1] <= 1 && (4..=6).contains(&delays[2]), "{delays:?}");
    assert!(machines[0].report().network.unwrap().waits > 0);
    machines.iter().for_each(|machine| assert_eq!(machine.game().taps, taps));
}

#[test]
fn ten_taps_within_one_tick_all_count_on_the_couch_and_online() {
    let mut couch = Harness::new(Tally::new(2));
    let mut machines = begun(slow_link(), 2);
    for _ in 0..10 {
        couch.tap(Key::KeyB);
        machines[1].tap(Key::KeyB);
    }
    couch.advance(ms(500));
    machines.advance(ms(500));
    assert_eq!([couch.game().taps, machines[0].game().taps], [[0, 10, 0, 0]; 2]);
}

#[test]
fn a_key_is_held_until_it_is_released_once() {
    let mut machines = begun(rough_link(1), 2);
    machines[0].press(Key::KeyA);
    machines.advance(ms(500));
    assert!(machines[1].game().players[0].held(Act::Tap));
    machines[0].release(Key::KeyA);
    machines.advance(ms(500));
    let game = machines[1].game();
    assert_eq!((game.players[0].held(Act::Tap), game.taps[0], game.releases[0]), (false, 1, 1));
}

#[test]
fn a_stick_and_a_pointer_have_the_same_values_on_the_couch_and_online() {
    let events = [
        Event::PadConnected(Pad(0)),
        Event::PadMoved(Pad(0), PadAxis::LeftX, 0.4),
        Event::MouseMoved(Position::new(123.4, -5.0)),
    ];
    let mut couch = Harness::new(Tally::new(2));
    let mut machines = begun(rough_link(2), 2);
    for event in events {
        couch.event(event.clone());
        machines[1].event(event);
    }
    couch.advance(ms(500));
    machines.advance(ms(500));
    for player in [&couch.game().players[0], &machines[0].game().players[1]] {
        assert_eq!(player.value(Act::Push), 75.0 / 254.0);
        assert_eq!(player.pointer(), Some(Vec2::new(123.375, -5.0)));
    }
    assert_eq!(machines[0].game().players[0].pointer(), None);
}

#[test]
fn two_players_at_one_machine_take_the_first_two_sets_of_controls() {
    let mut machines = OnlineHarness::new(rough_link(3), 2, |number, online| {
        tally(if number == 0 { online.player(1).player(3) } else { online.local_players(2) }, 4)
    });
    machines.advance(ms(1500));
    machines[0].tap(Key::KeyA);
    (0..2).for_each(|_| machines[0].tap(Pad(1).button(PadButton::South)));
    (0..3).for_each(|_| machines[1].tap(Key::KeyA));
    (0..4).for_each(|_| machines[1].tap(Key::KeyB));
    machines[1].tap(Key::KeyC);
    machines.advance(ms(1000));
    machines.iter().for_each(|machine| assert_eq!(machine.game().taps, [3, 1, 4, 2]));
}

#[test]
fn each_machine_may_have_bindings_of_its_own() {
    let mut machines = OnlineHarness::new(slow_link(), 2, |number, online| {
        let new_game = move || {
            let mut game = Tally::new(2);
            game.players.controls()[0].bindings.bind(Act::Tap, [Key::KeyX, Key::KeyY][number]);
            game
        };
        online.play(new_game, |it| &mut it.players)
    });
    machines.advance(ms(1000));
    machines.iter_mut().for_each(|machine| machine.tap(Key::KeyY));
    machines.advance(ms(1000));
    assert_eq!(machines[0].game().taps, [0, 1, 0, 0]);
}

#[test]
fn a_tap_during_a_hit_stop_reaches_the_tick_after_it() {
    let mut machines = begun(rough_link(4), 2);
    for _ in 0..10 {
        machines[0].tap(Key::KeyF);
        machines.advance(ms(40));
        machines[1].tap(Key::KeyA);
        machines.advance(ms(25));
        machines[1].tap(Key::KeyA);
        machines.advance(ms(200));
    }
    machines.advance(ms(500));
    assert_eq!(machines[0].game().taps, [0, 20, 0, 0]);
}

#[test]
fn a_buffered_press_is_used_once_and_only_within_its_window() {
    let mut couch = Harness::new(Tally::new(2));
    couch.tap(Key::KeyA);
    couch.advance_ticks(6);
    let player = &mut couch.game_mut().players[0];
    assert_eq!(
        [50, 100, 100].map(|window| player.consume(Act::Tap, ms(window))),
        [false, true, false]
    );
}

#[test]
fn a_search_finds_each_players_keys() {
    let search =
        tickwell::Search::new(|| Tally::new(2)).threads(1).folder(env!("CARGO_TARGET_TMPDIR"));
    let route = search.reach(|game| game.taps[0] >= 2 && game.taps[1] >= 3, ms(60_000));
    assert!(route.is_ok());
}

#[test]
fn a_game_with_too_many_actions_fails_with_the_limit() {
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Piano(tickwell_online::Players<u8>);

    impl Game for Piano {
        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.0.update(tick);
        }
    }

    let keys = (0..33).fold(Bindings::new(), |all, note| all.with(note, Key::KeyA));
    let error = Headless::new().run(Piano(tickwell_online::Players::new([keys]))).err().unwrap();
    assert_eq!(error.to_string(), "`Players` can have 32 actions, and has 33");
}
