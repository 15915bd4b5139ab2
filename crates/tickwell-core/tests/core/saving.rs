//! Snapshots and saves of the running loop.

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::busy_game::*;
use crate::ledger::Table;
use crate::rig::*;

const LAST: u64 = 150;

struct OneSave(Vec<u8>);

impl Storage for OneSave {
    fn read(&self, _: &str) -> Result<Option<Vec<u8>>, Failure> {
        Ok(Some(self.0.clone()))
    }

    fn write(&self, _: &str, _: &[u8]) -> Result<(), Failure> {
        Err("it is read-only".into())
    }
}

/// A probe whose state is its `x`.
struct Saver(Probe, fn(&mut Context<Self>));

impl Game for Saver {
    const STATE: State<Self> = State::pair(&(
        |it: &Self| it.0.x,
        |it: &mut Self, x| {
            it.0.x = x;
            Ok(())
        },
    ));

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.1(cx);
        Ok(())
    }
}

fn note_outcome(saver: &mut Saver, _: &mut Context<Saver>, outcome: Result<(), SaveError>) {
    saver.0.note(outcome.map_or_else(|error| error.to_string(), |()| "done".into()));
}

/// Whether the next tick is the game's `nth` since it was made.
fn counter(nth: u64) -> impl FnMut() -> bool {
    let mut calls = 0;
    move || {
        calls += 1;
        calls == nth
    }
}

fn sums_of(play: &mut Harness<Busy>, last: u64) -> Vec<(u64, u64)> {
    play_to(play, last, 1);
    play.game().sums.range(..=last).map(|(tick, sums)| (*tick, sums[0])).collect()
}

/// The checksums of a run, and its save from just before the tick `nth`.
fn saved_before(nth: u64, seed: u64) -> (Vec<(u64, u64)>, Vec<u8>) {
    let mut is_time = counter(nth);
    let game = Busy::new(move |_, cx| _ = is_time().then(|| cx.save("0")));
    let mut play = Harness::with_settings(game, Settings::new().seed(seed));
    (sums_of(&mut play, LAST), play.saves()["0"].clone())
}

/// A run that tries to load each of these saves before its `nth` tick.
fn loading(nth: u64, saves: Vec<Vec<u8>>, settings: Settings) -> Harness<Busy> {
    let (count, mut is_time) = (saves.len(), counter(nth));
    let game = Busy::new(move |_, cx| {
        for name in 0..if is_time() { count } else { 0 } {
            cx.load_save(name.to_string()).then(Busy::keep_error);
        }
    });
    Harness::with_saves(game, settings, (0..).map(|name: u32| name.to_string()).zip(saves))
}

/// The errors with which a running game refuses each of these. It must go on as if untouched.
fn refusals(saves: Vec<Vec<u8>>) -> Vec<SaveError> {
    let count = saves.len();
    let mut play = loading(20, saves, Settings::new());
    assert_eq!(sums_of(&mut play, 40), sums_of(&mut Harness::new(Busy::undisturbed()), 40));
    assert_eq!(play.game().errors.len(), count);
    std::mem::take(&mut play.game_mut().errors)
}

/// A save of these unpacked bytes, with a first line that fits them.
fn sealed(plain: &[u8]) -> Vec<u8> {
    let body = lz4_flex::block::compress_prepend_size(plain);
    let line = format!("tickwell-save 2 {} {:08x}\n", body.len(), crc32fast::hash(&body));
    [line.as_bytes(), &body].concat()
}

fn unpacked(save: &[u8]) -> Vec<u8> {
    let body = save.splitn(2, |byte| *byte == b'\n').nth(1).unwrap();
    lz4_flex::block::decompress_size_prepended(body).unwrap()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_game_that_goes_back_to_a_snapshot_of_any_tick_has_the_same_future(
        seed: u64, nth in 1..LAST, frames in 20..200_u32,
    ) {
        let [mut takes, mut restores] = [nth, LAST + 1].map(counter);
        let game = Busy::new(move |_, cx| {
            if takes() {
                cx.snapshot("then");
            }
            if restores() {
                cx.restore("then");
            }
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
        let loaded = sums_of(&mut loading(1, vec![save], at_fps(frames).seed(!seed)), LAST);
        prop_assert_eq!(&loaded[..], &sums[nth as usize - 1..]);
    }

    #[test]
    fn a_save_that_was_tampered_with_and_sealed_again_never_panics_or_hangs(
        seed in 0..4_u64, changes in prop::collection::vec((any::<usize>(), any::<u8>()), 1..4),
    ) {
        let save = saved_before(90, seed).1;
        for round in 0..8_usize {
            let mut plain = unpacked(&save);
            // The first eighth holds the loop's part. The game's own rules may overflow on a changed level.
            let length = plain.len() / 8;
            for (place, byte) in &changes {
                plain[place.wrapping_mul(2 * round + 1) % length] = *byte;
            }
            let mut is_time = counter(1);
            let game = Busy::new(move |_, cx| _ = is_time().then(|| cx.load_save("0")));
            let mut table = Table::start(game, Settings::new(), Door::new().storage(Box::new(OneSave(sealed(&plain)))));
            table.run_for(ms(160));
        }
    }
}

#[test]
fn a_save_of_version_1_still_has_the_same_future() {
    let save = include_bytes!("../samples/version-1.save").to_vec();
    let sums = sums_of(&mut loading(1, vec![save], Settings::new()), LAST);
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
    let foreign = Harness::new(Saver(Probe::default(), |cx| _ = cx.save("0"))).saves()["0"].clone();
    let ours = unpacked(&saved_before(1, 1).1);
    assert_eq!(&ours[..6], b"\x04Busy\x04");
    let saves = vec![
        foreign,
        sealed(&[b"\x04Busy\x05", &ours[6..]].concat()),
        b"tickwell-save 3 and more".to_vec(),
        b"{}".to_vec(),
        sealed(&ours[..ours.len() - 1]),
    ];
    let errors = refusals(saves);
    use SaveError::{Newer, NotASave, OtherGame, State};
    assert!(
        matches!(&errors[..], [OtherGame(name), Newer, Newer, NotASave, State(_)] if name == "Saver"),
        "{errors:?}"
    );
}

#[test]
fn a_save_is_refused_where_its_closures_could_be_taken_for_others() {
    fn start(has_music: bool, cx: &mut Context<Saver>) {
        if has_music {
            cx.every(ms(10), |it, _| it.0.note("beat")).unwrap();
        }
        cx.every(ms(10), |it, _| it.0.note("spawn")).unwrap();
    }
    let saver = Saver(Probe::default(), |cx| {
        start(false, cx);
        cx.save("0");
    });
    let loader = Saver(Probe::default(), |cx| {
        start(true, cx);
        cx.load_save("0").then(note_outcome);
    });
    let play = Harness::with_saves(loader, Settings::new(), Harness::new(saver).saves());
    assert!(play.game().0.log[0].contains("cannot tell from others"), "{:?}", play.game().0.log);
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
fn a_refusal_names_its_cause() {
    let saver = Saver(Probe::default(), |cx| {
        let captured = cx.seed();
        let task = cx.each_frame("camera", move |it, _| it.0.x.teleport(captured as f64));
        cx.save("0").then(move |saver, cx, outcome| {
            note_outcome(saver, cx, outcome);
            cx.cancel(task);
            cx.schedule(Schedule::every_millis(9000).named("waves"), |_, _, _| {});
            for name in ["0", "../0", "", "a\\b", "C:x", ".."] {
                cx.save(name).then(note_outcome);
            }
            cx.snapshot("0").then(note_outcome);
        });
    });
    let play = Harness::new(saver);
    let log = &play.game().0.log;
    assert!(log[0].contains("\"camera\" cannot be stored"), "{log:?}");
    assert!(log[1].contains("\"waves\"") && log[1].contains("Context::declare"), "{log:?}");
    assert!(log[2..7].iter().all(|it| it.contains("cannot name a save")), "{log:?}");
    assert_eq!((log[7].as_str(), play.saves().len()), ("done", 0));
}

#[test]
fn a_failure_that_the_game_does_not_ask_about_becomes_a_warning() {
    let probe = Probe::starting(|_, cx| _ = cx.save("quick"));
    let warnings = Table::start(probe, Settings::new(), Door::new()).game.take_warnings();
    assert!(
        warnings[0].starts_with("cannot save \"quick\"") && warnings[0].contains("Game::STATE")
    );

    let saver = Saver(Probe::default(), |cx| _ = cx.save("quick"));
    let mut table =
        Table::start(saver, Settings::new(), Door::new().storage(Box::new(OneSave(vec![]))));
    assert_eq!(table.game.take_warnings(), ["cannot save \"quick\": it is read-only"]);
}

/// Takes a snapshot on S and goes back to it on L, in a frame task.
#[derive(Clone, Default)]
struct Menu {
    counts: Counts,
    uses_task: bool,
    presses: u32,
    jobs: Vec<TaskId>,
    jobs_alive: Vec<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
            cx.snapshot("menu");
        } else if is_pressed(Key::KeyL) {
            cx.post(&Note(2)).unwrap();
            let group = cx.new_group();
            for job in [Job::named("music").outside_state(), Job::named("planner").group(group)] {
                self.jobs.push(cx.spare_time(job, |_| Progress::More(0.0), |_, _, ()| {}));
            }
            cx.restore("menu").then(|menu, cx, _| {
                menu.jobs_alive = menu.jobs.iter().map(|job| cx.is_alive(*job)).collect();
            });
        }
    }
}

impl Game for Menu {
    const STATE: State<Self> = State::part(&|menu: &mut Self| &mut menu.counts);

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
        self.jobs.push(cx.spare_time("loader", |_| Progress::More(0.0), |_, _, ()| {}));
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
fn a_restore_from_a_frame_task_brings_back_real_timers_and_messages_and_ends_later_jobs() {
    let mut play = Harness::with_settings(Menu::default(), at_fps(100).look_ahead(false));
    play.advance(ms(695));
    play.tap(Key::KeyS);
    play.advance(secs(5));
    play.tap(Key::KeyL);
    play.send(&Note(3));
    play.tap(Key::Space);
    play.advance_frames(1);
    let mut x = 0.0;
    play.draw(&mut x);
    assert_eq!((x, &play.game().jobs_alive[..]), (42.0, &[true, true, false][..]));
    play.advance(ms(290));
    assert_eq!(play.game().counts.real_beats, 0);
    play.advance(ms(20));
    let Counts { ticks, real_beats, notes, .. } = &play.game().counts;
    assert_eq!((*ticks, *real_beats, notes.first()), (60, 1, Some(&1)));
    assert!(!notes.contains(&2) && play.game().presses == 1, "{notes:?}");
}

#[test]
fn several_frame_tasks_can_each_ask_for_a_restore() {
    let mut play = Harness::new(Menu { uses_task: true, ..Menu::default() });
    for key in [Key::KeyS, Key::KeyL, Key::KeyL] {
        play.tap(key);
        play.advance_ticks(9);
    }
    assert_eq!(play.game().counts.ticks, 9);
}

/// The same menu, which acts in `claim`.
#[derive(Clone, Default)]
struct Claimer(Counts, Vec<(u64, u32)>);

impl Game for Claimer {
    const STATE: State<Self> = State::part(&|claimer: &mut Self| &mut claimer.0);

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        if *event == Event::press(Key::KeyS) {
            cx.snapshot("menu");
        } else if *event == Event::press(Key::KeyL) {
            cx.restore("menu");
        }
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.0.notes.extend(tick.receive().map(|Note(number)| number));
        let input = tick.input();
        self.1.extend(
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
            (&play.game().1[..], &play.game().0.notes[..]),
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
