//! `tickwell replay`: the commands that look into a recording.

mod diff;
mod info;

use tickwell::Failure;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Describe a recording, and check it for damage
    Info(info::Arguments),
    /// Replay a recording in two builds of a game, and list the fields in which they differ
    Diff(diff::Arguments),
}

pub fn run(command: &Command) -> Result<(), Failure> {
    match command {
        Command::Info(arguments) => info::run(arguments),
        Command::Diff(arguments) => diff::run(arguments),
    }
}
