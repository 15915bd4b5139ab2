//! A boss whose behaviour is a script, and shots that each fly by a script of their own.
//!
//! The arrow keys move the player. Come near the boss, and it does not wait its five seconds.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{Curve, Ease, Message, Script};

const CENTRE: Vec2 = Vec2::new(320.0, 150.0);
const LAIR: Vec2 = Vec2::new(560.0, 60.0);
const LABEL: TextStyle = TextStyle::new(18.0, Color::hex(0x9a_a5_b8)).align(Align::Center);

/// Which script it is, and for whom.
#[derive(Serialize, Deserialize)]
enum Act {
    Boss,
    Shot { number: u64, target: Vec2 },
}

impl Message for Act {
    const NAME: &'static str = "act";
}

#[derive(Default)]
struct Arena {
    player: Interpolated<Vec2>,
    boss: Interpolated<Vec2>,
    shots: BTreeMap<u64, Interpolated<Vec2>>,
}

impl Arena {
    fn boss(&mut self, script: &mut Script<Self>) {
        let ms = Duration::from_millis;
        script.forever(|script| {
            script.glide(&mut self.boss, CENTRE, ms(1000), Ease::InOut(Curve::Cubic));
            script.wait(ms(500));
            script.repeat(3, |script| {
                script.once(|tick| self.fire(tick));
                script.wait(ms(200));
            });
            let is_near = (self.player.get() - self.boss.get()).length() < 80.0;
            script.timeout(ms(5000), |script| script.until(|_| is_near));
            script.glide(&mut self.boss, LAIR, ms(400), Ease::In(Curve::Back));
        });
    }

    fn fire(&mut self, tick: &mut Tick<Self>) {
        let number = tick.number();
        self.shots.insert(number, Interpolated::new(self.boss.get()));
        tick.start_script(&Act::Shot { number, target: self.player.get() });
    }
}

impl Game for Arena {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.player.teleport(Vec2::new(120.0, 300.0));
        self.boss.teleport(LAIR);
        cx.start_script(&Act::Boss);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let input = tick.input();
        let x = input.axis(Key::ArrowLeft, Key::ArrowRight);
        let y = input.axis(Key::ArrowUp, Key::ArrowDown);
        self.player.set(tick, self.player.get() + Vec2::new(x, y) * 4.0);
        tick.run_scripts(|act, script| match act {
            Act::Boss => self.boss(script),
            Act::Shot { number, target } => {
                // A script whose entity is gone gives no steps, and so ends.
                let Some(shot) = self.shots.get_mut(&number) else { return };
                script.glide(shot, target, Duration::from_millis(1500), Ease::Out(Curve::Quad));
                script.once(|_| _ = self.shots.remove(&number));
            }
        });
    }
}

impl Draw<Canvas> for Arena {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(Color::hex(0x14_18_20));
        let mut dot = |at: &Interpolated<Vec2>, radius, color| {
            canvas.fill_circle(at.at(frame).x, at.at(frame).y, radius, Color::hex(color));
        };
        self.shots.values().for_each(|shot| dot(shot, 6.0, 0xff_cc_66));
        dot(&self.boss, 32.0, 0xff_7a_66);
        dot(&self.player, 12.0, 0x5c_c8_ff);
        canvas.text("arrows: move    come near, and the boss flees", 320.0, 364.0, LABEL);
    }
}

fn main() -> tickwell::Result<()> {
    Window::new("Boss").canvas_size(640.0, 400.0).run(Arena::default())
}
