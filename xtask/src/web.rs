//! Builds the games for the web, and serves or tests them. `xtask/tools` makes the site.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::shell::{self, Outcome, require, target_folder, tool};
use crate::toolchain::{Target, Toolchain, cross_folder};
use crate::{CHROMIUM, suite};

const GAMES: [&str; 2] = ["moby-dick", "bounce"];

#[derive(clap::Args)]
pub struct Options {
    /// Leave the site in target/web, and do not serve it; with --test, only build the tests' site
    #[arg(long, conflicts_with = "port")]
    build_only: bool,
    /// The port to serve on, to this machine alone; 0 takes any that is free
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// Play the games in headless Chromium: all the tests, or those whose names hold FILTER (Unix)
    #[arg(long, value_name = "FILTER", num_args = 0..=1, default_missing_value = "")]
    #[arg(conflicts_with = "port")]
    test: Option<String>,
}

pub fn run(options: Options) -> Outcome {
    if let Some(filter) = &options.test {
        return test(filter, options.build_only);
    }
    let site = target_folder().join("web");
    shell::run(build_games(&Toolchain::find(Target::Web)?).arg("--release"))?;
    pack(&site, GAMES.map(|game| module("release", game)))?;
    println!("The site is in {}.", site.display());
    if options.build_only {
        return Ok(());
    }
    shell::run(tool("site").arg("serve").arg(site).arg(options.port.to_string()))
}

/// Uses the dev profile, which builds sooner, and so a site of its own.
fn test(filter: &str, build_only: bool) -> Outcome {
    require(CHROMIUM)?;
    let toolchain = Toolchain::find(Target::Web)?;
    let site = target_folder().join("web-test");
    shell::run(build_games(&toolchain).args(["--package=probes", "--features=probes/web"]))?;
    pack(&site, GAMES.into_iter().chain(["web-probe"]).map(|game| module("debug", game)))?;
    if build_only {
        return Ok(());
    }
    shell::run(suite::command(suite::WORKSPACE, "web", Some(filter))?.env("TICKWELL_SITE", site))
}

fn build_games(toolchain: &Toolchain) -> Command {
    let mut cargo = toolchain.cargo("build");
    cargo.args(GAMES.map(|game| format!("--package={game}")));
    cargo
}

fn module(profile: &str, game: &str) -> PathBuf {
    cross_folder().join(Target::Web.triple()).join(profile).join(format!("{game}.wasm"))
}

fn pack(site: &Path, modules: impl IntoIterator<Item = PathBuf>) -> Outcome {
    shell::run(tool("site").arg("pack").arg(site).args(modules))
}
