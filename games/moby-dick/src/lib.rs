//! Moby Dick, Tickwell's sample game: mark the sea with your wake, and catch the whale in it.
//!
//! [`rules`] knows nothing of input or drawing. The player's steering or the [`Autopilot`] chooses
//! headings, and [`MobyDick`] ties them and the menus to the loop. [`draw`] paints the game on a
//! canvas, and `terminal` draws it in characters.
//!
//! This library is there for the game's own tests. It may change in any release.

mod autopilot;
mod best_times;
mod checksum;
mod cloud_driver;
mod controls;
pub mod draw;
mod game;
mod layout;
mod planner;
mod player_name;
mod priorities;
pub mod rules;
mod screens;
pub mod sound;
mod steering;
mod storage;
#[cfg(not(target_family = "wasm"))]
pub mod terminal;
mod ui_text;

pub use autopilot::Autopilot;
pub use best_times::{BestTime, BestTimes};
pub use cloud_driver::Weather;
pub use controls::Steer;
pub use game::{MobyDick, Stats};
pub use priorities::{Priorities, Priority, PriorityTarget};
pub use screens::{Choice, MenuButton, Screen};
pub use storage::{Saved, Storage};
