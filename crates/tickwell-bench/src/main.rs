//! Side-by-side benchmarks. In each, the subjects take turns within one run.

mod figures;
mod latency;
mod pacing;

use std::process::ExitCode;

use clap::Parser;

/// Measures Tickwell beside its peers. Each benchmark takes under a minute.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[arg(value_enum)]
    bench: Bench,
    /// Print a JSON line for each figure, instead of a table
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Bench {
    /// How exactly frames start, and at what processor cost
    Pacing,
    /// The delay from a press to the picture that shows it, on a simulated display
    Latency,
}

fn main() -> ExitCode {
    let Arguments { bench, json } = Arguments::parse();
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, so its figures mean little; use --release");
    }
    let rows = match bench {
        Bench::Pacing => pacing::run(),
        Bench::Latency => latency::run(),
    };
    match rows.and_then(|rows| Ok(figures::print(&rows, json)?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tickwell-bench: {error}");
            ExitCode::FAILURE
        }
    }
}
