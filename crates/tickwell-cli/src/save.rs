//! `tickwell save`: the commands that look into a save.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tickwell::host::SaveText;
use tickwell::{Failure, MAX_SAVE_BYTES};

use crate::ignore_broken_pipe;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a save as text: its game, its time, its tasks and its state
    Show {
        /// A file that a game has saved. It is not changed
        file: PathBuf,
    },
}

pub fn run(Command::Show { file }: &Command) -> Result<(), Failure> {
    let text = read(file).map_err(|cause| format!("cannot read {file:?}: {cause}"))?;
    let mut out = BufWriter::new(io::stdout().lock());
    ignore_broken_pipe(write!(out, "{text}").and_then(|()| out.flush()))
}

fn read(path: &Path) -> Result<SaveText, Failure> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_SAVE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(SaveText::new(&bytes)?)
}
