//! A match is an ordinary recording.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tickwell::host::{Door, Loop};
use tickwell::prelude::*;
use tickwell::{Command, Harness, ManualClock, Replay};
use tickwell_online::{Online, OnlineHarness};

use crate::tally::*;

/// Five seconds of three players, of whom one leaves.
fn played() -> OnlineHarness<Tally, Act> {
    let mut machines =
        OnlineHarness::new(rough_link(5), 3, |_, online| tally(online.ticks(300), 3));
    tap_at_random(&mut machines, &[0, 1, 2], 1, ms(1500));
    machines[1].tap(Key::KeyF);
    machines[1].event(Event::MouseMoved(tickwell::Position::new(10.5, 20.0)));
    machines[1].event(Event::PadMoved(tickwell::Pad(0), tickwell::PadAxis::LeftX, 0.7));
    tap_at_random(&mut machines, &[0, 1, 2], 2, ms(1500));
    machines[2].command(Command::Exit);
    tap_at_random(&mut machines, &[0, 1], 3, ms(4000));
    machines
}

#[test]
fn every_machine_makes_the_same_recording_which_replays_to_the_same_state() {
    let machines = played();
    assert!(machines[0].recording() == machines[1].recording());
    for machine in machines.iter() {
        let replayed = Harness::replay(Tally::new(3), &machine.recording()).unwrap();
        assert_eq!((replayed.story, replayed.taps), (machine.game().story, machine.game().taps));
    }
}

#[test]
fn it_seeks_in_both_directions_and_can_be_taken_over_on_the_couch() {
    let mut replay = Harness::open_replay(|| Tally::new(3), &played()[0].recording()).unwrap();
    let mut stories = vec![0];
    while replay.step_tick() {
        stories.push(replay.game().story);
    }
    assert_eq!(stories.len(), 301);
    for tick in [17, 250, 0, 90, 300, 89] {
        replay.seek(tick);
        assert_eq!(replay.game().story, stories[tick as usize]);
    }
    replay.command(Command::TakeOver);
    replay.advance(ms(500));
    let before = replay.game().taps[1];
    replay.tap(Key::KeyB);
    replay.advance(ms(500));
    assert_eq!(replay.game().taps[1], before + 1);
    assert!(replay.ticks().abs_diff(89 + 60) <= 2, "{}", replay.ticks());
    let (game, recording) = replay.finish();
    assert_eq!(Harness::replay(Tally::new(3), &recording).unwrap().story, game.story);
}

#[test]
fn the_sample_of_a_match_still_replays() {
    let replayed =
        Harness::replay(Tally::new(3), include_bytes!("../samples/match-1.replay")).unwrap();
    assert_eq!(
        (replayed.taps, replayed.left_at),
        ([101, 80, 40, 0], [None, None, Some(167), None])
    );
}

#[test]
fn the_recording_of_a_panic_in_a_predicted_tick_meets_it_again() {
    #[derive(Clone)]
    struct Fragile(Tally);

    impl Game for Fragile {
        const STATE: State<Self> = State::part(&|it: &mut Self| &mut it.0);

        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.0.step(tick);
            assert!(self.0.taps[0] < 2, "a second tap");
        }
    }

    let mut machines = OnlineHarness::new(slow_link(), 2, |_, online| {
        online.input_delay(0).play(|| Fragile(Tally::new(2)), |it| &mut it.0.players)
    });
    machines.advance(ms(1000));
    machines[0].tap(Key::KeyA);
    machines.advance(ms(17));
    machines[0].tap(Key::KeyA);
    assert!(catch_unwind(AssertUnwindSafe(|| machines.advance(ms(100)))).is_err());
    let recording = machines[0].recording();
    let replayed = catch_unwind(|| Harness::replay(Fragile(Tally::new(2)), &recording).is_ok());
    assert_eq!(replayed.unwrap_err().downcast_ref(), Some(&"a second tap"));
}

#[test]
fn a_replay_is_refused_by_a_match_before_it_opens_a_port() {
    let door = Door::new().replay(Replay::from_bytes(played()[0].recording()).unwrap());
    let game = tally(Online::udp(9, ["127.0.0.1:9"]), 3);
    let failure = Loop::start_with(game, ManualClock::new(), Settings::new(), door).err().unwrap();
    assert!(failure.to_string().starts_with("a replay needs no network"));
}
