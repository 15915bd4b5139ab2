//! Says that this is a replay, where it stands, and how to steer it.

use tickwell_core::{Playback, Viewport};

use super::layer::{AMBER, Anchor, DIM_TEXT, LINE_HEIGHT, Layer, PADDING, TEXT, text_style};
use crate::Align;

const SIZE: [f32; 2] = [394.0, 2.0 * LINE_HEIGHT + PADDING + 2.0];
const KEYS: &str = "Space pause  → step  ↑↓ speed  Enter take over  Esc quit";

pub fn draw(layer: &mut Layer, window: Viewport, playback: Playback) {
    layer.begin(window, SIZE, Anchor::BottomMiddle, AMBER);
    let top = PADDING / 2.0 + 1.0;
    layer.print(PADDING, top, text_style(AMBER), format_args!("REPLAY"));
    layer.print(PADDING + 54.0, top, text_style(TEXT), format_args!("tick {}", playback.tick));
    let right = SIZE[0] - PADDING;
    let style = text_style(TEXT).align(Align::Right);
    match playback.speed {
        _ if playback.paused => layer.print(right, top, style, format_args!("PAUSED")),
        Some(speed) => {
            layer.print(right, top, style, format_args!("{}", super::speed_label(speed)))
        }
        None => layer.print(right, top, style, format_args!("full speed")),
    }
    layer.print(PADDING, top + LINE_HEIGHT, text_style(DIM_TEXT), format_args!("{KEYS}"));
}
