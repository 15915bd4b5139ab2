//! Runs Cargo and the other programs of a toolchain.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use cargo_metadata::{Metadata, MetadataCommand};
use tickwell::Failure;

/// Runs a command with its errors on the terminal, and keeps what else it prints.
pub fn output_of(command: &mut Command) -> Result<Output, Failure> {
    let output = command.stdin(Stdio::null()).stderr(Stdio::inherit()).output();
    output.map_err(|cause| not_on_path(&command.get_program().to_string_lossy(), &cause))
}

/// Asks Cargo about the workspace here, or about that of a `manifest`.
pub fn workspace(manifest: Option<&Path>) -> Result<Metadata, Failure> {
    let mut metadata = MetadataCommand::new();
    if let Some(path) = manifest {
        metadata.manifest_path(path);
    }
    metadata.no_deps().verbose(true).exec().map_err(|error| match error {
        cargo_metadata::Error::Io(cause) => not_on_path("cargo", &cause),
        _ => "Cargo cannot read a project here: run this in the game's folder".into(),
    })
}

fn not_on_path(program: &str, cause: &std::io::Error) -> Failure {
    format!("cannot run `{program}` ({cause}): put it on the PATH").into()
}
