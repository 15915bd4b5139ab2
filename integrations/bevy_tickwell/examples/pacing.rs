//! How evenly frames start in a real window: with Tickwell, with Bevy's reactive wait, and with spin_sleep.
//!
//! A process can have one event loop, so each turn of each subject is a process of its own.

mod common;

use std::process::Command;
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_tickwell::TickwellPlugin;
use bevy_tickwell::tickwell::{Failure, Rate, Settings};
use bevy_winit::{UpdateMode, WinitSettings};
use clap::{Parser, ValueEnum};
use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};
use serde_json::json;

const TURNS: usize = 4;
const WARM_UP: Duration = Duration::from_secs(2);
const TURN: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Debug, ValueEnum)]
#[value(rename_all = "snake_case")]
enum Subject {
    Tickwell,
    Reactive,
    SpinSleep,
}

#[derive(Parser)]
struct Arguments {
    /// Print a line of JSON for each figure
    #[arg(long)]
    json: bool,
    /// Run one turn of this subject, and print it as JSON
    #[arg(long, requires = "hz")]
    subject: Option<Subject>,
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=1000))]
    hz: Option<u32>,
}

#[derive(Default, Serialize, Deserialize)]
struct Turn {
    /// How far each interval between two frames' starts was from the period.
    errors: Vec<Duration>,
    processor: Duration,
}

fn main() -> Result<(), Failure> {
    let Arguments { json, subject, hz } = Arguments::parse();
    if let Some((subject, hz)) = subject.zip(hz) {
        run_turn(subject, Rate::hz(hz));
        return Ok(());
    }
    if !json {
        println!("rate  subject     median µs  p90 µs  p99 µs  processor");
    }
    for hz in [60, 240] {
        let names = Subject::value_variants().iter().filter_map(ValueEnum::to_possible_value);
        let mut subjects: Vec<_> =
            names.map(|it| (it.get_name().to_owned(), Turn::default())).collect();
        for index in (0..subjects.len()).cycle().take(TURNS * subjects.len()) {
            let (subject, all) = &mut subjects[index];
            let arguments = [format!("--subject={subject}"), format!("--hz={hz}")];
            let output = Command::new(std::env::current_exe()?).args(arguments).output()?;
            let turn: Turn = serde_json::from_slice(&output.stdout)
                .map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())?;
            all.errors.extend(turn.errors);
            all.processor += turn.processor;
        }
        for (subject, Turn { mut errors, processor }) in subjects {
            errors.sort();
            let [p50, p90, p99] =
                [50, 90, 99].map(|it| errors[errors.len() * it / 100].as_secs_f64() * 1e6);
            let share = 100.0 * processor.div_duration_f64(TURN * TURNS as u32);
            if !json {
                println!("{hz:<5} {subject:<11} {p50:>9.1} {p90:>7.0} {p99:>7.0} {share:>9.2}%");
                continue;
            }
            let figures =
                [("p50_us", p50), ("p90_us", p90), ("p99_us", p99), ("cpu_percent", share)];
            for (metric, value) in figures {
                let case = hz.to_string();
                println!(
                    "{}",
                    json!({"case": case, "subject": subject, "metric": metric, "value": value})
                );
            }
        }
    }
    Ok(())
}

fn run_turn(subject: Subject, rate: Rate) {
    let mut app = common::app("Bevy pacing", true);
    let period = rate.period();
    match subject {
        Subject::Tickwell => {
            app.add_plugins(TickwellPlugin::default().settings(Settings::new().frame_rate(rate)))
        }
        Subject::Reactive => {
            let mode = UpdateMode::Reactive {
                wait: period,
                react_to_device_events: false,
                react_to_user_events: false,
                react_to_window_events: false,
            };
            app.insert_resource(WinitSettings { focused_mode: mode, unfocused_mode: mode })
        }
        // As in bevy_framepace, the sleep ends a frame. Its deadlines are absolute, so no error adds up.
        Subject::SpinSleep => {
            let mut deadline = Instant::now();
            app.insert_resource(WinitSettings::continuous()).add_systems(Last, move || {
                deadline = (deadline + period).max(Instant::now());
                spin_sleep::sleep_until(deadline);
            })
        }
    };
    let (began, mut last) = (Instant::now(), Instant::now());
    let (mut turn, mut measured_from) = (Turn::default(), None);
    app.add_systems(First, move |mut exit: MessageWriter<AppExit>| {
        let now = Instant::now();
        let interval = now - std::mem::replace(&mut last, now);
        if now - began >= WARM_UP {
            turn.processor = measured_from.get_or_insert_with(ProcessTime::now).elapsed();
            turn.errors.push(interval.abs_diff(period));
        }
        if now - began >= WARM_UP + TURN {
            println!("{}", serde_json::to_string(&turn).unwrap_or_default());
            exit.write(AppExit::Success);
        }
    });
    app.run();
}
