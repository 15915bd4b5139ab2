//! The C program as the game sees it.

use std::collections::VecDeque;

use tickwell::Failure;

use crate::held_saves::HeldSave;
use crate::request::Request;
use crate::turn::Turn;

/// The C program, in this process or in another.
pub trait Program {
    /// It fails if the program has crashed.
    fn take_turn(&self, turn: &mut Turn) -> Result<(), Failure>;

    /// Whether it has ended, perhaps within a turn, and takes no more.
    fn has_left(&self) -> bool {
        false
    }

    /// Says at which tick the real game stands, since a load may have taken it back.
    fn note_real_tick(&self, _: u64) {}

    /// What it has asked for since its last frame, such as a save on the way out.
    fn parting(&self) -> Parting {
        Parting::default()
    }
}

/// What a program leaves to be done as it ends.
#[derive(Default)]
pub struct Parting {
    pub saves: VecDeque<HeldSave>,
    pub requests: VecDeque<Request>,
}
