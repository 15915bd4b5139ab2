//! Says that this is a replay, where it stands, and how to steer it.

use tickwell_core::{Playback, Viewport};

use super::layer::{
    AMBER, Anchor, DIM_TEXT, LINE_HEIGHT, Layer, OverlayPicture, PADDING, RED, TEXT, right_aligned,
    text_style,
};

const SIZE: [f32; 2] = [402.0, 3.0 * LINE_HEIGHT + PADDING + 2.0];
const KEYS: &str = "Space pause  ←→ step  ↑↓ speed  Enter take over  Esc quit";
const SEEK_KEYS: &str = "PgUp PgDn 5 s  Home End  I O repeat a stretch";

/// Draws the banner, with its lower edge `above` pixels over the bottom of the window.
pub fn draw(
    layer: &mut Layer<impl OverlayPicture>,
    window: Viewport,
    playback: Playback,
    above: u32,
) {
    let divergence = playback.diverged_at.filter(|first| playback.tick >= *first);
    let color = if divergence.is_some() { RED } else { AMBER };
    layer.begin(window, SIZE, Anchor::BottomMiddle { above }, color);
    let top = PADDING / 2.0 + 1.0;
    layer.print(PADDING, top, text_style(color), format_args!("REPLAY"));
    layer.print(PADDING + 54.0, top, text_style(TEXT), format_args!("tick {}", playback.tick));
    let right = SIZE[0] - PADDING;
    let style = right_aligned(TEXT);
    match playback.speed {
        _ if playback.paused => layer.print(right, top, style, format_args!("PAUSED")),
        Some(speed) => {
            layer.print(right, top, style, format_args!("{}", super::speed_label(speed)))
        }
        None => layer.print(right, top, style, format_args!("full speed")),
    }
    layer.print(PADDING, top + LINE_HEIGHT, text_style(DIM_TEXT), format_args!("{KEYS}"));

    let mut note = |color, text: std::fmt::Arguments| {
        layer.print(PADDING, top + 2.0 * LINE_HEIGHT, text_style(color), text);
    };
    match (divergence, playback.repeats) {
        _ if playback.cannot_go_back => {
            note(AMBER, format_args!("To go back, the game must declare its state."));
        }
        (Some(tick), _) => note(RED, format_args!("Diverged at tick {tick}. Enter takes over.")),
        (_, Some((from, to))) => note(AMBER, format_args!("Repeats {from} to {to}. I ends that.")),
        _ => note(DIM_TEXT, format_args!("{SEEK_KEYS}")),
    }
}
