//! Two players tap away on a link with a round trip of 100 ms, 20 ms of jitter and 5% loss. The clock of
//! the first runs half a percent fast.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use tickwell::{Failure, Random, Rate};
use tickwell_online::{Link, OnlineError, OnlineHarness};

use super::bare::Bare;
use super::world::{KEY, Shove};
use crate::figures::Row;

pub const CASE: &str = "100ms_5percent";
pub const BODIES: usize = 64;
pub const FAST_CLOCK: f64 = 1.005;
/// No taps are made so near to the start or the end.
pub const MARGIN: Duration = Duration::from_secs(3);
const ROUND_TRIP: Duration = Duration::from_millis(100);
const JITTER: Duration = Duration::from_millis(20);
const LOSS: f32 = 0.05;
/// GGRS times its retries and its pings by the system's clock, so it can be run only in real time.
const BARE_LENGTH: Duration = Duration::from_secs(45);

/// What became of a match.
#[derive(Default)]
pub struct Outcome {
    pub desyncs: u32,
    /// The taps that each player has made, and those that each machine has counted for each.
    pub made: [u32; 2],
    pub counted: [[u32; 2]; 2],
    /// For each machine, the ticks that have run and those that have had to wait.
    pub ticks: [(u64, u64); 2],
}

impl Outcome {
    /// A tap that is counted twice counts as lost too. The waits are those of the machine that has more.
    pub fn row(&self, case: &str, subject: &'static str) -> Row {
        let errors = |counted: &[u32; 2]| {
            counted[0].abs_diff(self.made[0]) + counted[1].abs_diff(self.made[1])
        };
        let waited = self.ticks.map(|(ran, waits)| 100.0 * waits as f64 / (ran + waits) as f64);
        let metrics = vec![
            ("desyncs", self.desyncs.into()),
            ("taps_lost", self.counted.iter().map(errors).max().unwrap_or(0).into()),
            ("frames_waited_percent", waited[0].max(waited[1])),
            ("taps", self.made.iter().sum::<u32>().into()),
            ("ticks", self.ticks[0].0 as f64),
        ];
        Row { case: case.into(), subject, metrics }
    }
}

/// The same link in real time, in one direction.
pub struct Line {
    random: Random,
    under_way: BTreeMap<(Instant, u64), Vec<u8>>,
}

impl Line {
    pub fn new(seed: u64) -> Self {
        Self { random: Random::new(seed), under_way: BTreeMap::new() }
    }

    pub fn send(&mut self, packet: Vec<u8>) {
        let delay = ROUND_TRIP / 2 - JITTER + JITTER.mul_f32(2.0 * self.random.fraction());
        if !self.random.chance(LOSS) {
            self.under_way.insert((Instant::now() + delay, self.random.next_u64()), packet);
        }
    }

    pub fn arrived(&mut self) -> impl Iterator<Item = Vec<u8>> + use<> {
        let later = self.under_way.split_off(&(Instant::now(), 0));
        std::mem::replace(&mut self.under_way, later).into_values()
    }
}

pub fn simulated_hour() -> Result<Row, Failure> {
    const STEP: Duration = Duration::from_millis(5);
    let link = Link::new().round_trip(ROUND_TRIP).jitter(JITTER).loss(LOSS);
    let mut machines = OnlineHarness::new(link, 2, |_, online| Shove::online(online, BODIES));
    machines[0].set_clock_speed(FAST_CLOCK);
    machines.advance_past_failures(MARGIN);
    let (mut outcome, mut random) = (Outcome::default(), Random::new(1));
    for _ in 0..3600 * 1000 / STEP.as_millis() {
        for (machine, made) in machines.iter_mut().zip(&mut outcome.made) {
            if random.chance(0.04) {
                machine.tap(KEY);
                *made += 1;
            }
        }
        machines.advance_past_failures(STEP);
    }
    machines.advance_past_failures(MARGIN);
    for (number, machine) in machines.iter().enumerate() {
        match machine.failure().map(|it| (it, it.downcast_ref())) {
            Some((_, Some(OnlineError::Desync(_)))) => outcome.desyncs = 1,
            Some((failure, _)) => return Err(failure.to_string().into()),
            None => {}
        }
        outcome.counted[number] = machine.game().world.taps;
        outcome.ticks[number] =
            (machine.report().ticks, machine.report().network.unwrap_or_default().waits);
    }
    Ok(outcome.row(CASE, "tickwell"))
}

/// It has the delay that a match chooses on this link. As in GGRS's own example, a machine that is ahead
/// runs a tenth slower.
pub fn on_bare_ggrs() -> Result<Row, Failure> {
    let mut machines = [Bare::new(0, BODIES, 2, true)?, Bare::new(1, BODIES, 2, true)?];
    let (mut lines, mut random, mut outcome) =
        ([0, 1].map(Line::new), Random::new(1), Outcome::default());
    let began = Instant::now();
    let mut due = [began; 2];
    while began.elapsed() < BARE_LENGTH {
        let number = usize::from(due[1] < due[0]);
        thread::sleep(due[number].saturating_duration_since(Instant::now()));
        let machine = &mut machines[number];
        if (MARGIN..BARE_LENGTH - MARGIN).contains(&began.elapsed()) {
            machine.taps += u32::from(random.chance(0.13));
        }
        machine.packets.borrow_mut().arrived.extend(lines[1 - number].arrived());
        let before = machine.session.current_frame();
        machine.tick()?;
        machine.packets.borrow_mut().sent.drain(..).for_each(|it| lines[number].send(it));
        // Its first exchange and its first round trip are left out, in its favour.
        let has_waited = machine.session.current_frame() == before && began.elapsed() > MARGIN;
        outcome.ticks[number].1 += u64::from(has_waited);
        let slowing = if machine.session.frames_ahead() > 0 { 1.1 } else { 1.0 };
        due[number] += Rate::hz(60).period().mul_f64(slowing / [FAST_CLOCK, 1.0][number]);
    }
    for (number, machine) in machines.iter().enumerate() {
        outcome.desyncs += machine.desyncs;
        (outcome.made[number], outcome.counted[number]) = (machine.taps, machine.world.taps);
        outcome.ticks[number].0 = machine.session.current_frame() as u64;
    }
    Ok(outcome.row(CASE, "ggrs"))
}
