//! The `tickwell` command.

mod input;

use std::process::ExitCode;

use clap::Parser;
use tickwell::Failure;

/// Tools for games built on Tickwell, and for the machines that they run on.
#[derive(Parser)]
#[command(name = "tickwell", version)]
enum Command {
    /// Open a window, and print each input event as ticks receive it
    Input(input::Arguments),
}

fn main() -> ExitCode {
    let done: Result<(), Failure> = match Command::parse() {
        Command::Input(arguments) => input::run(&arguments),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tickwell: {error}");
            ExitCode::FAILURE
        }
    }
}
