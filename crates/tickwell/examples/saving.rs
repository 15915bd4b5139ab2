//! A save file that holds timers. Load it, also in a later run, and each fuse burns on from where it was.
//!
//! Space lights a fuse, S saves, and L loads.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{SaveError, TimerId, Timers};

const FUSE: Duration = Duration::from_secs(8);
const LABEL: TextStyle = TextStyle::new(18.0, Color::hex(0x9a_a5_b8)).align(Align::Center);

/// The part of the game that is saved.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Quarry {
    fuses: Timers<u32>,
    charges: Vec<(TimerId, Vec2)>,
    stones: u32,
}

#[derive(Clone, Default)]
struct Blaster {
    quarry: Quarry,
    notice: String,
}

impl Blaster {
    fn tell(&mut self, outcome: Result<(), SaveError>, done: &str) {
        self.notice = outcome.map_or_else(|error| error.to_string(), |()| done.into());
    }
}

impl Game for Blaster {
    const STATE: State<Self> = State::part(&|blaster: &mut Self| &mut blaster.quarry);

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if tick.input().pressed(Key::KeyS) {
            tick.save("quarry").then(|blaster, _, outcome| blaster.tell(outcome, "saved"));
        }
        if tick.input().pressed(Key::KeyL) {
            tick.load_save("quarry").then(|blaster, _, outcome| blaster.tell(outcome, "loaded"));
        }
        let Quarry { fuses, charges, stones } = &mut self.quarry;
        fuses.advance_to(tick.now());
        while let Some(blast) = fuses.pop() {
            *stones += blast.payload;
            charges.retain(|(fuse, _)| *fuse != blast.id);
        }
        if tick.input().pressed(Key::Space) {
            let random = tick.random();
            let place = Vec2::new(random.between(60.0, 580.0), random.between(110.0, 300.0));
            charges.push((fuses.add(Schedule::after(FUSE), random.range(1..=9) as u32), place));
        }
    }
}

impl Draw<Canvas> for Blaster {
    fn draw(&self, canvas: &mut Canvas, _: &Frame) {
        canvas.clear(Color::hex(0x14_18_20));
        for (fuse, at) in &self.quarry.charges {
            let left =
                self.quarry.fuses.remaining(*fuse).unwrap_or_default().div_duration_f32(FUSE);
            canvas.fill_circle(at.x, at.y, 8.0, Color::hex(0xff_7a_66));
            canvas.stroke_circle(at.x, at.y, 8.0 + 40.0 * left, 2.0, Color::WHITE);
        }
        canvas.text(&format!("stones {}\n{}", self.quarry.stones, self.notice), 320.0, 12.0, LABEL);
        canvas.text("Space: light a fuse    S: save    L: load", 320.0, 364.0, LABEL);
    }
}

fn main() -> tickwell::Result<()> {
    Window::new("Saving").canvas_size(640.0, 400.0).save_folder(".").run(Blaster::default())
}
