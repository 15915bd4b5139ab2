//! The search for bugs, and the shrinking of what it finds.

use std::sync::atomic::{AtomicBool, Ordering};

use tickwell_core::*;
use tickwell_search::Search;

use crate::maze::Maze;
use crate::*;

const KEYS: [Key; 4] = [Key::KeyA, Key::KeyB, Key::KeyC, Key::KeyD];

/// A lock that panics once so many keys of its code have been pressed in a row.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Lock {
    opens_at: usize,
    matched: usize,

    has_lost_focus: bool,
    has_stalled: bool,
}

impl Lock {
    fn new(opens_at: usize) -> Self {
        Self { opens_at, matched: 0, has_lost_focus: false, has_stalled: false }
    }

    fn key(place: usize) -> Key {
        KEYS[(place * place / 3 + place) % 4]
    }

    fn turn(&mut self, input: &Input) {
        for timed in input.events() {
            if let Event::Pressed(button) = timed.event {
                let is_right = button == Self::key(self.matched).into();
                self.matched = if is_right { self.matched + 1 } else { 0 };
                assert!(self.matched < self.opens_at, "the lock has opened");
            }
        }
    }
}

impl Game for Lock {
    const STATE: State<Self> = State::whole();

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.turn(tick.input());
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.has_lost_focus |= !frame.input().is_focused();
        self.has_stalled |= !frame.dropped().is_zero();
    }
}

fn search(lock: Lock) -> Search<Lock> {
    search_of(move || lock.clone()).controls(KEYS)
}

#[test]
fn a_panic_is_found_shrunk_and_left_in_a_file_that_a_test_can_keep() {
    let bug = search(Lock::new(3)).run(secs(100)).unwrap_err();
    assert!(bug.to_string().contains("the lock has opened"), "{bug}");
    assert!(bug.events() <= 4, "{bug}");
    let file = std::fs::read(bug.file().unwrap()).unwrap();
    assert!(search(Lock::new(3)).check(&file).is_err());
    search(Lock::new(99)).check(&file).unwrap();
    Harness::replay(Lock::new(99), &file).unwrap();
}

#[test]
fn a_panic_that_another_thread_passes_on_keeps_its_message_and_its_place() {
    /// Does as a pool of threads does, such as rayon's or Bevy's.
    struct Parallel(fn());
    impl Game for Parallel {
        fn tick(&mut self, _: &mut Tick<Self>) {
            std::panic::catch_unwind(|| panic!("one that is survived")).unwrap_err();
            std::thread::spawn(self.0).join().unwrap_or_else(|it| std::panic::resume_unwind(it));
        }
    }
    let literal: fn() = || panic!("a leak");
    for (work, message) in [(literal, "a leak"), (|| panic!("{} leaks", KEYS.len()), "4 leaks")] {
        let search = Search::new(move || Parallel(work)).controls(KEYS).folder(folder());
        let bug = search.run(secs(100)).unwrap_err().to_string();
        assert!(bug.contains(message) && bug.contains(file!()), "{bug}");
    }
}

#[test]
fn the_same_seed_finds_the_same_run() {
    let [one, again, other] =
        [1, 1, 2].map(|seed| search(Lock::new(4)).seed(seed).run(secs(100)).unwrap_err());
    assert_eq!(one.recording(), again.recording());
    assert_ne!(one.effort().ticks, other.effort().ticks);
}

#[test]
fn a_measure_of_progress_leads_deep_into_a_game_however_it_declares_its_state() {
    struct Door<const DECLARES: bool>(Lock);
    impl<const DECLARES: bool> Game for Door<DECLARES> {
        const STATE: State<Self> = match DECLARES {
            true => State::pair(&(
                |door: &Self| door.0.matched,
                |door: &mut Self, matched| {
                    door.0.matched = matched;
                    Ok(())
                },
            )),
            false => State::NONE,
        };

        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.0.turn(tick.input());
        }
    }
    // Chance alone would take about 4^16 presses.
    fn opens<G: Game>(new_game: fn() -> G, matched: fn(&G) -> i32) {
        let search = || search_of(new_game).controls(KEYS);
        let bug = search().progress(matched).run(secs(100)).unwrap_err();
        assert!(bug.events() < 32, "{bug}");
        assert!(search().check(bug.recording()).is_err());
    }
    opens(|| Lock::new(16), |lock| lock.matched as i32);
    opens(|| Door::<true>(Lock::new(16)), |door| door.0.matched as i32);
    opens(|| Door::<false>(Lock::new(16)), |door| door.0.matched as i32);
}

#[test]
fn stalls_and_losses_of_focus_are_played_and_a_broken_invariant_is_named() {
    let bug = search(Lock::new(99))
        .invariant("is never troubled twice", |lock| !(lock.has_lost_focus && lock.has_stalled))
        .run(secs(100))
        .unwrap_err();
    assert!(bug.to_string().contains("\"is never troubled twice\" broke"), "{bug}");
    assert!(bug.events() <= 2, "{bug}");
}

#[test]
fn a_search_that_finds_nothing_stops_and_says_what_it_played() {
    let effort = search(Lock::new(99)).run(ms(200)).unwrap();
    assert!(effort.runs > 0 && effort.elapsed >= ms(200), "{effort}");
}

#[test]
fn a_players_long_recording_is_shrunk() {
    let mut play = Harness::new(Lock::new(99));
    let noise = (0..600).map(|_| Key::KeyZ);
    for key in noise.chain((0..4).map(Lock::key)) {
        play.advance(ms(100));
        play.tap(key);
    }
    play.advance(secs(1));
    let recording = play.finish().1;
    let bug = search(Lock::new(4)).shrink(&recording, secs(100)).unwrap();
    assert!(bug.events() <= 6 && bug.tick() < 100, "{bug}");

    let refusal = |recording: &[u8]| {
        search(Lock::new(99)).shrink(recording, secs(100)).unwrap_err().to_string()
    };
    assert!(refusal(&recording).contains("nothing goes wrong"));
    assert!(refusal(&Harness::new(Maze::default()).finish().1).contains("Maze"));
    assert!(refusal(b"a letter").contains("recording"));
}

#[test]
fn a_hang_ends_the_search_with_a_recording_that_hangs_again() {
    static IS_OVER: AtomicBool = AtomicBool::new(false);
    let hangs_in_room_2 = |maze: &mut Maze, _: &mut Tick<Maze>| {
        while maze.room == 2 && !IS_OVER.load(Ordering::Relaxed) {
            std::thread::sleep(ms(20));
        }
    };
    let search = || search_of(move || Maze::with(hangs_in_room_2)).hangs_after(ms(500));
    let bug = search().run(LIMIT).unwrap_err();
    let file = std::fs::read(bug.file().unwrap()).unwrap();
    assert!(bug.to_string().contains("hung") && bug.effort().elapsed < LIMIT, "{bug}");
    assert!(bug.events() <= 2 * 68, "{bug}");
    assert!(search().check(&file).unwrap_err().to_string().contains("hung"));
    IS_OVER.store(true, Ordering::Relaxed);
    assert_eq!(Harness::replay(Maze::default(), &file).unwrap().room, 2);
}

#[test]
fn a_frame_that_is_slow_only_once_is_no_hang() {
    static HAS_SLEPT: AtomicBool = AtomicBool::new(false);
    let sleeps_once = |_: &mut Maze, _: &mut Tick<Maze>| {
        if !HAS_SLEPT.swap(true, Ordering::Relaxed) {
            std::thread::sleep(ms(1500));
        }
    };
    search_of(move || Maze::with(sleeps_once))
        .hangs_after(secs(1))
        .max_ticks(5000)
        .run(LIMIT)
        .unwrap();
}

#[test]
fn a_find_is_in_its_file_before_it_is_shrunk_and_its_options_play_on_into_the_panic() {
    static SAW_FILE: AtomicBool = AtomicBool::new(false);
    let folder = empty_folder();
    let new_game = move || {
        SAW_FILE
            .fetch_or(folder.read_dir().is_ok_and(|files| files.count() == 1), Ordering::Relaxed);
        Lock::new(4)
    };
    let bug = search_of(new_game).controls(KEYS).run(LIMIT).unwrap_err();
    assert!(SAW_FILE.load(Ordering::Relaxed));
    assert_eq!(std::fs::read(bug.file().unwrap()).unwrap(), bug.recording());
    assert!(bug.to_string().contains("To see it: --replay "), "{bug}");
}

#[test]
fn a_survey_gives_each_bug_once_and_goes_on_past_them() {
    let rule = |maze: &mut Maze, tick: &mut Tick<Maze>| {
        assert!(!tick.input().pressed(Key::F7), "the help is missing");
        if maze.room == 2 && maze.tile() == (1, 5) {
            tick.fail("a loose stone");
        }
    };
    let search = search_of(move || Maze::with(rule)).invariant("has one key", |maze| maze.keys < 2);
    let findings =
        search.goal("end", Maze::is_won).max_ticks(800_000).shrinks_for(secs(1)).survey(LIMIT);
    let bugs: Vec<_> = findings.bugs.iter().map(|bug| bug.to_string()).collect();
    assert!(
        matches!(&bugs[..], [one, other] if one.contains("the help") && other.contains("loose stone")),
        "{findings}"
    );
    assert_eq!(findings.routes.len(), 1, "{findings}");
}

#[test]
fn what_goes_wrong_only_after_a_rewind_or_at_the_exit_is_found() {
    #[derive(Clone, Default)]
    struct Tape(u64, u64, bool);
    impl Game for Tape {
        const STATE: State<Self> = State::part(&|tape: &mut Self| &mut tape.0);

        fn tick(&mut self, tick: &mut Tick<Self>) {
            assert!(self.2 || self.1 < self.0 + 20, "too far back");
            (self.0, self.1) = (self.0 + 1, self.1.max(self.0));
            match tick.input().axis(Key::KeyR, Key::KeyQ) {
                -1.0 => tick.rewind(),
                1.0 => tick.exit(),
                _ => {}
            }
        }

        fn exit(&mut self, _: &mut Context<Self>, _: &Report) -> Result<(), Failure> {
            if self.2 { Err("the disk is full".into()) } else { Ok(()) }
        }
    }
    for (fails_at_exit, message) in [(false, "too far back"), (true, "the disk is full")] {
        let search = || search_of(move || Tape(0, 0, fails_at_exit));
        let bug = search().run(LIMIT).unwrap_err();
        assert!(bug.to_string().contains(message) && bug.events() <= 2, "{bug}");
        assert!(search().check(bug.recording()).is_err());
    }
}

#[test]
fn a_game_that_does_not_start_is_a_bug_and_no_panic() {
    struct Broken;
    impl Game for Broken {
        fn start(&mut self, _: &mut Context<Self>) -> Result<(), Failure> {
            Err("no level file".into())
        }
    }
    let bug = Search::new(|| Broken)
        .folder(folder())
        .page(folder().join("page.html"))
        .run(LIMIT)
        .unwrap_err();
    assert!(bug.to_string().contains("no level file"), "{bug}");
}

#[test]
fn a_long_job_of_quick_slices_is_no_hang_and_a_hang_in_drawing_has_its_whole_run() {
    struct Loader;
    impl Game for Loader {
        fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
            let mut slices = 0;
            let slice = move |_: &mut Self| {
                std::thread::sleep(ms(10));
                slices += 1;
                if slices < 80 { Progress::More(0.5) } else { Progress::Done(()) }
            };
            cx.spare_time("load", slice, |_, cx, ()| cx.exit());
            Ok(())
        }
    }
    search_of(|| Loader).hangs_after(ms(400)).max_ticks(1).run(LIMIT).unwrap();

    static IS_OVER: AtomicBool = AtomicBool::new(false);
    struct Screen;
    impl Draw<Screen> for Lock {
        fn draw(&self, _: &mut Screen, _: &Frame) {
            while self.matched == 3 && !IS_OVER.load(Ordering::Relaxed) {
                std::thread::sleep(ms(20));
            }
        }
    }
    let bug = search(Lock::new(99)).drawing(Screen).hangs_after(ms(500)).run(LIMIT).unwrap_err();
    IS_OVER.store(true, Ordering::Relaxed);
    assert!(bug.to_string().contains("hung") && bug.events() >= 3, "{bug}");
}
