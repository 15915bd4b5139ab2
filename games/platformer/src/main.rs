//! Opens the platformer in a window, or searches it.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use platformer::{HEIGHT, Platformer, WIDTH};
use tickwell::prelude::*;
use tickwell::{CrashRecording, LoopOptions};

/// The loop options that a search would have to ignore.
const NOT_FOR_A_SEARCH: [&str; 8] =
    ["fps", "tick_rate", "seconds", "report", "record", "replay", "trace", "dump_state"];

/// A small platformer of three levels.
#[derive(Parser)]
struct Arguments {
    /// Search for a win and for faults, with no hints. If all is well, the last line is the winning recording
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    #[arg(conflicts_with_all = NOT_FOR_A_SEARCH)]
    explore: Option<Duration>,
    /// Write a web page about the search to this file
    #[arg(long, value_name = "FILE", requires = "explore")]
    page: Option<PathBuf>,
    #[command(flatten)]
    options: LoopOptions,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    time.filter(|it| !it.is_zero()).ok_or("give a number of seconds above zero")
}

fn main() -> tickwell::Result<ExitCode> {
    let Arguments { explore: limit, page, options } = Arguments::parse();
    if let Some(limit) = limit {
        return Ok(explore(limit, options.seed.unwrap_or(0), page.as_deref()));
    }
    Window::new("Platformer")
        .canvas_size(WIDTH, HEIGHT)
        .crash_recording(CrashRecording::in_folder("crashes"))
        .options(&options)
        .run(Platformer::default())?;
    Ok(ExitCode::SUCCESS)
}

fn explore(limit: Duration, seed: u64, page: Option<&Path>) -> ExitCode {
    let search =
        page.into_iter().fold(Platformer::search().seed(seed), |search, file| search.page(file));
    let findings = search.survey(limit);
    match findings.routes.first().and_then(|win| win.file()) {
        Some(file) if findings.bugs.is_empty() => {
            println!("{findings}\n{}", file.display());
            ExitCode::SUCCESS
        }
        _ => {
            eprintln!("{findings}");
            ExitCode::FAILURE
        }
    }
}
