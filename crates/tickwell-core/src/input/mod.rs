//! The keyboard, the mouse, touches and gamepads.
//!
//! A tick or a frame reads what the player did from its [`Input`], which is built from an ordered
//! list of [`Event`]s. To let players choose their own keys, map [`Bindings`] to [`Actions`].

mod actions;
mod backlog;
mod button;
mod event;
mod feed;
mod key;
mod keyboard;
mod late_releases;
mod notches;
mod pad;
mod queue;
mod state;
mod vec2;
mod view;

pub use actions::{Actions, Binding, Bindings, Capture, Conflict, Control, Direction};
pub use backlog::Backlog;
pub use button::{Button, MouseButton};
pub use event::{Event, Position, Preedit, Scroll, Touch, TouchPhase, Viewport, WindowId};
pub(crate) use feed::Feed;
pub use key::Key;
pub use keyboard::{Label, Modifiers};
pub(crate) use late_releases::ReleaseRule;
pub use pad::{DeadZone, Pad, PadAxis, PadButton, PadInfo, Stick};
pub use queue::Delivery;
pub(crate) use queue::TickQueue;
pub use vec2::Vec2;
pub(crate) use vec2::square_root;
pub(crate) use view::SavedInput;
pub use view::{Input, Timed};
