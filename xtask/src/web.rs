//! Builds the games for the web with `tickwell web`, and serves or tests them.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use clap::ValueEnum;

use crate::shell::{self, Outcome, host_cargo, require, target_folder, tool, tool_cargo};
use crate::toolchain::{Target, Toolchain};
use crate::{CHROMIUM, suite};

const GAMES: [&str; 4] = ["moby-dick", "platformer", "duel", "bounce"];

#[derive(clap::Args)]
pub struct Options {
    /// Leave the site in target/web, and do not serve it; with --test, only compile the tests' games
    #[arg(long, conflicts_with = "port")]
    build_only: bool,
    /// The port to serve on, to this machine alone; 0 takes any that is free
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// Play the games in browsers: all the tests, or those whose names hold FILTER (Linux)
    #[arg(long, value_name = "FILTER", num_args = 0..=1, default_missing_value = "")]
    #[arg(conflicts_with = "port")]
    test: Option<String>,
    /// Test in this browser, and not in all three
    #[arg(long, requires = "test")]
    browser: Vec<Browser>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Browser {
    Chromium,
    Firefox,
    Webkit,
}

impl Browser {
    /// What the tests call it, in `TICKWELL_BROWSER`.
    fn name(self) -> &'static str {
        match self {
            Self::Chromium => "chromium",
            Self::Firefox => "firefox",
            Self::Webkit => "webkit",
        }
    }

    fn require(self) -> Outcome {
        let desktop = || require(&[("Xvfb", "xvfb"), ("openbox", "openbox")]);
        match self {
            Self::Chromium => require(CHROMIUM),
            Self::Firefox => require(&[("firefox-esr", "firefox-esr")]).and(desktop()),
            Self::Webkit => require(&[("WebKitWebDriver", "webkit2gtk-driver")]).and(desktop()),
        }
    }
}

pub fn run(options: Options) -> Outcome {
    if let Some(filter) = &options.test {
        let browsers =
            if options.browser.is_empty() { Browser::value_variants() } else { &options.browser };
        return if options.build_only {
            shell::run(&mut test_build()?)
        } else {
            test(browsers, filter)
        };
    }
    let site = target_folder().join("web");
    shell::run(host_cargo("build").arg("--package=tickwell-cli"))?;
    pack(&build()?, &site)?;
    let page = site.join("index.html");
    fs::write(&page, include_str!("games.html"))
        .map_err(|error| format!("cannot write {page:?}: {error}"))?;
    if options.build_only {
        return Ok(());
    }
    shell::run(tool("serve").arg(site).arg(options.port.to_string()))
}

/// The command that compiles the games.
fn build() -> Outcome<Command> {
    shell::run(&mut tool_cargo("build", "bindgen"))?;
    let mut build = Toolchain::find(Target::Web)?.cargo("build");
    build.args(GAMES.map(|game| format!("--package={game}"))).arg("--features=duel/room");
    Ok(build)
}

/// The same with the tests' own pages, and with the dev profile, which builds sooner.
fn test_build() -> Outcome<Command> {
    let mut build = build()?;
    build.args(["--package=probes", "--features=probes/web", "--profile=dev"]);
    Ok(build)
}

/// Builds the site that the tests open, and returns its folder.
pub fn test_site() -> Outcome<PathBuf> {
    let site = target_folder().join("web-test");
    // This builds the `tickwell` command too.
    suite::command(suite::WORKSPACE, "web", None)?;
    pack(&test_build()?, &site).map(|()| site)
}

fn test(browsers: &[Browser], filter: &str) -> Outcome {
    browsers.iter().try_for_each(|browser| browser.require())?;
    let site = test_site()?;
    let mut outcome = Ok(());
    for browser in browsers {
        let left_out = (*browser != Browser::Chromium).then_some("chromium");
        let mut tests = suite::command_without(suite::WORKSPACE, "web", Some(filter), left_out)?;
        println!("In {}:", browser.name());
        let ran =
            shell::run(tests.env("TICKWELL_SITE", &site).env("TICKWELL_BROWSER", browser.name()));
        outcome = outcome.and(ran.map_err(|error| format!("in {}, {error}", browser.name())));
    }
    outcome
}

/// Has `tickwell web` make the site, with the toolchain and the arguments of `build`.
fn pack(build: &Command, site: &Path) -> Outcome {
    let mut web = Command::new(target_folder().join("debug").join("tickwell"));
    web.args(["web", "--out"]).arg(site).args(build.get_args().skip(1));
    web.envs(build.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let own_path = build.get_envs().find(|(name, _)| *name == "PATH").and_then(|(_, it)| it);
    let path = own_path.map(Into::into).or(env::var_os("PATH")).unwrap_or_default();
    let tools = target_folder().join("tools").join("debug");
    // Rust takes a program that is built under this name for an outdated copy of the library.
    let [built, wanted] =
        ["bindgen", "wasm-bindgen"].map(|it| tools.join(format!("{it}{EXE_SUFFIX}")));
    fs::copy(built, &wanted).map_err(|error| format!("cannot write {wanted:?}: {error}"))?;
    let path = env::join_paths([tools].into_iter().chain(env::split_paths(&path)));
    shell::run(web.env("PATH", path.map_err(|error| error.to_string())?))
}
