//! Lays out the figures: the state, the graph, the percentiles, the tasks and the keys.

use std::time::Duration;

use tickwell_core::{Frame, Speed, Viewport};

use super::layer::{
    AMBER, Anchor, BORDER, DIM_TEXT, LINE_HEIGHT, Layer, OverlayPicture, PADDING, TEXT,
    right_aligned, text_style,
};
use crate::Figures;
use crate::figures::RECENT;
use crate::figures::text::display_with;

const WIDTH: f32 = 294.0;
const RIGHT: f32 = WIDTH - PADDING;
const GRAPH_HEIGHT: f32 = 54.0;
/// The height of the graph, in frame budgets. It is enough to show a gap of one missed frame.
const GRAPH_BUDGETS: f32 = 2.25;
/// The length of a task's bar at a whole budget.
const BAR_WIDTH: f32 = 132.0;
const SPACE: f32 = 5.0;

const TRACK: u32 = 0x1a_20_2c;
const GAP: u32 = 0x33_48_68;
const WORK: u32 = 0x5f_c9_a0;
const TASK: u32 = 0x1f_6b_52;
const LATE: u32 = 0xff_6b_6b;

pub fn draw(
    layer: &mut Layer<impl OverlayPicture>,
    window: Viewport,
    figures: &Figures,
    frame: &Frame,
) {
    let graph_top = PADDING + LINE_HEIGHT + SPACE;
    let summary_top = graph_top + GRAPH_HEIGHT + SPACE;
    let tasks_top = summary_top + f32::from(figures.summary_lines()) * LINE_HEIGHT + SPACE;
    let keys_top = tasks_top + LINE_HEIGHT * (1 + figures.notable_tasks().count()) as f32 + SPACE;
    layer.begin(window, [WIDTH, keys_top + LINE_HEIGHT + PADDING], Anchor::TopLeft, BORDER);

    // Uncapped frames have no budget, so their bars are scaled to the 95th percentile of the gaps.
    let reference = figures.budget().unwrap_or(figures.gaps().p95).max(Duration::from_micros(10));
    heading(layer, figures, frame);
    graph(layer, graph_top, figures, reference);
    let summary = display_with(|f| figures.write_summary(f));
    layer.print(PADDING, summary_top, text_style(DIM_TEXT), format_args!("{}", Figures::heading()));
    layer.print(PADDING, summary_top + LINE_HEIGHT, text_style(TEXT), format_args!("{summary}"));
    tasks(layer, tasks_top, figures, reference);
    let is_online = figures.network().is_some();
    let keys = if is_online { "F3 hide" } else { "F3 hide  F6 pause  F7 step  F8 F9 speed" };
    layer.print(PADDING, keys_top, text_style(DIM_TEXT), format_args!("{keys}"));
}

fn heading(layer: &mut Layer<impl OverlayPicture>, figures: &Figures, frame: &Frame) {
    match frame.rate().zip(figures.budget()) {
        Some((rate, budget)) => {
            let text = format_args!("{rate}, budget {:.1} ms", millis(budget));
            layer.print(PADDING, PADDING, text_style(AMBER), text);
        }
        None => layer.print(PADDING, PADDING, text_style(AMBER), format_args!("uncapped")),
    }
    let paused = if frame.is_paused() { "PAUSED " } else { "" };
    let speed = frame.speed();
    // In a replay the banner shows the playback speed, and a `1×` here would seem to contradict it.
    if frame.playback().is_none() || frame.is_paused() || speed != Speed::NORMAL {
        let text = format_args!("{paused}{}", super::speed_label(speed));
        layer.print(RIGHT, PADDING, right_aligned(TEXT), text);
    }
}

fn graph(layer: &mut Layer<impl OverlayPicture>, top: f32, figures: &Figures, reference: Duration) {
    let width = RIGHT - PADDING;
    let floor = top + GRAPH_HEIGHT;
    let height =
        |time: Duration| (time.div_duration_f32(reference) / GRAPH_BUDGETS).min(1.0) * GRAPH_HEIGHT;
    let step = width / RECENT as f32;
    let bars = || {
        let newest_first = figures.frames().rev().enumerate();
        newest_first.map(|(age, frame)| (RIGHT - step * (age + 1) as f32, frame))
    };
    layer.fill_rect(PADDING, top, width, GRAPH_HEIGHT, TRACK);
    let mut bar = |x: f32, time: Duration, color: u32| {
        let height = height(time).ceil();
        layer.fill_rect(x, floor - height, step, height, color);
    };
    for (x, frame) in bars() {
        bar(x, frame.gap, if frame.woke_late { LATE } else { GAP });
    }
    // Costs are drawn after all the gaps, because bars are rounded up to whole pixels and overlap.
    for (x, frame) in bars() {
        bar(x, frame.cost, if frame.overrun.is_some() { LATE } else { WORK });
    }
    if let Some(budget) = figures.budget() {
        layer.fill_rect(PADDING, floor - height(budget) - 1.0, width, 1.0, AMBER);
    }
}

fn tasks(layer: &mut Layer<impl OverlayPicture>, top: f32, figures: &Figures, reference: Duration) {
    let [cost_x, skips_x, total_x] = [RIGHT - 96.0, RIGHT - 50.0, RIGHT];
    layer.print(PADDING, top, text_style(DIM_TEXT), format_args!("task"));
    for (x, title) in [(cost_x, "ms"), (skips_x, "skips"), (total_x, "in all")] {
        layer.print(x, top, right_aligned(DIM_TEXT), format_args!("{title}"));
    }
    for (row, task) in figures.notable_tasks().enumerate() {
        let y = top + LINE_HEIGHT * (row + 1) as f32;
        let share = task.cost.div_duration_f32(reference).min(1.0);
        layer.fill_rect(PADDING, y, BAR_WIDTH, LINE_HEIGHT - 1.0, TRACK);
        layer.fill_rect(PADDING, y, BAR_WIDTH * share, LINE_HEIGHT - 1.0, TASK);
        layer.print(PADDING + 2.0, y, text_style(TEXT), format_args!("{}", task.label()));
        layer.print(cost_x, y, right_aligned(TEXT), format_args!("{:.2}", millis(task.cost)));
        for (x, skips) in [(skips_x, task.skips), (total_x, task.total_skips)] {
            layer.print(
                x,
                y,
                right_aligned(if skips > 0 { LATE } else { DIM_TEXT }),
                format_args!("{skips}"),
            );
        }
    }
}

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
