//! A CHIP-8 with fast-forward, frame advance, rewind, save states, run-ahead, sound and a debugger.

mod chip8;
mod drawing;
mod emulator;
mod rally;
mod speaker;

use std::time::Duration;

use clap::Parser;
use tickwell::prelude::*;
use tickwell::{AudioQueue, AudioSync, LoopOptions};

use crate::chip8::Chip8;
use crate::emulator::{DEBUGGER, Emulator};

#[derive(Parser)]
struct Arguments {
    /// Open the debugger's window
    #[arg(long)]
    debugger: bool,
    /// Draw this many frames ahead, to hide the emulated program's own delay
    #[arg(long, value_name = "FRAMES", default_value_t = 1, value_parser = clap::value_parser!(u32).range(..=16))]
    run_ahead: u32,
    /// Let ticks follow the sound card. Otherwise they follow the display, and the sound is stretched
    #[arg(long)]
    follow_card: bool,
    #[command(flatten)]
    options: LoopOptions,
}

fn main() -> Result<(), Failure> {
    let Arguments { debugger, run_ahead, follow_card, options } = Arguments::parse();
    let mut window = Window::new("Emulator")
        .size(660.0, 400.0)
        .also(DEBUGGER, Window::new("Debugger").canvas_size(300.0, 320.0))
        .settings(emulator::settings(run_ahead)?)
        .options(&options);
    let speaker = (!options.headless).then(speaker::open).and_then(|opened| {
        opened.inspect_err(|error| eprintln!("warning: there is no sound: {error}")).ok()
    });
    let sound = match &speaker {
        Some(speaker) => {
            let sync = if follow_card { AudioSync::FollowCard } else { AudioSync::Resample };
            window = window.audio(speaker.queue.clone(), sync);
            speaker.queue.clone()
        }
        None => AudioQueue::new(1, 1, Duration::ZERO),
    };
    Ok(window.run(Emulator::new(Chip8::new(&rally::PROGRAM), sound, debugger))?)
}
