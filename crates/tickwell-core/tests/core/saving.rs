//! Snapshots and saves of the running loop.

use std::cell::RefCell;
use std::rc::Rc;

use proptest::prelude::*;
use tickwell_core::*;

use crate::busy_game::*;
use crate::rig::*;

const LAST: u64 = 150;

/// Whether the next tick is the game's `nth` since it was made.
fn counter(nth: u64) -> impl FnMut() -> bool {
    let mut calls = 0;
    move || {
        calls += 1;
        calls == nth
    }
}

fn sums_of(game: Busy, settings: Settings, last: u64) -> Vec<(u64, u64)> {
    let mut play = Harness::with_settings(game, settings);
    play_to(&mut play, last, 1);
    play.game().sums.range(..=last).map(|(tick, sums)| (*tick, sums[0])).collect()
}

/// The checksums of a run, and its save from just before the tick `nth`.
fn saved_before(nth: u64, seed: u64) -> (Vec<(u64, u64)>, Vec<u8>) {
    let save = Rc::new(RefCell::new(vec![]));
    let slot = Rc::clone(&save);
    let mut is_time = counter(nth);
    let game = Busy::new(move |level, _, cx| {
        if is_time() {
            *slot.borrow_mut() = cx.make_save(3, &postcard::to_allocvec(level)?)?;
        }
        Ok(())
    });
    (sums_of(game, Settings::new().seed(seed), LAST), save.take())
}

fn load(save: &[u8], cx: &mut Context<Busy>) -> Result<Level, SaveError> {
    cx.load_save(save, 3, |_, state| postcard::from_bytes(state))
}

fn loading_first(save: Vec<u8>) -> Busy {
    let mut is_time = counter(1);
    Busy::new(move |level, _, cx| {
        if is_time() {
            *level = load(&save, cx)?;
        }
        Ok(())
    })
}

/// The errors with which a running game refuses each of these. It must go on as if untouched.
fn refusals(saves: Vec<Vec<u8>>) -> Vec<SaveError> {
    let errors = Rc::new(RefCell::new(vec![]));
    let slot = Rc::clone(&errors);
    let mut is_time = counter(20);
    let game = Busy::new(move |_, _, cx| {
        if is_time() {
            *slot.borrow_mut() = saves.iter().map(|it| load(it, cx).err().unwrap()).collect();
        }
        Ok(())
    });
    assert_eq!(
        sums_of(game, Settings::new(), 40),
        sums_of(Busy::undisturbed(), Settings::new(), 40)
    );
    errors.take()
}

/// A save with another body, and a first line that fits it.
fn sealed(body: &[u8]) -> Vec<u8> {
    [format!("tickwell-save 1 {} {:08x}\n", body.len(), crc32fast::hash(body)).as_bytes(), body]
        .concat()
}

fn body_of(save: &[u8]) -> &[u8] {
    save.splitn(2, |byte| *byte == b'\n').nth(1).unwrap()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_game_that_goes_back_to_a_snapshot_of_any_tick_has_the_same_future(
        seed: u64, nth in 1..LAST, frames in 20..200_u32,
    ) {
        let mut snapshot = None;
        let [mut takes, mut restores] = [nth, LAST + 1].map(counter);
        let game = Busy::new(move |level, _, cx| {
            if takes() {
                snapshot = Some(cx.snapshot(level)?);
            }
            if restores() {
                *level = cx.restore(snapshot.as_ref().unwrap())?;
            }
            Ok(())
        });
        let mut play = Harness::with_settings(game, at_fps(frames).seed(seed));
        play_to(&mut play, LAST, 2);
        for (tick, sums) in play.game().sums.range(nth..=LAST) {
            prop_assert_eq!(sums[0], sums[1], "tick {}", tick);
        }
    }

    #[test]
    fn another_run_that_loads_a_save_of_any_tick_has_the_same_future(
        seed: u64, nth in 1..LAST, frames in 20..200_u32,
    ) {
        let (sums, save) = saved_before(nth, seed);
        let loaded = sums_of(loading_first(save), at_fps(frames).seed(!seed), LAST);
        prop_assert_eq!(&loaded[..], &sums[nth as usize - 1..]);
    }

    #[test]
    fn a_save_that_was_tampered_with_and_sealed_again_never_panics_or_hangs(
        seed in 0..4_u64, changes in prop::collection::vec((any::<usize>(), 0..16_usize), 1..4),
    ) {
        let save = saved_before(90, seed).1;
        for round in 0..8_usize {
            let mut body = body_of(&save).to_vec();
            let digits = body.iter().position(|byte| *byte == b'\n').unwrap();
            for (place, digit) in &changes {
                body[place.wrapping_mul(2 * round + 1) % digits] = b"0123456789abcdef"[*digit];
            }
            let clock = ManualClock::new();
            let mut game = Loop::start(loading_first(sealed(&body)), clock.clone(), Settings::new()).unwrap();
            for _ in 0..8 {
                game.frame(|_, _| {});
                clock.advance(ms(20));
            }
        }
    }
}

#[test]
fn a_save_of_version_1_still_has_the_same_future() {
    let save = include_bytes!("../samples/version-1.save").to_vec();
    let sums = sums_of(loading_first(save), Settings::new(), LAST);
    assert_eq!((sums.len(), sums[0].0, sums[60].1), (61, 90, 0x5d6d_b0bb_574e_5f6a));
}

#[test]
fn a_save_with_any_byte_changed_or_cut_off_is_refused_and_changes_nothing() {
    let save = saved_before(12, 1).1;
    let cut = (0..save.len()).map(|length| save[..length].to_vec());
    let changed = (0..save.len()).map(|place| {
        let mut changed = save.clone();
        changed[place] ^= 1 << (place % 8);
        changed
    });
    let errors = refusals(cut.chain(changed).collect());
    assert!(errors[..save.len()].iter().all(|error| matches!(error, SaveError::Damaged)));
    assert!(errors[save.len() + 16..].iter().all(|error| matches!(error, SaveError::Damaged)));
}

#[test]
fn a_foreign_or_newer_save_is_refused_for_that_reason_and_changes_nothing() {
    let made_by = |hook: fn(&mut Probe, &mut Context<Probe>)| {
        let log = Rig::with(Probe::starting(hook), Settings::new()).probe().log.clone();
        log[0].clone().into_bytes()
    };
    let foreign =
        made_by(|it, cx| it.note(String::from_utf8(cx.make_save(1, b"").unwrap()).unwrap()));
    let ours = |version, state: &'static [u8]| {
        let save = Rc::new(RefCell::new(vec![]));
        let slot = Rc::clone(&save);
        let game = Busy::new(move |_, _, cx| {
            slot.replace(cx.make_save(version, state)?);
            Ok(())
        });
        sums_of(game, Settings::new(), 1);
        save.take()
    };
    let saves = vec![
        foreign,
        ours(4, b""),
        b"tickwell-save 2 and more".to_vec(),
        b"{}".to_vec(),
        ours(3, b"x"),
    ];
    let errors = refusals(saves);
    use SaveError::{Newer, NotASave, OtherGame, State};
    assert!(
        matches!(&errors[..], [OtherGame(name), Newer, Newer, NotASave, State(_)] if name == "Probe"),
        "{errors:?}"
    );
}

#[test]
fn a_save_is_refused_where_its_closures_could_be_taken_for_others() {
    fn start(has_music: bool, cx: &mut Context<Probe>) {
        if has_music {
            cx.every(ms(10), |it, _| it.note("beat")).unwrap();
        }
        cx.every(ms(10), |it, _| it.note("spawn")).unwrap();
    }
    let saver = Probe::starting(|it, cx| {
        start(false, cx);
        it.note(String::from_utf8(cx.make_save(1, b"").unwrap()).unwrap());
    });
    let mut loader = Probe::starting(|it, cx| {
        start(true, cx);
        let loaded = cx.load_save(it.log[0].as_bytes(), 1, |_, _| Ok::<_, Failure>(()));
        assert!(matches!(loaded, Err(SaveError::Snapshot(SnapshotError::UnknownTask(_)))));
    });
    loader.log = Rig::with(saver, Settings::new()).probe().log.clone();
    Rig::with(loader, Settings::new());
}

#[test]
fn nothing_that_is_only_declared_runs_whatever_its_group() {
    let probe = Probe::starting(|_, cx| {
        let level = cx.new_group();
        cx.declare(|cx| {
            cx.in_scope(level, |cx| cx.each_frame("scoped", |it, _| it.note("scoped")));
            cx.schedule(Schedule::every_millis(1).group(level), |it, _, _| it.note("grouped"));
        });
        cx.after(ms(1), |it, _| it.note("started"));
    });
    let mut rig = Rig::with(probe, Settings::new());
    rig.run_until(ms(100));
    assert_eq!(rig.probe().log, ["started"]);
}

#[test]
fn a_refusal_names_the_task() {
    let probe = Probe {
        on_start: Some(|it, cx| {
            let captured = it.log.len();
            let task = cx.each_frame("camera", move |it, _| it.note(captured));
            it.note(cx.snapshot(&()).err().unwrap());
            cx.cancel(task);
        }),
        on_tick: Some(|it, tick| it.note(tick.snapshot(&()).err().unwrap())),
        on_claim: Some(|it, _, cx| {
            cx.schedule(Schedule::every_millis(9000).named("waves"), |_, _, _| {});
            assert!(cx.snapshot(&()).is_ok());
            it.note(cx.make_save(1, b"").unwrap_err());
            false
        }),
        ..Probe::default()
    };
    let mut rig = Rig::with(probe, Settings::new());
    rig.send(ms(1), Event::press(Key::Space));
    rig.run_until(ms(20));
    let log = &rig.probe().log;
    assert!(log[0].contains("\"camera\" cannot be copied"), "{log:?}");
    assert!(log[1].contains("\"waves\"") && log[1].contains("Context::declare"), "{log:?}");
    assert!(log[2].contains("Game::before_tick"), "{log:?}");
}

/// Takes a snapshot on S and goes back to it on L, in `claim` or in a frame task.
#[derive(Default)]
struct Menu {
    counts: Counts,
    snapshot: Option<Snapshot<Counts>>,
    uses_task: bool,
    presses: u32,
    jobs: Vec<TaskId>,
    jobs_alive: Vec<bool>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Counts {
    ticks: u64,
    real_beats: u32,
    notes: Vec<u32>,
    x: Interpolated<f32>,
}

impl Menu {
    fn obey(&mut self, is_pressed: impl Fn(Key) -> bool, cx: &mut Context<Self>) {
        if is_pressed(Key::KeyS) {
            cx.post(&Note(1)).unwrap();
            self.snapshot = Some(cx.snapshot(&self.counts).unwrap());
        } else if is_pressed(Key::KeyL) {
            cx.post(&Note(2)).unwrap();
            self.counts = cx.restore(self.snapshot.as_ref().unwrap()).unwrap();
            self.jobs_alive = self.jobs.iter().map(|job| cx.is_alive(*job)).collect();
        }
    }
}

impl Game for Menu {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.schedule_real(Schedule::every_millis(1000), |it, _, _| it.counts.real_beats += 1);
        for _ in 0..2 {
            cx.each_frame(FrameTask::named("menu").optional(1, ms(0)), |it, frame| {
                let input = frame.input();
                it.obey(|key| input.pressed(key), frame);
            });
            if !self.uses_task {
                break;
            }
        }
        let group = cx.new_group();
        for job in [Job::named("loader"), Job::named("planner").group(group)] {
            self.jobs.push(cx.spare_time(job, |_| Progress::More(0.0), |_, _, ()| {}));
        }
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.counts.ticks += 1;
        assert_eq!(self.counts.ticks, tick.number());
        self.counts.notes.extend(tick.receive().map(|Note(number)| number));
        self.counts.x.set(tick, tick.number() as f32);
        self.presses += tick.input().presses(Key::Space);
    }
}

impl Draw<f32> for Menu {
    fn draw(&self, x: &mut f32, frame: &Frame) {
        *x = self.counts.x.at(frame);
    }
}

#[test]
fn a_restore_from_a_frame_task_brings_back_real_timers_and_messages_but_not_jobs() {
    let mut play = Harness::with_settings(Menu::default(), at_fps(100));
    play.advance(ms(695));
    play.tap(Key::KeyS);
    play.advance(secs(5));
    play.tap(Key::KeyL);
    play.send(&Note(3));
    play.tap(Key::Space);
    play.advance_frames(1);
    let mut x = 0.0;
    play.draw(&mut x);
    assert_eq!((x, &play.game().jobs_alive[..]), (42.0, &[true, false][..]));
    play.advance(ms(290));
    assert_eq!(play.game().counts.real_beats, 0);
    play.advance(ms(20));
    let Counts { ticks, real_beats, notes, .. } = &play.game().counts;
    assert_eq!((*ticks, *real_beats, notes.first()), (60, 1, Some(&1)));
    assert!(!notes.contains(&2) && play.game().presses == 1, "{notes:?}");
}

#[test]
fn a_restore_ends_the_pass_over_the_frame_tasks() {
    let mut play = Harness::new(Menu { uses_task: true, ..Menu::default() });
    for key in [Key::KeyS, Key::KeyL, Key::KeyL] {
        play.tap(key);
        play.advance_ticks(9);
    }
    assert_eq!(play.game().counts.ticks, 9);
}

/// The same menu, which acts in `claim`.
#[derive(Default)]
struct Claimer(Counts, Option<Snapshot<Counts>>, Vec<(u64, u32)>);

impl Game for Claimer {
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        if *event == Event::press(Key::KeyS) {
            self.1 = Some(cx.snapshot(&self.0).unwrap());
        } else if *event == Event::press(Key::KeyL) {
            self.0 = cx.restore(self.1.as_ref().unwrap()).unwrap();
        }
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.0.notes.extend(tick.receive().map(|Note(number)| number));
        let input = tick.input();
        self.2.extend(
            input.pressed(Key::Space).then(|| (tick.number(), input.all_held().len() as u32)),
        );
    }
}

#[test]
fn input_and_messages_from_outside_cross_a_jump_at_any_frame_rate_and_held_keys_stay_down() {
    for rate in [7, 60, 144] {
        let mut play = Harness::with_settings(Claimer::default(), at_fps(rate));
        play.advance(ms(105));
        play.tap(Key::KeyS);
        play.advance(secs(60));
        play.press(Key::KeyW);
        play.send(&Note(3));
        play.tap(Key::KeyL);
        play.tap(Key::Space);
        play.advance(ms(50));
        play.tap(Key::Space);
        play.advance(secs(1));
        assert_eq!(
            (&play.game().2[..], &play.game().0.notes[..]),
            (&[(7, 1), (10, 1)][..], &[3][..])
        );
    }
}

#[test]
fn the_checksums_of_timers_and_states_are_those_of_the_first_release() {
    let mut timers: Timers<u8> = Timers::new();
    timers.add(Schedule::after(ms(5)), 7);
    assert_eq!(checksum(&timers), checksum(&vec![Some((5_000_000_u64, 7_u8))]));
    assert_eq!(checksum(&States::<u8>::default()), checksum(&Vec::<u8>::new()));
}

#[test]
fn a_simulation_rolls_back_scripts_and_timers_whose_closures_capture_nothing() {
    #[derive(Clone, Default)]
    struct Drums(Vec<u64>);
    impl Game for Drums {
        fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
            cx.every(ms(50), |drums, tick| drums.0.push(tick.number()))?;
            cx.start_script(&Note(0));
            Ok(())
        }

        fn tick(&mut self, tick: &mut Tick<Self>) {
            tick.run_scripts(|Note(_), script| {
                script.wait(ms(100));
                script.once(|tick| self.0.push(100 + tick.number()));
            });
        }
    }
    let mut simulation = Simulation::start(Drums::default(), Settings::new()).unwrap();
    (0..4).for_each(|_| simulation.tick([]).unwrap());
    let snapshot = simulation.snapshot().unwrap();
    for _ in 0..2 {
        simulation.restore(&snapshot);
        (0..5).for_each(|_| simulation.tick([]).unwrap());
        assert_eq!(simulation.game().0, [3, 6, 107, 9]);
    }
}
