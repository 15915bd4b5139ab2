//! A game's own actions, and the controls that are bound to them.

mod binding;
mod bindings;
mod capture;
mod letter;
mod reader;

pub use binding::{Binding, Control, Direction};
pub use bindings::{Bindings, Conflict};
pub use capture::Capture;
pub use reader::Actions;
