//! A hit that lands: six ticks of hit-stop, then slow motion, and a sound that is played once.
//!
//! Space strikes the ball. A press that is made during the hit-stop is not lost.

use std::time::Duration;

use tickwell::prelude::*;

const FLOOR: f32 = 300.0;
const LABEL: TextStyle = TextStyle::new(18.0, Color::hex(0x9a_a5_b8)).align(Align::Center);

/// An effect: something that a tick does outside the game.
#[derive(Clone, PartialEq)]
struct Thud {
    hit: u32,
}

#[derive(Default)]
struct Dojo {
    height: Interpolated<f32>,
    climb: f32,
    hits: u32,
    /// The number of the tick that has the last hit.
    hit_in: Option<u64>,
}

impl Game for Dojo {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.climb -= 1800.0 * tick.seconds();
        let height = self.height.get() + self.climb * tick.seconds();
        self.height.set(tick, height.clamp(0.0, 220.0));
        if tick.input().pressed(Key::Space) {
            self.climb = 800.0;
            self.hits += 1;
            self.hit_in = Some(tick.number());
            tick.hit_stop(6);
            tick.slow_motion(Speed::percent(30), Duration::from_millis(200));
            tick.emit(Thud { hit: self.hits });
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        while let Some(Thud { hit }) = frame.take_effect() {
            println!("thud {hit}"); // A game would play a sound here.
        }
    }
}

impl Draw<Canvas> for Dojo {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(Color::hex(0x14_18_20));
        canvas.fill_rect(32.0, FLOOR, 576.0, 3.0, Color::hex(0x39_42_55));
        // The tick's number stands still in the hit-stop, so the flash lasts for all of it.
        let flashes = self.hit_in == Some(frame.ticks());
        let color = if flashes { Color::WHITE } else { Color::hex(0xff_7a_66) };
        canvas.fill_circle(320.0, FLOOR - 24.0 - self.height.at(frame), 24.0, color);
        let status = format!("hits {}    speed {:.0}%", self.hits, frame.speed().factor() * 100.0);
        canvas.text(&status, 320.0, 12.0, LABEL);
        canvas.text("Space: strike", 320.0, 364.0, LABEL);
    }
}

fn main() -> tickwell::Result<()> {
    Window::new("Hit-stop").canvas_size(640.0, 400.0).run(Dojo::default())
}
