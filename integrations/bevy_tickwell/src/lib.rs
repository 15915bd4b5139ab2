#![doc = include_str!("../README.md")]

mod app_ext;
mod buttons;
mod check;
mod config;
mod game;
mod gamepads;
mod harness;
mod host;
mod listener;
mod mute;
mod pad_listener;
mod playback;
mod plugin;
mod step_input;
mod step_view;
mod time;
mod waiting;

pub use app_ext::TickwellAppExt;
pub use check::check_determinism;
pub use game::{BevyGame, LoopStatus};
pub use plugin::TickwellPlugin;
pub use step_input::{AnyButton, StepInput};
pub use tickwell;
