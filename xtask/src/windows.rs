//! Builds for Windows from Linux, with whichever toolchain can.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const TARGET: &str = "x86_64-pc-windows-gnu";
pub const LINKER: &str = "x86_64-w64-mingw32-gcc";
/// Names the folder of a toolchain with `rust-src`, to use in place of any other.
const TOOLCHAIN: &str = "TICKWELL_WINDOWS_TOOLCHAIN";

/// Builds the three programs.
pub fn build() -> Result<(), String> {
    let mut cargo = Toolchain::find()?.cargo("build");
    run(cargo.args(["--release", "-p", "bounce", "-p", "moby-dick", "-p", "tickwell-cli"]))?;
    let folder = target_folder().join(TARGET).join("release");
    println!("bounce.exe, moby-dick.exe and tickwell.exe are in {}", folder.display());
    Ok(())
}

pub enum Toolchain {
    /// The one in use, to which rustup has added the target.
    Current,
    /// One in this folder, which has to build the standard library from source.
    WithSource(PathBuf),
}

impl Toolchain {
    pub fn find() -> Result<Self, String> {
        require(LINKER, "gcc-mingw-w64-x86-64")?;
        if let Some(folder) = env::var_os(TOOLCHAIN).filter(|folder| !folder.is_empty()) {
            let folder = std::path::absolute(folder).map_err(|error| error.to_string())?;
            if !is_toolchain(&folder) {
                return Err(format!("{TOOLCHAIN}: no cargo and rust-src in {}", folder.display()));
            }
            return Ok(Self::WithSource(folder));
        }
        let libraries =
            Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output();
        if libraries.is_ok_and(|it| Path::new(String::from_utf8_lossy(&it.stdout).trim()).is_dir())
        {
            return Ok(Self::Current);
        }
        let folder = target_folder().join("windows-toolchain");
        if !is_toolchain(&folder) {
            let mut micromamba = Command::new("micromamba");
            micromamba.args([
                "create",
                "-y",
                "-c",
                "conda-forge",
                "rust=1.96",
                "rust-src=1.96",
                "-p",
            ]);
            run(micromamba.arg(&folder)).map_err(|error| {
                format!("{error}\nRun `rustup target add {TARGET}`, or install micromamba.")
            })?;
        }
        Ok(Self::WithSource(folder))
    }

    /// `cargo VERB`, for Windows.
    pub fn cargo(&self, verb: &str) -> Command {
        let mut cargo = match self {
            Self::Current => host_cargo(verb),
            Self::WithSource(folder) => {
                let (bin, path) = (folder.join("bin"), env::var_os("PATH").unwrap_or_default());
                let first =
                    env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&path)));
                let mut cargo = Command::new(bin.join("cargo"));
                cargo.env("PATH", first.unwrap_or(path)).env("RUSTC", bin.join("rustc"));
                cargo.env("RUSTC_BOOTSTRAP", "1").args([verb, "-Zbuild-std=std,panic_unwind"]);
                cargo
            }
        };
        cargo.args(["--target", TARGET]).env("CARGO_TARGET_DIR", target_folder());
        cargo
    }
}

fn is_toolchain(folder: &Path) -> bool {
    folder.join("bin/cargo").is_file() && folder.join("lib/rustlib/src").is_dir()
}

/// `cargo VERB`, for this system.
pub fn host_cargo(verb: &str) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.arg(verb);
    cargo
}

pub fn target_folder() -> PathBuf {
    let chosen = env::var_os("CARGO_TARGET_DIR").and_then(|it| std::path::absolute(it).ok());
    chosen.unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target"))
}

pub fn require(tool: &str, package: &str) -> Result<(), String> {
    let path = env::var_os("PATH").unwrap_or_default();
    if env::split_paths(&path).any(|folder| folder.join(tool).is_file()) {
        return Ok(());
    }
    Err(format!("{tool} is missing: install it (on Debian, the package {package})"))
}

pub fn run(command: &mut Command) -> Result<(), String> {
    let program = Path::new(command.get_program());
    let name = program.file_name().unwrap_or_default().display().to_string();
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{name} failed ({status})")),
        Err(error) => Err(format!("cannot start {name}: {error}")),
    }
}
