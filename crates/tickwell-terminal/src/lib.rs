//! A [Tickwell](tickwell) host for the terminal, built on its public API alone.
//!
//! Implement `Draw<Grid>` for a game, and hand it to a [`Terminal`].

mod channel;
mod display;
mod error;
mod input;
mod os;
mod output;
mod overlay;
mod running;
mod session;
mod terminal;
mod tty;

pub use error::Error;
pub use output::{Color, Grid, Style};
pub use terminal::Terminal;
