//! The colours of the command's windows.

use tickwell::Color;

pub const BACKGROUND: Color = Color::hex(0x14_18_20);
pub const TEXT: Color = Color::hex(0xb8_c2_d4);
pub const LIT: Color = Color::hex(0x5f_d3_8d);
pub const UNLIT: Color = Color::hex(0x2c_34_44);
