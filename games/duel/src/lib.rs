//! A duel with discs that bounce, for two players on one keyboard or on two machines.
//!
//! Nothing in these modules depends on where the players are. `main.rs` decides that.

mod arena;
mod autopilot;
mod bout;
mod controls;
mod disc;
mod draw;
mod duellist;
mod game;
mod scenery;

pub use arena::{HEIGHT, WIDTH};
pub use bout::{Bout, Stage};
pub use controls::Act;
pub use game::Duel;
