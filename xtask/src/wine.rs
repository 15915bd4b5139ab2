//! Runs the Windows tests under Wine, in a prefix of their own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::shell::{Outcome, require, run, target_folder};
use crate::suite;
use crate::toolchain::{Target, Toolchain, cross_folder};
use crate::windows::{self, LINKER};

const TOOLS: &[(&str, &str)] =
    &[("wine", "wine"), ("wineserver", "wine64"), ("Xvfb", "xvfb"), ("xdotool", "xdotool")];

/// Every build names the same packages, so that their dependencies are built once.
const PACKAGES: [&str; 5] = [
    "-pprobes",
    "--features=probes/wine,tickwell/xinput",
    "-pmoby-dick",
    "-ptickwell",
    "-ptickwell-core",
];

pub fn build() -> Outcome {
    let toolchain = windows::toolchain()?;
    build_programs(&toolchain)?;
    run(library_tests(&toolchain).arg("--no-run"))
}

fn build_programs(toolchain: &Toolchain) -> Outcome {
    // With a test among the targets, the dependencies get the features that the tests give them.
    let targets = ["--bin=wine-probe", "--bin=moby-dick", "--test=portable"];
    run(toolchain.cargo("build").args(PACKAGES).args(targets))
}

fn library_tests(toolchain: &Toolchain) -> Command {
    let mut cargo = toolchain.cargo("test");
    cargo.args(PACKAGES).args(["--test=portable", "--lib", "--no-fail-fast"]);
    cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine");
    cargo
}

/// Runs the gesture tests, and then the rest. A filter picks among the first alone.
pub fn test(filter: Option<String>) -> Outcome {
    require(TOOLS)?;
    let toolchain = windows::toolchain()?;
    let prefix = Prefix::set_up()?;

    build_programs(&toolchain)?;
    let mut cargo = suite::command(suite::WORKSPACE, "wine", filter.as_deref())?;
    cargo.arg("--nocapture");
    let built = cross_folder().join(Target::Windows.triple()).join("debug");
    cargo.env("TICKWELL_PROBE", built.join("wine-probe.exe"));
    cargo.env("TICKWELL_MOBY_DICK", built.join("moby-dick.exe"));
    let mut outcome = run(prefix.enter(&mut cargo));

    if filter.is_none() {
        outcome = outcome.and(run(prefix.enter(&mut library_tests(&toolchain))));
    }
    outcome.and(prefix.wait())
}

/// Runs a command whose children may start Wine, and waits until Wine has ended too.
pub fn run_in_prefix(command: &mut Command) -> Outcome {
    require(TOOLS)?;
    let prefix = Prefix::set_up()?;
    run(prefix.enter(command)).and(prefix.wait())
}

struct Prefix(PathBuf);

impl Prefix {
    fn set_up() -> Outcome<Self> {
        let prefix = Self(target_folder().join("wine"));
        let ready = prefix.0.join("ready");
        if ready.exists() {
            return Ok(prefix);
        }
        let cannot_write = |error| format!("cannot write in {}: {error}", prefix.0.display());
        fs::create_dir_all(&prefix.0).map_err(cannot_write)?;
        let wine = |arguments: &[&str]| run(prefix.enter(Command::new("wine").args(arguments)));
        wine(&["wineboot", "--init"])?;
        // In a virtual desktop Wine draws the frame, and runs the modal loops, as Windows does.
        for (key, name, value) in [
            (r"HKCU\Software\Wine\Explorer", "Desktop", "Default"),
            (r"HKCU\Software\Wine\Explorer\Desktops", "Default", "800x600"),
        ] {
            wine(&["reg", "add", key, "/v", name, "/d", value, "/f"])?;
        }
        prefix.wait()?;
        let library = prefix.0.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src/process_prng.c");
            run(Command::new(LINKER).args(["-shared", source, "-ladvapi32", "-o"]).arg(library))?;
        }
        fs::write(ready, "").map_err(cannot_write)?;
        Ok(prefix)
    }

    /// Puts a command in this prefix, and keeps it off the user's own display.
    fn enter<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("WINEPREFIX", &self.0).env("WINEDEBUG", "-all");
        command.env("WINEDLLOVERRIDES", "mscoree=;mshtml=;winemenubuilder.exe=");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY")
    }

    /// Waits until all of this prefix's processes have ended.
    fn wait(&self) -> Outcome {
        run(self.enter(Command::new("wineserver").arg("--wait")))
    }
}
