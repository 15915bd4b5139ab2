//! The rules of the hunt, in cells and game time. Nothing here reads a key or draws.

mod chart;
mod cloud;
mod outcome;
mod voyage;

pub use chart::{COLUMNS, Cell, Chart, Heading, ROWS, Track};
pub use cloud::{Cloud, Course};
pub use outcome::Outcome;
pub use voyage::{BLOW, Lookout, SHIP_STEP, TIME_LIMIT, Voyage, WHALE_STEP};
