//! Starts a real matchbox signalling server, and tests matches through it.
//!
//! WebRTC takes minutes to build. So this is the one task that turns on the feature `room` for a desktop,
//! and it lints that code as it builds it.

use std::path::PathBuf;
use std::process::Command;

use crate::shell::{Outcome, host_cargo, require, run, target_folder};
use crate::{CHROMIUM, web};

const SERVER: &str = "matchbox_server";
const SERVER_VERSION: &str = "0.15.0";

pub fn serve(address: &str) -> Outcome {
    let server = install_server()?;
    println!("Play with `--room ws://{address}/NAME`. Ctrl-C ends the server.");
    run(Command::new(server).arg(address))
}

pub fn test(build_only: bool) -> Outcome {
    let server = install_server()?;
    let mut test = host_cargo("test");
    test.args(["--locked", "--package=duel", "--package=tickwell-online", "--features=duel/room"]);
    test.env("CARGO_TARGET_DIR", target_folder().join("room"))
        .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
    test.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").env("CLIPPY_ARGS", "-Dwarnings");
    test.args(["--test=duel", "--test=online"]);
    if build_only {
        return run(test.arg("--no-run"));
    }
    require(CHROMIUM)?;
    test.env("TICKWELL_MATCHBOX", server).env("TICKWELL_BROWSER", "chromium");
    run(test.env("TICKWELL_SITE", web::test_site()?).args([
        "--",
        "--ignored",
        "--test-threads=1",
        "room::",
    ]))
}

/// Builds the server from crates.io, unless that has been done.
fn install_server() -> Outcome<PathBuf> {
    let root = target_folder().join("tools").join("matchbox");
    let mut install = host_cargo("install");
    install.args([SERVER, "--version", SERVER_VERSION, "--locked", "--debug", "--quiet", "--root"]);
    run(install.arg(&root).env("CARGO_PROFILE_DEV_DEBUG", "false").env_remove("CARGO_TARGET_DIR"))?;
    Ok(root.join("bin").join(SERVER))
}
