//! The `tickwell` command.

mod bindings;
mod colors;
mod doctor;
mod input;
mod programs;
mod progress;
mod replay;
mod report;
mod save;
mod waste;
mod watch;
mod web;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use tickwell::Failure;

/// Tools for games built on Tickwell, and for the machines that they run on.
#[derive(Parser)]
#[command(name = "tickwell", version)]
enum Command {
    /// Check a bindings file, and print it in normal form
    Bindings(bindings::Arguments),
    /// Say what this machine's clocks, sleeps, display and permissions can do, and what to set
    Doctor(doctor::Arguments),
    /// Open a window, and print each input event as ticks receive it
    Input(input::Arguments),
    /// Look into a recording
    #[command(subcommand)]
    Replay(replay::Command),
    /// Make an HTML page from a trace: frame times, the worst frames, and what made each late
    Report(report::Arguments),
    /// Look into a save
    #[command(subcommand)]
    Save(save::Command),
    /// Load the processor and the memory, to see how a game keeps time on a busy machine
    Waste(waste::Arguments),
    /// Run a game, rebuild it when its source changes, and bring it back to the tick where it was
    Watch(Box<watch::Arguments>),
    /// Build a game for the browser, into a folder that is ready to upload
    Web(Box<web::Arguments>),
    /// What `watch` has Cargo run in place of the game
    #[command(name = watch::launch::SUBCOMMAND, hide = true)]
    DescribeLaunch { program: PathBuf },
}

fn main() -> ExitCode {
    let done: Result<(), Failure> = match Command::parse() {
        Command::Bindings(arguments) => bindings::run(&arguments),
        Command::Doctor(arguments) => doctor::run(&arguments),
        Command::Input(arguments) => input::run(&arguments),
        Command::Replay(command) => replay::run(&command),
        Command::Report(arguments) => report::run(&arguments),
        Command::Save(command) => save::run(&command),
        Command::Waste(arguments) => waste::run(&arguments),
        Command::Watch(arguments) => watch::run(*arguments),
        Command::Web(arguments) => web::run(*arguments),
        Command::DescribeLaunch { program } => watch::launch::describe(program),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tickwell: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Turns a failed write into an error, unless the pipe was closed. A reader such as `head` closes
/// it once it has all that it wants.
fn ignore_broken_pipe(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}").into())
        }
        _ => Ok(()),
    }
}
