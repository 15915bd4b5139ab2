//! The number of cells over time, as a chart.

use std::fmt::Write;
use std::time::{Duration, Instant};

use html_escape::encode_text;

use crate::cause::Cause;
use crate::findings::{Effort, Find};
use crate::shared::Shared;

const MAX_SAMPLES: usize = 512;
const WIDTH: f64 = 900.0;
const HEIGHT: f64 = 200.0;

pub(crate) struct History {
    samples: Vec<Effort>,
    sampled_at: Instant,
    interval: Duration,
}

impl Default for History {
    fn default() -> Self {
        Self {
            samples: vec![Effort::default()],
            sampled_at: Instant::now(),
            interval: Duration::from_millis(20),
        }
    }
}

impl History {
    /// Takes a sample if one is due. The longer the search, the further they lie apart.
    pub fn sample(&mut self, shared: &Shared) {
        if shared.plan.page.is_some() && self.sampled_at.elapsed() >= self.interval {
            self.sampled_at = Instant::now();
            self.add(shared.effort());
        }
    }

    pub fn add(&mut self, effort: Effort) {
        if self.samples.len() == MAX_SAMPLES {
            self.samples = self.samples.iter().step_by(2).copied().collect();
            self.interval *= 2;
        }
        self.samples.push(effort);
    }

    pub(super) fn chart(&self, finds: &[Find]) -> String {
        let seconds = self.samples.last().map_or(0.0, |it| it.elapsed.as_secs_f64()).max(1e-3);
        let cells = self.samples.iter().map(|it| it.cells).max().unwrap_or(0).max(1);
        let point = |it: &Effort| {
            let x = (it.elapsed.as_secs_f64() / seconds).min(1.0);
            (WIDTH * x, HEIGHT * (1.0 - (it.cells as f64 / cells as f64).min(1.0)))
        };
        let line: Vec<_> =
            self.samples.iter().map(point).map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let mut chart = format!(
            "<p>The line counts the cells that the search has reached, and each dot is a find.</p>\n\
             <svg class=\"chart\" role=\"img\" aria-label=\"Cells over time\" viewBox=\"-70 -15 990 245\">\
             <path d=\"M0 0V{HEIGHT}H{WIDTH}\" fill=\"none\" stroke=\"#888\"/>\
             <g text-anchor=\"end\"><text x=\"-8\" y=\"5\">{cells}</text><text x=\"-8\" y=\"{HEIGHT}\">0</text>\
             <text x=\"{WIDTH}\" y=\"220\">{seconds:.1} s</text></g>\
             <polyline points=\"{}\" fill=\"none\" stroke=\"#3b82c4\" stroke-width=\"2\"/>",
            line.join(" ")
        );
        for find in finds {
            let (x, y) = point(&find.effort);
            let color = if matches!(find.cause, Cause::Goal(_)) { "#2a9d6f" } else { "#d1495b" };
            let title = encode_text(&find.headline()).into_owned();
            let _ = write!(
                chart,
                "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"5\" fill=\"{color}\"><title>{title}</title></circle>"
            );
        }
        chart + "</svg>\n"
    }
}
