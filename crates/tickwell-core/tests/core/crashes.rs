//! A crash recording meets its crash, whatever the game did with its state before.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::ledger::Table;
use crate::rig::*;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Mine {
    sum: u32,
    ore: Vec<u64>,
    name: String,
}

impl Game for Mine {
    const STATE: State<Self> = State::whole();

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let input = tick.input();
        assert!(!input.pressed(Key::KeyX), "collapsed at {} in tick {}", self.sum, tick.number());
        self.sum = self.sum.wrapping_add(tick.random().next_u32());
        self.name.push_str(input.text());
        if input.held(Key::KeyR) {
            tick.rewind();
        }
        if input.pressed(Key::KeyO) {
            self.ore = (0..250_000).map(|_| tick.random().next_u64()).collect();
            tick.save("ore");
        }
        if input.pressed(Key::KeyL) {
            tick.load_save("ore");
        }
        if input.pressed(Key::Enter) {
            tick.set_text_entry(!input.is_typing());
        }
    }
}

fn message_of<T>(run: impl FnOnce() -> T) -> String {
    *catch_unwind(AssertUnwindSafe(run)).err().expect("there was no panic").downcast().unwrap()
}

/// Plays until X makes the game panic, and returns a recording that panics in the same way.
fn crash_after(settings: Settings, play: impl FnOnce(&mut Table<Mine>)) -> Vec<u8> {
    let journal = RollingJournal::new(secs(60));
    let door = Door::new().record_rolling(journal.clone());
    let mut table = Table::start(Mine::default(), settings.clone(), door);
    play(&mut table);
    let live = message_of(move || {
        table.tap(Key::KeyX);
        table.run_for(secs(1));
    });
    let recording = journal.to_bytes().unwrap();
    let door = Door::new().replay(Replay::from_bytes(recording.clone()).unwrap());
    assert_eq!(message_of(|| Table::start(Mine::default(), settings, door).run_for(secs(1))), live);
    recording
}

fn length_of(recording: Vec<u8>) -> std::time::Duration {
    Replay::from_bytes(recording).unwrap().summarize().unwrap().length
}

#[test]
fn a_rewind_to_before_a_keyframe_does_not_spoil_the_recording() {
    for (from, to, crash) in [(62, 66, 125), (62, 80, 125), (119, 126, 127), (121, 124, 400)] {
        let recording = crash_after(Settings::new(), |table| {
            table.run_for(secs(from));
            table.game.event(Event::press(Key::KeyR));
            table.run_for(secs(to - from));
            table.game.event(Event::release(Key::KeyR));
            table.run_for(secs(crash - to));
        });
        assert!((secs(60)..secs(140)).contains(&length_of(recording)));
    }
}

#[test]
fn a_save_that_is_loaded_again_and_again_is_in_the_recording_once() {
    let recording = crash_after(Settings::new(), |table| {
        for key in [Key::KeyO].into_iter().chain([Key::KeyL; 9]) {
            table.tap(key);
            table.run_for(ms(50));
        }
    });
    assert!((2_000_000..2_100_000).contains(&recording.len()), "{} bytes", recording.len());
}

#[test]
fn many_loads_of_large_saves_leave_a_bounded_recording() {
    let recording = crash_after(Settings::new(), |table| {
        for key in [[Key::KeyO, Key::KeyL]; 22].concat() {
            table.tap(key);
            table.run_for(ms(40));
        }
    });
    assert!(recording.len() < 36 << 20, "{} bytes", recording.len());
}

#[test]
fn a_panic_in_a_guess_is_met_too() {
    for (frames, run_ahead) in [(144, 0), (240, 0), (60, 3)] {
        let settings = at_fps(frames).look_ahead(run_ahead == 0).run_ahead(run_ahead);
        crash_after(settings, |table| table.run_for(ms(1003)));
    }
}

#[test]
fn text_that_was_typed_into_the_state_is_in_no_keyframe() {
    let recording = crash_after(Settings::new(), |table| {
        table.tap(Key::Enter);
        table.run_for(ms(50));
        "hunter2!".chars().for_each(|it| table.game.event(Event::Text(it)));
        table.tap(Key::Enter);
        table.run_for(secs(200));
        assert_eq!(table.game.game().name, "hunter2!");
    });
    let mut replay = Harness::open_replay(Mine::default, &recording).unwrap();
    replay.seek(11_000);
    assert_eq!(replay.game().name, "xxxxxxxx");
}

#[derive(Clone, Default)]
struct Counter<const IS_CLONED: bool>(u64);

impl<const IS_CLONED: bool> Counter<IS_CLONED> {
    fn save(&self) -> u64 {
        self.0
    }

    fn load(&mut self, count: u64) -> Result<(), Failure> {
        self.0 = count;
        Ok(())
    }
}

impl<const IS_CLONED: bool> Game for Counter<IS_CLONED> {
    const STATE: State<Self> = match IS_CLONED {
        true => State::part(&|game: &mut Self| &mut game.0),
        false => State::pair(&(Self::save, Self::load)),
    };

    fn tick(&mut self, _: &mut Tick<Self>) {
        self.0 += 1;
    }
}

/// A window's host does this when a renderer has panicked over the loss of the display.
#[test]
fn a_loop_that_is_finished_after_a_panic_in_drawing_has_the_real_state_and_a_whole_recording() {
    fn check<const IS_CLONED: bool>(is_redraw: bool) {
        let (clock, journal) = (ManualClock::new(), Journal::new());
        let door = Door::new().record(journal.clone());
        let game = Counter::<IS_CLONED>::default();
        let mut game = Loop::start_with(game, clock.clone(), at_fps(144), door).unwrap();
        for _ in 0..3 {
            game.frame(|_, _| {});
            clock.advance(ms(21));
        }
        let draw = |shown: &Counter<IS_CLONED>, _: &Frame| panic!("{}", shown.0);
        let shown = message_of(|| if is_redraw { game.redraw(draw) } else { _ = game.frame(draw) });
        let Finished { game, report, .. } = game.finish();
        assert!(shown.parse::<u64>().unwrap() > report.ticks, "no prediction was drawn");
        assert_eq!(game.0, report.ticks);
        let replayed = Harness::replay(Counter::<IS_CLONED>::default(), &journal.to_bytes());
        assert_eq!(replayed.unwrap().0, game.0);
    }
    for is_redraw in [false, true] {
        check::<true>(is_redraw);
        check::<false>(is_redraw);
    }
}
