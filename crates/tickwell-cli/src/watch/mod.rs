//! `tickwell watch`: rebuilds a game as its source changes, and starts each build where the last one was.

mod cargo;
pub mod launch;
mod running;
mod sources;

use std::path::PathBuf;

use tempfile::TempDir;
use tickwell::prelude::*;

use self::cargo::{Build, Cargo};
use self::launch::Launch;
use self::running::{Ended, Running};
use self::sources::Sources;

/// How often it asks whether the game has ended, and whether a change has been reported.
const RATE: Rate = Rate::hz(20);

#[derive(clap::Args)]
#[command(
    // Cargo's options would move this command up among the others.
    display_order = 100,
    override_usage = "tickwell watch [CARGO OPTIONS] [-- GAME OPTIONS]",
    after_help = "In the game, F10 turns the run into a replay of itself. There I and O mark a stretch \
                  to repeat, also across rebuilds, and Enter plays on."
)]
pub struct Arguments {
    #[command(flatten)]
    options: cargo_options::Run,
}

struct Watcher {
    cargo: Cargo,
    sources: Sources,
    game_arguments: Vec<String>,
    /// The latest build that has succeeded.
    built: Option<Launch>,
    game: Option<Running>,
    /// The game keeps its recording here. It is dropped after the game.
    folder: TempDir,
}

pub fn run(Arguments { mut options }: Arguments) -> Result<(), Failure> {
    let game_arguments = std::mem::take(&mut options.args);
    let cargo = Cargo::new(options)?;
    let watcher = Watcher {
        sources: Sources::watch(cargo.source_folders())?,
        cargo,
        game_arguments,
        built: None,
        game: None,
        folder: private_folder()?,
    };
    let host = Headless::new().settings(Settings::new().tick_rate(RATE));
    Ok(host.precision(tickwell::Precision::NeverSpin).run(watcher).map(drop)?)
}

/// The recording holds all that is typed into the game, so other users must not read it.
fn private_folder() -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("tickwell-watch-").tempdir()
}

impl Watcher {
    fn adopt(&mut self, build: Build) -> Result<(), Failure> {
        let Build::Succeeded(built) = build else {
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
            self.adopt(self.cargo.build()?)?;
        }
        Ok(true)
    }
}

impl Game for Watcher {
    fn start(&mut self, _: &mut Context<Self>) -> Result<(), Failure> {
        match self.cargo.build()? {
            Build::Refused => Err("Cargo cannot run the game, for the reason above".into()),
            build => self.adopt(build),
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        match self.look() {
            Ok(true) => {}
            Ok(false) => frame.exit(),
            Err(failure) => frame.fail(failure),
        }
    }
}
