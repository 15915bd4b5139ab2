//! Draws the lanes, the graph of frame times and the help.

use tickwell::Blend;
use tickwell::prelude::*;

use crate::game::{Bounce, LastTick, Mode, TRACK};

pub const WIDTH: f32 = 640.0;
pub const HEIGHT: f32 = 440.0;
const MARGIN: f32 = 20.0;
const SQUARE: f32 = 40.0;
const GRAPH_FLOOR: f32 = 384.0;
const GRAPH_HEIGHT: f32 = 100.0;
/// The frame time at the top of the graph, in milliseconds.
const GRAPH_MAX_MS: f32 = 50.0;

const BACKGROUND: Color = Color::hex(0x14_18_20);
const PANEL: Color = Color::hex(0x1f_26_33);
const TEXT: Color = Color::hex(0xb8_c2_d4);
const GAP: Color = Color::hex(0x3d_55_7a);
const LATE: Color = Color::hex(0xf0_5a_5a);
const AMBER: Color = Color::hex(0xf2_b1_4b);
const GREEN: Color = Color::hex(0x5f_d3_8d);
const VIOLET: Color = Color::hex(0xc7_92_ea);
const BLUE: Color = Color::hex(0x6c_b6_ff);

impl Draw<Canvas> for Bounce {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(BACKGROUND);
        let LastTick { from, to, ended_at } = self.last_tick;
        let into_tick = (frame.now() - ended_at).div_duration_f32(self.tick_rate.period()).min(1.0);
        let freshest = match self.looks_ahead {
            true => "fixed step, with look-ahead",
            false => "fixed step, as late as the two rates allow",
        };
        let lanes = [
            (Mode::Fixed, "fixed step, as the last tick left it", to, AMBER),
            (
                Mode::Fixed,
                "fixed step, interpolated a tick behind",
                from.blend(to, into_tick),
                GREEN,
            ),
            (Mode::Fixed, freshest, self.in_ticks.at(frame), VIOLET),
            (Mode::Variable, "variable step", self.in_frames, BLUE),
        ];
        let shown = lanes.into_iter().filter(|(mode, ..)| self.shows(*mode));
        for (row, (_, label, distance, color)) in shown.enumerate() {
            let top = 6.0 + 62.0 * row as f32;
            let along = TRACK - (distance % (2.0 * TRACK) - TRACK).abs();
            canvas.text(label, MARGIN, top, TextStyle::new(14.0, color));
            canvas.fill_rect(MARGIN, top + 18.0, WIDTH - 2.0 * MARGIN, SQUARE, PANEL);
            canvas.fill_rect(MARGIN + along as f32, top + 18.0, SQUARE, SQUARE, color);
        }
        graph(canvas, frame);

        let rate = frame.rate().map(|rate| format!(" {rate}")).unwrap_or_default();
        let state = if frame.is_paused() {
            "PAUSED"
        } else if self.low_latency {
            "low latency"
        } else {
            ""
        };
        let pacing = self.pacing();
        let ticks = self.tick_rate;
        let load = self.load.as_millis();
        let status = format!("frames: {pacing}{rate}   ticks: {ticks}   load: {load} ms   {state}");
        canvas.text(&status, MARGIN, 260.0, TextStyle::new(14.0, Color::WHITE));
        let key = "time between frames, up to 50 ms; the work in each is light; late ones are red";
        canvas.text(key, MARGIN, GRAPH_FLOOR + 6.0, TextStyle::new(12.0, TEXT));
        let help = "F frames  T ticks  A ahead  L low latency  Up/Down load  P pause  S step  F11 full  Esc quit";
        canvas.text(help, MARGIN, HEIGHT - 26.0, TextStyle::new(12.0, Color::WHITE));
    }
}

fn graph(canvas: &mut Canvas, frame: &Frame) {
    const BAR: f32 = 3.0;
    let width = WIDTH - 2.0 * MARGIN;
    let height = |span: std::time::Duration| {
        (span.as_secs_f32() * 1000.0 / GRAPH_MAX_MS).min(1.0) * GRAPH_HEIGHT
    };
    canvas.fill_rect(MARGIN, GRAPH_FLOOR - GRAPH_HEIGHT, width, GRAPH_HEIGHT, PANEL);
    for (age, past) in frame.report().recent().rev().take((width / BAR) as usize).enumerate() {
        let x = WIDTH - MARGIN - BAR * (age + 1) as f32;
        let late = past.overrun.is_some() || past.woke_late;
        for (span, color) in [(past.gap, if late { LATE } else { GAP }), (past.cost, TEXT)] {
            canvas.fill_rect(x, GRAPH_FLOOR - height(span), BAR - 1.0, height(span), color);
        }
    }
    if let Some(rate) = frame.rate() {
        canvas.fill_rect(MARGIN, GRAPH_FLOOR - height(rate.period()), width, 1.0, GREEN);
    }
}
