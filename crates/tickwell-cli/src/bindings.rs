//! `tickwell bindings`: checks a bindings file and prints its normal form.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tickwell::{Bindings, Conflict, Failure, bindings_to_toml, read_bindings};

use crate::ignore_broken_pipe;

/// The most conflicts to warn of. Each pair of actions is one conflict, so one key on a hundred
/// actions would make thousands.
const MAX_WARNINGS: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// A TOML file with an `[actions]` table. It is not changed
    file: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let text = bindings_to_toml(&read(&arguments.file)?);
    ignore_broken_pipe(io::stdout().write_all(text.as_bytes()))
}

/// Reads a bindings file with any action names, and warns of what is allowed but may be a mistake.
pub fn read(path: &Path) -> Result<Bindings<String>, Failure> {
    let bindings = read_bindings(path)?;
    let warn = |text: &str| eprintln!("tickwell: warning: {}: {text}", path.display());
    if bindings.iter().next().is_none() {
        warn("it lists no actions");
    }
    for (place, conflict) in bindings.conflicts().enumerate().take(MAX_WARNINGS + 1) {
        let Conflict { binding, actions: [first, second], .. } = conflict;
        match place {
            MAX_WARNINGS => warn("there are more conflicts than these"),
            _ => warn(&format!("conflict: {binding} triggers both {first:?} and {second:?}")),
        }
    }
    Ok(bindings)
}
