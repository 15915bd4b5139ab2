//! What the window of `tickwell input` shows.

use tickwell::MouseMode;
use tickwell::prelude::*;

use super::{Monitor, devices};
use crate::colors::{BACKGROUND, LIT, TEXT};

pub const WIDTH: f32 = 640.0;
pub const HEIGHT: f32 = 480.0;

/// How many gamepads fit beside the mouse.
const PADS: usize = 4;

impl Draw<Canvas> for Monitor {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let input = frame.input();
        canvas.clear(BACKGROUND);
        self.draw_status(canvas, input);
        devices::keyboard(canvas, input, Vec2::new(16.0, 96.0));
        devices::mouse(canvas, input, Vec2::new(16.0, 266.0), self.wheel);
        for (place, &pad) in input.pads().iter().take(PADS).enumerate() {
            devices::gamepad(canvas, input, Vec2::new(108.0 + 132.0 * place as f32, 266.0), pad);
        }
        if input.pads().is_empty() {
            let note = match cfg!(feature = "gamepad") {
                true => "no gamepad is connected",
                false => "for gamepads, build with --features gamepad",
            };
            canvas.text(note, 108.0, 294.0, TextStyle::new(12.0, TEXT));
        }
        for (age, line) in self.latest.iter().enumerate() {
            canvas.text(line, 16.0, HEIGHT - 22.0 - 12.0 * age as f32, TextStyle::new(10.0, TEXT));
        }
        for touch in input.touches() {
            let Vec2 { x, y } = touch.position.canvas;
            canvas.fill_circle(x, y, 24.0, LIT.with_alpha(0.5));
            let style = TextStyle::new(12.0, Color::WHITE).align(Align::Center);
            canvas.text(&touch.id.to_string(), x, y - 40.0, style);
        }
        if self.mouse != MouseMode::Pointer {
            let [x, y] = self.totals.motion.map(|it| it as f32);
            let x = (WIDTH / 2.0 + x).rem_euclid(WIDTH);
            let y = (HEIGHT / 2.0 + y).rem_euclid(HEIGHT);
            canvas.line(x - 8.0, y, x + 8.0, y, 2.0, LIT);
            canvas.line(x, y - 8.0, x, y + 8.0, 2.0, LIT);
        } else if let Some(pointer) = input.pointer() {
            canvas.fill_circle(pointer.canvas.x, pointer.canvas.y, 4.0, LIT);
        }
    }
}

impl Monitor {
    fn draw_status(&self, canvas: &mut Canvas, input: &Input) {
        let presses = self.totals.press_count();
        let wheel = self.totals.wheel_notches;
        let text = &self.totals.text;
        let typed = &text[text.char_indices().nth_back(59).map_or(0, |(index, _)| index)..];
        let held: Vec<String> = input.all_held().iter().map(Button::to_string).collect();
        let actions = self.actions.bindings.iter().map(|(name, _)| name.clone());
        let actions: Vec<String> = actions.filter(|name| self.actions.held(name.clone())).collect();
        let lines = [
            (format!("presses: {presses}   wheel: {wheel}   mouse (F8): {:?}", self.mouse), TEXT),
            (format!("typed: {typed}{}", input.preedit().text), Color::WHITE),
            (format!("held: {}", held.join(" ")), LIT),
            (format!("actions: {}", actions.join(" ")), LIT),
        ];
        for (row, (line, color)) in lines.iter().enumerate() {
            canvas.text(line, 16.0, 12.0 + 19.0 * row as f32, TextStyle::new(14.0, *color));
        }
    }
}
