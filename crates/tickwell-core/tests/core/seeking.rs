//! Going to and fro in a replay: by commands, by keys and by the timeline.

use proptest::prelude::*;
use tickwell_core::*;

use crate::ledger::*;
use crate::player::{down, to, up};
use crate::rig::*;

fn watching(recording: &[u8]) -> Table<Ledger> {
    Table::watching(Ledger::default(), recording, Door::new())
}

fn timeline(table: &mut Table<Ledger>) -> Timeline {
    let mut timeline = None;
    table.game.redraw(|_, frame| timeline = frame.timeline().cloned());
    timeline.unwrap()
}

/// How many ticks had to run for this.
fn cost_of(table: &mut Table<Ledger>, command: Command) -> u64 {
    let outside = table.game.game().outside.clone();
    let before = outside.borrow().ticks_run;
    table.order(command);
    outside.borrow().ticks_run - before
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn any_seek_ends_in_the_state_of_a_straight_run(seed: u64, frames in 11..150_u32) {
        let mut dice = Random::new(seed);
        let recording = ledger_recording(frames, |table| table.play_at_random(&mut dice, 150));
        let mut straight = Harness::open_replay(Ledger::default, &recording).unwrap();
        let mut hashes = vec![straight.game().hash];
        while straight.step_tick() {
            hashes.push(straight.game().hash);
        }
        let mut replay = Harness::open_replay(Ledger::default, &recording).unwrap();
        for _ in 0..40 {
            let tick = match dice.chance(0.5) {
                true => replay.ticks().saturating_sub(1),
                false => dice.range(0..hashes.len() as i32) as u64,
            };
            replay.seek(tick);
            prop_assert_eq!(replay.game().hash, hashes[tick as usize], "at tick {}", tick);
        }
        replay.command(Command::TakeOver);
        replay.tap(Key::KeyB);
        replay.advance(ms(200));
        let (game, whole) = replay.finish();
        prop_assert_eq!(Harness::replay(Ledger::default(), &whole).unwrap().hash, game.hash);
    }
}

#[test]
fn once_passed_any_seek_runs_few_ticks_and_a_step_back_fewer() {
    let mut table = watching(&ledger_recording(60, |table| table.run_for(secs(600))));
    table.tap(Key::End);
    let mut dice = Random::new(1);
    for _ in 0..30 {
        let cost = cost_of(&mut table, Command::SeekTick(dice.range(0..36_000) as u64));
        assert!(cost <= 260, "{cost} ticks for a seek");
    }
    table.order(Command::SeekTick(20_000));
    for tick in (19_500..20_000).rev() {
        let cost = cost_of(&mut table, Command::SeekTick(tick));
        assert!(cost <= 20, "{cost} ticks for the step back to {tick}");
    }
}

#[test]
fn copies_stay_within_64_mib_whatever_the_state_keeps_on_the_heap() {
    /// Each of its 40,000 empty places takes 256 bytes, and a single one when it is encoded.
    #[derive(Clone)]
    struct Heavy(Vec<Option<[u64; 31]>>, std::rc::Rc<()>);
    impl Game for Heavy {
        const STATE: State<Self> = State::part(&|heavy: &mut Self| &mut heavy.0).history(ms(0));

        fn checksum(&self) -> Option<u64> {
            Some(0)
        }
    }
    let heavy = || Heavy(vec![None; 40_000], Default::default());
    let mut play = Harness::new(heavy());
    play.advance_ticks(1000);
    let mut replay = Harness::open_replay(heavy, &play.finish().1).unwrap();
    for tick in [1000, 10, 500, 499, 800] {
        replay.seek(tick);
        // The running game and the unstarted one are no copies.
        let copies = std::rc::Rc::strong_count(&replay.game().1) - 2;
        assert!((2..=6).contains(&copies), "{copies}");
    }
}

#[test]
fn a_seek_to_a_tick_ends_in_the_same_frame_from_either_side() {
    let recording = ledger_recording(240, |table| table.run_for(ms(1010)));
    let mut from_start = watching(&recording);
    let mut from_end = watching(&recording);
    from_end.tap(Key::End);
    let last = from_end.playback().tick;
    for tick in [last, last, 20, 20] {
        for table in [&mut from_start, &mut from_end] {
            table.order(Command::SeekTick(tick));
        }
        assert_eq!(from_end.game.game().hash, from_start.game.game().hash, "tick {tick}");
        from_end.order(Command::SeekFrame(4 * 20 + 3));
    }
}

#[test]
fn no_effect_is_repeated_and_none_comes_from_the_way_to_a_place() {
    let mut table = watching(&quiet_recording());
    for command in [
        Command::RunToTick(30),
        Command::SeekTick(10),
        Command::RunToTick(40),
        Command::SeekTick(100),
        Command::RunToTick(111),
    ] {
        table.order(command);
    }
    let outside = table.game.game().outside.borrow();
    let played: Vec<u64> = (1..=40).chain(101..=110).collect();
    assert_eq!(outside.heard[..50], played);
    assert!(outside.heard.len() <= 51);
}

#[test]
fn keys_step_back_turn_pages_and_go_to_either_end() {
    let mut table = watching(&quiet_recording());
    for (key, tick) in [
        (Key::ArrowLeft, 0),
        (Key::PageDown, 300),
        (Key::ArrowLeft, 299),
        (Key::ArrowRight, 300),
        (Key::End, 1200),
        (Key::PageDown, 1200),
        (Key::PageUp, 900),
        (Key::Home, 0),
    ] {
        table.tap(key);
        assert_eq!((table.playback().tick, table.playback().paused), (tick, true), "{key:?}");
    }
}

#[test]
fn a_step_back_and_esc_in_one_frame_end_at_the_earlier_tick() {
    let recording = quiet_recording();
    let mut table = watching(&recording);
    table.order(Command::RunToTick(99));
    let hash = table.game.game().hash;
    table.order(Command::RunToTick(100));
    table.game.event(Event::press(Key::ArrowLeft));
    table.tap(Key::Escape);
    assert_eq!(table.game.next_frame(), Wake::Never);
    let Finished { game, report, failure, .. } = table.game.finish();
    assert_eq!((report.ticks, game.hash, failure.is_none()), (99, hash, true));
}

#[test]
fn a_game_that_cannot_seek_says_so_and_stays_where_it_is() {
    let mut play = Harness::new(Probe::default());
    play.advance_ticks(50);
    let mut table = Table::watching(Probe::default(), &play.finish().1, Door::new());
    table.order(Command::SeekTick(20));
    table.tap(Key::ArrowLeft);
    assert_eq!((table.playback().tick, table.playback().cannot_go_back), (20, true));
    table.tap(Key::ArrowRight);
    assert_eq!((table.playback().tick, table.playback().cannot_go_back), (21, false));
}

#[test]
fn the_timeline_is_dragged_and_the_rest_of_the_window_is_not() {
    let mut table = watching(&quiet_recording());
    let mut point = |events: &[Event]| {
        events.iter().for_each(|event| table.game.event(event.clone()));
        table.run_for(ms(0));
        table.playback().tick
    };
    let [press, release] = [down(MouseButton::Left), up(MouseButton::Left)];
    assert_eq!(point(&[to(500.0, 300.0), press.clone(), to(500.0, 595.0), release.clone()]), 0);
    assert_eq!(point(&[press]), 600);
    assert_eq!(point(&[to(250.0, 20.0)]), 300);
    assert_eq!(point(&[to(5000.0, 20.0)]), 1200);
    assert_eq!(point(&[release, to(100.0, 595.0)]), 1200);
    assert_eq!(timeline(&mut table).position(), 1.0);
}

#[test]
fn the_timeline_marks_presses_and_slow_frames() {
    let recording = ledger_recording(60, |table| {
        table.run_for(secs(2));
        table.tap(Key::KeyA);
        table.run_for(secs(4));
        table.clock.advance(ms(100));
        table.run_for(secs(2));
    });
    let timeline = timeline(&mut watching(&recording));
    let marks: Vec<_> = timeline.marks().map(|(at, mark)| ((at * 20.0).round(), mark)).collect();
    assert_eq!(marks, [(5.0, Mark::Press), (15.0, Mark::SlowFrame)]);
}

#[test]
fn a_marked_stretch_repeats_until_the_mark_is_cleared() {
    let mut table = watching(&quiet_recording());
    for (tick, key) in [(100, Key::KeyI), (130, Key::KeyO)] {
        table.order(Command::SeekTick(tick));
        table.tap(key);
    }
    let mut seen = vec![];
    for _ in 0..200 {
        table.run_for(ms(10));
        seen.push(table.playback().tick);
    }
    assert!(seen.iter().all(|tick| (100..=130).contains(tick)), "{seen:?}");
    assert_eq!(seen.windows(2).filter(|pair| pair[1] < pair[0]).count(), 4);
    table.tap(Key::KeyI);
    table.run_for(secs(1));
    assert!(table.playback().tick > 150);
}

#[test]
fn a_test_can_change_the_game_and_a_seek_back_undoes_that() {
    let recording = quiet_recording();
    let mut replay = Harness::open_input(Ledger::default, &recording).unwrap();
    assert_eq!(replay.step_until(|game| game.ticks == 200), 200);
    replay.game_mut().typed = "arranged".into();
    replay.seek(900);
    assert_eq!(replay.game().typed, "arranged");
    replay.seek(800);
    assert_eq!(replay.game().typed, "");
}

#[test]
#[should_panic = "the recording has no tick 5000: the nearest is 1200"]
fn a_seek_beyond_the_end_fails_the_test() {
    Harness::open_replay(Ledger::default, &quiet_recording()).unwrap().seek(5000);
}
