//! Checks that need more than `cargo test`. Run them as `cargo xtask NAME`.

use std::env;
use std::process::{Command, ExitCode};

use clap::Parser;

/// Checks that need more than `cargo test`.
#[derive(Parser)]
enum Task {
    /// Run the real-window tests, each on a private X server (Linux)
    X11 {
        /// Run only the tests whose names hold this
        filter: Option<String>,
    },
}

/// Each program that the X11 tests start, and the Debian package that holds it.
const X11_TOOLS: &[(&str, &str)] = &[
    ("Xvfb", "xvfb"),
    ("openbox", "openbox"),
    ("xdotool", "xdotool"),
    ("xmessage", "x11-utils"),
    ("setxkbmap", "x11-xkb-utils"),
];

fn main() -> ExitCode {
    let done = match Task::parse() {
        Task::X11 { filter } => window_tests(X11_TOOLS, "window", filter),
    };
    done.map_or_else(
        |error| {
            eprintln!("xtask: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Runs the ignored tests of every `tests/{file}.rs`, one at a time so that none disturbs another.
fn window_tests(tools: &[(&str, &str)], file: &str, filter: Option<String>) -> Result<(), String> {
    let path = env::var_os("PATH").unwrap_or_default();
    for (tool, package) in tools {
        if !env::split_paths(&path).any(|folder| folder.join(tool).is_file()) {
            return Err(format!(
                "{tool} is missing: install it (on Debian, the package {package})"
            ));
        }
    }
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["test", "--workspace", "--no-fail-fast", "--test", file]);
    cargo.args(["--", "--ignored", "--test-threads=1"]).args(filter);
    match cargo.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err("some tests failed".into()),
        Err(error) => Err(format!("cannot start cargo: {error}")),
    }
}
