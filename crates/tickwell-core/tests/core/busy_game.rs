//! A game that does random things with all that a snapshot must hold.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::rig::*;

/// The seed of a script's random steps.
#[derive(Serialize, Deserialize)]
pub struct Plot(u64);

impl Message for Plot {
    const NAME: &'static str = "plot";
}

/// A save of this is kept among the samples, so it must not change.
#[derive(Clone, Serialize, Deserialize)]
pub struct Level {
    sum: u64,
    #[serde(with = "tickwell_core::saved")]
    fuses: Timers<u32>,
    lit: Vec<TimerId>,
    #[serde(with = "tickwell_core::saved")]
    screens: States<u32>,
    actions: Actions<u8>,
    tasks: Vec<TaskId>,
    x: Interpolated<f32>,
    y: f64,
}

impl Default for Level {
    fn default() -> Self {
        Self {
            sum: 0,
            fuses: Timers::new(),
            lit: vec![],
            screens: States::default(),
            actions: Actions::new(Bindings::new().with(0, Key::KeyA).with(1, Key::KeyB)),
            tasks: vec![],
            x: Interpolated::default(),
            y: 0.0,
        }
    }
}

/// What to do between two ticks.
pub type Plan = Box<dyn FnMut(&Input, &mut Context<Busy>)>;

pub struct Busy {
    pub level: Level,
    /// The checksum after each run of each tick.
    pub sums: BTreeMap<u64, Vec<u64>>,
    pub errors: Vec<SaveError>,
    plan: Plan,
}

impl Busy {
    pub fn new(plan: impl FnMut(&Input, &mut Context<Self>) + 'static) -> Self {
        Self {
            level: Level::default(),
            sums: BTreeMap::new(),
            errors: vec![],
            plan: Box::new(plan),
        }
    }

    pub fn undisturbed() -> Self {
        Self::new(|_, _| {})
    }

    pub fn keep_error(&mut self, _: &mut Context<Self>, outcome: Result<(), SaveError>) {
        self.errors.extend(outcome.err());
    }

    fn save(&self) -> Level {
        self.level.clone()
    }

    fn load(&mut self, level: Level) -> Result<(), Failure> {
        self.level = level;
        Ok(())
    }
}

impl Level {
    fn mix(&mut self, what: impl Serialize) {
        self.sum = checksum(&(self.sum, what)).unwrap();
    }

    fn meddle(&mut self, tick: &mut Tick<Busy>) {
        let mut random = Random::new(tick.random().next_u64());
        let length = Duration::from_micros(random.range(0..400_000) as u64);
        let task = random.pick(&self.tasks).copied();
        let fuse = random.pick(&self.lit).copied();
        let group = self.screens.group().filter(|_| random.chance(0.5));
        let mut start = |start: &dyn Fn(&mut Context<Busy>) -> TaskId| match group {
            Some(group) => self.tasks.push(tick.in_scope(group, start)),
            None => self.tasks.push(start(tick)),
        };
        let repeat = Schedule::every(length + ms(5)).unwrap().times(random.range(1..9) as u32);
        let plot = Plot(random.next_u64());
        match random.range(0..24) {
            0..=3 => start(&|cx| cx.start_script(&plot)),
            4 | 5 => start(&|cx| start_timer(cx, repeat)),
            6 => start(&|cx| start_timer(cx, Schedule::after(length))),
            7 => start(&start_frame_task),
            8 => self.mix(task.map(|task| tick.cancel(task))),
            9 => self.mix(task.map(|task| tick.pause_task(task))),
            10 | 11 => self.mix(task.map(|task| tick.resume_task(task))),
            12 => self.mix(task.map(|task| tick.reschedule(task, length))),
            13 => _ = self.screens.push(tick, random.next_u32()),
            14 | 15 => _ = self.screens.pop(tick),
            16 => self.lit.push(self.fuses.add(repeat.missed(Missed::Merge), random.next_u32())),
            17 => self.lit.push(self.fuses.add(Schedule::after(length / 20), random.next_u32())),
            18 => {
                _ = fuse
                    .map(|it| self.fuses.pause(it) && random.chance(0.5) && self.fuses.resume(it))
            }
            19 => _ = fuse.map(|it| self.fuses.cancel(it)),
            20 => tick.post(&Note(random.next_u32())).unwrap(),
            21 if random.chance(0.3) => tick.hit_stop(random.range(0..5) as u32),
            22 if random.chance(0.3) => tick.slow_motion(Speed::percent(60), length),
            23 if random.chance(0.2) => tick.set_tick_rate(Rate::hz(random.range(40..90) as u32)),
            _ => {}
        }
    }

    fn steps(&mut self, script: &mut Script<Busy>, seed: u64, depth: u32) {
        let mut random = Random::new(seed);
        for _ in 0..random.range(1..4) {
            let length = Duration::from_micros(random.range(0..150_000) as u64);
            let seed = random.next_u64();
            let to = random.fraction();
            let mut inner = |script: &mut Script<Busy>| self.steps(script, seed, depth + 1);
            match random.range(0..if depth < 3 { 13 } else { 6 }) {
                0 => script.once(|tick| self.mix((seed, tick.number()))),
                1 => script.wait(length),
                2 => script.until(|tick| tick.random().chance(0.2)),
                3 => script.glide(&mut self.x, to, length, Ease::InOut(Curve::Elastic)),
                4 => script.tween(&mut self.y, to.into(), length, Ease::Out(Curve::Sine)),
                5 => script.during(length, Ease::Linear, |_, share| self.mix(share)),
                6 => script.repeat(seed as u32 % 4, inner),
                7 => script.together(inner),
                8 => script.race(inner),
                9 => script.sequence(inner),
                10 => script.timeout(length, inner),
                11 => script.timeout(length * 9, |script| script.forever(&mut inner)),
                _ => script.with(
                    |tick| tick.random().next_u64(),
                    |script, seed| self.steps(script, seed, depth + 1),
                ),
            }
        }
    }
}

fn start_timer(cx: &mut Context<Busy>, schedule: Schedule) -> TaskId {
    cx.schedule(schedule.named("drip"), |busy, tick, due| {
        busy.level.mix((due.task, due.at, tick.random().next_u32()));
    })
}

fn start_frame_task(cx: &mut Context<Busy>) -> TaskId {
    cx.each_frame(FrameTask::named("idle").every(3), |_, _| {})
}

/// Keys that go by the number of the tick, so that a tick which runs again gets the same.
fn scripted_input(tick: &Tick<Busy>) -> Input {
    let mut input = Input::default();
    for number in [tick.number() - 1, tick.number()] {
        input.begin(tick.input().span());
        for (key, period) in [(Key::KeyA, 7), (Key::KeyB, 11)] {
            let is_down = number % period < 3;
            input.apply(ms(1), if is_down { Event::press(key) } else { Event::release(key) });
        }
    }
    input
}

impl Game for Busy {
    /// The stored sample has version 3, for which the game had encoded its level itself.
    const STATE: State<Self> = State::pair(&(Self::save, Self::load))
        .history(secs(1))
        .version(4)
        .same_order_since(3)
        .upgrade(|busy, old| busy.load(postcard::from_bytes(old.bytes())?));

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.declare(|cx| (start_timer(cx, Schedule::after(ms(1))), start_frame_task(cx)));
        Ok(())
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        (self.plan)(input, cx);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let level = &mut self.level;
        level.actions.update(&scripted_input(tick));
        let jumps = tick.number().is_multiple_of(5) && level.actions.consume(0, ms(100));
        let note = tick.number().is_multiple_of(3).then(|| tick.receive::<Note>());
        let real = (tick.input().presses(Key::Space), tick.input().held(Key::Space));
        level.mix((jumps, note, real, tick.now(), tick.seed()));
        level.fuses.advance_to(tick.now());
        // Some firings are left for the next pass.
        for _ in 0..2 {
            let fired = level.fuses.pop().map(|it| (it.id, it.due, it.count, it.payload));
            level.mix(fired);
        }
        level.meddle(tick);
        tick.run_scripts(|Plot(seed), script| level.steps(script, seed, 0));
        level.meddle(tick);
        let alive = level.tasks.iter().filter(|task| tick.is_alive(**task)).count();
        level.mix(alive);
        if tick.counts() {
            self.sums.entry(tick.number()).or_default().push(checksum(level).unwrap());
        }
    }

    fn checksum(&self) -> Option<u64> {
        checksum(&self.level)
    }
}

/// Plays until the tick with this number has run.
pub fn play_to(play: &mut Harness<Busy>, number: u64, runs: usize) {
    play.advance_until(secs(600), |busy| busy.sums.get(&number).is_some_and(|it| it.len() >= runs));
}
