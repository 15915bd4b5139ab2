//! Moby Dick, Tickwell's sample game: mark the sea with your wake, and catch the whale in it.
//!
//! [`rules`] knows nothing of keys or pictures. The helm and the [`Autopilot`] choose headings,
//! [`MobyDick`] ties them to the loop, and [`draw`] paints what a player may see.

mod autopilot;
mod checksum;
pub mod draw;
mod game;
mod helm;
mod navigator;
pub mod rules;
mod wind;

pub use autopilot::Autopilot;
pub use game::{Logbook, MobyDick};
pub use wind::Weather;
