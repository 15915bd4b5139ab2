//! A twin-stick shooter on glam and hecs. WASD moves, the mouse aims and fires, F2 saves and F4 loads.

mod drawing;
mod entities;
mod game;
mod level;

use std::path::PathBuf;

use clap::Parser;
use glam::Vec2;
use tickwell::{Host, LoopOptions, SaveFile, Window};

use crate::game::Arena;

/// In canvas units.
const SCREEN: Vec2 = Vec2::new(800.0, 500.0);

#[derive(Parser)]
struct Arguments {
    /// The file of the quick-save
    #[arg(long, value_name = "FILE", default_value = "arena.save")]
    save: PathBuf,
    #[command(flatten)]
    options: LoopOptions,
}

fn main() -> tickwell::Result<()> {
    let Arguments { save, options } = Arguments::parse();
    let window = Window::new("Arena").canvas_size(SCREEN.x, SCREEN.y);
    let window = window.options(&options).input_file(&save);
    let (arena, _) = window.run_returning(Arena::new(SaveFile::new(save, 1)))?;
    println!("score {}", arena.level.score);
    Ok(())
}
