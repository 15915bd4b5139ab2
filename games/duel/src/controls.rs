//! What a player can do, and with which keys.

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{Control, Direction, PadButton, Stick};
use tickwell_online::{Player, Players};

/// What a player can do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Act {
    /// Runs up.
    Up,
    /// Runs down.
    Down,
    /// Runs left.
    Left,
    /// Runs right.
    Right,
    /// Throws a disc straight ahead.
    Throw,
    /// Dashes, which catches any disc on the way.
    Dash,
    /// Throws a disc at the pointer.
    ThrowAtPointer,
}

pub fn players() -> Players<Act> {
    use Key::*;
    let first =
        bindings([KeyW, KeyS, KeyA, KeyD, KeyF, KeyG]).with(Act::ThrowAtPointer, MouseButton::Left);
    Players::new([first, bindings([ArrowUp, ArrowDown, ArrowLeft, ArrowRight, KeyK, KeyL])])
}

fn bindings(keys: [Key; 6]) -> Bindings<Act> {
    let stick = |direction| Control::Stick(Stick::Left, direction);
    let of_pad = [
        (Act::Up, stick(Direction::Up)),
        (Act::Down, stick(Direction::Down)),
        (Act::Left, stick(Direction::Left)),
        (Act::Right, stick(Direction::Right)),
        (Act::Throw, PadButton::West.into()),
        (Act::Dash, PadButton::South.into()),
    ];
    let add = |all: Bindings<Act>, ((act, control), key)| all.with(act, key).with(act, control);
    of_pad.into_iter().zip(keys).fold(Bindings::new(), add)
}

/// What a duellist is to do in one tick.
#[derive(Clone, Copy, Default)]
pub struct Intent {
    pub run: Vec2,
    pub throws: bool,
    /// The place to throw at, in place of straight ahead.
    pub target: Option<Vec2>,
    pub dashes: bool,
}

impl Intent {
    pub fn of(player: &Player<Act>) -> Self {
        let target = player.pointer().filter(|_| player.pressed(Act::ThrowAtPointer));
        Self {
            run: player.vector(Act::Left, Act::Right, Act::Up, Act::Down),
            throws: player.pressed(Act::Throw) || target.is_some(),
            target,
            dashes: player.pressed(Act::Dash),
        }
    }

    /// The keys that come nearest to it.
    pub fn to_actions(self) -> Vec<Act> {
        let Vec2 { x, y } = self.run;
        let all = [
            (Act::Up, y < -0.4),
            (Act::Down, y > 0.4),
            (Act::Left, x < -0.4),
            (Act::Right, x > 0.4),
            (Act::Throw, self.throws),
            (Act::Dash, self.dashes),
        ];
        all.into_iter().filter_map(|(act, is_held)| is_held.then_some(act)).collect()
    }
}
