//! Picks the tests that need more than Rust. They are ignored, and lie in modules such as `window`.

use std::process::Command;

use crate::shell::{Outcome, host_cargo, output};

/// The test executables that hold such modules, built just as `cargo test --workspace` builds them.
pub const WORKSPACE: &[&str] = &[
    "--workspace",
    "--test=library",
    "--test=command",
    "--test=play",
    "--test=program",
    "--test=platformer",
    "--test=duel",
];

/// The tests that need a feature all use this one selection.
pub const ALL_FEATURES: &[&str] = &["--package=tickwell", "--package=moby-dick", "--all-features"];

/// For tests that draw nothing. Optimising them would take far longer than running them.
pub const UNOPTIMISED: &str = "--config=profile.dev.package.tickwell.opt-level=0";

/// Builds what `selection` picks, and returns the command that runs the ignored tests in each module
/// called `module`. They run one at a time, so that none disturbs another.
pub fn command(selection: &[&str], module: &str, filter: Option<&str>) -> Outcome<Command> {
    command_without(selection, module, filter, None)
}

/// The same, but for the tests in each module called `left_out`.
pub fn command_without(
    selection: &[&str],
    module: &str,
    filter: Option<&str>,
    left_out: Option<&str>,
) -> Outcome<Command> {
    let ignored_tests = || {
        let mut cargo = host_cargo("test");
        cargo.arg("--no-fail-fast").args(selection).args(["--", "--ignored"]);
        cargo
    };
    // A test executable runs what matches any of its filters, and here both must match.
    let list = output(ignored_tests().arg("--list"))?;
    let filter = filter.unwrap_or_default();
    let names: Vec<_> = list
        .lines()
        .filter_map(|line| line.strip_suffix(": test"))
        .filter(|name| name.split("::").any(|part| part == module) && name.contains(filter))
        .filter(|name| name.split("::").all(|part| Some(part) != left_out))
        .collect();
    if names.is_empty() {
        return Err(format!("no test in a module `{module}` has \"{filter}\" in its name"));
    }
    let mut cargo = ignored_tests();
    cargo.args(["--test-threads=1", "--exact"]).args(names);
    Ok(cargo)
}
