//! How soon a square on the screen answers a key, and how far it then trails.
//!
//! The square is watched from outside, by reading one row of its window about every 0.3 ms.

use std::thread::sleep;
use std::time::{Duration, Instant};

use desktop::{Desktop, WindowId};
use tickwell::{Failure, Random, Rate};

use super::subjects::Subject;
use super::{LEFT, RIGHT, SPEED, start_desktop};
use crate::figures::{Row, mean, percentile};

const RATES: [&str; 8] = ["59.94", "60", "75", "119.88", "120", "144", "165", "240"];
const UNDECLARED_RATES: [&str; 4] = ["59.94", "60", "119.88", "144"];
const TURNS: usize = 2;
const PRESSES_A_TURN: usize = 40;
const HELD: Duration = Duration::from_millis(150);
/// By then the square is under way in any loop.
const UNDER_WAY: Duration = Duration::from_millis(70);
const WATCHED_AFTER_RELEASE: Duration = Duration::from_millis(60);
/// Less than this, in pixels, is only the rounding of a grey.
const STILL: f64 = 0.05;

#[derive(Default)]
struct Watch {
    first_moves_ms: Vec<f64>,
    trails_ms: Vec<f64>,
    /// How far it went from one picture to the next, while under way.
    steps: Vec<f64>,
    steps_back: u32,
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let desktop = start_desktop()?;
    let mut random = Random::new(1);
    let mut rows = Vec::new();
    for case in RATES {
        eprintln!("Pressing keys at {case} frames a second...");
        let rate: Rate = case.parse()?;
        // Xvfb's vblanks come at 60 Hz. Other rates are kept by the clock.
        let fps = Some(rate).filter(|rate| *rate != Rate::hz(60));
        let mut subjects = [
            ("plain", Subject::Plain { fps: rate }),
            ("default", Subject::Square { fps, declares_state: true }),
            ("undeclared", Subject::Square { fps, declares_state: false }),
        ]
        .into_iter()
        .filter(|(name, _)| *name != "undeclared" || UNDECLARED_RATES.contains(&case))
        .map(|(name, subject)| (name, subject, Watch::default()))
        .collect::<Vec<_>>();
        for _ in 0..TURNS {
            for (_, subject, watch) in &mut subjects {
                let (_program, window) = subject.open(&desktop)?;
                // It begins at the left edge, where it could not be seen to go left.
                Watch::default().press(&desktop, window, RIGHT, HELD * 10);
                for key in [RIGHT, LEFT].into_iter().cycle().take(PRESSES_A_TURN) {
                    sleep(Duration::from_micros(random.range(0..50_000) as u64));
                    watch.press(&desktop, window, key, HELD);
                }
            }
        }
        rows.extend(subjects.into_iter().map(|(subject, _, watch)| Row {
            case: case.to_string(),
            subject,
            metrics: watch.metrics(),
        }));
    }
    Ok(rows)
}

impl Watch {
    fn press(&mut self, desktop: &Desktop, window: WindowId, key: u8, length: Duration) {
        let millis = |span: Duration| span.as_secs_f64() * 1e3;
        let start = place(desktop, window);
        let pressed = Instant::now();
        desktop.set_key(key, true);
        let (mut is_held, mut has_moved, mut last) = (true, false, 0.0);
        while pressed.elapsed() < length + WATCHED_AFTER_RELEASE {
            let gone = (place(desktop, window) - start) * if key == LEFT { -1.0 } else { 1.0 };
            let since = pressed.elapsed();
            if gone > STILL && !std::mem::replace(&mut has_moved, true) {
                self.first_moves_ms.push(millis(since));
            }
            if (UNDER_WAY..length).contains(&since) {
                self.trails_ms.push(millis(since) - 1e3 * gone / f64::from(SPEED));
                self.steps.extend(Some(gone - last).filter(|step| *step > STILL));
            }
            self.steps_back += u32::from(gone < last - STILL);
            last = gone;
            if since >= length && std::mem::take(&mut is_held) {
                desktop.set_key(key, false);
            }
            sleep(Duration::from_micros(150));
        }
    }

    fn metrics(mut self) -> Vec<(&'static str, f64)> {
        let usual = percentile(&mut self.steps, 50.0);
        let errors: Vec<f64> = self.steps.iter().map(|step| (step / usual - 1.0).abs()).collect();
        vec![
            ("first_moves_ms", mean(&self.first_moves_ms)),
            ("trails_ms", mean(&self.trails_ms)),
            ("step_error_percent", 100.0 * mean(&errors)),
            ("steps_back", self.steps_back.into()),
        ]
    }
}

/// Where the square's left edge is, to a fraction of a pixel.
fn place(desktop: &Desktop, window: WindowId) -> f64 {
    let row = desktop.row(window, 116, 800);
    let edge = row.iter().position(|grey| *grey > 0).unwrap_or(0);
    edge as f64 + 1.0 - f64::from(row[edge]) / 255.0
}
