//! Ten seconds of history: to run backwards through, and to draw as a ghost. And a checkpoint.
//!
//! The arrow keys steer. Hold R to rewind. C sets the checkpoint, and B goes back to it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;

const GHOST_DELAY: Duration = Duration::from_secs(1);
const LABEL: TextStyle = TextStyle::new(18.0, Color::hex(0x9a_a5_b8)).align(Align::Center);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Skater {
    place: Interpolated<Vec2>,
    velocity: Vec2,
}

impl Game for Skater {
    const STATE: State<Self> = State::whole();

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if tick.input().held(Key::KeyR) {
            return tick.rewind();
        }
        if tick.input().pressed(Key::KeyC) {
            tick.snapshot("checkpoint");
        }
        if tick.input().pressed(Key::KeyB) {
            tick.restore("checkpoint");
        }
        let Self { place, velocity } = self;
        let x = tick.input().axis(Key::ArrowLeft, Key::ArrowRight);
        let y = tick.input().axis(Key::ArrowUp, Key::ArrowDown);
        *velocity = *velocity * 0.96 + Vec2::new(x, y) * 0.25;
        let to = place.get() + *velocity;
        place.set(tick, Vec2::new(to.x.clamp(-300.0, 300.0), to.y.clamp(-140.0, 140.0)));
    }
}

impl Skater {
    fn draw_body(&self, canvas: &mut Canvas, frame: &Frame, color: Color) {
        let at = self.place.at(frame);
        canvas.fill_circle(320.0 + at.x, 200.0 + at.y, 16.0, color);
    }
}

impl Draw<Canvas> for Skater {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(Color::hex(0x14_18_20));
        if let Some((ghost, then)) = frame.past::<Self>(GHOST_DELAY) {
            ghost.draw_body(canvas, &then, Color::hex(0x39_42_55));
        }
        self.draw_body(canvas, frame, Color::hex(0x5c_c8_ff));
        let time = frame.now().since_start().as_secs_f32();
        canvas.text(&format!("game time {time:.1} s"), 320.0, 12.0, LABEL);
        canvas.text(
            "arrows: skate    hold R: rewind    C: checkpoint    B: back",
            320.0,
            364.0,
            LABEL,
        );
    }
}

fn main() -> tickwell::Result<()> {
    Window::new("Rewind").canvas_size(640.0, 400.0).run(Skater::default())
}
