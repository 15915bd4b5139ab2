//! Default settings on the displays that players have: no delay, no step back, and the same run.

use std::time::Duration;

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use tickwell_core::host::*;
use tickwell_core::*;

use crate::rig::*;
use crate::simulated::{WAYS, Way, assert_near, us};

const RATES: [f64; 8] = [59.94, 60.0, 75.0, 119.88, 120.0, 144.0, 165.0, 240.0];
const PAD: Pad = Pad(0);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Square<const DECLARES: bool> {
    x: Interpolated<f64>,
    /// These move by one for each press, and for each tick.
    steps: Interpolated<f64>,
    time: Interpolated<f64>,
    /// A hash of every event so far, with its tick and its moment in that.
    heard: u64,
    #[serde(skip)]
    look_ahead: Option<bool>,
}

impl<const DECLARES: bool> Game for Square<DECLARES> {
    const STATE: State<Self> = if DECLARES { State::whole() } else { State::NONE };

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.look_ahead.take().into_iter().for_each(|on| cx.set_look_ahead(on));
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let input = tick.input();
        let push =
            input.axis(Key::ArrowLeft, Key::ArrowRight) + input.pad_axis(PAD, PadAxis::LeftX);
        self.x.set(tick, self.x.get() + f64::from(push));
        self.steps.set(tick, self.steps.get() + f64::from(input.presses(Key::ArrowRight)));
        self.time.set(tick, tick.number() as f64);
        for timed in input.events() {
            self.heard = checksum(&(self.heard, tick.number(), timed.at, &timed.event)).unwrap();
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Display {
    hz: f64,
    /// How far into a refresh the game starts.
    phase: f64,
    way: Way,
}

#[derive(Clone, Copy, Debug)]
struct Picture {
    /// When its frame began.
    began: Duration,
    x: f64,
    steps: f64,
    time: f64,
}

/// Plays the events at their moments, and for another second.
fn play<const DECLARES: bool>(
    display: Display,
    settings: Settings,
    events: &[(Duration, Event)],
) -> (Square<DECLARES>, Vec<Picture>) {
    play_from(Square::default(), display, settings, events)
}

fn play_from<const DECLARES: bool>(
    square: Square<DECLARES>,
    Display { hz, phase, way }: Display,
    settings: Settings,
    events: &[(Duration, Event)],
) -> (Square<DECLARES>, Vec<Picture>) {
    let clock = ManualClock::new();
    let (mut game, journal) = recording(square.clone(), &clock, settings);
    game.set_display(Some(Rate::hz(hz.round() as u32)));
    let end = RealInstant::ZERO + events.last().unwrap().0 + secs(1);
    let (mut events, mut pictures) = (events.iter().peekable(), vec![]);
    let (mut noise, mut unreported) = (Random::new(2), None);
    while let Wake::At(deadline) = game.next_frame()
        && clock.now() < end
    {
        clock.set(deadline.max(clock.now()) + us(noise.range(0..20) as u64));
        let began = clock.now().since_start();
        while let Some((at, event)) = events.next_if(|(at, _)| *at <= began) {
            game.event_at(RealInstant::ZERO + *at, event.clone());
        }
        game.frame(|it, frame| {
            let [x, steps, time] = [it.x, it.steps, it.time].map(|value| value.at(frame));
            pictures.push(Picture { began, x, steps, time });
            clock.advance(us(noise.range(1000..2000) as u64));
        });
        let count = (clock.now().since_start().as_secs_f64() * hz + phase).ceil();
        let vblank = RealInstant::ZERO + Duration::from_secs_f64((count - phase) / hz);
        if way == Way::Blocking {
            clock.set(vblank + us(noise.range(0..100) as u64));
            game.presented(clock.now());
        } else if let Some((at, count)) = unreported.replace((vblank, count as u64)) {
            game.vblank(at, Some(count));
        }
    }
    let played = game.game().clone();
    game.finish();
    assert_eq!(Harness::replay(square, &journal.to_bytes()).unwrap(), played);
    (played, pictures)
}

fn taps(count: usize) -> Vec<(Duration, Event)> {
    let (mut random, mut at) = (Random::new(1), secs(3));
    let mut tap = |_| {
        at += us(random.range(100_000..150_000) as u64);
        [(at, Event::press(Key::ArrowRight)), (at + ms(35), Event::release(Key::ArrowRight))]
    };
    (0..count).flat_map(&mut tap).collect()
}

/// By how many milliseconds a step is half made later than a plain loop would show all of it.
fn mean_delay(events: &[(Duration, Event)], pictures: &[Picture]) -> f64 {
    let delays = events.iter().step_by(2).zip(0..).map(|((pressed, _), nth)| {
        let plain = pictures.partition_point(|it| it.began < *pressed);
        let seen = pictures[plain..].iter().find(|it| it.steps >= f64::from(nth) + 0.5).unwrap();
        (seen.began - pictures[plain].began).as_secs_f64() * 1e3
    });
    delays.sum::<f64>() / (events.len() / 2) as f64
}

fn displays(rates: &[f64]) -> impl Iterator<Item = Display> {
    let phases = [0.0, 0.13, 0.4, 0.7, 0.95].into_iter().zip(WAYS.into_iter().cycle());
    rates
        .iter()
        .flat_map(move |&hz| phases.clone().map(move |(phase, way)| Display { hz, phase, way }))
}

#[test]
fn a_game_that_declares_its_state_is_within_2_ms_of_a_plain_loop_on_any_display() {
    let taps = taps(400);
    for display in displays(&RATES) {
        let pictures = play::<true>(display, Settings::new(), &taps).1;
        let delay = mean_delay(&taps, &pictures);
        assert!(delay < 2.0, "{delay} ms on {display:?}");
        let steps =
            pictures[200..].windows(2).map(|it| (it[1].time - it[0].time) * display.hz / 60.0);
        let errors: Vec<_> = steps.map(|step| (step - 1.0).abs()).collect();
        let unevenness = errors.iter().sum::<f64>() / errors.len() as f64;
        assert!(unevenness < 0.02, "{unevenness} on {display:?}");
    }
}

#[test]
fn a_game_that_declares_nothing_is_kept_in_phase_at_the_television_rates_at_its_exact_speed() {
    let taps = taps(800);
    for display in displays(&[59.94, 119.88]) {
        let pictures = play::<false>(display, Settings::new(), &taps).1;
        // With two frames a tick and no guess, half of all presses must wait a frame for their tick.
        let least = if display.hz > 100.0 { 500.0 / display.hz } else { 0.0 };
        let delay = mean_delay(&taps, &pictures);
        assert!(delay < least + 1.0, "{delay} ms on {display:?}");
        for pair in pictures[200..].windows(2) {
            assert_near(pair[1].time, pair[1].began.as_secs_f64() * 60.0, 2.0);
            assert_near((pair[1].time - pair[0].time) * display.hz / 60.0, 1.0, 0.06);
        }
    }
}

#[test]
fn motion_is_even_for_as_long_as_a_key_is_held() {
    let hold =
        [(secs(3), Event::press(Key::ArrowRight)), (secs(6), Event::release(Key::ArrowRight))];
    for display in displays(&RATES) {
        let pictures = play::<true>(display, Settings::new(), &hold).1;
        let held: Vec<_> =
            pictures.iter().filter(|it| (ms(3500)..secs(6)).contains(&it.began)).collect();
        for pair in held.windows(2) {
            assert_near((pair[1].x - pair[0].x) * display.hz / 60.0, 1.0, 0.03);
        }
    }
}

#[test]
fn so_it_is_in_a_game_that_takes_a_snapshot_or_a_recorded_value_in_every_tick() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Diarist(Interpolated<f64>, bool);

    impl Game for Diarist {
        const STATE: State<Self> = State::whole();

        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.0.set(tick, tick.number() as f64);
            if self.1 { _ = tick.recorded(|| 1) } else { _ = tick.snapshot("now") }
        }
    }

    impl Draw<Vec<f64>> for Diarist {
        fn draw(&self, drawn: &mut Vec<f64>, frame: &Frame) {
            drawn.push(self.0.at(frame));
        }
    }
    for records in [false, true] {
        let mut play =
            Harness::with_settings(Diarist(Interpolated::default(), records), at_fps(144));
        let mut drawn = vec![];
        play.advance(secs(1));
        for _ in 0..3000 {
            play.advance_frames(1);
            play.draw(&mut drawn);
        }
        let is_uneven = |pair: &&[f64]| ((pair[1] - pair[0]) * 2.4 - 1.0).abs() > 0.06;
        let uneven = drawn.windows(2).filter(is_uneven).count();
        assert!(uneven <= if records { 30 } else { 0 }, "{uneven}");
        assert!(drawn.is_sorted());
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    /// The moments are whole milliseconds, so that many lie just where a tick ends.
    #[test]
    fn the_same_key_times_give_the_same_run_and_the_square_never_steps_back(
        holds in prop::collection::vec((any::<bool>(), 0..120_u64, 1..120_u64), 20..40),
        phase in prop_oneof![Just(0.0), 0.0..1.0],
    ) {
        let (mut at, mut events) = (ms(700), vec![(ms(0), Event::PadConnected(PAD))]);
        for (with_stick, held, rest) in holds {
            let stick = |to| Event::PadMoved(PAD, PadAxis::LeftX, to);
            let (down, up) = match with_stick {
                true => (stick(1.0), stick(0.0)),
                false => (Event::press(Key::ArrowRight), Event::release(Key::ArrowRight)),
            };
            events.extend([(at, down), (at + ms(held), up)]);
            at += ms(held + rest);
        }
        let mut runs = vec![];
        for (hz, way) in RATES.into_iter().flat_map(|hz| WAYS.map(|way| (hz, way))) {
            for look_ahead in [true, false] {
                let display = Display { hz, phase, way };
                let (played, pictures) =
                    play::<true>(display, Settings::new().look_ahead(look_ahead), &events);
                let back = pictures.windows(2).find(|pair| pair[1].x < pair[0].x - 1e-9);
                prop_assert!(back.is_none(), "{:?} on {:?}", back, display);
                runs.push((played.x.get(), played.heard));
                prop_assert_eq!(runs[0], runs[runs.len() - 1], "{:?}, {}", display, look_ahead);

                let square = Square::<false> { look_ahead: Some(look_ahead), ..Square::default() };
                let played = play_from(square, display, Settings::new(), &events).0;
                let undeclared = (played.x.get(), played.heard);
                prop_assert_eq!(runs[0], undeclared, "{:?}, {}", display, look_ahead);
            }
        }
    }
}

#[test]
fn a_key_is_down_for_each_tick_that_it_touches_unless_releases_are_prompt() {
    for (prompt, extra, moved) in [(false, 0, 30.0), (false, 1, 31.0), (true, 1, 30.0)] {
        let settings = Settings::new().prompt_releases(prompt);
        let mut play = Harness::with_settings(Square::<true>::default(), settings);
        play.press(Key::ArrowRight);
        play.advance_ticks(30);
        play.advance(ms(extra));
        play.release(Key::ArrowRight);
        play.advance_ticks(5);
        assert_eq!(play.game().x.get(), moved);
    }
}

#[test]
fn a_guess_that_changes_the_real_game_through_an_rc_is_undone_and_is_the_last() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    #[serde(from = "u64", into = "u64")]
    struct Shared(std::rc::Rc<std::cell::Cell<u64>>);

    impl From<u64> for Shared {
        fn from(count: u64) -> Self {
            Self(std::rc::Rc::new(count.into()))
        }
    }

    impl From<Shared> for u64 {
        fn from(shared: Shared) -> Self {
            shared.0.get()
        }
    }

    impl Game for Shared {
        const STATE: State<Self> = State::whole();

        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.0.set(self.0.get() + u64::from(tick.number() > 10));
        }
    }
    let clock = ManualClock::new();
    let mut game = Loop::start(Shared::default(), clock.clone(), at_fps(144)).unwrap();
    for _ in 0..200 {
        game.frame(|_, _| {});
        clock.advance(us(6944));
    }
    assert_eq!(game.game().0.get(), game.report().ticks - 10);
    let warnings: Vec<_> = game.take_warnings().into_iter().collect();
    assert!(matches!(&warnings[..], [only] if only.contains("`Rc`")), "{warnings:?}");
}

#[test]
fn a_guess_that_changes_only_the_games_own_checksum_is_the_last_too() {
    #[derive(Clone, Default)]
    struct Split(u8, std::rc::Rc<std::cell::Cell<u64>>);

    impl Game for Split {
        const STATE: State<Self> = State::part(&|split: &mut Self| &mut split.0);

        fn tick(&mut self, _: &mut Tick<Self>) {
            self.1.set(self.1.get() + 1);
        }

        fn checksum(&self) -> Option<u64> {
            Some(self.1.get())
        }
    }
    let clock = ManualClock::new();
    let mut game = Loop::start(Split::default(), clock.clone(), at_fps(144)).unwrap();
    for _ in 0..200 {
        game.frame(|_, _| {});
        clock.advance(us(6944));
    }
    assert!(game.game().1.get() <= game.report().ticks + 2);
    assert_eq!(game.take_warnings().len(), 1);
}

#[test]
fn run_ahead_is_back_as_soon_as_guesses_stop_failing() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Reader(u64);

    impl Game for Reader {
        const STATE: State<Self> = State::whole();

        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.0 = tick.number();
            if self.0 < 20 {
                _ = tick.recorded(|| 1);
            }
        }
    }

    impl Draw<u64> for Reader {
        fn draw(&self, drawn: &mut u64, _: &Frame) {
            *drawn = self.0;
        }
    }
    let mut play = Harness::with_settings(Reader(0), at_fps(60).run_ahead(3));
    let mut drawn = 0;
    play.advance_frames(30);
    play.draw(&mut drawn);
    assert_eq!(drawn, play.game().0 + 3);
}

/// Its keys and its stick come up at every phase of a tick, at 144 frames a second.
#[test]
fn a_stored_recording_of_late_releases_still_replays() {
    let recording = include_bytes!("../samples/version-3-rules-3.replay");
    assert_eq!(Harness::replay(Square::<true>::default(), recording).unwrap().x.get(), 119.0);
}
