//! Hosts feed the core and wait for it.

mod headless;
mod mailbox;
#[cfg(feature = "clap")]
mod options;
#[cfg(feature = "clap")]
mod report_file;
mod runner;
#[cfg(feature = "window")]
mod window;

pub use headless::Headless;
pub use mailbox::Sender;
#[cfg(feature = "clap")]
pub use options::LoopOptions;
#[cfg(feature = "window")]
pub use window::{Renderer, Surface, Window};
