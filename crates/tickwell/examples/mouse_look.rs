//! Looks around a ring of pillars with the mouse, in relative mode.

use std::f32::consts::{PI, TAU};

use tickwell::MouseMode;
use tickwell::prelude::*;

const RADIANS_A_COUNT: f32 = 0.002;
const PILLARS: u8 = 24;

#[derive(Default)]
struct Look {
    mode: MouseMode,
    yaw: f32,
    pitch: f32,
}

impl Game for Look {
    // Looking belongs in frames: it then never waits for a tick.
    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        let input = frame.input();
        if self.mode != MouseMode::Pointer {
            let turn = input.motion() * RADIANS_A_COUNT;
            self.yaw += turn.x;
            self.pitch = (self.pitch + turn.y).clamp(-0.7, 0.7);
        }
        if input.pressed(MouseButton::Left) {
            self.mode = MouseMode::Raw;
        } else if input.pressed(MouseButton::Right) {
            self.mode = MouseMode::Accelerated;
        } else if input.pressed(Key::Escape) {
            self.mode = MouseMode::Pointer;
        }
        frame.set_mouse_mode(self.mode);
    }
}

impl Draw<Canvas> for Look {
    fn draw(&self, canvas: &mut Canvas, _: &Frame) {
        let (width, height) = (canvas.width(), canvas.height());
        let horizon = height / 2.0 - self.pitch.tan() * width / 2.0;
        canvas.clear(Color::hex(0x6c_a6_d9));
        canvas.fill_rect(0.0, horizon, width, 2.0 * width, Color::hex(0x4a_6b_3a));
        for pillar in 0..PILLARS {
            let share = f32::from(pillar) / f32::from(PILLARS);
            let angle = (share * TAU - self.yaw + PI).rem_euclid(TAU) - PI;
            if angle.abs() < 1.2 {
                let x = width / 2.0 * (1.0 + angle.tan());
                let size = width / 24.0 / angle.cos();
                let stone = Color::hex(0xf2_e4_c4).mix(Color::hex(0x7a_3b_2e), share);
                canvas.fill_rect(x - size / 2.0, horizon - 3.0 * size, size, 4.0 * size, stone);
            }
        }
        let help =
            format!("{:?}   left click: raw   right click: accelerated   Esc: let go", self.mode);
        canvas.text(&help, 12.0, 12.0, TextStyle::new(16.0, Color::BLACK));
    }
}

fn main() -> tickwell::Result<()> {
    Window::new("Mouse look").run(Look::default())
}
