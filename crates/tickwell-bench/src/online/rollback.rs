//! The cost of a frame that goes back eight ticks, with its packets and its checksums.
//!
//! The second player taps in every tick, and that input reaches the first machine eight ticks late. Only
//! the first machine is timed. Ours is a whole frame of its loop, and nothing is drawn.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tickwell::host::Loop;
use tickwell::{Event, Failure, ManualClock, Rate, Settings};
use tickwell_online::{Match, Online, Peer, Transport};

use super::bare::{Bare, Packets};
use super::world::{KEY, Shove};
use crate::figures::{Row, percentile};

const DEPTH: usize = 8;
const WARM_UP: usize = 200;
const ROUNDS: usize = 40;
const FRAMES_IN_A_ROUND: usize = 100;
/// Each body has 16 bytes.
const CASES: [(&str, usize); 3] =
    [("rollback_8", 1024), ("rollback_8_small", 64), ("rollback_8_large", 16384)];

trait Machine {
    fn packets(&self) -> &RefCell<Packets>;
    fn tap(&mut self);
    fn frame(&mut self) -> Result<(), Failure>;
    /// Fails unless every frame since the last call has gone back by just `DEPTH` ticks.
    fn check(&mut self, frames: usize) -> Result<(), Failure>;
}

/// Two machines that take turns.
struct Pair {
    machines: [Box<dyn Machine>; 2],
    /// The packets of each of their last few frames.
    under_way: [VecDeque<Vec<Vec<u8>>>; 2],
    /// For how many frames each machine's packets are held back.
    lags: [usize; 2],
}

impl Pair {
    /// Runs a frame on each machine, and returns what the first has taken.
    fn frame(&mut self) -> Result<Duration, Failure> {
        let mut costs = [Duration::ZERO; 2];
        self.machines[1].tap();
        for (number, machine) in self.machines.iter_mut().enumerate() {
            let coming = &mut self.under_way[1 - number];
            let count = coming.len().saturating_sub(self.lags[1 - number]);
            machine.packets().borrow_mut().arrived.extend(coming.drain(..count).flatten());
            let began = Instant::now();
            machine.frame()?;
            costs[number] = began.elapsed();
            self.under_way[number]
                .push_back(std::mem::take(&mut machine.packets().borrow_mut().sent));
        }
        Ok(costs[0])
    }
}

struct Direct(Rc<RefCell<Packets>>, u64);

impl Transport for Direct {
    fn open(&mut self) -> Result<u64, Failure> {
        Ok(self.1)
    }

    fn peers(&mut self) -> Result<Vec<Peer>, Failure> {
        Ok(vec![Peer(0)])
    }

    fn send(&mut self, _: Peer, packet: &[u8]) {
        self.0.borrow_mut().sent.push(packet.into());
    }

    fn receive(&mut self, take: &mut dyn FnMut(Peer, &[u8])) {
        self.0.borrow_mut().arrived.drain(..).for_each(|it| take(Peer(0), &it));
    }
}

struct Ours {
    game: Loop<Match<Shove, ()>>,
    clock: ManualClock,
    packets: Rc<RefCell<Packets>>,
    checked: u64,
}

impl Ours {
    fn start(player: usize, bodies: usize) -> Result<Box<dyn Machine>, Failure> {
        let (clock, packets) = (ManualClock::new(), Rc::default());
        let online = Online::new(Direct(Rc::clone(&packets), player as u64)).input_delay(0);
        let game = Loop::start(Shove::online(online, bodies), clock.clone(), Settings::new())?;
        Ok(Box::new(Self { game, clock, packets, checked: 0 }))
    }
}

impl Machine for Ours {
    fn packets(&self) -> &RefCell<Packets> {
        &self.packets
    }

    fn tap(&mut self) {
        self.game.event(Event::press(KEY));
        self.game.event(Event::release(KEY));
    }

    fn frame(&mut self) -> Result<(), Failure> {
        self.clock.advance(Rate::hz(60).period());
        self.game.frame(|_, _| {});
        self.game.failure().map_or(Ok(()), |it| Err(it.to_string().into()))
    }

    fn check(&mut self, frames: usize) -> Result<(), Failure> {
        let network = self.game.report().network.unwrap_or_default();
        expect_depth(
            network.undone_ticks - std::mem::replace(&mut self.checked, network.undone_ticks),
            frames,
        )
    }
}

/// With the ticks that it has undone since the last check.
struct Theirs(Bare, u64);

impl Machine for Theirs {
    fn packets(&self) -> &RefCell<Packets> {
        &self.0.packets
    }

    fn tap(&mut self) {
        self.0.taps += 1;
    }

    fn frame(&mut self) -> Result<(), Failure> {
        self.0.tick().map(|undone| self.1 += undone as u64)
    }

    fn check(&mut self, frames: usize) -> Result<(), Failure> {
        expect_depth(std::mem::take(&mut self.1), frames)
    }
}

fn expect_depth(undone: u64, frames: usize) -> Result<(), Failure> {
    let depth = undone as f64 / frames as f64;
    let is_right = (depth - DEPTH as f64).abs() < 0.1;
    if is_right {
        Ok(())
    } else {
        Err(format!("the frames went back by {depth} ticks, and not by {DEPTH}").into())
    }
}

fn warmed_up(machines: [Box<dyn Machine>; 2]) -> Result<Pair, Failure> {
    let mut pair = Pair { machines, under_way: Default::default(), lags: [0, 0] };
    // Either machine may have begun a tick before the other, so the right lag is found by trying.
    for lag in [0, DEPTH - 2, DEPTH - 1, DEPTH, DEPTH + 1] {
        pair.lags = [lag, lag];
        for _ in 0..2 {
            let _ = pair.machines[0].check(1);
            (0..WARM_UP).try_for_each(|_| pair.frame().map(drop))?;
        }
        if pair.machines[0].check(WARM_UP).is_ok() {
            return Ok(pair);
        }
    }
    Err(format!("no lag makes every frame go back by {DEPTH} ticks").into())
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let mut rows = Vec::new();
    for (case, bodies) in CASES {
        let bare = |is_checked| -> Result<Pair, Failure> {
            let new =
                |player| Bare::new(player, bodies, 0, is_checked).map(|it| Box::new(Theirs(it, 0)));
            warmed_up([new(0)?, new(1)?])
        };
        let ours = warmed_up([Ours::start(0, bodies)?, Ours::start(1, bodies)?])?;
        let mut subjects =
            [("tickwell", ours), ("ggrs", bare(true)?), ("ggrs_unchecked", bare(false)?)]
                .map(|(name, pair)| (name, pair, Vec::new()));
        for _ in 0..ROUNDS {
            for (_, pair, costs) in &mut subjects {
                for _ in 0..FRAMES_IN_A_ROUND {
                    costs.push(pair.frame()?.as_secs_f64() * 1e6);
                }
                pair.machines[0].check(FRAMES_IN_A_ROUND)?;
            }
        }
        rows.extend(subjects.map(|(subject, _, mut costs)| Row {
            case: case.into(),
            subject,
            metrics: vec![("us_per_rollback", percentile(&mut costs, 50.0))],
        }));
    }
    Ok(rows)
}
