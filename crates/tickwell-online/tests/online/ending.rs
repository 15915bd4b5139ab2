//! Interruptions, players who go, and spectators.

use tickwell::prelude::*;
use tickwell::{Command, Harness};
use tickwell_online::{Connection, OnlineError, OnlineHarness};

use crate::tally::*;

#[test]
fn an_interruption_is_told_and_the_taps_made_during_it_all_count() {
    let mut machines = begun(rough_link(0), 2);
    machines.set_connected(1, false);
    let taps = tap_at_random(&mut machines, &[0, 1], 0, ms(3000));
    assert_eq!(machines[0].game().players.connection(1), Connection::Interrupted);
    machines.set_connected(1, true);
    machines.advance(ms(2000));
    assert_eq!(machines[0].game().players.connection(1), Connection::Connected);
    assert_eq!([machines[0].game().taps, machines[1].game().taps], [taps; 2]);
}

/// Each survivor has received another number of the lost machine's inputs, and the host of the spectator
/// is among those that go.
#[test]
fn the_others_play_on_from_one_tick_whoever_leaves_or_times_out_and_lose_no_tap() {
    for seed in 0..48 {
        let count = 2 + seed as usize % 3;
        let (goes, by_choice) = (seed as usize / 6 % count, seed / 3 % 2 == 0);
        let mut machines =
            OnlineHarness::new(rough_link(seed).loss(0.15), count + 1, |number, online| {
                tally(online.local_players(usize::from(number < count)).timeout(ms(1500)), count)
            });
        machines.advance(ms(1500));
        let all = Vec::from_iter(0..count);
        let before = tap_at_random(&mut machines, &all, seed, ms(700));
        if by_choice {
            machines[goes].command(Command::Exit)
        } else {
            machines.set_connected(goes, false)
        }
        let stay = Vec::from_iter((0..count).filter(|it| *it != goes));
        let after = tap_at_random(&mut machines, &stay, seed, ms(3000));
        machines.advance(ms(1500));

        let first = machines[stay[0]].game();
        assert!(first.left_at[goes].is_some(), "seed {seed}");
        for machine in stay.iter().chain([&count]).map(|it| &machines[*it]) {
            let game = machine.game();
            assert_eq!((game.left_at, game.taps), (first.left_at, first.taps), "seed {seed}");
            assert!(
                stay.iter().all(|it| game.taps[*it] == before[*it] + after[*it]),
                "seed {seed}"
            );
            let told = if by_choice { Connection::Left } else { Connection::TimedOut };
            assert_eq!(game.players.connection(goes), told, "seed {seed}");
            assert!(!machine.has_ended() && machine.report().ticks > 240, "seed {seed}");
        }
    }
}

#[test]
fn two_of_four_may_go_at_nearly_the_same_time() {
    for seed in 0..40 {
        let mut machines = begun(rough_link(seed), 4);
        machines.set_connected(0, false);
        let taps = tap_at_random(&mut machines, &[2, 3], seed, ms(4900 + 10 * seed));
        machines[1].command(Command::Exit);
        machines.advance(ms(2500));
        for machine in &machines[2..] {
            assert_eq!(machine.game().taps, taps, "seed {seed}");
            assert_eq!(machine.game().left_at.map(|it| it.is_some()), [true, true, false, false]);
        }
    }
}

#[test]
fn all_machines_end_after_the_chosen_tick_with_the_same_state() {
    for seed in 0..20 {
        let mut machines = OnlineHarness::new(rough_link(seed), 4, |number, online| {
            tally(online.local_players(usize::from(number < 3)).ticks(100), 3)
        });
        tap_at_random(&mut machines, &[0, 1, 2], seed, ms(3500));
        for machine in machines.iter() {
            assert!(machine.has_ended(), "seed {seed}");
            assert_eq!((machine.report().ticks, machine.checksum()), (100, machines[0].checksum()));
            assert_eq!(machine.game().left_at, [None; 4]);
        }
    }
}

#[test]
fn a_machine_with_more_ticks_to_play_goes_on_alone() {
    let mut machines = OnlineHarness::new(rough_link(0), 2, |number, online| {
        tally(online.ticks([60, 200][number]), 2)
    });
    machines.advance(ms(5000));
    assert_eq!(
        [0, 1].map(|it| (machines[it].has_ended(), machines[it].report().ticks)),
        [(true, 60), (true, 200)]
    );
}

#[test]
fn an_exit_in_a_tick_ends_the_match_only_once_it_is_confirmed() {
    /// It ends when player 1 has pushed for 30 ticks.
    #[derive(Clone)]
    struct Race(Tally);

    impl Game for Race {
        const STATE: State<Self> = State::part(&|race: &mut Self| &mut race.0);

        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.0.step(tick);
            if self.0.places[1].get() >= 30.0 {
                tick.exit();
            }
        }
    }

    let mut machines = OnlineHarness::new(slow_link().round_trip(ms(200)), 2, |_, online| {
        online.input_delay(0).play(|| Race(Tally::new(2)), |it| &mut it.0.players)
    });
    machines.advance(ms(1500));
    for (held, ends) in [(460, false), (100, true)] {
        machines[1].press(Key::ArrowRight);
        machines.advance(ms(held));
        machines[1].release(Key::ArrowRight);
        machines.advance(ms(1000));
        assert!(machines.iter().all(|it| it.has_ended() == ends));
    }
    assert_eq!(machines[0].report().ticks, machines[1].report().ticks);
    let replayed = Harness::replay(Race(Tally::new(2)), &machines[0].recording()).unwrap();
    assert_eq!(replayed.0.places[1].get(), 30.0);
}

fn with_spectator(seed: u64) -> OnlineHarness<Tally, Act> {
    let mut machines = OnlineHarness::new(rough_link(seed), 3, |number, online| {
        tally(online.local_players(usize::from(number < 2)), 2)
    });
    machines.advance(ms(3000));
    machines
}

#[test]
fn a_spectator_sees_only_confirmed_ticks_and_ends_when_the_players_have() {
    let mut machines = with_spectator(0);
    let waits = machines[2].report().network.unwrap().waits;
    let taps = tap_at_random(&mut machines, &[0, 1, 2], 0, ms(20_000));
    let network = machines[2].report().network.unwrap();
    assert!(network.rollbacks == 0 && network.waits - waits < 6, "{network:?}");
    machines.advance(ms(1000));
    (0..2).for_each(|number| machines[number].command(Command::Exit));
    machines.advance(ms(1000));
    assert!(machines[2].has_ended());
    assert_eq!(machines[2].game().taps, [taps[0], taps[1], 0, 0]);
}

#[test]
fn a_spectator_that_is_cut_off_holds_nobody_up_and_is_told_if_that_was_too_long() {
    for (outage, is_lost) in [(600, false), (1500, true), (20_000, true)] {
        let mut machines = with_spectator(1);
        machines.set_connected(2, false);
        machines.advance_past_failures(ms(outage));
        machines.set_connected(2, true);
        machines.advance_past_failures(ms(12_000));
        assert!(
            machines[..2]
                .iter()
                .all(|it| !it.has_ended() && it.report().network.unwrap().waits < 3)
        );
        match is_lost {
            true => assert!(matches!(error_of(&machines[2]), OnlineError::LostTheMatch(_))),
            false => assert!(machines[0].report().ticks - machines[2].report().ticks < 20),
        }
    }
}

#[test]
fn a_spectator_follows_players_whose_inputs_have_nothing_in_common() {
    let mut machines = with_spectator(2);
    machines[0].event(Event::MouseMoved(tickwell::Position::new(300.0, 200.0)));
    machines[1].event(Event::PadMoved(tickwell::Pad(0), tickwell::PadAxis::LeftX, 0.6));
    let taps = tap_at_random(&mut machines, &[0, 1], 0, ms(2000));
    machines.advance(ms(1000));
    let game = machines[2].game();
    assert_eq!((game.taps, game.players[0].pointer()), (taps, Some(Vec2::new(300.0, 200.0))));
}

#[test]
fn a_machine_that_receives_nothing_does_not_part_the_others() {
    for seed in 0..12 {
        let count = 3 + seed as usize % 2;
        let mut machines = begun(rough_link(seed), count);
        for other in 1..count {
            machines.set_reachable(other, 0, false);
            machines.advance(ms(20 * (seed / 2)));
        }
        let stay = Vec::from_iter(1..count);
        let taps = tap_at_random(&mut machines, &stay, seed, ms(3000));
        machines.advance(ms(9000));
        for machine in &machines[1..] {
            let left = machine.game().left_at.map(|it| it.is_some());
            assert_eq!(
                (machine.game().taps, left),
                (taps, [true, false, false, false]),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn of_two_machines_that_cannot_reach_each_other_one_plays_on_with_the_third() {
    for seed in 0..8 {
        let mut machines = begun(rough_link(seed), 3);
        machines.set_reachable(0, 1, false);
        machines.set_reachable(1, 0, false);
        machines.advance(ms(9000));
        let before = machines[2].report().ticks;
        machines.advance(ms(1000));
        assert!(machines[2].report().ticks - before > 55, "seed {seed}");
        assert_eq!(machines[2].game().left_at.iter().flatten().count(), 1, "seed {seed}");
    }
}

#[test]
fn a_machine_that_stood_still_beyond_the_timeout_is_told_that_the_others_have_played_on() {
    for (count, stall, is_dropped) in [(2, 7000, true), (3, 60_000, true), (3, 4000, false)] {
        let mut machines = begun(rough_link(0), count);
        machines[1].stall(ms(stall));
        machines.advance_past_failures(ms(stall + 8000));
        assert_eq!(machines[0].game().left_at[1].is_some(), is_dropped);
        assert_eq!(machines[1].has_ended(), is_dropped);
        assert!(!is_dropped || matches!(error_of(&machines[1]), OnlineError::Dropped));
    }
    let mut machines = begun(rough_link(0), 2);
    machines.iter_mut().for_each(|it| it.stall(ms(9000)));
    machines.advance(ms(15_000));
    assert!(machines.iter().all(|it| it.game().left_at == [None; 4] && it.report().ticks > 400));
}
