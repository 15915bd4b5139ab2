//! The state that a game declares, as a value that the loop can compare, keep and put back.

mod numbers;
mod part;
mod snapshot;

pub use numbers::{Numbers, number_entities_with};
pub use part::{Part, Parts};
pub use snapshot::Snapshot;
