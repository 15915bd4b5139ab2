//! A seeded machine and display, with noise, stalls and coarse timers, and a host that runs on them.

use std::cell::Cell;
use std::collections::VecDeque;
use std::num::NonZeroU32;
use std::time::Duration;

use tickwell_core::host::*;
use tickwell_core::*;

use crate::rig::*;

pub const fn us(micros: u64) -> Duration {
    Duration::from_micros(micros)
}

/// A machine whose sleeps end late by whatever `oversleep` says, given the planned end and the span.
pub struct Machine {
    clock: ManualClock,
    random: Random,
    oversleep: Oversleep,
    stretches_sleeps: bool,
    pub spun: Cell<Duration>,
    pub sleeps: u32,
}

pub type Oversleep = fn(&mut Random, RealInstant, Duration) -> Duration;

impl Machine {
    pub fn waiter(clock: &ManualClock, oversleep: Oversleep) -> Waiter<Self> {
        Waiter::new(Self::new(clock, oversleep))
    }

    /// A machine like a Mac, whose sleeps end up to a quarter late.
    pub fn stretching_waiter(clock: &ManualClock, oversleep: Oversleep) -> Waiter<Self> {
        Waiter::new(Self { stretches_sleeps: true, ..Self::new(clock, oversleep) })
    }

    fn new(clock: &ManualClock, oversleep: Oversleep) -> Self {
        let clock = clock.clone();
        let random = Random::new(3);
        Self { clock, random, oversleep, stretches_sleeps: false, spun: Cell::default(), sleeps: 0 }
    }
}

impl Clock for Machine {
    fn now(&self) -> RealInstant {
        self.clock.now()
    }
}

impl Sleeper for Machine {
    fn sleep(&mut self, span: Duration) {
        self.sleeps += 1;
        let end = self.now() + span;
        self.clock.set(end + (self.oversleep)(&mut self.random, end, span));
    }

    fn stretches_sleeps(&self) -> bool {
        self.stretches_sleeps
    }

    fn spin(&mut self) {
        self.clock.advance(us(1));
        self.spun.set(self.spun.get() + us(1));
    }
}

pub fn noisy(random: &mut Random, _: RealInstant, span: Duration) -> Duration {
    us(random.range(if span > ms(1) { 60..400 } else { 10..40 }) as u64)
}

pub fn spiky(random: &mut Random, end: RealInstant, span: Duration) -> Duration {
    if span > ms(1) && random.chance(0.005) { ms(8) } else { noisy(random, end, span) }
}

/// One sleep in eight, of any length, ends up to 2 ms late.
pub fn busy(random: &mut Random, end: RealInstant, span: Duration) -> Duration {
    let usual = noisy(random, end, span).min(us(150));
    usual + if random.chance(0.125) { us(random.range(0..2000) as u64) } else { us(0) }
}

pub fn coarse(_: &mut Random, end: RealInstant, _: Duration) -> Duration {
    RealInstant::from_nanos(end.as_nanos().next_multiple_of(15_625_000)) - end
}

pub fn a_quarter_late(random: &mut Random, _: RealInstant, span: Duration) -> Duration {
    (span / 4).min(ms(5)) + us(random.range(5..20) as u64)
}

pub fn up_to_a_quarter_late(random: &mut Random, end: RealInstant, span: Duration) -> Duration {
    a_quarter_late(random, end, span) * random.range(0..=100) as u32 / 100
}

/// How a host learns of the display.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// The present returns at once, and the vblank that showed it is reported later.
    Vblanks,
    /// The present returns once the queue has room: with a queue of one, at its own vblank.
    Blocking,
}

pub const WAYS: [Way; 2] = [Way::Vblanks, Way::Blocking];

pub fn divided(divisor: u32) -> Settings {
    Settings::new().frame_rate(FrameRate::DisplayDivided(NonZeroU32::new(divisor).unwrap()))
}

/// A frame, as the player saw it.
#[derive(Clone, Copy, Debug)]
pub struct Seen {
    pub report: FrameReport,
    pub delta: Duration,
    pub x: f64,
    /// From the frame's start to its vblank.
    pub age: Duration,
    /// Refreshes since the frame before was shown.
    pub refreshes: u64,
}

pub struct Screen {
    pub journal: Journal,
    pub clock: ManualClock,
    pub game: Loop<Probe>,
    pub hz: f64,
    /// Whether it refreshes when a frame is ready, at up to `hz`.
    pub variable: bool,
    /// Whether presents return at once, and no vblanks are reported.
    pub covered: bool,
    /// How many pictures a blocking present can queue, from one to three.
    pub queue: usize,
    /// Whether the window system reports vblanks beside a blocking present.
    pub also_reports_vblanks: bool,
    /// How long before a vblank the compositor takes the picture for it.
    pub compositor_lead: Duration,
    /// Vblanks are noticed up to this many microseconds late.
    pub noise: i32,
    pub cost: Box<dyn FnMut(&mut Random) -> Duration>,
    way: Way,
    random: Random,
    pub waiter: Waiter<Machine>,
    /// The nanoseconds and the count of the last vblank that showed a frame.
    vblank: (f64, u64),
    unreported: VecDeque<Feedback>,
    /// When each of the latest pictures is seen to leave the queue.
    queued: VecDeque<RealInstant>,
}

/// What the window system says of a picture.
#[derive(Clone, Copy)]
struct Feedback {
    ready: RealInstant,
    shown: RealInstant,
    count: u64,
}

impl Screen {
    pub fn new(way: Way, hz: f64, claimed: Option<u32>, settings: Settings) -> Self {
        Self::with(Probe::default(), way, hz, claimed, settings)
    }

    pub fn with(probe: Probe, way: Way, hz: f64, claimed: Option<u32>, settings: Settings) -> Self {
        println!("{way:?} at {hz} Hz, claiming {claimed:?}");
        let clock = probe.clock.clone();
        let (mut game, journal) = recording(probe, &clock, settings);
        if let Some(claimed) = claimed {
            game.set_display(Rate::new(claimed, 1).ok());
        }
        Self {
            journal,
            waiter: Machine::waiter(&clock, noisy),
            clock,
            game,
            hz,
            variable: false,
            covered: false,
            queue: 1,
            also_reports_vblanks: false,
            compositor_lead: Duration::ZERO,
            noise: 100,
            cost: Box::new(|_| ms(2)),
            way,
            random: Random::new(60),
            vblank: (3e6, 0),
            unreported: VecDeque::new(),
            queued: VecDeque::new(),
        }
    }

    /// From now on frames cost between these two numbers of microseconds.
    pub fn costs(&mut self, least: i32, most: i32) {
        self.cost = Box::new(move |random| us(random.range(least..=most) as u64));
    }

    /// The system sleeps while the loop's clock counts `counted`. The display comes back in another
    /// phase, and counts its refreshes afresh.
    pub fn sleep(&mut self, counted: Duration) {
        self.clock.advance(counted);
        self.vblank = ((self.clock.now() + ms(7)).as_nanos() as f64, 0);
    }

    pub fn measured_hz(&self) -> f64 {
        self.game.report().refresh.expect("the rate was not found").as_hz()
    }

    pub fn run(&mut self, seconds: u64) -> Vec<Seen> {
        let end = self.clock.now() + secs(seconds);
        let mut seen = vec![];
        while let Wake::At(deadline) = self.game.next_frame()
            && deadline.max(self.clock.now()) < end
        {
            let start = deadline.max(self.clock.now());
            if let Some(&feedback) = self.unreported.front().filter(|it| it.shown <= start) {
                self.unreported.pop_front();
                self.game.vblank(feedback.shown, Some(feedback.count));
                if self.way == Way::Vblanks {
                    self.game.picture_shown(feedback.ready, feedback.shown);
                }
            }
            self.waiter.wait_until(deadline);
            seen.push(self.frame());
            assert!(seen.len() as u64 <= 2000 * seconds, "the loop spins");
        }
        self.clock.set(end.max(self.clock.now()));
        seen
    }

    fn frame(&mut self) -> Seen {
        let start = self.clock.now();
        let cost = (self.cost)(&mut self.random);
        let mut x = 0.0;
        let report = self.game.frame(|probe, frame| {
            x = probe.x.at(frame);
            self.clock.advance(cost);
        });
        while self.way == Way::Blocking && self.game.run_slice() {}
        let ready = self.clock.now();
        let taken = (ready + self.compositor_lead).as_nanos() as f64;
        let period = 1e9 / self.hz;
        // Without a blocking present, a newer frame replaces one that is still waiting.
        let fewest = if self.way == Way::Blocking && !self.covered { 1.0 } else { 0.0 };
        let periods = (taken - self.vblank.0) / period;
        let periods =
            if self.variable && periods > 0.0 { periods.max(1.0) } else { periods.ceil() };
        let periods = periods.max(fewest);
        let refreshes = if self.variable { periods.min(1.0) } else { periods } as u64;
        self.vblank = (self.vblank.0 + periods * period, self.vblank.1 + refreshes);
        let shown = RealInstant::from_nanos(self.vblank.0 as u64);
        let noticed = shown + us(self.random.range(0..=self.noise) as u64);
        if self.way == Way::Blocking {
            self.queued.push_back(noticed);
            if self.queued.len() >= self.queue
                && let Some(has_room) = self.queued.pop_front()
                && !self.covered
            {
                self.clock.set(has_room.max(ready));
            }
            self.game.presented(self.clock.now());
        }
        let is_reported = self.way == Way::Vblanks || self.also_reports_vblanks;
        if is_reported && !self.covered && refreshes > 0 {
            self.unreported.push_back(Feedback { ready, shown: noticed, count: self.vblank.1 });
        }
        let delta = *self.game.game().deltas.last().unwrap();
        Seen { report, delta, x, age: shown - start, refreshes }
    }
}

/// The number of frames that did not come `refreshes` after the one before.
pub fn out_of_step(seen: &[Seen], refreshes: u64) -> usize {
    seen.iter().filter(|frame| frame.refreshes != refreshes).count()
}

pub fn ticks(seen: &[Seen]) -> u64 {
    seen.iter().map(|frame| frame.report.ticks).sum()
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, within: f64) {
    assert!((value - expected).abs() <= within, "{value} is not {expected} ± {within}");
}
