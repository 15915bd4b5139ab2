//! `tickwell doctor --trial`: half a minute in a window, which ends in a verdict and a file.

mod draw;
mod game;
mod measurements;
mod step;
mod verdict;

use std::env;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc;

use serde::Serialize;
use tickwell::prelude::*;

use self::game::Trial;
use self::measurements::Measurements;
use self::step::Step;
use self::verdict::Verdict;
use crate::ignore_broken_pipe;

/// The file for a bug report.
#[derive(Serialize)]
struct TrialFile<'a, M> {
    tickwell_version: &'static str,
    system: Option<String>,
    architecture: &'static str,
    is_wayland_session: bool,
    verdict: &'a Verdict,
    machine: M,
    measurements: &'a Measurements,
}

/// Runs the trial. `measure_machine` finds what the file says of clocks, sleeps and permissions.
pub fn run<M: Serialize>(
    path: &Path,
    prints_json: bool,
    measure_machine: impl FnOnce() -> M,
) -> Result<(), Failure> {
    tickwell::host::check_output(path, "file of a trial", |start| {
        let text = String::from_utf8_lossy(start);
        ["\"tickwell_version\":", "\"verdict\":"].iter().all(|key| text.contains(key))
    })?;
    eprintln!("In a moment a window opens for half a minute, and tells you what to do...");
    let machine = measure_machine();
    let measurements = measure(if prints_json { |_| {} } else { announce })?;
    let verdict = Verdict::of(&measurements);
    let json = serde_json::to_string_pretty(&TrialFile {
        tickwell_version: env!("CARGO_PKG_VERSION"),
        system: sysinfo::System::long_os_version(),
        architecture: env::consts::ARCH,
        is_wayland_session: env::var_os("WAYLAND_DISPLAY").is_some_and(|it| !it.is_empty()),
        verdict: &verdict,
        machine,
        measurements: &measurements,
    })?;
    // The verdict is printed even if the file cannot be written.
    let saved = tickwell::host::write_output(path, format!("{json}\n"));
    let path = path.display();
    let text = match (prints_json, &saved) {
        (true, _) => json,
        (false, Ok(())) => {
            format!(
                "\n{verdict}\n\nAttach {path} to a bug report. It holds nothing that you typed."
            )
        }
        (false, Err(_)) => format!("\n{verdict}"),
    };
    ignore_broken_pipe(writeln!(io::stdout(), "{text}"))?;
    Ok(saved?)
}

fn measure(announce: fn(Step)) -> Result<Measurements, Failure> {
    let (results, received) = mpsc::channel();
    let window = Window::new("Tickwell trial").canvas_size(draw::WIDTH, draw::HEIGHT);
    window.settings(Trial::settings()).run(Trial::new(announce, results))?;
    Ok(received.try_recv().map_err(|_| "the trial's window never opened")?)
}

/// The window says the same, so it does no harm if this cannot be written.
fn announce(step: Step) {
    let _ = writeln!(io::stdout(), "{}. {}", step.heading(), step.instructions().join(" "));
}
