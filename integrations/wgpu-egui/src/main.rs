//! wgpu as the renderer in Tickwell's window, with egui on top.
//!
//! A and D move the square, P pauses and Esc quits, with a report of the timing. `record FILE` keeps the run, and `check FILE`
//! replays it with no window.

mod game;
mod gpu;
mod interface;
mod panel;
mod squares;
mod stopwatch;
mod swapchain;

use tickwell::prelude::*;

use crate::game::Playground;
use crate::gpu::Gpu;

fn main() -> Result<(), Failure> {
    let game = Playground::default();
    let window = Window::new("wgpu and egui");
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match &arguments[..] {
        [] => {
            let (_, report) = window.run_returning_with(game, Gpu::new).map_err(|it| it.error)?;
            println!("{report}");
        }
        [verb, file] if verb == "record" => window.record(file).run_with(game, Gpu::new)?,
        [verb, file] if verb == "check" => drop(Headless::new().replay(file).run(game)?),
        _ => return Err("usage: wgpu-egui [record FILE | check FILE]".into()),
    }
    Ok(())
}
