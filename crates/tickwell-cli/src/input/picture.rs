//! What the window of `tickwell input` shows.

use tickwell::prelude::*;

use super::Monitor;

pub const WIDTH: f32 = 640.0;
pub const HEIGHT: f32 = 400.0;

const PAPER: Color = Color::hex(0x14_18_20);
const INK: Color = Color::hex(0xb8_c2_d4);
const LIT: Color = Color::hex(0x5f_d3_8d);

impl Draw<Canvas> for Monitor {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(PAPER);
        let held: Vec<String> = frame.input().all_held().iter().map(Button::to_string).collect();
        let text = &self.totals.text;
        let typed = &text[text.char_indices().nth_back(59).map_or(0, |(index, _)| index)..];
        let (presses, wheel) = (self.totals.press_count(), self.totals.wheel_notches);
        let status = format!("presses: {presses}   wheel: {wheel}\ntyped: {typed}");
        canvas.text(&status, 16.0, 16.0, TextStyle::new(15.0, Color::WHITE));
        canvas.text(&format!("held: {}", held.join(" ")), 16.0, 64.0, TextStyle::new(15.0, LIT));
        for (age, line) in self.latest.iter().enumerate() {
            canvas.text(line, 16.0, HEIGHT - 26.0 - 14.0 * age as f32, TextStyle::new(11.0, INK));
        }
        if let Some(pointer) = frame.input().pointer() {
            canvas.fill_circle(pointer.canvas.x, pointer.canvas.y, 4.0, LIT);
        }
    }
}
