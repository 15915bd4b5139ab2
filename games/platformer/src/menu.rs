//! The screens, and the items of the pause menu.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Screen {
    Play,
    /// The pause menu, with the index in [`ITEMS`] of its cursor.
    Menu(usize),
}

#[derive(Clone, Copy)]
pub(crate) enum Item {
    Resume,
    Save,
    Load,
    Restart,
    NewGame,
    Quit,
}

pub(crate) const ITEMS: [(Item, &str); 6] = [
    (Item::Resume, "Resume"),
    (Item::Save, "Save (F2)"),
    (Item::Load, "Load (F4)"),
    (Item::Restart, "Restart the level"),
    (Item::NewGame, "New game"),
    (Item::Quit, "Quit"),
];
