//! The chart's colours.

use tickwell::Color;

pub const PAPER: Color = Color::hex(0xe9d9b0);
pub const OLD_PAPER: Color = Color::hex(0xd3bd8a);
pub const INK: Color = Color::hex(0x33261c);
pub const FADED_INK: Color = Color::hex(0x7a6244);
pub const RED_INK: Color = Color::hex(0xa8322a);
pub const SHALLOWS: Color = Color::hex(0x1d5570);
pub const DEEP: Color = Color::hex(0x123650);
pub const GRID: Color = Color::hex(0x2a607a);
pub const BRASS: Color = Color::hex(0xd9b866);
pub const WAKE: Color = Color::hex(0x2f8a9a);
pub const FOAM: Color = Color::hex(0xa9e2de);
pub const SHADOW: Color = Color::rgba(6, 18, 32, 90);
