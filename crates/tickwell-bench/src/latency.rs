//! The delay from a press to the vblank at which it is first seen, on a simulated display.
//!
//! Ticks run at 60 Hz, and the present blocks until the next vblank. Frames cost 4 ± 1 ms, or half of
//! that on a display of over 200 Hz, where they would not fit.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::host::{Loop, Wake};
use tickwell::prelude::*;
use tickwell::{Clock, Delivery, ManualClock, Random, RealInstant, State, TickSync};

use crate::figures::{Row, mean, percent, percentile};

const PRESSES: usize = 5000;

/// Moves one step for each press and release, both in ticks and in frames.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Steps<const DECLARES_STATE: bool> {
    in_ticks: Interpolated<f64>,
    in_frames: f64,
}

fn changes(input: &Input) -> f64 {
    f64::from(input.presses(Key::Space) + input.releases(Key::Space))
}

impl<const DECLARES_STATE: bool> Game for Steps<DECLARES_STATE> {
    const STATE: State<Self> = if DECLARES_STATE { State::whole() } else { State::NONE };

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.in_ticks.set(tick, self.in_ticks.get() + changes(tick.input()));
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.in_frames += changes(frame.input());
    }
}

/// What a subject draws.
#[derive(Clone, Copy, PartialEq)]
enum Picture {
    VariableStep,
    LastTick,
    Interpolated,
}

type Metrics = Vec<(&'static str, f64)>;

pub fn run() -> Result<Vec<Row>, Failure> {
    let ntsc = Rate::new(60_000, 1001)?;
    let mut rows = Vec::new();
    let plain = || Settings::new().tick_sync(TickSync::Free);
    let low_latency = || Settings::new().low_latency(true);
    for (case, display) in [
        ("59.94", ntsc),
        ("60", Rate::hz(60)),
        ("75", Rate::hz(75)),
        ("119.88", Rate::new(120_000, 1001)?),
        ("120", Rate::hz(120)),
        ("144", Rate::hz(144)),
        ("165", Rate::hz(165)),
        ("240", Rate::hz(240)),
    ] {
        let declared = |settings| simulate::<true>(display, settings, Picture::Interpolated);
        let undeclared = |settings, picture| simulate::<false>(display, settings, picture);
        let locked = Settings::new().tick_sync(TickSync::Locked);
        let subjects = [
            ("plain", undeclared(plain(), Picture::VariableStep)?),
            ("default", declared(Settings::new())?),
            ("undeclared", undeclared(Settings::new(), Picture::Interpolated)?),
            ("locked", undeclared(locked, Picture::Interpolated)?),
            ("look_ahead", declared(Settings::new().look_ahead(true))?),
            ("prompt_releases", declared(Settings::new().prompt_releases(true))?),
            ("plain_low_latency", undeclared(plain().low_latency(true), Picture::VariableStep)?),
            ("look_ahead_low_latency", declared(low_latency())?),
        ];
        rows.extend(subjects.map(|(subject, metrics)| Row { case: case.into(), subject, metrics }));
    }
    // With free ticks at 59.94 Hz, a run passes through every phase between the frames and the ticks.
    for (case, low_latency) in [("usual", false), ("low_latency", true)] {
        for (subject, delivery, picture) in [
            ("by_timestamp", Delivery::ByTimestamp, Picture::LastTick),
            ("by_timestamp_interpolated", Delivery::ByTimestamp, Picture::Interpolated),
            ("next_tick", Delivery::NextTick, Picture::LastTick),
            ("next_tick_interpolated", Delivery::NextTick, Picture::Interpolated),
        ] {
            let settings = plain().delivery(delivery).low_latency(low_latency);
            let metrics = simulate::<false>(ntsc, settings, picture)?;
            rows.push(Row { case: case.into(), subject, metrics });
        }
    }
    Ok(rows)
}

fn simulate<const DECLARES_STATE: bool>(
    display: Rate,
    settings: Settings,
    picture: Picture,
) -> Result<Metrics, Failure> {
    let clock = ManualClock::new();
    let mut random = Random::new(1);
    let mut micros = |from: i32, to: i32| Duration::from_micros(random.range(from..=to) as u64);
    let millis = |span: Duration| span.as_secs_f64() * 1e3;
    let mut game = Loop::start(Steps::<DECLARES_STATE>::default(), clock.clone(), settings)?;
    // It claims a whole number, as many do.
    game.set_display(Some(Rate::hz(display.as_hz().round() as u32)));
    // The first press comes once the loop has found the display's phase.
    let mut change = RealInstant::ZERO + Duration::from_secs(5);
    let mut sent = false;
    let mut delays = Vec::new();
    let mut ages = Vec::new();
    let mut refreshes = 0;
    while delays.len() < 2 * PRESSES
        && let Wake::At(deadline) = game.next_frame()
    {
        let start = deadline.max(clock.now());
        clock.set(start);
        if change <= start && !std::mem::replace(&mut sent, true) {
            let event = if delays.len() % 2 == 0 { Event::press } else { Event::release };
            game.event_at(change, event(Key::Space));
        }
        let mut shown = 0.0;
        game.frame(|steps, frame| {
            shown = match picture {
                Picture::VariableStep => steps.in_frames,
                Picture::LastTick => steps.in_ticks.get(),
                Picture::Interpolated => steps.in_ticks.at(frame),
            };
            clock.advance(micros(3000, 5000) / if display.as_hz() > 200.0 { 2 } else { 1 });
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
            delays.push(millis(vblank - change));
            change = vblank + micros(50_000, 150_000);
            sent = false;
        }
    }
    let (mut presses, releases): (Vec<f64>, Vec<f64>) =
        delays.chunks_exact(2).map(|pair| (pair[0], pair[1])).unzip();
    Ok(vec![
        ("mean_ms", mean(&presses)),
        ("p99_ms", percentile(&mut presses, 99.0)),
        ("release_mean_ms", mean(&releases)),
        ("input_age_p99_ms", percentile(&mut ages, 99.0)),
        ("missed_percent", percent(refreshes as usize - ages.len(), refreshes as usize)),
    ])
}
