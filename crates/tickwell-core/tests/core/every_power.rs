//! Seeded random games that combine saves, loads, snapshots, rewinds, look-ahead, jobs and timers, in
//! each form of declaration. A live run, its replay, a seek and its crash recording must all agree.

use std::collections::HashMap;

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::ledger::Table;
use crate::rig::*;

const WHOLE: u8 = 0;
const PART: u8 = 1;
const PART_AND_SESSION: u8 = 2;
const PAIR: u8 = 3;

/// Each of these keys does the same, in another hook.
const SAVE: [Key; 4] = [Key::F1, Key::F2, Key::F3, Key::F4];
const LOAD: [Key; 4] = [Key::Digit1, Key::Digit2, Key::Digit3, Key::Digit4];
const SNAPSHOT: [Key; 4] = [Key::KeyQ, Key::KeyW, Key::KeyE, Key::KeyT];
const RESTORE: [Key; 4] = [Key::KeyA, Key::KeyS, Key::KeyD, Key::KeyF];
const REWIND: [Key; 4] = [Key::KeyZ, Key::KeyX, Key::KeyC, Key::KeyV];
const OTHERS: [Key; 7] =
    [Key::Space, Key::KeyJ, Key::KeyH, Key::KeyK, Key::KeyG, Key::Tab, Key::Delete];

#[derive(Clone, Serialize, Deserialize)]
struct Level {
    sum: u64,
    actions: Actions<u8>,
    fuses: Timers<u32>,
    screens: States<u8>,
    trail: Vec<u16>,
    marks: HashMap<(u8, u8), Option<()>>,
    /// In some runs this makes the history too large for the copies of a seek.
    ballast: Vec<u64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Session {
    done: u64,
    failed: u64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Mixer<const FORM: u8> {
    level: Level,
    session: Session,
}

impl Level {
    fn mix(&mut self, what: impl Serialize) {
        self.sum = checksum(&(self.sum, what)).unwrap();
    }
}

impl<const FORM: u8> Mixer<FORM> {
    fn new() -> Self {
        let level = Level {
            sum: 0,
            actions: Actions::new(Bindings::new().with(0, Key::Space)),
            fuses: Timers::new(),
            screens: States::default(),
            trail: vec![],
            marks: HashMap::new(),
            ballast: vec![],
        };
        Self { level, session: Session::default() }
    }

    fn obey(hook: usize, is_pressed: impl Fn(Key) -> bool, rewinds: bool, cx: &mut Context<Self>) {
        let count = |game: &mut Self, _: &mut Context<Self>, outcome: Result<(), SaveError>| {
            *outcome.map_or(&mut game.session.failed, |()| &mut game.session.done) += 1;
        };
        let name = (hook % 2).to_string();
        match () {
            () if is_pressed(SAVE[hook]) => cx.save(name).then(count),
            () if is_pressed(LOAD[hook]) => cx.load_save(name).then(count),
            () if is_pressed(SNAPSHOT[hook]) => cx.snapshot(name).then(count),
            () if is_pressed(RESTORE[hook]) => cx.restore(name).then(count),
            () => {}
        }
        if rewinds {
            cx.rewind();
        }
    }

    fn light_fuse(cx: &mut Context<Self>) {
        cx.after(ms(130), |game, tick| game.level.mix(tick.now()));
    }

    fn fingerprint(&self) -> (u64, u64, u64, usize) {
        (self.level.sum, self.session.done, self.session.failed, self.level.trail.len())
    }
}

impl<const FORM: u8> Game for Mixer<FORM> {
    const STATE: State<Self> = match FORM {
        WHOLE => State::whole(),
        PART => State::part(&|it: &mut Self| &mut it.level),
        PART_AND_SESSION => {
            State::part(&|it: &mut Self| &mut it.level).session(&|it: &mut Self| &mut it.session)
        }
        _ => State::pair(&(
            |it: &Self| it.level.clone(),
            |it: &mut Self, level| {
                it.level = level;
                Ok(())
            },
        ))
        .session(&|it: &mut Self| &mut it.session),
    }
    .history(ms(700));

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.declare(Self::light_fuse);
        cx.schedule_real(Schedule::every_millis(90), |game, _, _| game.level.mix("beat"));
        cx.start_script(&Note(0));
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        let is = |key| *event == Event::press(key);
        Self::obey(0, is, is(REWIND[0]), cx);
        match () {
            () if is(Key::KeyP) && cx.is_paused() => cx.resume(),
            () if is(Key::KeyP) => cx.pause(),
            () if is(Key::Tab) => self.level.actions.bindings.bind(0, Key::KeyH),
            () if is(Key::Delete) => cx.clear_history(),
            () => {}
        }
        false
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        Self::obey(1, |key| input.pressed(key), input.held(REWIND[1]), cx);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let (input, level) = (tick.input(), &mut self.level);
        Self::obey(2, |key| input.pressed(key), input.held(REWIND[2]), tick);
        level.actions.update(input);
        level.mix((level.actions.presses(0), level.actions.released(0), self.session.done));
        input.events().iter().for_each(|timed| level.mix(&timed.event));
        level.mix((tick.random().next_u32(), tick.now(), tick.receive::<LostJob>()));
        level.trail.push(level.sum as u16);
        level.trail.drain(..level.trail.len().saturating_sub(level.sum as usize % 900 + 300));
        level.marks.insert((level.sum as u8 % 9, 0), Some(()));
        level.ballast = vec![level.sum; if tick.seed().is_multiple_of(3) { 1200 } else { 0 }];
        level.fuses.advance_to(tick.now());
        while let Some(firing) = level.fuses.pop() {
            level.mix(firing.payload);
        }
        tick.run_scripts(|Note(_), script| {
            script.forever(|script| {
                script.wait(ms(70));
                script.once(|tick| level.mix(tick.number()));
            });
        });
        if input.pressed(Key::KeyK) {
            level.fuses.add(Schedule::after(ms(300)), level.sum as u32);
            Self::light_fuse(tick);
        }
        if input.pressed(Key::KeyG) {
            let sum = level.sum;
            tick.after(ms(100), move |game, _| game.level.mix(sum));
            level.screens.replace(tick, sum as u8);
        }
        if input.pressed(Key::KeyH) {
            tick.hit_stop(3);
            tick.slow_motion(Speed::percent(50), ms(50));
        }
        if input.pressed(Key::KeyJ) {
            let mut slices = 0..5;
            let work = move || slices.next().map_or(Progress::Done(7), |_| Progress::More(0.0));
            tick.spawn("job", work, |game, _, result| game.level.mix(result.ok()));
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        let input = frame.input();
        Self::obey(3, |key| input.pressed(key), input.held(REWIND[3]), frame);
    }
}

fn play_at_random<G: Game>(table: &mut Table<G>, dice: &mut Random, rewinds: bool) {
    let all = [
        &SAVE[..],
        &LOAD,
        &SNAPSHOT,
        &RESTORE,
        &OTHERS,
        &OTHERS,
        if rewinds { &REWIND } else { &[] },
    ];
    let all = all.concat();
    let pauses = dice.chance(0.15);
    if pauses {
        table.tap(Key::KeyP);
    }
    let keys = [(); 2].map(|()| *dice.pick(&all).unwrap());
    for event in keys.map(Event::press).into_iter().chain(keys.map(Event::release)) {
        table.game.event(event);
        table.run_for(ms(dice.range(0..250) as u64));
        table.game.run_slice();
    }
    if dice.chance(0.1) {
        table.clock.advance(ms(dice.range(30..400) as u64));
    }
    if pauses {
        table.tap(Key::KeyP);
    }
}

fn all_agree<const FORM: u8>(seed: u64, frames: u32) {
    let dice = &mut Random::new(seed);
    let (journal, rolling) = (Journal::new(), RollingJournal::new(secs(1)));
    let settings =
        at_fps(frames).seed(seed).look_ahead(dice.chance(0.5)).run_ahead(dice.range(0..2) as u32);
    let door = Door::new().record(journal.clone()).record_rolling(rolling.clone());
    let mut table = Table::start(Mixer::<FORM>::new(), settings, door);
    let replayed =
        |recording: &[u8]| Harness::replay(Mixer::<FORM>::new(), recording).unwrap().fingerprint();
    // Rewinds begin late, so that a seek meets the first one without a history.
    for round in 0..30 {
        play_at_random(&mut table, dice, round >= 8);
        if round % 5 == 4 {
            assert_eq!(
                replayed(&rolling.to_bytes().unwrap()),
                table.game.game().fingerprint(),
                "round {round}"
            );
        }
    }
    let live = table.game.finish().game.fingerprint();
    let recording = journal.to_bytes();
    assert_eq!(replayed(&recording), live);

    let open = || Harness::open_replay(Mixer::<FORM>::new, &recording).unwrap();
    let mut straight = open();
    let mut stops = vec![];
    while straight.step_tick() {
        stops.push((straight.ticks(), straight.game().fingerprint()));
    }
    let mut replay = open();
    for seek in 0..20 {
        let &(tick, expected) =
            dice.pick(if seek < 3 { &stops[..stops.len() / 4] } else { &stops }).unwrap();
        replay.seek(tick);
        assert_eq!(replay.game().fingerprint(), expected, "tick {tick}");
        if seek == 2 && seed.is_multiple_of(2) {
            break;
        }
    }
    replay.command(Command::TakeOver);
    replay.advance(ms(100));
    for key in [LOAD[0], REWIND[2], RESTORE[1]] {
        replay.press(key);
        replay.advance(ms(400));
        replay.release(key);
    }
    let (game, whole) = replay.finish();
    assert_eq!(replayed(&whole), game.fingerprint());
}

/// Files of recording format 3 and save format 2, of a game with a session. They must never be made
/// again, and the game must never change.
#[test]
fn stored_files_of_every_power_still_open_to_the_same_states() {
    let new_game = Mixer::<PART_AND_SESSION>::new;
    let sample = |name| {
        std::fs::read(format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    let whole = Harness::replay(new_game(), &sample("version-3.replay")).unwrap();
    let last_part = Harness::replay(new_game(), &sample("version-3-keyframe.replay")).unwrap();
    assert_eq!(
        [whole.fingerprint(), last_part.fingerprint()],
        [(17_634_782_024_967_459_143, 39, 2, 377); 2]
    );

    let saves = [("0".into(), sample("version-2.save"))];
    let mut play = Harness::with_saves(new_game(), Settings::new(), saves);
    play.tap(LOAD[0]);
    play.advance_ticks(100);
    assert_eq!(play.game().fingerprint(), (2_526_985_551_426_465_038, 1, 0, 359));
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_live_run_its_replay_a_seek_and_its_crash_recording_agree(seed: u64, frames in 20..200_u32, form in 0..4_u8) {
        match form {
            WHOLE => all_agree::<WHOLE>(seed, frames),
            PART => all_agree::<PART>(seed, frames),
            PART_AND_SESSION => all_agree::<PART_AND_SESSION>(seed, frames),
            _ => all_agree::<PAIR>(seed, frames),
        }
    }
}
