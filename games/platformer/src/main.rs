//! Opens the platformer in a window.

use clap::Parser;
use platformer::{HEIGHT, Platformer, WIDTH};
use tickwell::prelude::*;
use tickwell::{CrashRecording, LoopOptions};

/// A small platformer of three levels.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: LoopOptions,
}

fn main() -> tickwell::Result<()> {
    let options = Arguments::parse().options;
    Window::new("Platformer")
        .canvas_size(WIDTH, HEIGHT)
        .crash_recording(CrashRecording::in_folder("crashes"))
        .options(&options)
        .run(Platformer::default())
}
