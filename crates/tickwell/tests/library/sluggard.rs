//! A game with very slow frames, which prints how long each press was held.

use std::time::Duration;

use desktop::{Program, wait_for};
#[cfg(feature = "canvas")]
use tickwell::prelude::*;

#[cfg(feature = "canvas")]
#[derive(Default)]
pub struct Sluggard {
    pressed_at: tickwell::GameInstant,
}

#[cfg(feature = "canvas")]
impl Game for Sluggard {
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        match event {
            Event::Pressed(_) => self.pressed_at = cx.now(),
            Event::Released(_) => println!("held for {}", (cx.now() - self.pressed_at).as_millis()),
            _ => {}
        }
        false
    }
}

#[cfg(feature = "canvas")]
impl Draw<Canvas> for Sluggard {
    fn draw(&self, _: &mut Canvas, _: &Frame) {
        std::thread::sleep(Duration::from_millis(200));
    }
}

/// Holds something down for 70 ms again and again, until five holds in a row have had that length.
/// Stamped on receipt, each would have lasted for no time or for a whole frame.
pub fn assert_holds_are_timed(program: &Program, set_down: impl Fn(bool)) {
    wait_for("five holds of about 70 ms", || {
        set_down(true);
        std::thread::sleep(Duration::from_millis(70));
        set_down(false);
        let output = program.output();
        let holds =
            output.lines().rev().filter_map(|line| line.split("held for ").nth(1)?.parse().ok());
        (holds.take_while(|millis: &u32| (40..130).contains(millis)).count() >= 5).then_some(())
    });
}
