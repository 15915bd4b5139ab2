//! Input as plain, ordered data: events, and the views of them that ticks and frames get.

mod event;
mod feed;
mod key;
mod queue;
mod vec2;
mod view;

pub use event::{Button, Event, MouseButton, Position, Scroll, Viewport};
pub(crate) use feed::Feed;
pub use key::Key;
pub use queue::Delivery;
pub(crate) use queue::TickQueue;
pub use vec2::Vec2;
pub use view::{Input, Timed};
