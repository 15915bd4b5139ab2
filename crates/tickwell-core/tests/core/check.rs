//! Check mode, on games with each kind of fault.

use std::cell::Cell;
use std::collections::HashSet;
use std::time::Duration;

use tickwell_core::*;

thread_local!(static OUTSIDE: Cell<u64> = const { Cell::new(0) });

fn count_outside() -> u64 {
    OUTSIDE.replace(OUTSIDE.get() + 1)
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    HashOrder,
    OutsideCounter,
    OtherRules,
    MovesInFrames,
    NoChecksum,
}

/// Its fault shows only once Space is down.
struct Patient {
    fault: Fault,
    state: u64,
    download: Option<u64>,
    is_triggered: bool,
}

impl Patient {
    fn with(fault: Fault) -> Self {
        Self { fault, state: 0, download: None, is_triggered: false }
    }

    fn mix(&mut self, value: u64) {
        self.state = self.state.wrapping_mul(31).wrapping_add(value);
    }
}

impl Game for Patient {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        // A game's own choice must not keep the check from trying other rates.
        cx.set_frame_rate(Rate::hz(60));
        self.state = cx.recorded(count_outside)?;
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let push = tick.input().axis(Key::ArrowLeft, Key::ArrowRight);
        self.mix(tick.random().next_u64() ^ u64::from(push.to_bits()));
        match tick.number() {
            10 => {
                let fetch = || Progress::Done(count_outside());
                tick.spawn_recorded("download", fetch, |it, _, got| it.download = got.ok());
            }
            50 => self.mix(self.download.expect("it has had 40 ticks")),
            70 => self.mix(tick.recorded(count_outside).unwrap()),
            _ => {}
        }
        self.is_triggered |= tick.input().axis(Key::Escape, Key::Space) > 0.0;
        match self.fault {
            _ if !self.is_triggered => {}
            Fault::HashOrder => {
                (0..50).collect::<HashSet<u64>>().into_iter().for_each(|it| self.mix(it))
            }
            Fault::OutsideCounter => self.mix(count_outside()),
            Fault::OtherRules => self.mix(1),
            _ => {}
        }
    }

    fn frame(&mut self, _: &mut FrameContext<Self>) {
        if self.is_triggered && self.fault == Fault::MovesInFrames {
            self.mix(1);
        }
    }

    fn checksum(&self) -> Option<u64> {
        (self.fault != Fault::NoChecksum).then_some(self.state)
    }
}

/// Steering at odd moments, a stall, a pause, and then Space for tick 201.
fn record(fault: Fault) -> Vec<u8> {
    let settings = Settings::new().seed(9).unfocused(Inactive::Pause);
    let mut play = Harness::with_settings(Patient::with(fault), settings);
    for key in [Key::ArrowLeft, Key::ArrowRight].repeat(10) {
        play.press(key);
        play.advance(Duration::from_millis(37));
        play.release(key);
        play.advance(Duration::from_millis(11));
    }
    play.stall(Duration::from_secs(3));
    play.advance_ticks(30);
    play.set_focus(false);
    play.advance(Duration::from_secs(20));
    play.set_focus(true);
    play.advance_ticks(200 - play.report().ticks);
    play.advance(Duration::from_millis(2));
    play.press(Key::Space);
    play.advance_ticks(100);
    play.finish().1
}

fn check(fault: Fault) -> Result<u64, CheckError> {
    check_determinism(|| Patient::with(fault), &record(fault))
}

#[test]
fn a_game_that_keeps_to_the_rules_passes_and_touches_nothing_outside() {
    let recording = record(Fault::None);
    let before = OUTSIDE.get();
    assert_eq!(check_determinism(|| Patient::with(Fault::None), &recording).unwrap(), 300);
    assert_eq!(OUTSIDE.get(), before);
}

#[test]
fn the_order_of_a_hash_set_and_an_outside_counter_differ_in_a_second_run() {
    for fault in [Fault::HashOrder, Fault::OutsideCounter] {
        let error = check(fault).unwrap_err();
        assert!(matches!(error, CheckError::SecondRun { tick: 201, .. }), "{error}");
        assert!(error.to_string().contains("HashMap"));
    }
}

#[test]
fn state_that_changes_in_frames_differs_at_another_rate() {
    let error = check(Fault::MovesInFrames).unwrap_err();
    assert!(matches!(error, CheckError::OtherFrameRate { tick: 202, .. }), "{error}");
    assert!(error.to_string().contains("frames a second it differs from the run at 60"), "{error}");
}

#[test]
fn a_changed_game_differs_from_its_recording() {
    let checked = check_determinism(|| Patient::with(Fault::OtherRules), &record(Fault::None));
    assert!(matches!(checked, Err(CheckError::Recording { tick: 201, .. })), "{checked:?}");
}

#[test]
fn with_nothing_to_compare_it_says_what_is_missing() {
    assert!(check(Fault::NoChecksum).unwrap_err().to_string().contains("`Game::checksum`"));
    let new_game = || Patient::with(Fault::None);
    let (_, empty) = Harness::new(new_game()).finish();
    assert!(matches!(check_determinism(new_game, &empty), Err(CheckError::NoTicks)));
    assert!(matches!(check_determinism(new_game, b"text"), Err(CheckError::Failed(_))));
}
