//! Rewinding in live play, and drawing stored states.

use std::time::Duration;

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::busy_game::*;
use crate::rig::*;

/// The hook in which a game asks for a rewind.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Hook {
    BeforeTick,
    Tick,
    Frame,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Walker {
    x: Interpolated<f32>,
    luggage: Vec<u64>,
}

/// Walks by one in each tick, so `x` is the tick's number. R rewinds, and P pauses.
#[derive(Clone)]
struct Sands<const SECONDS: u64> {
    walker: Walker,
    hook: Hook,
    steps_heard: u32,
}

impl<const SECONDS: u64> Game for Sands<SECONDS> {
    const STATE: State<Self> = State::part(&|it: &mut Self| &mut it.walker).history(secs(SECONDS));

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        match () {
            () if *event == Event::press(Key::KeyP) => cx.pause(),
            () if *event == Event::press(Key::KeyB) => cx.rewind(),
            () => {}
        }
        false
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        if self.hook == Hook::BeforeTick && input.held(Key::KeyR) {
            cx.rewind();
        }
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        tick.emit("step");
        if self.hook == Hook::Tick && tick.input().held(Key::KeyR) {
            tick.rewind();
        }
        self.walker.x.set(tick, self.walker.x.get() + 1.0);
        assert_eq!(self.walker.x.get(), tick.number() as f32);
        if tick.input().held(Key::KeyS) {
            self.walker.luggage.fill_with(|| tick.random().next_u64());
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        if self.hook == Hook::Frame && frame.input().held(Key::KeyR) {
            frame.rewind();
        }
        while frame.take_effect::<&str>().is_some() {
            self.steps_heard += 1;
        }
    }
}

impl<const SECONDS: u64> Draw<f32> for Sands<SECONDS> {
    fn draw(&self, x: &mut f32, frame: &Frame) {
        *x = self.walker.x.at(frame);
    }
}

/// Asks for the place of the ghost some time ago.
struct Ghost(Duration, Option<(f32, Duration)>);

impl<const SECONDS: u64> Draw<Ghost> for Sands<SECONDS> {
    fn draw(&self, ghost: &mut Ghost, frame: &Frame) {
        let seen = frame.past::<Walker>(ghost.0);
        ghost.1 = seen.map(|(walker, then)| (walker.x.at(&then), then.now().since_start()));
    }
}

fn new_sands<const SECONDS: u64>(hook: Hook, bytes: usize) -> Sands<SECONDS> {
    Sands {
        walker: Walker { luggage: vec![0; bytes / 8], ..Walker::default() },
        hook,
        steps_heard: 0,
    }
}

fn sands<const SECONDS: u64>(hook: Hook, frames: u32) -> Harness<Sands<SECONDS>> {
    Harness::with_settings(new_sands(hook, 1000), at_fps(frames).tick_rate(Rate::hz(50)))
}

#[test]
fn a_held_key_runs_the_game_backwards_as_far_as_the_history_goes_and_play_goes_on_from_there() {
    // A tick that asks for a rewind has pushed the oldest state out already.
    for (hook, oldest) in [(Hook::BeforeTick, 399.0), (Hook::Tick, 400.0)] {
        let mut play = sands::<2>(hook, 50);
        play.advance_ticks(500);
        play.press(Key::KeyR);
        play.advance_ticks(30);
        assert_eq!(play.game().walker.x.get(), 470.0);
        play.advance_ticks(500);
        assert_eq!(play.game().walker.x.get(), oldest);
        play.release(Key::KeyR);
        play.advance_ticks(10);
        assert_eq!((play.game().walker.x.get(), play.report().ticks), (oldest + 10.0, 1040));
        assert_eq!(play.game().steps_heard, 510);
    }
}

#[test]
fn a_rewind_from_the_frame_hook_has_the_true_speed_at_any_frame_rate_paused_or_not() {
    for (frames, pauses) in [25, 50, 144].into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut play = sands::<10>(Hook::Frame, frames);
        play.advance(secs(5));
        if pauses {
            play.tap(Key::KeyP);
            play.advance(secs(1));
        }
        play.press(Key::KeyR);
        play.advance_frames(1);
        let from = play.game().walker.x.get();
        play.advance(secs(2));
        let back = from - play.game().walker.x.get();
        assert!((98.0..=101.0).contains(&back), "{back} ticks at {frames} fps, paused: {pauses}");
    }
}

#[test]
fn each_rewind_in_a_pause_shows_one_tick_earlier() {
    let mut play = sands::<10>(Hook::Tick, 144);
    play.advance_ticks(100);
    play.tap(Key::KeyP);
    for place in [99.0, 98.0, 97.0] {
        play.tap(Key::KeyB);
        play.advance(ms(300));
        let mut x = 0.0;
        play.draw(&mut x);
        assert_eq!(x, place);
    }
}

#[test]
fn rewinding_is_drawn_smoothly_and_never_forwards() {
    for (hook, oldest) in [(Hook::BeforeTick, 49.0), (Hook::Tick, 50.0)] {
        let mut play = sands::<1>(hook, 200);
        play.advance(secs(2));
        play.press(Key::KeyR);
        play.advance_ticks(1);
        let drawn = [(); 300].map(|()| {
            play.advance_frames(1);
            let mut x = 0.0;
            play.draw(&mut x);
            x
        });
        let steps: Vec<f32> = drawn.windows(2).map(|pair| pair[0] - pair[1]).collect();
        assert!(steps[..190].iter().all(|step| (step - 0.25).abs() < 0.001), "{steps:?}");
        assert!(steps.iter().all(|step| (0.0..0.251).contains(step)), "{drawn:?}");
        assert_eq!(drawn[299], oldest);
    }
}

#[test]
fn a_history_keeps_within_its_memory_and_a_replay_forgets_the_same_states() {
    let new_game = || new_sands::<60>(Hook::BeforeTick, 1 << 20);
    let mut play = Harness::new(new_game());
    play.press(Key::KeyS);
    play.advance_ticks(80);
    play.press(Key::KeyR);
    play.advance_ticks(80);
    let kept = 80.0 - play.game().walker.x.get();
    assert!((48.0..=54.0).contains(&kept), "{kept} states of 1 MiB");
    let (played, recording) = play.finish();
    assert_eq!(Harness::replay(new_game(), &recording).unwrap().walker.x, played.walker.x);
}

#[test]
fn a_game_with_a_large_history_still_seeks_from_the_nearest_copy() {
    let new_game = || new_sands::<60>(Hook::Tick, 20_000);
    let mut play = Harness::new(new_game());
    play.press(Key::KeyS);
    play.advance_ticks(100);
    play.press(Key::KeyR);
    play.advance_ticks(50);
    play.release(Key::KeyR);
    play.advance_ticks(1850);
    let mut replay = Harness::open_replay(new_game, &play.finish().1).unwrap();
    replay.seek(2000);
    let ticks_run = |replay: &Harness<_>| {
        replay.report().accounts().iter().find(|it| it.name == "tick").unwrap().cost.count()
    };
    for (tick, place, most) in [(1900, 1800.0, 300), (140, 60.0, 300), (1000, 900.0, 300)] {
        let before = ticks_run(&replay);
        replay.seek(tick);
        assert_eq!(replay.game().walker.x.get(), place);
        assert!(ticks_run(&replay) - before <= most, "{} ticks", ticks_run(&replay) - before);
    }
}

#[test]
fn a_large_state_is_copied_less_often_and_still_rewinds_at_its_true_speed() {
    for hook in [Hook::BeforeTick, Hook::Tick] {
        let mut play = Harness::new(new_sands::<60>(hook, 5 << 20));
        play.advance_ticks(60);
        let copies =
            play.report().accounts().iter().find(|it| it.name == "history").unwrap().cost.count();
        assert_eq!(copies, 20);
        play.press(Key::KeyR);
        for ticks in 1..=30 {
            play.advance_ticks(1);
            let back = 60.0 - play.game().walker.x.get();
            assert!(
                (ticks as f32..ticks as f32 + 3.0).contains(&back),
                "{back} in {ticks} by {hook:?}"
            );
        }
    }
}

#[test]
fn a_past_state_is_drawn_at_any_time_between_its_ticks() {
    let mut play = sands::<1>(Hook::Tick, 50);
    play.advance_ticks(101);
    let mut x = 0.0;
    play.draw(&mut x);
    let mut at = |ago| {
        let mut ghost = Ghost(ms(ago), None);
        play.draw(&mut ghost);
        ghost.1
    };
    let then = |ago: f32| Some((x - ago / 20.0, ms((x * 20.0 - ago) as u64)));
    assert_eq!([20, 995, 1000, 1030].map(&mut at), [then(20.0), then(995.0), then(1000.0), None]);
}

/// A busy game that saves on S, loads on L, and rewinds while R is held.
fn time_traveller() -> Busy {
    Busy::new(|input, cx| {
        if input.pressed(Key::KeyS) {
            cx.save("quick");
        }
        if input.pressed(Key::KeyL) {
            cx.load_save("quick");
        }
        if input.held(Key::KeyR) {
            cx.rewind();
        }
    })
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_run_with_loads_rewinds_and_hit_stops_replays_exactly_and_at_any_frame_rate(
        seed: u64,
        frames in 20..200_u32,
        story in prop::collection::vec((0..4_usize, 0..200_000_u64, 0..200_000_u64), 8..16),
    ) {
        let mut play = Harness::with_settings(time_traveller(), at_fps(frames).seed(seed));
        let keys = [Key::KeyS, Key::KeyL, Key::KeyR, Key::Space];
        for (key, held, pause) in [(0, 50_000, 50_000), (2, 50_000, 1), (1, 1, 1)].into_iter().chain(story) {
            play.press(keys[key]);
            play.advance(Duration::from_micros(held));
            play.release(keys[key]);
            play.advance(Duration::from_micros(pause));
        }
        let ticks = play.report().ticks;
        let (played, recording) = play.finish();
        prop_assert!(played.sums.values().any(|runs| runs.len() > 1));
        prop_assert_eq!(Harness::replay(time_traveller(), &recording).unwrap().sums, played.sums);
        prop_assert_eq!(check_determinism(time_traveller, &recording).unwrap(), ticks);
    }

    #[test]
    fn after_a_rewind_the_same_input_gives_the_same_future(seed: u64, back in 1..40_u64) {
        let mut play = Harness::with_settings(time_traveller(), Settings::new().seed(seed));
        play_to(&mut play, 100, 1);
        play.press(Key::KeyR);
        play.advance_ticks(back + 5);
        play.release(Key::KeyR);
        play_to(&mut play, 100, 2);
        prop_assert!(play.game().sums.values().all(|runs| runs.iter().all(|sum| *sum == runs[0])));
    }
}

/// Has a real-time timer, and goes between two snapshots on J.
#[derive(Clone, Default)]
struct Traveller {
    ticks: u64,
    is_away: bool,
    beats: u32,
}

impl Game for Traveller {
    const STATE: State<Self> = State::part(&|it: &mut Self| &mut it.ticks).history(secs(2));

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.schedule_real(Schedule::every_millis(50), |it, _, _| it.beats += 1);
        cx.snapshot("true");
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.ticks += 1;
        if tick.input().pressed(Key::KeyJ) {
            tick.snapshot(self.is_away.to_string());
            self.is_away ^= true;
            tick.restore(self.is_away.to_string());
        }
        if tick.input().held(Key::KeyR) {
            tick.rewind();
        }
    }
}

fn traveller(frames: u32) -> Harness<Traveller> {
    let game = Traveller::default();
    let mut play = Harness::with_settings(game, at_fps(frames));
    play.advance(secs(10));
    play
}

#[test]
fn a_jump_in_either_direction_costs_a_history_nothing() {
    let mut play = traveller(60);
    for _ in 0..2 {
        play.tap(Key::KeyJ);
        play.advance_ticks(3);
    }
    play.press(Key::KeyR);
    play.advance(secs(3));
    assert!((485..=490).contains(&play.game().ticks), "{}", play.game().ticks);
}

#[test]
fn real_time_timers_wait_while_the_game_runs_backwards_at_any_frame_rate() {
    for frames in [30, 60, 144] {
        let mut play = traveller(frames);
        play.press(Key::KeyR);
        play.advance_ticks(2);
        let beats = play.game().beats;
        play.advance(secs(1));
        assert_eq!(play.game().beats, beats);
        play.release(Key::KeyR);
        play.advance(secs(1));
        assert!(play.game().beats.abs_diff(beats + 20) <= 1);
    }
}
