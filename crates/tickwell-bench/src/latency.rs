//! The delay from a press to the vblank at which it is first seen, on a simulated display.
//!
//! Ticks run at 60 Hz. Frames cost 4 ± 1 ms, and the present blocks until the next vblank.

use std::time::Duration;

use tickwell::host::{Loop, Wake};
use tickwell::prelude::*;
use tickwell::{Clock, Delivery, ManualClock, Random, RealInstant, TickSync};

use crate::figures::{Row, mean, percent, percentile};

const PRESSES: usize = 5000;

/// Moves one step for each press, both in ticks and in frames.
#[derive(Clone, Default)]
struct Steps {
    in_ticks: Interpolated<f64>,
    in_frames: f64,
    looks_ahead: bool,
}

impl Game for Steps {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_look_ahead(self.looks_ahead);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.in_ticks.set(tick, self.in_ticks.get() + f64::from(tick.input().presses(Key::Space)));
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.in_frames += f64::from(frame.input().presses(Key::Space));
    }
}

/// What a subject draws.
#[derive(Clone, Copy, PartialEq)]
enum Picture {
    VariableStep,
    LastTick,
    Interpolated,
    LookAhead,
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let ntsc = Rate::new(60_000, 1001)?;
    let mut rows = Vec::new();
    let plain = || Settings::new().tick_sync(TickSync::Free);
    for (case, display) in
        [("59.94", ntsc), ("60", Rate::hz(60)), ("75", Rate::hz(75)), ("144", Rate::hz(144))]
    {
        for (subject, settings, picture) in [
            ("plain", plain(), Picture::VariableStep),
            ("default", Settings::new(), Picture::Interpolated),
            ("locked", Settings::new().tick_sync(TickSync::Locked), Picture::Interpolated),
            ("look_ahead", Settings::new(), Picture::LookAhead),
            ("plain_low_latency", plain().low_latency(true), Picture::VariableStep),
            ("look_ahead_low_latency", Settings::new().low_latency(true), Picture::LookAhead),
        ] {
            rows.push(Row {
                case: case.into(),
                subject,
                metrics: simulate(display, settings, picture)?,
            });
        }
    }
    // At 59.94 Hz a run passes through every phase between the frames and the ticks.
    for (case, low_latency) in [("usual", false), ("low_latency", true)] {
        for (subject, delivery, picture) in [
            ("by_timestamp", Delivery::ByTimestamp, Picture::LastTick),
            ("by_timestamp_interpolated", Delivery::ByTimestamp, Picture::Interpolated),
            ("next_tick", Delivery::NextTick, Picture::LastTick),
            ("next_tick_interpolated", Delivery::NextTick, Picture::Interpolated),
        ] {
            let settings = Settings::new().delivery(delivery).low_latency(low_latency);
            rows.push(Row {
                case: case.into(),
                subject,
                metrics: simulate(ntsc, settings, picture)?,
            });
        }
    }
    Ok(rows)
}

fn simulate(
    display: Rate,
    settings: Settings,
    picture: Picture,
) -> Result<Vec<(&'static str, f64)>, Failure> {
    let clock = ManualClock::new();
    let mut random = Random::new(1);
    let mut micros = |from: i32, to: i32| Duration::from_micros(random.range(from..=to) as u64);
    let millis = |span: Duration| span.as_secs_f64() * 1e3;
    let steps = Steps { looks_ahead: picture == Picture::LookAhead, ..Steps::default() };
    let mut game = Loop::start(steps, clock.clone(), settings)?;
    // It claims a whole number, as many do.
    game.set_display(Some(Rate::hz(display.as_hz().round() as u32)));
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
            shown = match picture {
                Picture::VariableStep => steps.in_frames,
                Picture::LastTick => steps.in_ticks.get(),
                Picture::Interpolated | Picture::LookAhead => steps.in_ticks.at(frame),
            };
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
        ("mean_ms", mean(&delays)),
        ("p99_ms", percentile(&mut delays, 99.0)),
        ("input_age_p99_ms", percentile(&mut ages, 99.0)),
        ("missed_percent", percent(refreshes as usize - ages.len(), refreshes as usize)),
    ])
}
