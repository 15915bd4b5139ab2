//! Look-ahead and run-ahead: what is drawn, and that the game itself is left alone.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use proptest::prelude::*;
use tickwell_core::*;

use crate::rig::*;

#[derive(Clone, Default)]
struct Square {
    looks_ahead: bool,
    runs_ahead: u32,
    x: Interpolated<f32>,
    /// Moves by one in each tick.
    time: Interpolated<f32>,
    beats: u32,
    dice: i32,
    /// These are shared with the guesses.
    runs: Rc<Cell<u64>>,
    counted: Rc<Cell<u64>>,
    captured_firings: Rc<Cell<u32>>,
}

impl Game for Square {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_look_ahead(self.looks_ahead);
        cx.set_run_ahead(self.runs_ahead);
        cx.every(ms(50), |it, _| it.beats += 1)?;
        let firings = Rc::clone(&self.captured_firings);
        cx.every(ms(50), move |_, _| firings.set(firings.get() + 1))?;
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.x.set(tick, self.x.get() + tick.input().axis(Key::ArrowLeft, Key::ArrowRight));
        self.time.set(tick, tick.number() as f32);
        self.dice = tick.random().range(0..1000);
        self.runs.set(self.runs.get() + 1);
        self.counted.set(self.counted.get() + u64::from(tick.counts()));
        if tick.input().pressed(Key::KeyH) {
            tick.hit_stop(4);
        }
        if tick.input().pressed(Key::KeyS) {
            tick.slow_motion(Speed::percent(30), ms(100));
        }
    }

    fn checksum(&self) -> Option<u64> {
        checksum(&(self.x, self.beats, self.dice))
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Picture {
    x: f32,
    time: f32,
    beats: u32,
}

impl Draw<Picture> for Square {
    fn draw(&self, picture: &mut Picture, frame: &Frame) {
        *picture = Picture { x: self.x.at(frame), time: self.time.at(frame), beats: self.beats };
    }
}

fn looking_ahead(frames: u32) -> Harness<Square> {
    Harness::with_settings(Square { looks_ahead: true, ..Square::default() }, at_fps(frames))
}

/// The pictures of all frames within a span.
fn watch(play: &mut Harness<Square>, span: Duration) -> Vec<Picture> {
    let draw = |_| {
        play.advance(ms(1));
        let mut picture = Picture::default();
        play.draw(&mut picture);
        picture
    };
    (0..span.as_millis()).map(draw).collect()
}

#[test]
fn the_picture_shows_the_present_and_a_press_in_the_very_next_frame() {
    for frames in [50, 75, 120, 144, 240] {
        let mut play = looking_ahead(frames);
        for _ in 0..40 {
            play.advance_frames(1);
            let picture = watch(&mut play, ms(1))[0];
            let now = play.report().elapsed.as_secs_f32() * 60.0;
            let beyond = if frames % 60 == 0 { 0.0 } else { 0.125 };
            assert!((picture.time - now - beyond).abs() < 0.01, "{picture:?} at {now}");
            assert_eq!(picture.beats, picture.time.ceil() as u32 / 3);
        }
        play.press(Key::ArrowRight);
        play.advance_frames(1);
        assert!(watch(&mut play, ms(1))[0].x > 0.0);
    }
}

#[test]
fn a_guess_counts_for_nothing_and_is_made_again_only_after_a_change() {
    let mut play = looking_ahead(600);
    play.advance(secs(1));
    let game = play.game();
    assert_eq!((game.counted.get(), game.captured_firings.get(), game.beats), (60, 20, 20));
    assert!(game.runs.get() <= 3 * 61, "{}", game.runs.get());
}

#[test]
fn a_frame_hook_keeps_the_guess_only_in_the_frames_in_which_it_says_so() {
    #[derive(Clone, Default)]
    struct Camera {
        zoom: u64,
        runs: Rc<Cell<u64>>,
    }

    impl Game for Camera {
        fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
            cx.set_look_ahead(true);
            Ok(())
        }

        fn tick(&mut self, _: &mut Tick<Self>) {
            self.runs.set(self.runs.get() + 1);
        }

        fn frame(&mut self, frame: &mut FrameContext<Self>) {
            match frame.number() % 7 {
                0 => self.zoom += 1,
                _ => frame.keep_prediction(),
            }
        }
    }

    impl Draw<u64> for Camera {
        fn draw(&self, zoom: &mut u64, _: &Frame) {
            *zoom = self.zoom;
        }
    }

    let (mut play, mut shown) = (Harness::with_settings(Camera::default(), at_fps(600)), 0);
    for _ in 0..600 {
        play.advance_frames(1);
        play.draw(&mut shown);
        assert_eq!(shown, play.game().zoom);
    }
    let runs = play.game().runs.get();
    assert!((2 * 60..=3 * 61 + 2 * 600 / 7).contains(&runs), "{runs}");
}

#[test]
fn where_each_frame_has_whole_ticks_nothing_is_guessed() {
    for frames in [30, 60] {
        let mut play = looking_ahead(frames);
        play.press(Key::ArrowRight);
        play.advance(ms(205));
        play.release(Key::ArrowRight);
        let last = watch(&mut play, ms(796))[795];
        assert_eq!((last.x, last.time, play.game().runs.get()), (13.0, 60.0, 60));
    }
}

#[test]
fn run_ahead_draws_whole_ticks_ahead_and_changes_no_checksum() {
    let sums = [0, 2].map(|runs_ahead| {
        let settings = Settings::new().tick_sync(TickSync::InPhase);
        let mut play = Harness::with_settings(Square { runs_ahead, ..Square::default() }, settings);
        play.press(Key::ArrowRight);
        assert_eq!(watch(&mut play, ms(105))[104].x, 6.0 + runs_ahead as f32);
        play.release(Key::ArrowRight);
        play.advance(ms(100));
        play.game().checksum()
    });
    assert_eq!(sums[0], sums[1]);
}

/// Notes what its ticks are told. F switches look-ahead on and off again.
#[derive(Clone, Default)]
struct Listener {
    looks_ahead: bool,
    events: Vec<Event>,
    tasks: Vec<TaskId>,
    reads: Rc<Cell<u32>>,
}

impl Game for Listener {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_look_ahead(self.looks_ahead);
        self.tasks.push(cx.each_frame("camera", |_, _| {}));
        self.tasks.push(cx.spare_time("loading", |_| Progress::More(0.5), |_, _, ()| {}));
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        if *event == Event::press(Key::KeyF) {
            self.looks_ahead ^= true;
            cx.set_look_ahead(self.looks_ahead);
        }
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.events.extend(tick.input().events().iter().map(|timed| timed.event.clone()));
        assert!(self.tasks.iter().all(|task| tick.is_alive(*task)));
        assert!(tick.progress(self.tasks[1]).is_some());
        _ = tick.recorded(|| self.reads.set(self.reads.get() + 1));
    }
}

fn listener(looks_ahead: bool) -> Harness<Listener> {
    Harness::with_settings(Listener { looks_ahead, ..Listener::default() }, at_fps(144))
}

#[test]
fn a_release_that_waits_makes_no_false_chord_and_loses_no_second_tap() {
    let mut play = listener(true);
    let keys = [Key::ControlLeft, Key::KeyS, Key::KeyS];
    let events = keys.map(|key| [Event::press(key), Event::release(key)]).concat();
    for event in &events {
        play.advance(ms(2));
        play.event(event.clone());
    }
    play.advance(ms(100));
    assert_eq!(play.game().events, events);
}

#[test]
fn a_guess_knows_the_real_tasks_and_reads_nothing_from_outside() {
    let mut play = listener(true);
    play.advance_ticks(30);
    assert_eq!(play.game().reads.get(), 30);
}

#[test]
fn releases_are_prompt_again_once_look_ahead_is_off_even_if_no_time_has_passed() {
    let mut play = listener(false);
    play.advance_ticks(3);
    play.command(Command::Pause);
    for _ in 0..2 {
        play.tap(Key::KeyF);
        play.advance(ms(50));
    }
    play.command(Command::Resume);
    play.advance_ticks(3);
    play.tap(Key::Space);
    play.advance_ticks(1);
    assert_eq!(play.game().events.last(), Some(&Event::release(Key::Space)));
}

#[test]
fn it_turns_itself_off_while_it_makes_frames_late_and_says_so() {
    let mut play = looking_ahead(144);
    play.set_cost("look ahead", ms(8));
    let pictures = watch(&mut play, secs(1));
    assert!(pictures.windows(2).all(|pair| pair[1].time >= pair[0].time));
    assert!(play.report().to_string().contains("Look-ahead is off"));
    let overruns = play.report().overruns;
    play.advance(secs(10));
    assert_eq!((play.report().overruns, play.report().look_ahead_too_costly), (overruns, true));
    play.set_cost("look ahead", ms(1));
    play.advance(secs(30));
    assert!(!play.report().look_ahead_too_costly);

    let mut play = looking_ahead(144);
    play.set_cost("look ahead", ms(2));
    play.set_cost("draw", ms(6));
    play.advance(secs(1));
    assert!(play.report().look_ahead_too_costly);
    play.set_cost("draw", ms(1));
    play.advance(secs(3));
    assert!(!play.report().look_ahead_too_costly);
}

#[test]
fn a_guess_that_fails_or_emits_is_not_heard_of() {
    #[derive(Clone, Default)]
    struct Crier(Vec<u64>);

    impl Game for Crier {
        fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
            cx.set_run_ahead(3);
            Ok(())
        }

        fn tick(&mut self, tick: &mut Tick<Self>) {
            let number = tick.number();
            tick.emit(number);
            if number == 5 {
                tick.fail("the fifth");
            }
        }

        fn frame(&mut self, frame: &mut FrameContext<Self>) {
            self.0.extend(std::iter::from_fn(|| frame.take_effect::<u64>()));
        }
    }
    let mut play = Harness::new(Crier::default());
    play.advance_ticks(4);
    assert_eq!(play.finish().0.0, [1, 2, 3, 4]);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_square_never_goes_back_and_the_run_replays_with_look_ahead_off(
        frames in 20..250_u32,
        holds in prop::collection::vec((0..3_usize, 1..120_u64, 1..120_u64), 1..8),
    ) {
        let mut play = looking_ahead(frames);
        let mut pictures = watch(&mut play, ms(50));
        for (effect, held, rest) in holds {
            play.tap([Key::Space, Key::KeyH, Key::KeyS][effect]);
            play.press(Key::ArrowRight);
            pictures.append(&mut watch(&mut play, ms(held)));
            play.release(Key::ArrowRight);
            pictures.append(&mut watch(&mut play, ms(rest % 8)));
            play.tap(Key::Space);
            pictures.append(&mut watch(&mut play, ms(rest + 200)));
        }
        pictures.append(&mut watch(&mut play, secs(1)));
        for pair in pictures.windows(2) {
            // A late press can begin a hit-stop after an eighth of the next tick has been drawn.
            let is_forward = pair[1].x > pair[0].x - 1e-3 && pair[1].time > pair[0].time - 0.126;
            prop_assert!(is_forward, "{:?}", pair);
        }
        let (played, recording) = play.finish();
        prop_assert_eq!(pictures.last().unwrap().x, played.x.get());
        prop_assert_eq!(Harness::replay(Square::default(), &recording).unwrap().checksum(), played.checksum());
        let checked = check_determinism(|| Square { looks_ahead: true, ..Square::default() }, &recording);
        prop_assert!(checked.is_ok(), "{:?}", checked);
    }
}

#[test]
fn a_press_during_a_slow_frame_reaches_a_tick_in_the_next_with_look_ahead_alone() {
    for at in 1..105 {
        let clock = ManualClock::new();
        let square = Square { looks_ahead: true, ..Square::default() };
        let mut game = Loop::start(square, clock.clone(), Settings::new()).unwrap();
        let began = clock.now();
        game.frame(|_, _| clock.advance(ms(105)));
        game.event_at(began + ms(at), Event::press(Key::ArrowRight));
        let Wake::At(next) = game.next_frame() else { panic!("no frame follows") };
        clock.set(next.max(clock.now()));
        game.frame(|_, _| {});
        assert!(game.game().x.get() > 0.0, "{at}");
    }
}
