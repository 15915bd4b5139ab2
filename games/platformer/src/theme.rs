//! The sizes and colours that the level and the text around it share.

use crate::{COLUMNS, ROWS};
use tickwell::prelude::*;

/// The side of a tile, in canvas units. The bars above and below the level are as high.
pub(crate) const TILE: f32 = 24.0;
/// The width of the picture, in canvas units.
pub const WIDTH: f32 = COLUMNS as f32 * TILE;
/// The height of the picture, in canvas units.
pub const HEIGHT: f32 = (ROWS + 2) as f32 * TILE;

pub(crate) const GOLD: Color = Color::hex(0xff_d0_3c);
pub(crate) const INK: Color = Color::hex(0x1e_20_34);
