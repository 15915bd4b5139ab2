//! Effects, and the hooks that stay with the local player.

use tickwell::prelude::*;
use tickwell::{Harness, SaveError};
use tickwell_online::OnlineHarness;

use crate::tally::*;

#[derive(Clone, PartialEq)]
struct Sound(&'static str);

#[derive(Clone, PartialEq)]
struct Trophy(&'static str);

#[derive(Clone)]
struct Arcade {
    tally: Tally,
    sounds: Vec<&'static str>,
    trophies: Vec<&'static str>,
    refusals: u32,
    alarms: u32,
    has_exited: bool,
}

fn arcade() -> Arcade {
    let (sounds, trophies, refusals, alarms, has_exited) = Default::default();
    Arcade { tally: Tally::new(2), sounds, trophies, refusals, alarms, has_exited }
}

impl Game for Arcade {
    const STATE: State<Self> = State::part(&|it: &mut Self| &mut it.tally);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.tally.story = cx.recorded(|| 42)?;
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        match event {
            Event::Pressed(Button::Key(Key::KeyP)) if cx.is_paused() => cx.resume(),
            Event::Pressed(Button::Key(Key::KeyP)) => cx.pause(),
            Event::Pressed(Button::Key(Key::KeyR)) => {
                self.tally.players.controls()[0].bindings.bind(Act::Tap, Key::KeyZ)
            }
            Event::Pressed(Button::Key(Key::F4)) => {
                cx.load_save("quick").then(|arcade, _, outcome| {
                    arcade.refusals += u32::from(matches!(outcome, Err(SaveError::Online)));
                })
            }
            _ => return false,
        }
        true
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let before = self.tally.places[1].get();
        self.tally.step(tick);
        let crosses = |line: f32| before < line && self.tally.places[1].get() >= line;
        let news = [("tap", self.tally.players[1].pressed(Act::Tap)), ("line", crosses(30.0))];
        for (name, _) in news.into_iter().filter(|it| it.1) {
            tick.emit(Sound(name));
            tick.emit_confirmed(Trophy(name));
        }
        if self.tally.players[0].pressed(Act::Freeze) {
            tick.rewind();
            tick.restore("none");
            tick.pause();
            tick.set_speed(Speed::ZERO);
            tick.slow_motion(Speed::percent(10), ms(500));
            tick.step_ticks(5);
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.sounds.extend(std::iter::from_fn(|| frame.take_effect::<Sound>()).map(|it| it.0));
        self.trophies.extend(std::iter::from_fn(|| frame.take_effect::<Trophy>()).map(|it| it.0));
        if frame.input().pressed(Key::KeyT) {
            frame.schedule_real(Schedule::after(ms(200)), |arcade, _, _| arcade.alarms += 1);
        }
    }

    fn exit(&mut self, _: &mut Context<Self>, _: &tickwell::Report) -> Result<(), Failure> {
        self.has_exited = true;
        Ok(())
    }
}

fn begun() -> OnlineHarness<Arcade, Act> {
    let mut machines = OnlineHarness::new(slow_link().round_trip(ms(200)), 2, |_, online| {
        online.input_delay(0).play(arcade, |it| &mut it.tally.players)
    });
    machines.advance(ms(1500));
    machines
}

fn push(machines: &mut OnlineHarness<Arcade, Act>, millis: u64) {
    machines[1].press(Key::ArrowRight);
    machines.advance(ms(millis));
    machines[1].release(Key::ArrowRight);
}

#[test]
fn a_sound_comes_at_once_and_a_trophy_when_its_tick_is_confirmed() {
    let mut machines = begun();
    machines[1].tap(Key::KeyA);
    machines.advance(ms(40));
    assert_eq!((machines[1].game().sounds.len(), machines[1].game().trophies.len()), (1, 0));
    machines.advance(ms(500));
    assert!(machines.iter().all(|it| it.game().sounds == ["tap"] && it.game().trophies == ["tap"]));
}

#[test]
fn no_effect_comes_twice_however_often_its_tick_runs() {
    let mut machines = begun();
    machines.set_link(rough_link(0).round_trip(ms(200)));
    for seed in 0..100 {
        machines[1].tap(Key::KeyA);
        tap_at_random(&mut machines, &[0], seed, ms(70));
    }
    machines.advance(ms(1000));
    assert!(machines[1].report().network.unwrap().rollbacks > 50);
    assert!(
        machines.iter().all(|it| (it.game().sounds.len(), it.game().trophies.len()) == (100, 100))
    );
}

#[test]
fn what_was_only_predicted_makes_a_sound_and_wins_no_trophy() {
    let mut machines = begun();
    push(&mut machines, 460);
    machines.advance(ms(1000));
    assert_eq!(
        (&machines[0].game().sounds[..], machines[0].game().trophies.len()),
        (&["line"][..], 0)
    );
}

#[test]
fn a_sound_that_a_correction_moves_to_another_tick_is_not_played_again() {
    let mut machines = begun();
    push(&mut machines, 460);
    machines.advance(ms(50));
    push(&mut machines, 200);
    machines.advance(ms(1000));
    assert!(
        machines.iter().all(|it| it.game().sounds == ["line"] && it.game().trophies == ["line"])
    );
}

#[test]
fn on_the_couch_a_confirmed_effect_comes_at_once() {
    let mut couch = Harness::new(arcade());
    couch.tap(Key::KeyB);
    couch.advance_ticks(1);
    assert_eq!(couch.game().trophies, ["tap"]);
}

#[test]
fn a_pause_takes_the_players_hands_off_the_controls_and_the_match_goes_on() {
    let mut machines = begun();
    machines[1].press(Key::ArrowRight);
    machines[1].tap(Key::KeyP);
    machines.advance(ms(50));
    machines[1].tap(Key::KeyA);
    let before = machines[0].report().ticks;
    tap_at_random(&mut machines, &[0], 0, ms(1050));
    assert!(machines[0].report().ticks - before >= 60);
    assert_eq!(
        (machines[0].game().tally.taps[1], machines[0].game().tally.places[1].get()),
        (0, 0.0)
    );
    machines[1].tap(Key::KeyP);
    machines.advance(ms(500));
    assert!(machines[0].game().tally.players[1].held(Act::Push));
}

#[test]
fn no_hook_can_load_rewind_or_slow_the_match_and_its_replay_agrees() {
    let mut machines = begun();
    let before = machines[0].report().ticks;
    machines[0].tap(Key::KeyF);
    machines[1].tap(Key::F4);
    tap_at_random(&mut machines, &[0, 1], 0, ms(1050));
    assert!((machines[0].report().ticks - before).abs_diff(63) <= 2);
    assert_eq!(machines[1].game().refusals, 1);
    machines[0].command(tickwell::Command::Exit);
    machines.advance(ms(100));
    assert!(machines[0].game().has_exited);
    let replayed = Harness::replay(arcade(), &machines[0].recording()).unwrap();
    assert_eq!(replayed.tally.story, machines[0].game().tally.story);
}

#[test]
fn new_bindings_and_real_time_timers_outlast_rollbacks() {
    let mut machines = begun();
    machines[0].tap(Key::KeyR);
    machines[0].tap(Key::KeyT);
    tap_at_random(&mut machines, &[1], 0, ms(1000));
    machines[0].tap(Key::KeyZ);
    machines.advance(ms(500));
    assert_eq!((machines[1].game().tally.taps[0], machines[0].game().alarms), (1, 1));
}
