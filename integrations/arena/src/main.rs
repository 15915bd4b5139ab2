//! A twin-stick shooter on glam and hecs. WASD moves, the mouse aims and fires, F2 saves and F4 loads.

mod drawing;
mod entities;
mod game;
mod level;
mod saved;

use std::path::PathBuf;

use clap::Parser;
use glam::Vec2;
use tickwell::{Failure, Host, LoopOptions, Window};

use crate::game::Arena;

/// In canvas units.
const SCREEN: Vec2 = Vec2::new(800.0, 500.0);

#[derive(Parser)]
struct Arguments {
    /// The file of the quick-save. A name with no extension gets `.save` added
    #[arg(long, value_name = "FILE", default_value = "arena.save")]
    save: PathBuf,
    #[command(flatten)]
    options: LoopOptions,
}

fn main() -> Result<(), Failure> {
    let Arguments { save, options } = Arguments::parse();
    let save = if save.extension().is_some() { save } else { save.with_extension("save") };
    let name = save.file_name().and_then(|it| it.to_str());
    let (folder, name) = save.parent().zip(name).ok_or("--save needs the name of a file")?;
    let (arena, _) = Window::new("Arena")
        .canvas_size(SCREEN.x, SCREEN.y)
        .options(&options)
        .save_folder(folder)
        .input_file(&save)
        .run_returning(Arena::new(name))?;
    println!("score {}", arena.level.score);
    Ok(())
}
