//! A simulated network, which treats packets as a real one may, by seeded chance.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use tickwell::{Failure, Random};

use crate::transport::{Peer, Transport};

/// A packet that is reordered or doubled comes up to this much later.
const DETOUR: Duration = Duration::from_millis(50);

/// How the network of an [`OnlineHarness`](crate::OnlineHarness) treats packets. By default it is perfect.
/// Each share is from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Link {
    seed: u64,
    round_trip: Duration,
    jitter: Duration,
    loss: f32,
    duplication: f32,
    reordering: f32,
    damage: f32,
}

impl Link {
    /// A link on which every packet arrives at once.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same seed gives the same match.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// A packet takes half of this.
    pub fn round_trip(self, round_trip: Duration) -> Self {
        Self { round_trip, ..self }
    }

    /// Each packet takes up to this much more time, or less.
    pub fn jitter(self, jitter: Duration) -> Self {
        Self { jitter, ..self }
    }

    /// This share of the packets never arrives.
    pub fn loss(self, loss: f32) -> Self {
        Self { loss, ..self }
    }

    /// This share arrives a second time, up to 50 ms later.
    pub fn duplication(self, duplication: f32) -> Self {
        Self { duplication, ..self }
    }

    /// This share is held up for up to 50 ms, so that later packets pass it.
    pub fn reordering(self, reordering: f32) -> Self {
        Self { reordering, ..self }
    }

    /// This share arrives with one bit flipped.
    pub fn damage(self, damage: f32) -> Self {
        Self { damage, ..self }
    }
}

pub(super) struct Network {
    pub link: Link,
    pub now: Duration,
    pub random: Random,
    /// The senders and receivers between which no packet passes.
    pub cuts: BTreeSet<(Peer, Peer)>,
    /// For each machine with an open port, the packets on their way there, by their times of arrival.
    queues: Vec<Option<Queue>>,
    sent: u64,
}

type Queue = BTreeMap<(Duration, u64), (Peer, Vec<u8>)>;

impl Network {
    pub fn new(link: Link, machines: usize) -> Rc<RefCell<Self>> {
        let (cuts, queues) = (BTreeSet::new(), vec![None; machines]);
        let random = Random::new(link.seed);
        Rc::new(RefCell::new(Self { link, now: Duration::ZERO, random, cuts, queues, sent: 0 }))
    }

    fn carry(&mut self, from: Peer, to: Peer, packet: &[u8]) {
        let Self { link, random, .. } = self;
        if random.chance(link.loss) || self.cuts.contains(&(from, to)) {
            return;
        }
        let Some(queue) = &mut self.queues[to.0] else { return };
        let jitter = link.jitter.mul_f32(2.0 * random.fraction());
        let arrival = self.now + (link.round_trip / 2 + jitter).saturating_sub(link.jitter);
        for copy in 0..=u8::from(random.chance(link.duplication)) {
            let is_late = copy > 0 || random.chance(link.reordering);
            let detour = if is_late { DETOUR.mul_f32(random.fraction()) } else { Duration::ZERO };
            let mut bytes = packet.to_vec();
            if random.chance(link.damage) {
                let bit = random.next_u32() as usize % (8 * bytes.len());
                bytes[bit / 8] ^= 1 << (bit % 8);
            }
            self.sent += 1;
            queue.insert((arrival + detour, self.sent), (from, bytes));
        }
    }
}

/// One machine's end of the network.
pub(super) struct Port {
    pub network: Rc<RefCell<Network>>,
    pub own: Peer,
}

impl Transport for Port {
    fn open(&mut self) -> Result<u64, Failure> {
        self.network.borrow_mut().queues[self.own.0] = Some(Queue::new());
        Ok(self.own.0 as u64)
    }

    fn peers(&mut self) -> Result<Vec<Peer>, Failure> {
        let all = (0..self.network.borrow().queues.len()).map(Peer);
        Ok(all.filter(|it| *it != self.own).collect())
    }

    fn send(&mut self, to: Peer, packet: &[u8]) {
        self.network.borrow_mut().carry(self.own, to, packet);
    }

    fn receive(&mut self, take: &mut dyn FnMut(Peer, &[u8])) {
        let Network { now, queues, .. } = &mut *self.network.borrow_mut();
        let Some(queue) = &mut queues[self.own.0] else { return };
        while let Some(due) = queue.first_entry().filter(|it| it.key().0 <= *now) {
            let (from, packet) = due.remove();
            take(from, &packet);
        }
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.network.borrow_mut().queues[self.own.0] = None;
    }
}
