//! Tickwell inside macroquad's loop: macroquad has the window, the pace and the drawing.
//!
//! The arrows move the square, Space and clicks are counted, and Esc quits.

mod game;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::prelude::{is_quit_requested, next_frame, prevent_quit};
use tickwell::host::{Next, Runner, Setup};
use tickwell::miniquad_0_4::Adapter;
use tickwell::prelude::*;

use crate::game::Tally;

#[macroquad::main("In macroquad")]
async fn main() {
    if let Err(error) = run().await {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

async fn run() -> tickwell::Result<()> {
    // With an uncapped rate, the game runs one frame in each of macroquad's. That loop never
    // sleeps, so the wake callback does nothing.
    let setup = Setup::default().settings(Settings::new().frame_rate(FrameRate::Uncapped));
    let mut runner = Runner::start(Tally::default(), setup, || {})?;
    let subscriber = register_input_subscriber();
    prevent_quit();
    while runner.poll() != Next::Exit {
        repeat_all_miniquad_input(&mut Adapter::new(&mut runner.game), subscriber);
        if is_quit_requested() {
            runner.game.event(Event::CloseRequested);
        }
        runner.game.frame(Tally::draw);
        next_frame().await;
    }
    let (tally, _report) = runner.finish()?;
    println!("taps: {}, clicks: {}, held: {}", tally.taps, tally.clicks, tally.held);
    Ok(())
}
