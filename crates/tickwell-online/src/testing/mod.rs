//! Plays a match of several machines in a test, with no network and no waiting.

mod link;
mod machine;

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::time::Duration;

use tickwell::{Game, Settings};

pub use self::link::Link;
use self::link::{Network, Port};
pub use self::machine::Machine;
use crate::game::Match;
use crate::online::Online;
use crate::transport::Peer;

/// The machines start within this time of each other, so that their ticks do not fall together.
const STAGGER: Duration = Duration::from_millis(16);

/// Plays a match in a test. It is a slice of [`Machine`]s, each with the real loop on a clock of its own,
/// and a simulated [`Link`] joins them. It opens no port and writes no file.
///
/// Unless they choose numbers, the machines get their players in order.
///
/// ```
/// # use serde::{Deserialize, Serialize};
/// # use std::time::Duration;
/// # use tickwell::prelude::*;
/// # use tickwell_online::{Link, OnlineHarness, Players};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Tug { players: Players<()>, rope: i32 }
/// # impl Tug {
/// #     fn new() -> Self {
/// #         Self { players: Players::new([Key::KeyA, Key::KeyL].map(|key| Bindings::new().with((), key))), rope: 0 }
/// #     }
/// # }
/// # impl Game for Tug {
/// #     const STATE: State<Self> = State::whole();
/// #     fn tick(&mut self, tick: &mut Tick<Self>) {
/// #         self.players.update(tick);
/// #         self.rope += i32::from(self.players[1].pressed(()));
/// #     }
/// # }
/// let link = Link::new().round_trip(Duration::from_millis(100)).loss(0.05);
/// let mut machines = OnlineHarness::new(link, 2, |_, online| online.play(Tug::new, |tug| &mut tug.players));
/// machines.advance(Duration::from_secs(1));
/// machines[1].tap(Key::KeyL);
/// machines.advance(Duration::from_secs(1));
/// assert_eq!(machines[0].game().rope, 1);
/// ```
///
/// # Panics
///
/// If a game fails to start, or if [`advance`](Self::advance) meets a failure, such as a desync.
pub struct OnlineHarness<G: Game, A> {
    machines: Vec<Machine<G, A>>,
    network: Rc<RefCell<Network>>,
}

impl<G: Game, A: Clone + PartialEq + 'static> OnlineHarness<G, A> {
    /// Starts so many machines. `join` gets the number of each and its end of the link, and makes its match.
    #[track_caller]
    pub fn new(
        link: Link,
        machines: usize,
        join: impl FnMut(usize, Online) -> Match<G, A>,
    ) -> Self {
        Self::with_settings(link, &vec![Settings::new(); machines], join)
    }

    /// As [`new`](Self::new), with one machine for each of these settings.
    #[track_caller]
    pub fn with_settings(
        link: Link,
        settings: &[Settings],
        mut join: impl FnMut(usize, Online) -> Match<G, A>,
    ) -> Self {
        let network = Network::new(link, settings.len());
        let mut machines = Vec::new();
        for (number, settings) in settings.iter().enumerate() {
            let mut online = Online::new(Port { network: Rc::clone(&network), own: Peer(number) });
            online.choices.desync_folder = None;
            let first_frame = STAGGER.mul_f32(network.borrow_mut().random.fraction());
            machines.push(Machine::start(join(number, online), settings.clone(), first_frame));
        }
        Self { machines, network }
    }

    /// Lets `span` of real time pass on all the machines.
    #[track_caller]
    pub fn advance(&mut self, span: Duration) {
        self.advance_past_failures(span);
        for (number, machine) in self.machines.iter().enumerate() {
            if let Some(failure) = machine.failure() {
                panic!("machine {number} has failed: {failure}");
            }
        }
    }

    /// As [`advance`](Self::advance), for a test that expects a [`failure`](Machine::failure).
    pub fn advance_past_failures(&mut self, span: Duration) {
        let end = self.network.borrow().now + span;
        loop {
            let frames = self
                .machines
                .iter()
                .enumerate()
                .filter_map(|(number, it)| Some((it.next_frame()?, number)));
            let next = frames.min().filter(|(due, _)| *due <= end);
            let now = next.map_or(end, |(due, _)| due);
            self.network.borrow_mut().now = now;
            self.machines.iter_mut().for_each(|it| it.set_time(now));
            let Some((_, number)) = next else { break };
            self.machines[number].frame();
        }
    }

    /// Treats packets in another way from now on. The link's seed has no effect here.
    pub fn set_link(&mut self, link: Link) {
        self.network.borrow_mut().link = link;
    }

    /// Cuts a machine off from the others, or connects it again.
    pub fn set_connected(&mut self, machine: usize, is_connected: bool) {
        for other in 0..self.machines.len() {
            self.set_reachable(machine, other, is_connected);
            self.set_reachable(other, machine, is_connected);
        }
    }

    /// The same for one direction between two machines.
    pub fn set_reachable(&mut self, from: usize, to: usize, is_reachable: bool) {
        let (cuts, way) = (&mut self.network.borrow_mut().cuts, (Peer(from), Peer(to)));
        if is_reachable {
            cuts.remove(&way)
        } else {
            cuts.insert(way)
        };
    }
}

impl<G: Game, A> Deref for OnlineHarness<G, A> {
    type Target = [Machine<G, A>];

    fn deref(&self) -> &Self::Target {
        &self.machines
    }
}

impl<G: Game, A> DerefMut for OnlineHarness<G, A> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.machines
    }
}
