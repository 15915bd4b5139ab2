//! Checks that need more than `cargo test`. Run them as `cargo xtask NAME`.

mod api;
mod c;
mod features;
mod integrations;
mod package;
mod room;
mod shell;
mod suite;
mod toolchain;
mod web;
mod windows;
mod wine;

use std::process::ExitCode;

use clap::Parser;

use crate::shell::{Outcome, require, root, run, tool, tool_cargo};
use crate::suite::{ALL_FEATURES, WORKSPACE};
use crate::toolchain::{Target, Toolchain};

/// Checks that need more than `cargo test`.
#[derive(Parser)]
enum Task {
    /// Run the real-window tests, each on a private X server (Linux)
    X11 {
        /// Run only the tests whose names hold this
        filter: Option<String>,
    },
    /// Run the tests that need a Wayland compositor, each on a private headless one (Linux)
    Wayland {
        /// Run only the tests whose names hold this
        filter: Option<String>,
    },
    /// Test the page of `tickwell report` in headless Chromium (Unix)
    Browser,
    /// Run the gamepad tests against imitated devices (Linux; needs libudev-dev)
    Gamepad,
    /// Run the sound tests against a device that writes to a file (Linux; needs libasound2-dev)
    Sound,
    /// Build bounce.exe, moby-dick.exe and tickwell.exe (Linux)
    Windows {
        /// Only type-check and lint for Windows
        #[arg(long)]
        check: bool,
    },
    /// Run the Windows tests under Wine (Linux)
    Wine {
        /// Run only the gesture tests whose names hold this
        filter: Option<String>,
        /// Only build what runs under Wine
        #[arg(long, conflicts_with = "filter")]
        build_only: bool,
    },
    /// Build and install the library for C and C++, or test it
    C(c::Options),
    /// Build the games for the web, and serve them
    Web(web::Options),
    /// Test matches through a real matchbox server, between desktops and with Chromium (Linux)
    Room {
        /// Only lint and build the tests and the server
        #[arg(long)]
        build_only: bool,
    },
    /// Start a matchbox signalling server, for `duel --room`
    Matchbox {
        /// Where to listen. To let other machines in, give 0.0.0.0:3536
        #[arg(default_value = "127.0.0.1:3536")]
        address: String,
    },
    /// Show how the public API differs from the listings in api/, and fail if they are out of date
    Api {
        /// Write the listings instead
        #[arg(long)]
        update: bool,
        /// Leave out the Bevy plugin, for which all of its Bevy must be checked once more
        #[arg(long)]
        without_bevy: bool,
    },
    /// Check that no modules import each other in a circle, in any crate, game or integration
    Cycles,
    /// Lint each feature of the published crates alone
    Features,
    /// Package the published crates, and install and use them outside the checkout (Linux)
    Package,
    /// Lint and test the programs in integrations/: wgpu, egui, winit, macroquad and tokio (Linux)
    Integrations(integrations::Options),
    /// Type-check for macOS
    Macos,
    /// Build the core for a microcontroller
    BareMetal,
}

/// Each program that the X11 tests start, and the Debian package that holds it.
const X11_TOOLS: &[(&str, &str)] = &[
    ("Xvfb", "xvfb"),
    ("openbox", "openbox"),
    ("xdotool", "xdotool"),
    ("xclip", "xclip"),
    ("xmessage", "x11-utils"),
    ("setxkbmap", "x11-xkb-utils"),
    ("fcitx5", "fcitx5-hangul"),
];

const WAYLAND_TOOLS: &[(&str, &str)] = &[
    ("weston", "weston"),
    ("Xvfb", "xvfb"),
    ("openbox", "openbox"),
    ("xdotool", "xdotool"),
    ("sway", "sway"),
    ("wtype", "wtype"),
    ("grim", "grim"),
    ("wl-copy", "wl-clipboard"),
    ("mutter", "mutter"),
    ("kwin_wayland", "kwin-wayland"),
    ("dbus-daemon", "dbus-daemon"),
];

const CHROMIUM: &[(&str, &str)] = &[("chromium", "chromium")];

fn main() -> ExitCode {
    if let Some(status) = api::stand_in_for_rustdoc() {
        return status;
    }
    let done = match Task::parse() {
        Task::X11 { filter } => run_suite(X11_TOOLS, WORKSPACE, "window", filter),
        Task::Wayland { filter } => run_suite(WAYLAND_TOOLS, WORKSPACE, "wayland", filter),
        Task::Browser => run_suite(CHROMIUM, WORKSPACE, "browser", None),
        Task::Gamepad => {
            let runner = r#"--config=target."cfg(unix)".runner="umockdev-wrapper""#;
            let selection =
                [ALL_FEATURES, &["--test=library", suite::UNOPTIMISED, runner]].concat();
            run_suite(&[("umockdev-wrapper", "umockdev")], &selection, "gamepad", None)
        }
        Task::Sound => {
            run_suite(X11_TOOLS, &[ALL_FEATURES, &["--test=play"]].concat(), "speaker", None)
        }
        Task::Windows { check: true } => lint_for(Target::Windows),
        Task::Windows { check: false } => windows::build(),
        Task::Wine { build_only: true, .. } => wine::build(),
        Task::Wine { filter, .. } => wine::test(filter),
        Task::C(options) => c::run_task(options),
        Task::Web(options) => web::run(options),
        Task::Room { build_only } => room::test(build_only),
        Task::Matchbox { address } => room::serve(&address),
        Task::Api { update, without_bevy } => api::check(update, without_bevy),
        Task::Cycles => check_cycles(),
        Task::Features => features::check(),
        Task::Package => package::check(),
        Task::Integrations(options) => integrations::run_task(options),
        Task::Macos => lint_for(Target::MacOs),
        Task::BareMetal => build_bare_metal(),
    };
    done.map_or_else(
        |error| {
            eprintln!("xtask: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run_suite(
    tools: &[(&str, &str)],
    selection: &[&str],
    module: &str,
    filter: Option<String>,
) -> Outcome {
    require(tools)?;
    run(&mut suite::command(selection, module, filter.as_deref())?)
}

/// The tool's own tests come first, because a check that has gone blind would pass.
fn check_cycles() -> Outcome {
    run(&mut tool_cargo("test", "cycles"))?;
    let workspaces = ["", "integrations", "crates/tickwell-core/fuzz"];
    run(tool("cycles").args(workspaces.map(|it| root().join(it).join("Cargo.toml"))))
}

fn lint_for(target: Target) -> Outcome {
    let mut clippy = Toolchain::find(target)?.cargo("clippy");
    let packages = [
        "tickwell",
        "tickwell-search",
        "tickwell-c",
        "tickwell-cli",
        "tickwell-terminal",
        "tickwell-online",
        "moby-dick",
    ];
    clippy.args(packages.map(|it| format!("--package={it}"))).arg(features::nearly_all(&packages)?);
    run(clippy.args(["--", "-D", "warnings"]))
}

fn build_bare_metal() -> Outcome {
    run(Toolchain::find(Target::BareMetal)?.cargo("build").args(["-p", "tickwell-core"]))
}
