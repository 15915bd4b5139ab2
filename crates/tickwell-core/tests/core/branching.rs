//! What a host needs to play many variations of one run.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tickwell_core::host::*;
use tickwell_core::*;

use crate::rig::*;

#[derive(Clone, Serialize, Deserialize)]
enum Thing {
    Spark { life: u8 },
    Hero { x: f32 },
}

#[derive(Clone, Serialize, Deserialize)]
struct Stage {
    actions: Actions<u8>,
    things: Vec<Thing>,
    seen: BTreeSet<u8>,
    /// A hash of all that the hooks have been given.
    heard: u64,
}

fn stage() -> Stage {
    let actions = Actions::new(Bindings::new().with(0, Key::KeyA));
    Stage { actions, things: vec![Thing::Hero { x: 7.5 }], seen: BTreeSet::new(), heard: 0 }
}

impl Game for Stage {
    const STATE: State<Self> = State::whole();

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.actions.update(tick.input());
        assert!(!tick.input().pressed(Key::KeyX), "the stage has fallen in");
        if tick.input().pressed(Key::KeyS) {
            self.things.insert(0, Thing::Spark { life: 3 });
        }
        if tick.input().held(Key::KeyR) {
            tick.rewind();
        }
        self.heard =
            checksum(&(self.heard, self.actions.held(0), tick.random().next_u32())).unwrap();
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.heard = checksum(&(self.heard, frame.smoothed_delta())).unwrap();
    }
}

fn start(door: Door) -> (Loop<Stage>, ManualClock) {
    let clock = ManualClock::new();
    (Loop::start_with(stage(), clock.clone(), at_fps(144), door).unwrap(), clock)
}

fn frames(count: u32, game: &mut Loop<Stage>, clock: &ManualClock) -> u64 {
    for _ in 0..count {
        let Wake::At(deadline) = game.next_frame() else { panic!() };
        clock.set(deadline.max(clock.now()));
        game.frame(|_, _| {});
    }
    game.game().heard
}

#[test]
fn from_a_branch_the_same_input_gives_the_same_run_even_after_a_panic_or_in_another_loop() {
    let (mut game, clock) = start(Door::new());
    frames(31, &mut game, &clock);
    game.event(Event::press(Key::KeyA));
    let (branch, then) = (game.branch().unwrap(), clock.now());
    let first = frames(50, &mut game, &clock);

    game.event(Event::press(Key::KeyX));
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| frames(9, &mut game, &clock)))
        .unwrap_err();
    for (mut game, clock) in [(game, clock), start(Door::new())] {
        game.go_to(&branch).unwrap();
        clock.set(then);
        assert_eq!(frames(50, &mut game, &clock), first);
    }
    let mut recorded = start(Door::new().record(Journal::new())).0;
    assert!(recorded.branch().is_none() && recorded.go_to(&branch).is_err());
}

#[test]
fn without_a_history_the_run_is_the_same_until_it_rewinds_and_then_says_so() {
    let [(mut whole, its_clock), (mut quick, clock)] =
        [Door::new(), Door::new().without_history()].map(start);
    assert_eq!(frames(50, &mut whole, &its_clock), frames(50, &mut quick, &clock));
    assert!(!quick.has_missed_history());
    quick.event(Event::press(Key::KeyR));
    frames(5, &mut quick, &clock);
    assert!(quick.has_missed_history());
}

#[test]
fn the_hero_keeps_the_paths_of_its_numbers_while_sparks_come_and_the_input_has_none() {
    let (mut game, clock) = start(Door::new());
    let mut numbers = Numbers::with_paths();
    game.read_numbers(&mut numbers);
    let (hero, _) = *numbers.all().iter().find(|(_, value)| *value == 7.5).unwrap();
    let paths: Vec<_> =
        numbers.all().iter().map(|(path, _)| numbers.path(*path).unwrap()).collect();
    assert_eq!(paths, ["things", "things.0", "things.0.Hero.x", "seen", "heard"]);

    game.event(Event::press(Key::KeyS));
    frames(9, &mut game, &clock);
    game.read_numbers(&mut numbers);
    assert_eq!(numbers.path(hero), Some("things.1.Hero.x"));
}

#[test]
fn of_a_large_memory_only_the_blocks_that_have_been_used_are_listed() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Memory(Vec<u8>);
    impl Game for Memory {
        const STATE: State<Self> = State::whole();

        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.0[40_000] = u8::from(tick.number() == 2);
        }
    }
    let clock = ManualClock::new();
    let mut game = Loop::start(Memory(vec![0; 1 << 16]), clock.clone(), Settings::new()).unwrap();
    let mut numbers = Numbers::default();
    let mut counts = [(); 6]
        .map(|()| {
            game.frame(|_, _| {});
            clock.advance(ms(17));
            game.read_numbers(&mut numbers);
            numbers.all().len()
        })
        .to_vec();
    counts.dedup();
    assert_eq!(counts, [1, 33]);
}
