//! How right the moments of presses are, and how soon they reach a tick, at several costs of drawing.

use std::thread::sleep;
use std::time::Duration;

use desktop::wait_for;
use tickwell::{Clock, Failure, Random, SystemClock};

use super::subjects::{Sighting, Subject};
use super::{RIGHT, start_desktop};
use crate::figures::{Row, mean, percent, percentile};

const TAPS: usize = 90;
const HELD: Duration = Duration::from_millis(40);
/// If the server takes longer than this to press a key, the true moment is not known well enough.
const PROMPT: Duration = Duration::from_millis(1);

pub fn run() -> Result<Vec<Row>, Failure> {
    let desktop = start_desktop()?;
    let mut random = Random::new(1);
    let mut rows = Vec::new();
    for cost_ms in [0, 12, 40, 100] {
        eprintln!("Tapping a key while drawing takes {cost_ms} ms...");
        let subject = Subject::Witness { draw_cost: Duration::from_millis(cost_ms) };
        let (program, _) = subject.open(&desktop)?;
        let mut sent = Vec::new();
        let mut is_sure = Vec::new();
        for is_down in [true, false].repeat(TAPS) {
            sleep(if is_down {
                Duration::from_micros(random.range(20_000..120_000) as u64)
            } else {
                HELD
            });
            let began = SystemClock::new().now();
            desktop.set_key(RIGHT, is_down);
            sent.push(began.as_nanos());
            is_sure.push(SystemClock::new().now() - began <= PROMPT);
        }
        wait_for("every tap", || (program.output().lines().count() == sent.len()).then_some(()));
        let seen: Vec<Sighting> =
            program.output().lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        let after_sending = |time: fn(&Sighting) -> u64| -> Vec<f64> {
            seen.iter()
                .zip(&sent)
                .map(|(it, sent)| (time(it) as f64 - *sent as f64) / 1e6)
                .collect()
        };
        // Game time has its own zero, so a stamp's error is its distance from the usual offset.
        let offsets = after_sending(|it| it.stamp).into_iter().zip(&is_sure);
        let mut offsets: Vec<f64> = offsets.filter(|it| *it.1).map(|it| it.0).collect();
        let usual = percentile(&mut offsets, 50.0);
        let mut errors: Vec<f64> = offsets.iter().map(|offset| (offset - usual).abs()).collect();
        let mut waits: Vec<f64> = after_sending(|it| it.seen).into_iter().step_by(2).collect();
        let holds: Vec<f64> =
            seen.chunks(2).map(|tap| (tap[1].stamp - tap[0].stamp) as f64 / 1e6).collect();
        let metrics = vec![
            ("error_p95_ms", percentile(&mut errors, 95.0)),
            ("unsure_percent", percent(sent.len() - errors.len(), sent.len())),
            ("held_mean_ms", mean(&holds)),
            ("to_tick_mean_ms", mean(&waits)),
            ("to_tick_max_ms", percentile(&mut waits, 100.0)),
        ];
        rows.push(Row { case: cost_ms.to_string(), subject: "tickwell", metrics });
    }
    Ok(rows)
}
