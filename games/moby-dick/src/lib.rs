//! Moby Dick, Tickwell's sample game: mark the sea with your wake, and catch the whale in it.
//!
//! [`rules`] knows nothing of keys or pictures. The helm and the [`Autopilot`] choose headings,
//! [`MobyDick`] ties them to the loop, and [`draw`] paints what a player may see. `terminal`
//! draws the same in characters.
//!
//! This library is there for the game's own tests. It may change in any release.

mod autopilot;
mod best_times;
mod checksum;
mod controls;
pub mod draw;
mod game;
mod helm;
mod layout;
mod locker;
mod navigator;
mod player_name;
mod priorities;
pub mod rules;
mod screens;
pub mod sound;
#[cfg(not(target_family = "wasm"))]
pub mod terminal;
mod wind;
mod words;

pub use autopilot::Autopilot;
pub use best_times::{BestTime, BestTimes};
pub use controls::Steer;
pub use game::{Logbook, MobyDick};
pub use locker::{Locker, Saved};
pub use priorities::{Priorities, Priority, Worker};
pub use screens::{Choice, MenuButton, Screen};
pub use wind::Weather;
