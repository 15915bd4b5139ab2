//! The rules of the hunt, in cells and game time. Nothing here reads a key or draws.

mod cloud;
mod grid;
mod outcome;
mod voyage;

pub use cloud::{Cloud, Course};
pub use grid::{COLUMNS, Cell, CellMap, Heading, Motion, ROWS};
pub use outcome::Outcome;
pub use voyage::{BLOW, Observation, SHIP_STEP, TIME_LIMIT, Voyage, WHALE_STEP};
