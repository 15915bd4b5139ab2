//! Builds, installs, tests and measures the C library.

mod dependencies;
mod install;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::install::System;
use crate::shell::{Outcome, require, root, run, target_folder};
use crate::{X11_TOOLS, suite, wine};

const TOOLS: &[(&str, &str)] = &[
    ("cc", "gcc"),
    ("c++", "g++"),
    ("cmake", "cmake"),
    ("ninja", "ninja-build"),
    ("pkg-config", "pkg-config"),
    ("valgrind", "valgrind"),
    ("x86_64-w64-mingw32-g++", "g++-mingw-w64-x86-64"),
];

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("action").required(true))]
pub struct Options {
    /// Install the headers, the libraries and the files for pkg-config and CMake in this folder
    #[arg(long, value_name = "DIR", group = "action")]
    prefix: Option<PathBuf>,
    /// Pack all of that into target/c/tickwell-c-VERSION-SYSTEM.tar.gz, which needs no Rust
    #[arg(long, group = "action")]
    archive: bool,
    /// Build for Windows with MinGW (on Linux)
    #[arg(long, conflicts_with_all = ["test", "bench"])]
    mingw: bool,
    /// Test both archives from outside the checkout, or run the tests whose names hold FILTER (Linux)
    #[arg(long, value_name = "FILTER", group = "action")]
    test: Option<Option<String>>,
    /// With --test, only build the libraries that the tests need
    #[arg(long, requires = "test")]
    build_only: bool,
    /// Measure the pacing of an SDL game beside SDL_DelayPrecise, and the library's size (Linux)
    #[arg(long, group = "action")]
    bench: bool,
}

pub fn run_task(options: Options) -> Outcome {
    let system = if options.mingw { System::MinGw } else { System::Host };
    match options {
        Options { prefix: Some(prefix), .. } => install::install(system, &prefix),
        Options { archive: true, .. } => archive(system).map(|path| println!("{}", path.display())),
        Options { build_only: true, .. } => prepare().map(drop),
        Options { test: Some(filter), .. } => test("installed", filter.as_deref()),
        _ => test("bench", None),
    }
}

/// All that is built for C lies here, so it can be built while other builds go on.
fn folder() -> PathBuf {
    target_folder().join("c")
}

fn failed_at(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |error| format!("cannot write {}: {error}", path.display())
}

fn archive(system: System) -> Outcome<PathBuf> {
    let name = format!("tickwell-c-{}-{}", env!("CARGO_PKG_VERSION"), system.name());
    let (prefix, archive) = (folder().join(&name), folder().join(format!("{name}.tar.gz")));
    let _ = fs::remove_dir_all(&prefix);
    install::install(system, &prefix)?;
    let package = root().join("crates/tickwell-c");
    install::copy(&package.join("cmake/archive.cmake"), &prefix.join("CMakeLists.txt"))?;
    install::copy_files(&package.join("examples"), &prefix.join("examples"))?;
    for file in ["LICENSE-APACHE", "LICENSE-MIT"] {
        install::copy(&root().join(file), &prefix.join(file))?;
    }
    install::copy(&root().join("docs/c.md"), &prefix.join("README.md"))?;
    run(Command::new("tar").arg("-czf").arg(&archive).arg(name).current_dir(folder()))?;
    Ok(archive)
}

/// Builds all that the tests need, and gives the variables that tell them where it is.
fn prepare() -> Outcome<[(&'static str, PathBuf); 5]> {
    require(TOOLS)?;
    Ok([
        ("TICKWELL_C_ARCHIVE", archive(System::Host)?),
        ("TICKWELL_C_MINGW_ARCHIVE", archive(System::MinGw)?),
        ("TICKWELL_C_SDL", dependencies::sdl()?),
        ("TICKWELL_C_MINGW_SDL", dependencies::sdl_for_mingw()?),
        ("TICKWELL_C_RAYLIB", dependencies::raylib()?),
    ])
}

fn test(module: &str, filter: Option<&str>) -> Outcome {
    require(X11_TOOLS)?;
    let variables = prepare()?;
    // The `tickwell` command is built along with its own tests.
    let selection = ["--workspace", "--test=c", "--test=command"];
    let mut cargo = suite::command(&selection, module, filter)?;
    cargo
        .arg("--nocapture")
        .envs(variables)
        .env("TICKWELL_COMMAND", target_folder().join("debug/tickwell"));
    wine::run_in_prefix(&mut cargo)
}
