//! The search for bugs, and the shrinking of what it finds.

use std::path::PathBuf;

use tickwell_core::*;

use crate::ledger::*;
use crate::rig::*;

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

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR"))
        .join(std::thread::current().name().unwrap().replace(':', "-"))
}

fn search(lock: Lock) -> Search<Lock> {
    Search::new(move || lock.clone()).controls(KEYS).folder(folder())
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
        let search = || Search::new(new_game).controls(KEYS).folder(folder());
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
    assert!(refusal(&quiet_recording()).contains("Ledger"));
    assert!(refusal(b"a letter").contains("recording"));
}
