//! Finding and running other programs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

/// The libraries that are published, each before those that depend on it.
pub const PUBLISHED_LIBRARIES: [&str; 5] =
    ["tickwell-core", "tickwell-search", "tickwell", "tickwell-terminal", "tickwell-online"];

/// The programs that are published.
pub const PUBLISHED_PROGRAMS: [&str; 2] = ["tickwell-cli", "moby-dick"];

/// Gives the crates beneath winit the features that they have in a build of the whole workspace, so
/// that they are not built again. See `rigs/desktop/Cargo.toml`.
pub const SHARE_DEPENDENCIES: &str = "--package=desktop";

/// What a task returns: nothing, or a sentence for the user.
pub type Outcome<T = ()> = Result<T, String>;

/// `cargo VERB`, for this system.
pub fn host_cargo(verb: &str) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.arg(verb);
    // `cargo run` has described xtask's own package in these. A build script that watches them would run
    // again whenever xtask is started in another way, and all that depends on it would be built again.
    let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    for name in names.filter(|it| it.starts_with("CARGO_PKG_") || it.starts_with("CARGO_MANIFEST_"))
    {
        cargo.env_remove(name);
    }
    cargo
}

/// Builds and runs a program of `xtask/tools`, each of which is behind a feature of the same name.
pub fn tool(name: &str) -> Command {
    let mut cargo = tool_cargo("run", name);
    cargo.arg("--");
    cargo
}

/// `cargo VERB` for a program of `xtask/tools`.
pub fn tool_cargo(verb: &str, name: &str) -> Command {
    let mut cargo = host_cargo(verb);
    cargo.args(["--quiet", "--locked", "--package=xtask-tools", "--bin", name, "--features", name]);
    // In a folder of their own, the tools can be built while other builds go on.
    cargo.arg("--target-dir").arg(target_folder().join("tools"));
    cargo
}

/// The top of the repository.
pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

pub fn target_folder() -> PathBuf {
    let chosen = env::var_os("CARGO_TARGET_DIR").and_then(|it| std::path::absolute(it).ok());
    chosen.unwrap_or_else(|| root().join("target"))
}

/// Fails unless each program is on the path, naming the Debian package that is paired with it.
pub fn require(tools: &[(&str, &str)]) -> Outcome {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_there = |tool| env::split_paths(&path).any(|folder| folder.join(tool).is_file());
    match tools.iter().find(|(tool, _)| !is_there(tool)) {
        Some((tool, package)) => {
            Err(format!("{tool} is missing: install it (on Debian, the package {package})"))
        }
        None => Ok(()),
    }
}

pub fn run(command: &mut Command) -> Outcome {
    let status = command.status();
    check_status(command, status)
}

/// Runs a command, and returns what it printed on standard output.
pub fn output(command: &mut Command) -> Outcome<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let text = output.as_ref().map(|it| String::from_utf8_lossy(&it.stdout).into_owned()).ok();
    check_status(command, output.map(|it| it.status)).map(|()| text.unwrap_or_default())
}

fn check_status(command: &Command, status: std::io::Result<ExitStatus>) -> Outcome {
    let program = Path::new(command.get_program());
    let name = program.file_name().unwrap_or_default().display().to_string();
    match status {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{name} failed ({status})")),
        Err(error) => Err(format!("cannot start {name}: {error}")),
    }
}

/// The one published crate of the workspace in `integrations/`.
pub const BEVY_PLUGIN: &str = "bevy_tickwell";

/// `cargo VERB` in the workspace in `integrations/`, which has a target folder of its own.
pub fn integrations_cargo(verb: &str) -> Command {
    let mut cargo = host_cargo(verb);
    cargo.current_dir(root().join("integrations"));
    cargo.env("CARGO_TARGET_DIR", target_folder().join("integrations"));
    cargo
}
