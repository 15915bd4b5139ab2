//! `tickwell watch`: rebuilds a game as its source changes, and starts each build where the last one was.

mod cargo;
mod running;
mod sources;

use std::ffi::OsString;
use std::path::PathBuf;

use tempfile::TempDir;
use tickwell::prelude::*;

use self::cargo::{Built, Cargo};
use self::running::{Ended, Running};
use self::sources::Sources;

/// How often it looks for changes, and at the game.
const RATE: Rate = Rate::hz(20);

#[derive(clap::Args)]
#[command(
    override_usage = "tickwell watch [CARGO OPTIONS] [-- GAME OPTIONS]",
    after_help = "In the game, F10 turns the run into a replay of itself. There I and O mark a stretch \
                  to repeat, also across rebuilds, and Enter plays on."
)]
pub struct Arguments {
    /// Options for `cargo build`, such as `--release` or `-p NAME`; then `--`, and the game's own
    #[arg(allow_hyphen_values = true, trailing_var_arg = true, value_name = "OPTIONS")]
    _words: Vec<OsString>,
}

struct Watcher {
    cargo: Cargo,
    sources: Sources,
    game_arguments: Vec<OsString>,
    /// The latest build that has succeeded.
    built: Option<Built>,
    game: Option<Running>,
    /// The game keeps its recording here. It is dropped after the game.
    folder: TempDir,
}

pub fn run(_: Arguments) -> Result<(), Failure> {
    // clap drops a `--` that comes first, and this command needs to see it.
    let mut words = std::env::args_os().skip_while(|word| word != "watch").skip(1);
    let cargo = Cargo::new(words.by_ref().take_while(|word| word != "--").collect())?;
    let watcher = Watcher {
        sources: Sources::watch(cargo.source_folders())?,
        cargo,
        game_arguments: words.collect(),
        built: None,
        game: None,
        folder: tempfile::Builder::new().prefix("tickwell-watch-").tempdir()?,
    };
    let host = Headless::new().settings(Settings::new().tick_rate(RATE));
    Ok(host.precision(tickwell::Precision::NeverSpin).run(watcher).map(drop)?)
}

impl Watcher {
    fn rebuild(&mut self) -> Result<(), Failure> {
        let Some(built) = self.cargo.build()? else {
            let so =
                if self.game.is_some() { "so the old game runs on" } else { "so no game runs" };
            eprintln!("tickwell: the build failed, {so}. Save a change to try again.");
            return Ok(());
        };
        self.sources.add_files(built.source_files());
        if self.built.as_ref() != Some(&built) {
            self.built = Some(built);
            self.restart()?;
        }
        Ok(())
    }

    fn restart(&mut self) -> Result<(), Failure> {
        self.game = None;
        let folder = PathBuf::from(self.folder.path());
        let started =
            self.built.as_ref().map(|it| Running::start(it, &self.game_arguments, folder));
        self.game = started.transpose()?;
        Ok(())
    }

    /// Says whether the watching goes on.
    fn look(&mut self) -> Result<bool, Failure> {
        match self.game.as_mut().map(Running::ended).transpose()?.flatten() {
            Some(Ended::Quit) => return Ok(false),
            Some(Ended::ToStartAgain) => self.restart()?,
            Some(Ended::Failed(status)) => {
                eprintln!(
                    "tickwell: the game failed ({status}). Save a change to go on from there."
                );
                self.game = None;
            }
            None => {}
        }
        if self.sources.have_changed() {
            self.rebuild()?;
        }
        Ok(true)
    }
}

impl Game for Watcher {
    fn start(&mut self, _: &mut Context<Self>) -> Result<(), Failure> {
        self.rebuild()
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        match self.look() {
            Ok(true) => {}
            Ok(false) => frame.exit(),
            Err(failure) => frame.fail(failure),
        }
    }
}
