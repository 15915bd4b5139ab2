//! Checks that need more than `cargo test`. Run them as `cargo xtask NAME`.

mod windows;
mod wine;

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
    /// Run the tests that need a Wayland compositor, each on a private headless one (Linux)
    Wayland,
    /// Run the gamepad tests against imitated devices (Linux; needs libudev-dev)
    Gamepad,
    /// Build bounce.exe, moby-dick.exe and tickwell.exe (Linux)
    Windows,
    /// Run the Windows tests under Wine (Linux)
    Wine {
        /// Run only the gesture tests whose names hold this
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
        Task::X11 { filter } => {
            ignored_tests(X11_TOOLS, &["--workspace", "--test", "window"], filter)
        }
        Task::Wayland => {
            ignored_tests(&[("weston", "weston")], &["--workspace", "--test", "wayland"], None)
        }
        Task::Gamepad => {
            let runner = r#"--config=target."cfg(unix)".runner="umockdev-wrapper""#;
            let selection = ["--package=tickwell", "--all-features", "--test=gamepad", runner];
            ignored_tests(&[("umockdev-wrapper", "umockdev")], &selection, None)
        }
        Task::Windows => windows::build(),
        Task::Wine { filter } => wine::test(filter),
    };
    done.map_or_else(
        |error| {
            eprintln!("xtask: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Runs the ignored tests that `selection` picks, one at a time so that none disturbs another.
fn ignored_tests(
    tools: &[(&str, &str)],
    selection: &[&str],
    filter: Option<String>,
) -> Result<(), String> {
    let path = env::var_os("PATH").unwrap_or_default();
    for (tool, package) in tools {
        if !env::split_paths(&path).any(|folder| folder.join(tool).is_file()) {
            return Err(format!(
                "{tool} is missing: install it (on Debian, the package {package})"
            ));
        }
    }
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["test", "--no-fail-fast"]).args(selection);
    cargo.args(["--", "--ignored", "--test-threads=1"]).args(filter);
    match cargo.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err("some tests failed".into()),
        Err(error) => Err(format!("cannot start cargo: {error}")),
    }
}
