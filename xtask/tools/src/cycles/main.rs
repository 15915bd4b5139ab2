//! Fails if modules import each other in a circle, in any of the workspaces that it is given.
//!
//! Modules are compared with their siblings, and each stands for everything inside it. A parent and
//! its child may use each other. Unit tests are left out.

mod graph;
mod modules;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::process::ExitCode;

use cargo_metadata::MetadataCommand;

use crate::modules::Modules;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (mut crates, mut circles) = (0, 0);
    for manifest in std::env::args_os().skip(1) {
        let workspace = MetadataCommand::new().manifest_path(manifest).no_deps().exec()?;
        for target in workspace.packages.iter().flat_map(|package| &package.targets) {
            crates += 1;
            for circle in graph::circles(&Modules::read(target.src_path.as_std_path())?) {
                circles += 1;
                println!("{}: {circle}", target.src_path);
            }
        }
    }
    println!("Circles of modules in {crates} crates: {circles}.");
    if circles > 0 {
        println!("To break a circle, move what its modules share into a module of its own.");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}
