//! The cost of a frame that goes back eight ticks, with its packets and its checksums.
//!
//! The second player taps in every tick, and that input reaches the first machine eight ticks late. Only
//! the first machine is timed. Ours is a whole frame of its loop, and nothing is drawn.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tickwell::host::Loop;
use tickwell::{Event, Failure, FrameRate, ManualClock, Rate, Settings};
use tickwell_online::{Match, Online, Peer, Transport};

use super::bare::{Bare, Packets};
use super::world::{KEY, Shove};
use crate::figures::{Row, percentile};

const DEPTH: u64 = 8;
const WARM_UP: usize = 200;
const ROUNDS: usize = 60;
const FRAMES_IN_A_ROUND: usize = 100;
/// Each body has 16 bytes.
const CASES: [(&str, usize); 3] =
    [("rollback_8", 1024), ("rollback_8_small", 64), ("rollback_8_large", 16384)];

trait Machine {
    fn packets(&self) -> &RefCell<Packets>;
    fn tap(&mut self);
    /// Runs a frame, and returns how many ticks it has undone.
    fn frame(&mut self) -> Result<u64, Failure>;
}

/// Two machines that take turns.
struct Pair {
    machines: [Box<dyn Machine>; 2],
    /// The packets of each of their last few frames.
    under_way: [VecDeque<Vec<Vec<u8>>>; 2],
    /// For how many frames packets are held back.
    lag: usize,
    /// What each frame of the first machine has taken that went back by just `DEPTH` ticks, in microseconds.
    costs: Vec<f64>,
}

impl Pair {
    fn new(machines: [Box<dyn Machine>; 2]) -> Result<Self, Failure> {
        let mut this = Self { machines, under_way: Default::default(), lag: 0, costs: Vec::new() };
        for lag in [0, DEPTH as usize - 1] {
            this.lag = lag;
            (0..WARM_UP).try_for_each(|_| this.frame().map(drop))?;
        }
        this.costs.clear();
        Ok(this)
    }

    /// Either machine may be a tick ahead of the other, so the lag is corrected after each round.
    fn round(&mut self) -> Result<(), Failure> {
        let undone = (0..FRAMES_IN_A_ROUND).map(|_| self.frame()).sum::<Result<u64, _>>()?;
        let depth = (undone as f64 / FRAMES_IN_A_ROUND as f64).round() as isize;
        self.lag = self.lag.saturating_add_signed(DEPTH as isize - depth);
        Ok(())
    }

    /// Runs a frame on each machine, and returns how many ticks the first has undone.
    fn frame(&mut self) -> Result<u64, Failure> {
        let mut outcomes = [(0, Duration::ZERO); 2];
        self.machines[1].tap();
        for (number, machine) in self.machines.iter_mut().enumerate() {
            let coming = &mut self.under_way[1 - number];
            let count = coming.len().saturating_sub(self.lag);
            machine.packets().borrow_mut().arrived.extend(coming.drain(..count).flatten());
            let began = Instant::now();
            outcomes[number] = (machine.frame()?, began.elapsed());
            self.under_way[number]
                .push_back(std::mem::take(&mut machine.packets().borrow_mut().sent));
        }
        let (undone, cost) = outcomes[0];
        self.costs.extend((undone == DEPTH).then_some(cost.as_secs_f64() * 1e6));
        Ok(undone)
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
}

impl Ours {
    fn start(player: usize, bodies: usize) -> Result<Box<dyn Machine>, Failure> {
        let (clock, packets) = (ManualClock::new(), Rc::default());
        let online = Online::new(Direct(Rc::clone(&packets), player as u64)).input_delay(0);
        let settings = Settings::new().frame_rate(FrameRate::Uncapped);
        let mut game = Loop::start(Shove::online(online, bodies), clock.clone(), settings)?;
        // Frames then fall in the middle of ticks, so that each has just one in spite of small nudges.
        game.frame(|_, _| {});
        clock.advance(Rate::hz(120).period());
        Ok(Box::new(Self { game, clock, packets }))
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

    fn frame(&mut self) -> Result<u64, Failure> {
        let undone = |game: &Loop<_>| game.report().network.map_or(0, |it| it.undone_ticks);
        let before = undone(&self.game);
        self.clock.advance(Rate::hz(60).period());
        self.game.frame(|_, _| {});
        self.game.failure().map_or(Ok(undone(&self.game) - before), |it| Err(it.to_string().into()))
    }
}

impl Machine for Bare {
    fn packets(&self) -> &RefCell<Packets> {
        &self.packets
    }

    fn tap(&mut self) {
        self.taps += 1;
    }

    fn frame(&mut self) -> Result<u64, Failure> {
        Ok(self.tick()? as u64)
    }
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let mut rows = Vec::new();
    for (case, bodies) in CASES {
        let bare = |is_checked| {
            let new = |player| Bare::new(player, bodies, 0, is_checked).map(Box::new);
            Pair::new([new(0)?, new(1)?])
        };
        let ours = Pair::new([Ours::start(0, bodies)?, Ours::start(1, bodies)?])?;
        let mut subjects =
            [("tickwell", ours), ("ggrs", bare(true)?), ("ggrs_unchecked", bare(false)?)];
        for _ in 0..ROUNDS {
            subjects.iter_mut().try_for_each(|(_, pair)| pair.round())?;
        }
        for (subject, Pair { mut costs, .. }) in subjects {
            if costs.len() < ROUNDS * FRAMES_IN_A_ROUND / 4 {
                return Err(
                    format!("too few frames of {subject} have gone back by {DEPTH} ticks").into()
                );
            }
            let metrics = vec![("us_per_rollback", percentile(&mut costs, 50.0))];
            rows.push(Row { case: case.into(), subject, metrics });
        }
    }
    Ok(rows)
}
