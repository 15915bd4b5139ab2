//! Asks Cargo where the source is, and has it build the game.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::SystemTime;

use serde::Deserialize;
use tickwell::Failure;

pub struct Cargo {
    options: Vec<OsString>,
    packages: Vec<Package>,
}

/// These three are the parts of Cargo's JSON that are of use here.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
    default_run: Option<String>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
    manifest_path: PathBuf,
    target: Target,
}

/// A program as one build has left it.
#[derive(PartialEq)]
pub struct Built {
    pub program: PathBuf,
    pub package_folder: PathBuf,
    modified: SystemTime,
}

impl Cargo {
    /// `options` are those of `cargo build`.
    pub fn new(options: Vec<OsString>) -> Result<Self, Failure> {
        let is_manifest = |word: &OsString| word.as_encoded_bytes().starts_with(b"--manifest-path");
        let manifest = options.iter().position(is_manifest).map(|place| {
            let words = if options[place] == "--manifest-path" { 2 } else { 1 };
            options[place..].iter().take(words)
        });
        let mut command = Command::new("cargo");
        command.args(["metadata", "--no-deps", "--format-version=1"]);
        let output = output_of(command.args(manifest.into_iter().flatten()))?;
        if !output.status.success() {
            return Err("Cargo cannot read a project here: run this in the game's folder".into());
        }
        let Metadata { packages } = serde_json::from_slice(&output.stdout)?;
        Ok(Self { options, packages })
    }

    /// The workspace's folders of source, each with whether the folders within it count too. Those
    /// within a package's own do not, since `target` may be one of them.
    pub fn source_folders(&self) -> impl Iterator<Item = (&Path, bool)> {
        self.packages.iter().flat_map(|package| {
            let root = package.manifest_path.parent();
            let sources = package.targets.iter().filter_map(|target| target.src_path.parent());
            sources.chain(root).map(move |folder| (folder, Some(folder) != root))
        })
    }

    /// Builds, with Cargo's own output on the terminal. It is `None` if the build fails.
    pub fn build(&self) -> Result<Option<Built>, Failure> {
        let mut command = Command::new("cargo");
        command.args(["build", "--message-format=json-render-diagnostics"]).args(&self.options);
        let Output { status, stdout, .. } = output_of(&mut command)?;
        if !status.success() {
            // Cargo's status for a wrong option, which no change of the source would mend.
            let is_misused = status.code() == Some(1);
            return if is_misused { Err("Cargo refused its options".into()) } else { Ok(None) };
        }
        let lines = stdout.split(|byte| *byte == b'\n');
        let mut programs: Vec<Artifact> =
            lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
        if programs.iter().any(|it| self.is_run_by_default(it)) {
            programs.retain(|it| self.is_run_by_default(it));
        }
        let [Artifact { executable, manifest_path, .. }] = &programs[..] else {
            let names: Vec<&str> = programs.iter().map(|it| it.target.name.as_str()).collect();
            let advice = "choose one with `-p`, `--bin` or `--example`";
            return Err(format!("the build makes the programs {names:?}: {advice}").into());
        };
        Ok(Some(Built {
            program: executable.clone(),
            package_folder: manifest_path.with_file_name(""),
            modified: fs::metadata(executable)?.modified()?,
        }))
    }

    fn is_run_by_default(&self, program: &Artifact) -> bool {
        let package = self.packages.iter().find(|it| it.manifest_path == program.manifest_path);
        package.is_some_and(|it| it.default_run.as_ref() == Some(&program.target.name))
    }
}

impl Built {
    /// Every local file that went into it, as Cargo lists them beside it for `make`.
    pub fn source_files(&self) -> Vec<PathBuf> {
        let rule = fs::read_to_string(self.program.with_extension("d")).unwrap_or_default();
        let files = rule.split_once(": ").map_or("", |(_, files)| files).replace("\\ ", "\0");
        files.split_whitespace().map(|file| file.replace('\0', " ").into()).collect()
    }
}

fn output_of(cargo: &mut Command) -> Result<Output, Failure> {
    let output = cargo.stdin(Stdio::null()).stderr(Stdio::inherit()).output();
    Ok(output.map_err(|cause| format!("cannot run `cargo` ({cause}): put it on the PATH"))?)
}
