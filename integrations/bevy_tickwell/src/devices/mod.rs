//! The player's devices and window, as Bevy has them and as the loop records them.

pub mod names;
mod pads;
mod playback;
mod window;

pub use pads::{PadChange, Pads, SavedPads, play_pads};
pub use playback::{KEY_REPEATS, KEYS_COME_UP_LATER, Playback, send};
pub use window::{WindowFacts, primary_entity, primary_window, viewport_of};
