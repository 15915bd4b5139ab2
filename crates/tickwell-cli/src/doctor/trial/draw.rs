//! What the trial's window shows.

use tickwell::prelude::*;

use super::game::Trial;
use super::measurements::Refresh;
use super::step::Step;
use crate::colors::{BACKGROUND, LIT, TEXT, UNLIT};

pub const WIDTH: f32 = 640.0;
pub const HEIGHT: f32 = 360.0;

const MARGIN: f32 = 24.0;
/// The part of the window in which something moves.
const STAGE_TOP: f32 = 140.0;
const STAGE_HEIGHT: f32 = 150.0;
const STAGE_WIDTH: f32 = WIDTH - 2.0 * MARGIN;
const RING_RADIUS: f32 = 12.0;

impl Draw<Canvas> for Trial {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(BACKGROUND);
        let Some((step, elapsed)) = self.progress else { return };
        if step == Step::Frames {
            self.refresh.set(Refresh {
                paced_hz: frame.rate().map(Rate::as_hz),
                measured_hz: frame.report().refresh.map(Rate::as_hz),
                vblanks: frame.report().vblanks,
            });
        }
        let [task, note] = match step == Step::Frames || frame.input().is_focused() {
            true => step.instructions(),
            false => {
                ["Click this window to go on.", "It does not have the keyboard and the mouse."]
            }
        };
        canvas.text(&step.heading(), MARGIN, 20.0, TextStyle::new(16.0, LIT));
        canvas.text(task, MARGIN, 56.0, TextStyle::new(22.0, Color::WHITE));
        canvas.text(note, MARGIN, 94.0, TextStyle::new(16.0, TEXT));
        canvas.fill_rect(MARGIN, STAGE_TOP, STAGE_WIDTH, STAGE_HEIGHT, UNLIT);
        match step {
            Step::Frames => draw_bar(canvas, frame),
            Step::Keys => draw_presses(canvas, self.measurements.keys.presses()),
            Step::RawMouse | Step::AcceleratedMouse => draw_ring(canvas, self.ring),
        }
        let left = 1.0 - elapsed.div_duration_f32(step.length());
        canvas.fill_rect(MARGIN, HEIGHT - 56.0, STAGE_WIDTH * left, 4.0, TEXT);
        canvas.text("Esc stops the trial.", MARGIN, HEIGHT - 38.0, TextStyle::new(14.0, TEXT));
    }
}

fn draw_bar(canvas: &mut Canvas, frame: &Frame) {
    let x = (frame.now().since_start().as_secs_f32() * 300.0) % (STAGE_WIDTH - 12.0);
    canvas.fill_rect(MARGIN + x, STAGE_TOP, 12.0, STAGE_HEIGHT, LIT);
}

fn draw_presses(canvas: &mut Canvas, presses: u32) {
    for place in 0..10 {
        let x = MARGIN + STAGE_WIDTH * (place + 1) as f32 / 11.0;
        let color = if place < presses { LIT } else { BACKGROUND };
        canvas.fill_circle(x, STAGE_TOP + STAGE_HEIGHT / 2.0, 16.0, color);
    }
}

/// The ring leaves by one edge and comes back by the other, since the motion has no end.
fn draw_ring(canvas: &mut Canvas, moved: Vec2) {
    let wrap = |by: f32, length: f32| {
        let room = length - 2.0 * RING_RADIUS;
        RING_RADIUS + (room / 2.0 + by / 4.0).rem_euclid(room)
    };
    let x = MARGIN + wrap(moved.x, STAGE_WIDTH);
    let y = STAGE_TOP + wrap(moved.y, STAGE_HEIGHT);
    canvas.fill_circle(x, y, RING_RADIUS, LIT);
    canvas.fill_circle(x, y, RING_RADIUS - 4.0, UNLIT);
}
