//! A small platformer of three levels, with a pause menu, quick saves and rewinding.
//!
//! The rules measure in tiles and seconds, with y pointing down. The place of the hero or of a
//! beetle is the middle of its feet.

mod beetle;
mod controls;
mod draw;
mod explore;
mod game;
mod hero;
mod interface;
mod levels;
mod lift;
mod menu;
mod notice;
mod stage;
mod theme;

pub use beetle::Beetle;
pub use controls::{Act, bindings};
pub use game::{ExtraRule, Platformer};
pub use hero::Hero;
pub use levels::{COLUMNS, LEVELS, Level, ROWS, Tile};
pub use lift::Lift;
pub use stage::Stage;
pub use theme::{HEIGHT, WIDTH};
