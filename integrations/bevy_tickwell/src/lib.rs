#![doc = include_str!("../README.md")]

mod app_ext;
mod check;
mod clocks;
mod config;
mod devices;
mod game;
mod harness;
mod host;
#[cfg(feature = "leafwing")]
mod leafwing;
mod messages;
mod plugin;
mod schedules;
mod state;
mod steps;
mod typing;

pub use app_ext::TickwellAppExt;
pub use check::check_determinism;
pub use game::{BevyGame, LoopStatus, rewind};
pub use harness::windowless;
#[cfg(feature = "leafwing")]
pub use leafwing::LeafwingPlugin;
pub use plugin::TickwellPlugin;
pub use steps::{AnyButton, StepInput};
pub use tickwell;
pub use typing::TextEntry;
