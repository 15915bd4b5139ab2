//! Hosts feed the core and wait for it.

mod headless;
mod mailbox;
#[cfg(feature = "clap")]
mod options;
mod pool;
#[cfg(feature = "clap")]
mod report_file;
mod runner;
#[cfg(feature = "window")]
mod window;

pub use headless::Headless;
pub use mailbox::Sender;
#[cfg(feature = "clap")]
pub use options::LoopOptions;
pub(crate) use pool::panicked;
#[cfg(feature = "window")]
pub use window::{Renderer, Surface, Window};
