//! Writes a run's timing as JSON.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use tickwell_core::{Histogram, Report};

use super::output::write_output;
use super::overwriting::{check_output, has_keys};
use crate::os::processor_time;
use crate::{Error, Result};

pub(super) struct ReportFile {
    path: PathBuf,
    began: Instant,
    processor_before: Duration,
}

#[derive(Serialize)]
struct Summary {
    seconds: f64,
    frames: u64,
    ticks: u64,
    compared_ticks: u64,
    dropped_ms: f64,
    longest_gap_ms: f64,
    cpu_percent: f64,
    lateness_us: Spread,
    press_to_present_ms: Spread,
    #[serde(skip_serializing_if = "Option::is_none")]
    gpu_ms: Option<Spread>,
    look_ahead_too_costly: bool,
    audio_underruns: u64,
    audio_stopped: bool,
    overruns: u64,
    late_wakes: u64,
    timer_backlog_ms: f64,
    #[serde(flatten)]
    network: Option<Network>,
    tasks: Vec<Task>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
}

#[derive(Serialize)]
struct Network {
    ping_ms: f64,
    input_delay: u32,
    rollbacks: u64,
    longest_rollback: u64,
    waits: u64,
}

#[derive(Serialize)]
struct Spread {
    p50: f64,
    p90: f64,
    p99: f64,
    max: f64,
}

impl Spread {
    fn of(times: &Histogram, in_unit: impl Fn(Duration) -> f64) -> Self {
        let [p50, p90, p99, max] =
            [50.0, 90.0, 99.0, 100.0].map(|it| in_unit(times.percentile(it)));
        Self { p50, p90, p99, max }
    }
}

#[derive(Serialize)]
struct Task {
    name: &'static str,
    runs: u64,
    skips: u64,
    overruns: u64,
    total_ms: f64,
    mean_us: f64,
    p99_us: f64,
    worst_us: f64,
}

impl ReportFile {
    /// Refuses a file that is there, unless it is a report.
    pub fn check(path: &Path) -> Result<()> {
        check_output(path, "report", |start| {
            has_keys(start, &["frames", "dropped_ms", "lateness_us"])
        })
    }

    /// An older report there is left whole until the new one is ready.
    pub fn new(path: PathBuf) -> Self {
        Self { path, began: Instant::now(), processor_before: processor_time() }
    }

    pub fn write(self, report: &Report, checksum: Option<u64>) -> Result<()> {
        let millis = |span: Duration| span.as_nanos() as f64 / 1e6;
        let micros = |span: Duration| span.as_nanos() as f64 / 1e3;
        let processor = processor_time().saturating_sub(self.processor_before);
        let share = processor.div_duration_f64(self.began.elapsed().max(Duration::from_nanos(1)));
        let tasks = report.accounts().iter().map(|account| Task {
            name: account.name,
            runs: account.cost.count(),
            skips: account.skips,
            overruns: account.overruns,
            total_ms: millis(account.cost.total()),
            mean_us: micros(account.cost.mean()),
            p99_us: micros(account.cost.percentile(99.0)),
            worst_us: micros(account.cost.max()),
        });
        let summary = Summary {
            seconds: report.elapsed.as_secs_f64(),
            frames: report.frames,
            ticks: report.ticks,
            dropped_ms: millis(report.dropped),
            longest_gap_ms: millis(report.gaps.max()),
            cpu_percent: (share * 1e5).round() / 1e3,
            lateness_us: Spread::of(&report.lateness, micros),
            press_to_present_ms: Spread::of(&report.press_to_present, millis),
            gpu_ms: (report.gpu.count() > 0).then(|| Spread::of(&report.gpu, millis)),
            look_ahead_too_costly: report.look_ahead_too_costly,
            audio_underruns: report.audio_underruns,
            audio_stopped: report.audio_stopped,
            overruns: report.overruns,
            compared_ticks: report.compared_ticks,
            late_wakes: report.late_wakes,
            timer_backlog_ms: millis(report.timer_backlog),
            network: report.network.map(|it| Network {
                ping_ms: millis(it.ping),
                input_delay: it.input_delay,
                rollbacks: it.rollbacks,
                longest_rollback: it.longest_rollback,
                waits: it.waits,
            }),
            tasks: tasks.collect(),
            checksum: checksum.map(|sum| format!("{sum:016x}")),
        };
        // The run itself may have made a file of this name.
        Self::check(&self.path)?;
        match serde_json::to_string_pretty(&summary) {
            Ok(text) => write_output(&self.path, text + "\n"),
            Err(cause) => Err(Error::Write { path: self.path, cause: cause.into() }),
        }
    }
}
