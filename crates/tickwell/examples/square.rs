//! A square that the arrow keys steer.

use tickwell::prelude::*;

#[derive(Default)]
struct Square {
    x: Interpolated<f32>,
}

impl Game for Square {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        let push = tick.input().axis(Key::ArrowLeft, Key::ArrowRight);
        self.x.set(tick, self.x.get() + push * 200.0 * tick.seconds());
    }
}

impl Draw<Canvas> for Square {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(Color::BLACK);
        canvas.fill_rect(self.x.at(frame), 100.0, 32.0, 32.0, Color::WHITE);
    }
}

fn main() -> tickwell::Result<()> {
    Window::new("Square").run(Square::default())
}
