//! The game: a square with a name and a colour. It knows nothing of wgpu.

use std::cell::RefCell;

use tickwell::prelude::*;
use tickwell::{MouseButton, Report};

use crate::gpu::Screen;
use crate::panel::{Panel, Rename};
use crate::squares::Square;

const COLORS: [[f32; 4]; 3] = [[1.0, 0.6, 0.0, 1.0], [0.0, 0.8, 0.4, 1.0], [0.2, 0.6, 1.0, 1.0]];

#[derive(Default)]
pub struct Playground {
    x: Interpolated<f32>,
    name: String,
    color: usize,
    clicks: u32,
    /// Half-typed text is not part of the game's state, so only drawing touches this.
    panel: RefCell<Panel>,
}

impl Playground {
    fn take_messages(&mut self, cx: &mut Context<Self>) {
        while let Some(Rename(name)) = cx.receive() {
            self.name = name;
            self.color = (self.color + 1) % COLORS.len();
        }
    }
}

impl Game for Playground {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        let push = tick.input().axis(Key::KeyA, Key::KeyD);
        self.x.set(tick, (self.x.get() + push * 200.0 * tick.seconds()).clamp(0.0, 500.0));
        self.clicks += tick.input().presses(MouseButton::Left);
        self.take_messages(tick);
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        if frame.input().pressed(Key::Escape) {
            frame.exit();
        }
        if frame.input().pressed(Key::KeyP) {
            if frame.is_paused() { frame.resume() } else { frame.pause() }
        }
        if frame.is_paused() {
            self.take_messages(frame);
        }
    }

    fn checksum(&self) -> Option<u64> {
        tickwell::checksum(&(self.x, &self.name, self.color, self.clicks))
    }

    fn exit(&mut self, _: &mut Context<Self>, report: &Report) -> Result<(), Failure> {
        let x = self.x.get();
        let ticks = report.ticks;
        println!("{:?} is at {x} after {ticks} ticks; clicks: {}", self.name, self.clicks);
        Ok(())
    }
}

impl Draw<Screen> for Playground {
    fn draw(&self, screen: &mut Screen, frame: &Frame) {
        let position = Vec2::new(40.0 + self.x.at(frame), 400.0);
        screen.squares.push(Square { position, side: 40.0, color: COLORS[self.color] });
        self.panel.borrow_mut().show(screen, frame, &self.name);
    }
}
