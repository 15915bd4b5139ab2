//! How a game reads its players, wherever they are.

mod local;
mod player;

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};
use tickwell::{Actions, Bindings, Event, Pad, Tick};

pub use self::local::Connection;
pub(crate) use self::local::{Local, read};
pub use self::player::Player;
use crate::controls::{MatchInput, Pending, check_action_count};

/// The players of a game, whose actions are of the type `A`. It is a slice of [`Player`]s.
///
/// Keep it in the game's [`State`](tickwell::State), and call [`update`](Self::update) first in every
/// tick. The tick then reads each player in the same way on the couch, online, in a replay and in a search.
///
/// ```
/// use tickwell::prelude::*;
/// use tickwell::{Harness, PadButton};
/// use tickwell_online::Players;
///
/// #[derive(Clone, PartialEq)]
/// enum Act { Jump }
///
/// struct Race { players: Players<Act>, jumps: [u32; 2] }
///
/// impl Game for Race {
///     fn tick(&mut self, tick: &mut Tick<Self>) {
///         self.players.update(tick);
///         for (jumps, player) in self.jumps.iter_mut().zip(self.players.iter()) {
///             *jumps += player.presses(Act::Jump);
///         }
///     }
/// }
///
/// let with_key = |key| Bindings::new().with(Act::Jump, key).with(Act::Jump, PadButton::South);
/// let players = Players::new([Key::KeyW, Key::ArrowUp].map(with_key));
/// let mut play = Harness::new(Race { players, jumps: [0; 2] });
/// play.tap(Key::ArrowUp);
/// play.advance_ticks(1);
/// assert_eq!(play.game().jumps, [0, 1]);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(serialize = "A: Serialize", deserialize = "A: Deserialize<'de>"))]
pub struct Players<A> {
    /// This comes first, since a search then knows the rest for input, and does not take it for progress.
    #[serde(with = "tickwell::saved::local")]
    pub(crate) local: Local<A>,
    pub(crate) actions: Vec<A>,
    /// Whether the input comes from a match or its recording, and not from this machine's devices.
    pub(crate) is_in_match: bool,
    list: Vec<Player<A>>,
}

impl<A: Clone + PartialEq> Players<A> {
    /// One player for each set of bindings. Player 0 has the gamepad `Pad(0)`, and so on.
    ///
    /// Online, the players at a machine take these controls in order, whichever numbers they have in the
    /// match. A player who is alone at a machine may use any of them.
    ///
    /// The game's actions are those that these bindings name, of which there can be 32. A recording of a
    /// match knows them by their order, so add new ones at the end.
    pub fn new(bindings: impl IntoIterator<Item = Bindings<A>>) -> Self {
        let (mut local, mut actions, mut list) = (Local::default(), Vec::new(), Vec::new());
        for (bindings, pad) in bindings.into_iter().zip(0..=u8::MAX) {
            for (action, _) in bindings.iter() {
                if !actions.contains(action) {
                    actions.push(action.clone());
                }
            }
            let mut seat = Actions::new(bindings);
            seat.pad = Some(Pad(pad));
            local.seats.push(seat);
            list.push(Player::new());
        }
        Self { local, actions, is_in_match: false, list }
    }

    /// Reads the tick's input. The game fails if it has more than 32 actions.
    pub fn update<G>(&mut self, tick: &mut Tick<G>) {
        if let Err(error) = check_action_count(self.actions.len()) {
            return tick.fail(error);
        }
        self.list.iter_mut().for_each(|player| player.begin_tick(tick.delta()));
        // The ticks of a match have no events. So a press means that its replay has been taken over.
        let input = tick.input();
        self.is_in_match &= !input.events().iter().any(|it| matches!(it.event, Event::Pressed(_)));
        while let Some(MatchInput(all)) = tick.receive() {
            self.is_in_match = true;
            for (player, controls) in self.list.iter_mut().zip(&all) {
                player.apply(controls, &self.actions);
            }
        }
        if self.is_in_match {
            return;
        }
        let Local { seats, pending, .. } = &mut self.local;
        pending.resize_with(seats.len(), Pending::default);
        for ((seat, pending), player) in seats.iter_mut().zip(pending).zip(&mut self.list) {
            seat.update(input);
            read(std::slice::from_ref(seat), &self.actions, input, pending);
            player.apply(&pending.take(), &self.actions);
        }
    }

    /// The controls that [`new`](Self::new) has made, to change their bindings, their pads and their dead
    /// zones. They are this machine's own, so online they are empty during ticks.
    pub fn controls(&mut self) -> &mut [Actions<A>] {
        &mut self.local.seats
    }

    /// How this machine is connected to a player.
    pub fn connection(&self, player: usize) -> Connection {
        self.local.connections.get(player).copied().unwrap_or_default()
    }
}

impl<A> Deref for Players<A> {
    type Target = [Player<A>];

    fn deref(&self) -> &Self::Target {
        &self.list
    }
}

impl<A> DerefMut for Players<A> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.list
    }
}
