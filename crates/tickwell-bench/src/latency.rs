//! The delay from a press to the vblank at which it is first seen, on a simulated display.
//!
//! The display runs at 59.94 Hz and the ticks at 60, so that a run passes through every phase
//! between them. Frames cost 4 ± 1 ms, and the present blocks until the next vblank.

use std::time::Duration;

use tickwell::host::{Loop, Wake};
use tickwell::prelude::*;
use tickwell::{Clock, Delivery, ManualClock, Random, RealInstant};

use crate::figures::{Row, percent, percentile};

const PRESSES: usize = 5000;

/// Moves one step for each press.
#[derive(Default)]
struct Steps(Interpolated<f64>);

impl Game for Steps {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.0.set(tick, self.0.get() + f64::from(tick.input().presses(Key::Space)));
    }
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let mut rows = Vec::new();
    for (case, low_latency) in [("usual", false), ("low_latency", true)] {
        for (subject, delivery, interpolated) in [
            ("by_timestamp", Delivery::ByTimestamp, false),
            ("by_timestamp_interpolated", Delivery::ByTimestamp, true),
            ("next_tick", Delivery::NextTick, false),
            ("next_tick_interpolated", Delivery::NextTick, true),
        ] {
            let settings = Settings::new().delivery(delivery).low_latency(low_latency);
            rows.push(Row {
                case: case.into(),
                subject,
                metrics: simulate(settings, interpolated)?,
            });
        }
    }
    Ok(rows)
}

fn simulate(settings: Settings, interpolated: bool) -> Result<Vec<(&'static str, f64)>, Failure> {
    let clock = ManualClock::new();
    let display = Rate::new(60_000, 1001)?;
    let mut random = Random::new(1);
    let mut micros = |from: i32, to: i32| Duration::from_micros(random.range(from..=to) as u64);
    let millis = |span: Duration| span.as_secs_f64() * 1e3;
    let mut game = Loop::start(Steps::default(), clock.clone(), settings)?;
    game.set_display(Some(Rate::hz(60)));
    // The first press comes once the loop has found the display's phase.
    let mut press = RealInstant::ZERO + Duration::from_secs(5);
    let mut sent = false;
    let mut delays = Vec::new();
    let mut ages = Vec::new();
    let mut refreshes = 0;
    while delays.len() < PRESSES
        && let Wake::At(deadline) = game.next_frame()
    {
        let start = deadline.max(clock.now());
        clock.set(start);
        if press <= start && !std::mem::replace(&mut sent, true) {
            game.event_at(press, Event::press(Key::Space));
            game.event_at(press, Event::release(Key::Space));
        }
        let mut shown = 0.0;
        game.frame(|steps, frame| {
            shown = if interpolated { steps.0.at(frame) } else { steps.0.get() };
            clock.advance(micros(3000, 5000));
        });
        while display.span_of(refreshes) <= clock.now().since_start() {
            refreshes += 1;
        }
        let vblank = RealInstant::ZERO + display.span_of(refreshes);
        clock.set(vblank + micros(0, 100));
        game.presented(clock.now());
        ages.push(millis(vblank - start));
        // An interpolated step counts as seen once it is half made.
        if shown >= delays.len() as f64 + 0.5 {
            delays.push(millis(vblank - press));
            press = vblank + micros(50_000, 150_000);
            sent = false;
        }
    }
    Ok(vec![
        ("mean_ms", delays.iter().sum::<f64>() / delays.len() as f64),
        ("p99_ms", percentile(&mut delays, 99.0)),
        ("input_age_p99_ms", percentile(&mut ages, 99.0)),
        ("missed_percent", percent(refreshes as usize - ages.len(), refreshes as usize)),
    ])
}
