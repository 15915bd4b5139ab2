//! Checks the programs in `integrations/`, a workspace apart because wgpu takes long to build.

use crate::shell::{Outcome, integrations_cargo as cargo, require, run};

/// Each program that the tests start, and the Debian package that holds it. They also need Mesa:
/// `mesa-vulkan-drivers`, `libgl1` and `libgl1-mesa-dri`.
const TOOLS: &[(&str, &str)] =
    &[("Xvfb", "xvfb"), ("openbox", "openbox"), ("xdotool", "xdotool"), ("xmessage", "x11-utils")];

/// The tests beside other crates need `bevy` itself, which asks for a later Rust than it needs without
/// its renderer.
const ECOSYSTEM: [&str; 2] = ["--features=bevy-ecosystem/crates", "--ignore-rust-version"];

#[derive(clap::Args)]
pub struct Options {
    /// Run only the tests whose names hold this
    filter: Option<String>,
    /// Only check the formatting and run clippy
    #[arg(long, conflicts_with = "filter")]
    check: bool,
    /// Lint and build the tests, and do not run them
    #[arg(long, conflicts_with_all = ["filter", "check"])]
    build_only: bool,
    /// Also test the Bevy plugin beside bevy_egui, avian and others, which take long to build
    #[arg(long)]
    ecosystem: bool,
}

pub fn run_task(options: Options) -> Outcome {
    run(cargo("fmt").arg("--check"))?;
    let more = if options.ecosystem { &ECOSYSTEM[..] } else { &[] };
    if options.check {
        return run(cargo("clippy").arg("--workspace").args(more).args([
            "--all-targets",
            "--",
            "-D",
            "warnings",
        ]));
    }
    let mut test = cargo("test");
    // Clippy compiles the programs, and lints them on the way. `cargo clippy` would go through all
    // their dependencies a second time.
    test.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").env("CLIPPY_ARGS", "-Dwarnings");
    test.arg("--workspace").args(more).arg("--no-fail-fast");
    if options.build_only {
        return run(test.arg("--no-run"));
    }
    require(TOOLS)?;
    run(test.args(["--", "--include-ignored", "--test-threads=1"]).args(options.filter))
}
