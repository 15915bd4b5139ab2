//! Asks Cargo where the source is, and has it build the game.

use std::path::Path;
use std::process::Command;

use cargo_metadata::{Message, Package};
use tickwell::Failure;

use super::launch::{self, Launch};
use crate::programs::{output_of, workspace};

pub struct Cargo {
    options: cargo_options::Run,
    runner: Runner,
    packages: Vec<Package>,
}

/// What came of asking Cargo for a build.
pub enum Build {
    Succeeded(Launch),
    Failed,
    /// Cargo stopped before it compiled anything, as for a broken manifest or an unknown package.
    Refused,
}

impl Cargo {
    pub fn new(mut options: cargo_options::Run) -> Result<Self, Failure> {
        let metadata = workspace(options.manifest_path.as_deref())?;
        options.message_format = vec!["json-render-diagnostics".into()];
        let runner = Runner::new()?;
        options.config.extend(runner.settings.iter().cloned());
        Ok(Self { options, runner, packages: metadata.packages })
    }

    /// The workspace's folders of source, each with whether the folders within it count too. Those
    /// within a package's own do not, since `target` may be one of them.
    pub fn source_folders(&self) -> impl Iterator<Item = (&Path, bool)> {
        self.packages.iter().flat_map(|package| {
            let root = package.manifest_path.parent();
            let sources = package.targets.iter().filter_map(|target| target.src_path.parent());
            sources.chain(root).map(move |folder| (folder.as_std_path(), Some(folder) != root))
        })
    }

    /// Builds, with Cargo's own output on the terminal.
    pub fn build(&self) -> Result<Build, Failure> {
        let output = output_of(self.options.command().envs(self.runner.variable.clone()))?;
        let mut build = Build::Refused;
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::BuildFinished(it) if !it.success => build = Build::Failed,
                Message::TextLine(line) => {
                    build = serde_json::from_str(&line).map_or(build, Build::Succeeded);
                }
                _ => {}
            }
        }
        Ok(build)
    }
}

/// What makes `cargo run` start [`launch::describe`] in place of the game.
struct Runner {
    /// Values for `--config`.
    settings: Vec<String>,
    variable: Option<(String, String)>,
}

impl Runner {
    fn new() -> Result<Self, Failure> {
        let program = std::env::current_exe()?.to_string_lossy().into_owned();
        // A list of strings in JSON is also one in TOML.
        let list = serde_json::to_string(&[&program, launch::SUBCOMMAND])?;
        let setting = |target: &str| format!("target.'{target}'.runner={list}");
        let any_target = setting("cfg(not(any()))");

        // Only a runner for the host by name outranks one that the project has set.
        let host = output_of(Command::new("rustc").args(["--print", "host-tuple"]))?;
        let host = String::from_utf8(host.stdout)?;
        let host = host.trim();
        // A variable is best, because Cargo refuses to lay a list over a project's string. But it
        // splits a variable at every space.
        if program.contains(char::is_whitespace) {
            return Ok(Self { settings: vec![any_target, setting(host)], variable: None });
        }
        let name = format!("CARGO_TARGET_{}_RUNNER", host.to_uppercase().replace(['-', '.'], "_"));
        let variable = Some((name, format!("{program} {}", launch::SUBCOMMAND)));
        Ok(Self { settings: vec![any_target], variable })
    }
}
