//! The grid that a game draws on, and the code that sends it to the terminal.

mod color;
mod encoder;
mod grid;
mod painter;
#[cfg(test)]
mod tests;

pub use color::{Color, Style};
pub use grid::Grid;
pub use painter::Painter;
