//! Side-by-side benchmarks. In each, the subjects take turns within one run.

mod allocations;
mod budget;
mod figures;
mod frame;
mod growth;
mod history;
mod hurried;
mod latency;
mod online;
mod pacing;
mod plot;
mod priorities;
mod replay;
mod rewind;
mod saves;
mod scripts;
mod search;
mod soak;
mod sprites;
mod timers;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Measures Tickwell beside its peers. Each benchmark takes about a minute or less, unless it says so.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[arg(value_enum)]
    bench: Bench,
    /// Print a JSON line for each figure, instead of a table
    #[arg(long)]
    json: bool,
    /// Also draw the figures as bars, in an SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Bench {
    /// How exactly frames start, and at what processor cost
    Pacing,
    /// The delay from a press to the picture that shows it, on a simulated display
    Latency,
    /// How soon the README's square answers real keys on Xvfb, beside a plain loop; takes a few minutes
    Square,
    /// How right the moments of real presses are on Xvfb, while frames are slow
    Stamps,
    /// The cost of a firing, among a thousand to a million timers
    Timers,
    /// What the loop itself costs in a frame
    Frame,
    /// What a snapshot costs, and what a hundred thousand scripts add to a tick
    Scripts,
    /// What a thousand turned sprites cost on the canvas, and in tiny-skia
    Sprites,
    /// How the scheduler's time grows from a thousand tasks to ten thousand
    Growth,
    /// How well an overloaded frame sheds work, and how well spare time is used
    Budget,
    /// How late frames start at each thread priority; run it beside `tickwell waste`
    Priorities,
    /// The size of an hour's recording of Moby Dick, and the time and memory of its replay
    Replay,
    /// How quickly a replay of an hour seeks and steps back, and in how much memory; takes two minutes
    Rewind,
    /// How long a history is, and what it costs in memory and in time; takes two minutes
    History,
    /// What a large save costs its frame, and how long writing and loading it take
    Saves,
    /// How soon ten planted bugs are found, beside plain random play; takes up to twenty minutes
    Search,
    /// A simulated hour online on a bad link, and what a rollback costs, beside bare GGRS
    Online,
    /// The same link between two processes over UDP; takes five minutes
    OnlineReal,
    /// Fifty simulated days, checked for drift, lost presses and growth; takes a few minutes
    Soak,
}

fn main() -> ExitCode {
    if let Some(subject) = window::Subject::of_this_process() {
        return exit_code(subject.run());
    }
    if let Some(case) = history::Case::of_this_process() {
        return exit_code(case.run());
    }
    if let Some(side) = online::Side::of_this_process() {
        return exit_code(side.run());
    }
    let Arguments { bench, json, plot } = Arguments::parse();
    if let Some(Err(error)) =
        plot.as_ref().map(|it| tickwell::host::check_output(it, "plot", plot::is_plot))
    {
        return exit_code(Err(error.into()));
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, so its figures mean little; use --release");
    }
    let rows = match bench {
        Bench::Pacing => pacing::run(),
        Bench::Latency => latency::run(),
        Bench::Square => window::square(),
        Bench::Stamps => window::stamps(),
        Bench::Timers => timers::run(),
        Bench::Frame => frame::run(),
        Bench::Scripts => scripts::run(),
        Bench::Sprites => sprites::run(),
        Bench::Growth => growth::run(),
        Bench::Budget => budget::run(),
        Bench::Priorities => priorities::run(),
        Bench::Replay => replay::run(),
        Bench::Rewind => rewind::run(),
        Bench::History => history::run(),
        Bench::Saves => saves::run(),
        Bench::Search => search::run(),
        Bench::Online => online::run(),
        Bench::OnlineReal => online::between_processes(),
        Bench::Soak => soak::run(),
    };
    let shown = rows.and_then(|rows| {
        figures::print(&rows, json)?;
        let Some(file) = plot else { return Ok(()) };
        Ok(tickwell::host::write_output(file, plot::svg(&rows))?)
    });
    exit_code(shown)
}

fn exit_code(outcome: Result<(), tickwell::Failure>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tickwell-bench: {error}");
            ExitCode::FAILURE
        }
    }
}
