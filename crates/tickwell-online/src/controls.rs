//! One player's input for one tick, as plain data, and the presses that wait to go into it.

use serde::{Deserialize, Serialize};
use tickwell::{Message, Vec2};

pub(crate) const MAX_PLAYERS: usize = 4;
pub(crate) const MAX_ACTIONS: usize = 32;
/// A tick holds so many presses of one action. Any more go to the ticks that follow.
const MAX_PRESSES: u32 = 3;
/// The lower bit of each action's count of presses.
const LOW_BITS: u64 = 0x5555_5555_5555_5555;
/// The pointer moves in steps of one part in so many of the canvas's unit.
const POINTER_STEPS: f32 = 16.0;
const VALUE_STEPS: f32 = 254.0;

/// Refuses more actions than a player's input has room for.
pub(crate) fn check_action_count(count: usize) -> Result<(), String> {
    if count > MAX_ACTIONS {
        return Err(format!("`Players` can have {MAX_ACTIONS} actions, and has {count}"));
    }
    Ok(())
}

/// Actions are known by their places in the game's list. Recordings hold this: its fields keep their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Controls {
    /// This and `released` have a bit for each action.
    pub held: u32,
    pub released: u32,
    /// Two bits for each action.
    presses: u64,
    /// A byte for each action. With 0 its value follows its button. Otherwise it is 1 to 255, for 0 to 1.
    values: [u64; MAX_ACTIONS / 8],
    pub pointer: [i32; 2],
    pub has_pointer: bool,
    pub has_left: bool,
}

/// The input of all the players.
pub(crate) type Inputs = [Controls; MAX_PLAYERS];

/// How a match gives its ticks their input. A tick that gets none has the last, without its presses.
#[derive(Serialize, Deserialize)]
pub(crate) struct MatchInput(pub Vec<Controls>);

impl Message for MatchInput {
    const NAME: &'static str = "tickwell-online input";
}

impl Controls {
    pub fn of_absent_player() -> Self {
        Self { has_left: true, ..Self::default() }
    }

    pub fn presses(&self, action: usize) -> u32 {
        (self.presses >> (2 * action)) as u32 & MAX_PRESSES
    }

    /// How far the action is pushed, unless that follows from its button.
    pub fn value(&self, action: usize) -> Option<f32> {
        self.bytes_of(action)[1].checked_sub(1).map(|steps| f32::from(steps) / VALUE_STEPS)
    }

    /// Call it once at most for each action.
    pub fn set_value(&mut self, action: usize, value: f32) {
        let byte = 1 + (value.clamp(0.0, 1.0) * VALUE_STEPS).round() as u8;
        self.set_bytes_of(action, [0, byte]);
    }

    /// All of one action: its button, and its value.
    pub fn bytes_of(&self, action: usize) -> [u8; 2] {
        let [held, released] = [self.held, self.released].map(|bits| bits >> action & 1);
        let button = held | released << 1 | self.presses(action) << 2;
        [button as u8, (self.values[action / 8] >> (action % 8 * 8)) as u8]
    }

    /// Undoes [`bytes_of`](Self::bytes_of), for an action that is at rest.
    pub fn set_bytes_of(&mut self, action: usize, [button, value]: [u8; 2]) {
        let button = u32::from(button);
        self.held |= (button & 1) << action;
        self.released |= (button >> 1 & 1) << action;
        self.presses |= u64::from(button >> 2 & MAX_PRESSES) << (2 * action);
        self.values[action / 8] |= u64::from(value) << (action % 8 * 8);
    }

    pub fn pointer(&self) -> Option<Vec2> {
        self.has_pointer.then(|| self.pointer.map(|it| it as f32 / POINTER_STEPS).into())
    }

    pub fn set_pointer(&mut self, place: Option<Vec2>) {
        let Vec2 { x, y } = place.unwrap_or(Vec2::ZERO);
        self.pointer = [x, y].map(|it| (it * POINTER_STEPS).round() as i32);
        self.has_pointer = place.is_some();
    }

    /// The next tick's, if nothing happens.
    pub fn settled(self) -> Self {
        Self { released: 0, presses: 0, ..self }
    }

    /// The same with running totals of the presses and releases, given the totals so far.
    ///
    /// GGRS repeats an input to predict the next, and to fill the gap when the delay grows. A total that
    /// is repeated is no new press.
    pub fn added_to(self, totals: &Self) -> Self {
        // Each count is added in its own two bits, and what it carries beyond them is dropped.
        let presses =
            self.presses ^ totals.presses ^ (self.presses & totals.presses & LOW_BITS) << 1;
        Self { presses, released: self.released ^ totals.released, ..self }
    }

    /// Undoes [`added_to`](Self::added_to).
    pub fn since(self, totals: &Self) -> Self {
        let presses =
            self.presses ^ totals.presses ^ (!self.presses & totals.presses & LOW_BITS) << 1;
        Self { presses, released: self.released ^ totals.released, ..self }
    }
}

fn pack(counts: impl DoubleEndedIterator<Item = u32>) -> u64 {
    counts.rfold(0, |packed, count| packed << 2 | u64::from(count & MAX_PRESSES))
}

/// What a local player has done that no tick has been given yet.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pending {
    /// What is held now. It has no presses or releases.
    pub latest: Controls,
    pub presses: [u32; MAX_ACTIONS],
    pub released: u32,
}

impl Pending {
    /// The input of the next tick.
    pub fn take(&mut self) -> Controls {
        let taken = self.presses.map(|count| count.min(MAX_PRESSES));
        self.presses.iter_mut().zip(taken).for_each(|(count, taken)| *count -= taken);
        let released = std::mem::take(&mut self.released);
        Controls { presses: pack(taken.into_iter()), released, ..self.latest }
    }

    /// Takes back the presses and the releases of an input that has reached no tick.
    pub fn give_back(&mut self, controls: &Controls) {
        self.released |= controls.released;
        for (action, count) in self.presses.iter_mut().enumerate() {
            *count = count.saturating_add(controls.presses(action));
        }
    }

    /// Holds just these actions, and presses those that were not held.
    pub fn hold(&mut self, held: u32) {
        let pressed = held & !self.latest.held;
        for (action, count) in self.presses.iter_mut().enumerate() {
            *count = count.saturating_add(pressed >> action & 1);
        }
        self.latest = Controls { held, ..Controls::default() };
    }
}
