//! A private headless Chromium for tests, and a server of static files for it.
//!
//! Except in the server, whatever goes wrong is a panic that says what was expected.

mod devtools;
mod server;
mod tab;

pub use devtools::Browser;
pub use server::Server;
pub use tab::{Picture, Tab};
