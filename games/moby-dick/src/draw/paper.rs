//! The stuff that menus are made of: slips of paper, buttons and lines of text.

use tickwell::{Align, Canvas, Color, TextStyle, Vec2};

use super::chart::outline;
use super::ink;
use crate::layout::{Area, WIDTH};
use crate::words::{Face, Speech};

const LINE_HEIGHT: f32 = 24.0;

/// A slip of paper on the chart, with a headline and some lines.
pub fn slip(canvas: &mut Canvas, Area { at, size }: Area, Speech { headline, body }: &Speech) {
    canvas.fill_rect(at.x + 6.0, at.y + size.y, size.x, 6.0, ink::SHADOW);
    canvas.fill_rect(at.x + size.x, at.y + 6.0, 6.0, size.y - 6.0, ink::SHADOW);
    canvas.fill_rect(at.x, at.y, size.x, size.y, ink::PAPER);
    for (inset, width) in [(6.0, 2.0), (11.0, 1.0)] {
        let inset = Vec2::new(inset, inset);
        outline(canvas, at + inset, size - inset * 2.0, width, ink::INK);
    }
    canvas.text(headline, WIDTH / 2.0, at.y + 26.0, centred(28.0, ink::INK));
    for (index, line) in body.lines().enumerate() {
        let y = at.y + 72.0 + LINE_HEIGHT * index as f32;
        canvas.text(line, WIDTH / 2.0, y, centred(16.0, ink::INK));
    }
}

pub fn button(canvas: &mut Canvas, area: Area, face: &Face, has_focus: bool) {
    let (ground, color) = match (has_focus, face.is_warning) {
        (true, true) => (ink::RED_INK, ink::PAPER),
        (true, false) => (ink::DEEP, ink::PAPER),
        (false, true) => (ink::PAPER.mix(ink::OLD_PAPER, 0.5), ink::RED_INK),
        (false, false) => (ink::PAPER.mix(ink::OLD_PAPER, 0.5), ink::INK),
    };
    let (Area { at, size }, middle) = (area, area.centre());
    canvas.fill_rect(at.x, at.y, size.x, size.y, ground);
    let Some(value) = &face.value else {
        outline(canvas, at, size, 1.0, if has_focus { ground } else { ink::FADED_INK });
        return canvas.text(&face.label, middle.x, middle.y - 8.0, centred(16.0, color));
    };
    let label = TextStyle::new(16.0, color);
    canvas.text(&face.label, at.x + 10.0, middle.y - 8.0, label);
    let style = TextStyle::new(14.0, color).align(Align::Right);
    let value = shorten(value, style, size.x - 30.0 - label.width(&face.label));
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
