//! The parts of a menu: panels, buttons and lines of text.

use tickwell::{Align, Canvas, Color, TextStyle, Vec2};

use super::chart::outline;
use super::colors;
use crate::layout::{Area, WIDTH};
use crate::ui_text::{ButtonText, PanelText};

const LINE_HEIGHT: f32 = 24.0;

/// A panel with a headline and some lines of text.
pub fn panel(
    canvas: &mut Canvas,
    Area { at, size }: Area,
    PanelText { headline, body }: &PanelText,
) {
    canvas.fill_rect(at.x + 6.0, at.y + size.y, size.x, 6.0, colors::SHADOW);
    canvas.fill_rect(at.x + size.x, at.y + 6.0, 6.0, size.y - 6.0, colors::SHADOW);
    canvas.fill_rect(at.x, at.y, size.x, size.y, colors::PAPER);
    for (inset, width) in [(6.0, 2.0), (11.0, 1.0)] {
        let inset = Vec2::new(inset, inset);
        outline(canvas, at + inset, size - inset * 2.0, width, colors::INK);
    }
    canvas.text(headline, WIDTH / 2.0, at.y + 26.0, centred(28.0, colors::INK));
    for (index, line) in body.lines().enumerate() {
        let y = at.y + 72.0 + LINE_HEIGHT * index as f32;
        canvas.text(line, WIDTH / 2.0, y, centred(16.0, colors::INK));
    }
}

pub fn button(canvas: &mut Canvas, area: Area, button_text: &ButtonText, has_focus: bool) {
    let (background, color) = match (has_focus, button_text.is_warning) {
        (true, true) => (colors::RED_INK, colors::PAPER),
        (true, false) => (colors::DEEP, colors::PAPER),
        (false, true) => (colors::PAPER.mix(colors::OLD_PAPER, 0.5), colors::RED_INK),
        (false, false) => (colors::PAPER.mix(colors::OLD_PAPER, 0.5), colors::INK),
    };
    let Area { at, size } = area;
    let middle = area.centre();
    canvas.fill_rect(at.x, at.y, size.x, size.y, background);
    let Some(value) = &button_text.value else {
        outline(canvas, at, size, 1.0, if has_focus { background } else { colors::FADED_INK });
        return canvas.text(&button_text.label, middle.x, middle.y - 8.0, centred(16.0, color));
    };
    let label = TextStyle::new(16.0, color);
    canvas.text(&button_text.label, at.x + 10.0, middle.y - 8.0, label);
    let style = TextStyle::new(14.0, color).align(Align::Right);
    let value = shorten(value, style, size.x - 30.0 - label.width(&button_text.label));
    canvas.text(&value, at.x + size.x - 10.0, middle.y - 7.0, style);
}

pub fn centred(size: f32, color: Color) -> TextStyle<'static> {
    TextStyle::new(size, color).align(Align::Center)
}

/// As much of `text` as fits into `width`, with an ellipsis if that is not all.
pub fn shorten(text: &str, style: TextStyle, width: f32) -> String {
    let mut kept: String = text.chars().take(200).collect();
    if style.width(&kept) > width {
        while kept.pop().is_some() && style.width(&format!("{kept}…")) > width {}
        kept.push('…');
    }
    kept
}
