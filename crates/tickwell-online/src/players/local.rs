//! The part of a game's players that is this machine's own: the bindings, and how the others are doing.

use serde::{Deserialize, Serialize};
use tickwell::{Actions, Input};

use crate::controls::{Controls, MAX_PLAYERS, Pending};

/// How this machine is connected to a player. It differs between machines, so it is for frames and for
/// drawing. A tick always gets `Local`, and should ask [`has_left`](crate::Player::has_left).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Connection {
    /// The player is at this machine, as all are on the couch and in a replay.
    #[default]
    Local,
    /// The match has not begun.
    Waiting,
    /// The player is at another machine, and all is well.
    Connected,
    /// Nothing has come from that machine for half a second. The game stands still until it is back.
    Interrupted,
    /// The player has ended the game.
    Left,
    /// That machine was silent for too long, and the others play on.
    TimedOut,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Local<A> {
    /// Each player's controls on the couch.
    pub seats: Vec<Actions<A>>,
    /// On the couch, the input of each that waits for a tick.
    pub pending: Vec<Pending>,
    pub connections: [Connection; MAX_PLAYERS],
}

impl<A> Default for Local<A> {
    fn default() -> Self {
        Self { seats: Vec::new(), pending: Vec::new(), connections: Default::default() }
    }
}

/// Adds what one player has done in a tick to `pending`. The player may use the controls of any of these
/// `seats`, which must have been updated.
pub(crate) fn read<A: Clone + PartialEq>(
    seats: &[Actions<A>],
    actions: &[A],
    input: &Input,
    pending: &mut Pending,
) {
    let mut latest = Controls::default();
    for (place, action) in actions.iter().enumerate() {
        let any = |ask: fn(&Actions<A>, A) -> bool| seats.iter().any(|it| ask(it, action.clone()));
        let held = any(Actions::held);
        // Two seats may have the same binding, and its press counts once.
        let presses = seats.iter().map(|it| it.presses(action.clone())).max().unwrap_or(0);
        let value = seats.iter().map(|it| it.value(action.clone())).fold(0.0, f32::max);
        latest.held |= u32::from(held) << place;
        pending.released |= u32::from(any(Actions::released)) << place;
        pending.presses[place] = pending.presses[place].saturating_add(presses);
        if value != f32::from(held || presses > 0) {
            latest.set_value(place, value);
        }
    }
    latest.set_pointer(input.pointer().map(|it| it.canvas));
    pending.latest = latest;
}
