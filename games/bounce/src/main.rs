//! Bouncing squares that show fixed steps, interpolation, look-ahead and variable steps side by side.

mod draw;
mod game;

use std::process::ExitCode;

use clap::Parser;
use tickwell::{Host, LoopOptions, Window};

use crate::game::{Bounce, Mode};

/// Bouncing squares: moved in ticks and drawn in three ways, and moved in frames.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Show only the squares that move in ticks (fixed), or in frames (variable)
    #[arg(long, value_enum, ignore_case = true)]
    mode: Option<Mode>,
    #[command(flatten)]
    options: LoopOptions,
}

fn main() -> ExitCode {
    let Arguments { mode, options } = Arguments::parse();
    let window = Window::new("Bounce").canvas_size(draw::WIDTH, draw::HEIGHT);
    let window = window.options(&options);
    let bounce = Bounce::new(mode, window.setup().is_headless());
    match window.run(bounce) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("bounce: {error}");
            ExitCode::FAILURE
        }
    }
}
