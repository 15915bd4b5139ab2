//! Ten seconds of history: to run backwards through, and to draw as a ghost. And a checkpoint.
//!
//! The arrow keys steer. Hold R to rewind. C sets the checkpoint, and B goes back to it.

use std::time::Duration;

use tickwell::prelude::*;
use tickwell::{History, Snapshot};

const GHOST_DELAY: Duration = Duration::from_secs(1);
const LABEL: TextStyle = TextStyle::new(18.0, Color::hex(0x9a_a5_b8)).align(Align::Center);

/// The part of the game that goes back in time.
#[derive(Clone, Default)]
struct Skater {
    place: Interpolated<Vec2>,
    velocity: Vec2,
}

struct Rink {
    skater: Skater,
    history: History<Skater>,
    checkpoint: Option<Snapshot<Skater>>,
}

impl Game for Rink {
    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        match &self.checkpoint {
            Some(checkpoint) if input.pressed(Key::KeyB) => self.skater = cx.restore(checkpoint)?,
            _ if input.pressed(Key::KeyC) => self.checkpoint = Some(cx.snapshot(&self.skater)?),
            _ => {}
        }
        match input.held(Key::KeyR) {
            true => self.history.rewind(&mut self.skater, cx)?,
            false => self.history.record(&self.skater, cx)?,
        }
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let Skater { place, velocity } = &mut self.skater;
        let x = tick.input().axis(Key::ArrowLeft, Key::ArrowRight);
        let y = tick.input().axis(Key::ArrowUp, Key::ArrowDown);
        *velocity = *velocity * 0.96 + Vec2::new(x, y) * 0.25;
        let to = place.get() + *velocity;
        place.set(tick, Vec2::new(to.x.clamp(-300.0, 300.0), to.y.clamp(-140.0, 140.0)));
    }
}

impl Skater {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame, color: Color) {
        let at = self.place.at(frame);
        canvas.fill_circle(320.0 + at.x, 200.0 + at.y, 16.0, color);
    }
}

impl Draw<Canvas> for Rink {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(Color::hex(0x14_18_20));
        // A kill-cam is the same call, with the time since the death.
        let into_tick = Duration::from_secs_f32(frame.blend() / 60.0);
        let elapsed = (self.history.length() + into_tick).saturating_sub(GHOST_DELAY);
        if let Some((ghost, then)) = self.history.play(elapsed, frame) {
            ghost.draw(canvas, &then, Color::hex(0x39_42_55));
        }
        self.skater.draw(canvas, frame, Color::hex(0x5c_c8_ff));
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
    let history = History::new(Duration::from_secs(10));
    let rink = Rink { skater: Skater::default(), history, checkpoint: None };
    Window::new("Rewind").canvas_size(640.0, 400.0).run(rink)
}
