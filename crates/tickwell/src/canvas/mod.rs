//! A 2-D target that is drawn in software, which is enough for small games.
//!
//! Implement `Draw<Canvas>` for your game, and draw shapes, text and [`Sprite`]s on the [`Canvas`].

mod blend;
mod camera;
mod color;
#[cfg(feature = "png")]
mod decode;
mod font;
mod frame_buffer;
mod glyphs;
mod overlay;
mod rotation;
mod sampler;
mod screen;
mod shapes;
mod sprite;
mod sprite_style;
mod surface;
mod target;
#[cfg(test)]
mod tests;
mod text;
mod view;

pub use camera::Camera;
pub use color::Color;
pub use font::{Font, FontError};
pub(crate) use screen::Screen;
pub use sprite::{Sprite, SpriteError};
pub use sprite_style::SpriteStyle;
pub use target::Canvas;
pub use text::{Align, TextStyle};
use view::Placement;
