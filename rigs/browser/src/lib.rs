//! A private Chromium, Firefox or WebKit for tests, and a server of static files for it.
//!
//! Except in the server, whatever goes wrong is a panic that says what was expected.

mod chromium;
mod devtools;
mod picture;
mod server;
mod tab;
mod webdriver;

pub use devtools::Browser;
pub use picture::Picture;
pub use server::Server;
pub use tab::Tab;
