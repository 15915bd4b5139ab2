//! Rewinding in live play, and drawing stored states.

use std::time::Duration;

use proptest::prelude::*;
use tickwell_core::*;

use crate::busy_game::*;
use crate::rig::*;

#[derive(Clone, Default)]
struct Walker {
    x: Interpolated<f32>,
    luggage: Vec<u8>,
}

/// Walks by one in each tick, so `x` is the tick's number.
struct Sands {
    walker: Walker,
    history: History<Walker>,
}

impl Game for Sands {
    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        match input.held(Key::KeyR) {
            true => self.history.rewind(&mut self.walker, cx)?,
            false => self.history.record(&self.walker, cx)?,
        }
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.walker.x.set(tick, self.walker.x.get() + 1.0);
        assert_eq!(self.walker.x.get(), tick.number() as f32);
    }
}

impl Draw<f32> for Sands {
    fn draw(&self, x: &mut f32, frame: &Frame) {
        *x = self.walker.x.at(frame);
    }
}

/// Asks for the place of the ghost at a time.
struct Ghost(Duration, Option<(f32, Duration)>);

impl Draw<Ghost> for Sands {
    fn draw(&self, ghost: &mut Ghost, frame: &Frame) {
        let seen = self.history.play(ghost.0, frame);
        ghost.1 = seen.map(|(walker, then)| (walker.x.at(&then), then.now().since_start()));
    }
}

fn sands(history: History<Walker>, frames: u32) -> Harness<Sands> {
    let walker = Walker { luggage: vec![0; 10_000], ..Walker::default() };
    Harness::with_settings(Sands { walker, history }, at_fps(frames).tick_rate(Rate::hz(50)))
}

#[test]
fn a_held_key_runs_the_game_backwards_as_far_as_the_history_goes_and_play_goes_on_from_there() {
    let mut play = sands(History::new(secs(2)), 50);
    play.advance_ticks(500);
    play.press(Key::KeyR);
    play.advance_ticks(30);
    assert_eq!(play.game().walker.x.get(), 470.0);
    play.advance_ticks(500);
    assert_eq!(play.game().walker.x.get(), 399.0);
    play.release(Key::KeyR);
    play.advance_ticks(10);
    assert_eq!((play.game().walker.x.get(), play.report().ticks), (409.0, 1040));
}

#[test]
fn rewinding_is_drawn_smoothly_and_never_forwards() {
    let mut play = sands(History::new(secs(1)), 200);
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
    assert!(
        steps.iter().all(|step| (0.0..0.251).contains(step)) && drawn[299] == 49.0,
        "{drawn:?}"
    );
}

#[test]
fn a_history_keeps_within_its_memory() {
    let history = History::new(secs(60)).within(1_000_000, |walker: &Walker| walker.luggage.len());
    let mut play = sands(history, 50);
    play.advance(secs(20));
    let states = play.game().history.length().as_millis() / 20 + 1;
    assert!((90..100).contains(&states), "{states}");
}

#[test]
fn a_stored_state_is_drawn_at_any_time_between_its_ticks() {
    let mut play = sands(History::new(secs(1)), 50);
    play.advance_ticks(101);
    let mut at = |elapsed| {
        let mut ghost = Ghost(ms(elapsed), None);
        play.draw(&mut ghost);
        ghost.1
    };
    assert_eq!(
        [0, 5, 1000, 1001].map(&mut at),
        [Some((50.0, ms(1000))), Some((50.25, ms(1005))), Some((100.0, ms(2000))), None]
    );
}

/// A busy game that saves on S, loads on L, and rewinds while R is held.
fn time_traveller() -> Busy {
    let mut history = History::new(secs(1));
    let mut file = None;
    Busy::new(move |level, input, cx| {
        if input.pressed(Key::KeyS) {
            let save = cx.make_save(1, &postcard::to_allocvec(level)?)?;
            cx.recorded(|| file = Some(save))?;
        }
        if input.pressed(Key::KeyL)
            && let Some(save) = cx.recorded(|| file.clone())?
        {
            *level = cx.load_save(&save, 1, |_, state| postcard::from_bytes(state))?;
        }
        match input.held(Key::KeyR) {
            true => Ok(history.rewind(level, cx)?),
            false => Ok(history.record(level, cx)?),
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
struct Traveller {
    history: History<()>,
    other: Option<Snapshot<()>>,
    beats: u32,
}

impl Game for Traveller {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.schedule_real(Schedule::every_millis(50), |it, _, _| it.beats += 1);
        self.other = Some(cx.snapshot(&())?);
        Ok(())
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        if input.pressed(Key::KeyJ) {
            let other = self.other.replace(cx.snapshot(&())?);
            cx.restore(&other.unwrap())?;
        }
        match input.held(Key::KeyR) {
            true => Ok(self.history.rewind(&mut (), cx)?),
            false => Ok(self.history.record(&(), cx)?),
        }
    }
}

fn traveller(frames: u32) -> Harness<Traveller> {
    let game = Traveller { history: History::new(secs(2)), other: None, beats: 0 };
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
        assert!(play.game().history.length() > ms(1950));
    }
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
