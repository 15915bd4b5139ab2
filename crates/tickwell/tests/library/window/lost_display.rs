//! A game whose display goes away ends as it does after any other error.

use std::path::PathBuf;
use std::process::Command;

use desktop::{Desktop, InputMethod, wait_for};
use tempfile::NamedTempFile;
use tickwell::prelude::*;
use tickwell::{Renderer, Report, Viewport};

use crate::witness::{Watched, run_in_own_process};

const RECORDING: &str = "TICKWELL_TEST_RECORDING";
const HOLD: &str = "TICKWELL_TEST_HOLD";

/// What the game is doing when its display goes away.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doing {
    Playing,
    Resting,
    /// It is playing, and its exit hook will fail.
    PlayingOnAFullDisk,
    /// Its renderer meets the loss before the event loop does.
    Presenting(Reaction),
}

/// How a renderer takes the loss. softbuffer fails, and wgpu may panic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reaction {
    Fails,
    Panics,
}

/// A renderer that stays in its first `present` until the test removes a file.
struct Straggler(Reaction);

impl Renderer for Straggler {
    type Target = ();

    fn resize(&mut self, _: Viewport) -> Result<(), Failure> {
        Ok(())
    }

    fn render(&mut self, draw: impl FnOnce(&mut ())) -> Result<(), Failure> {
        draw(&mut ());
        Ok(())
    }

    fn present(&mut self) -> Result<(), Failure> {
        println!("under way");
        let hold = PathBuf::from(std::env::var_os(HOLD).unwrap());
        wait_for("the test to let go", || (!hold.exists()).then_some(()));
        match self.0 {
            Reaction::Fails => Err("no surface".into()),
            Reaction::Panics => panic!("no surface"),
        }
    }
}

/// In its tenth tick it prints that it is under way, and pauses if it is to rest.
struct Diarist(Doing);

impl Game for Diarist {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_text_entry(true);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if tick.number() == 10 {
            println!("under way");
            if self.0 == Doing::Resting {
                tick.pause();
            }
        }
    }

    fn exit(&mut self, _: &mut Context<Self>, report: &Report) -> Result<(), Failure> {
        println!("saved after {} ticks", report.ticks);
        if self.0 == Doing::PlayingOnAFullDisk { Err("the disk is full".into()) } else { Ok(()) }
    }
}

impl Draw<Canvas> for Diarist {
    fn draw(&self, canvas: &mut Canvas, _: &Frame) {
        canvas.clear(Color::WHITE);
    }
}

impl Draw<()> for Diarist {
    fn draw(&self, (): &mut (), _: &Frame) {}
}

pub struct Session {
    game: Watched,
    recording: NamedTempFile,
    errors: NamedTempFile,
    hold: NamedTempFile,
    doing: Doing,
}

impl Session {
    /// Call this first, as `in_own_process` says.
    pub fn prepare(doing: Doing) -> impl FnOnce(&dyn Fn(&str) -> Command) -> Self {
        let start = run_in_own_process(move || {
            let recording = PathBuf::from(std::env::var_os(RECORDING).unwrap());
            let window = Window::new("Diarist").record(recording);
            let game = Diarist(doing);
            let ran = match doing {
                Doing::Presenting(it) => window.run_with(game, async move |_| Ok(Straggler(it))),
                _ => window.run(game),
            };
            eprintln!("Error: {}", ran.unwrap_err());
            std::process::exit(1);
        });
        move |command| {
            let [recording, errors, hold] = [(); 3].map(|()| NamedTempFile::new().unwrap());
            let mut game = start(&|program| {
                let mut command = command(program);
                command.env(RECORDING, recording.path()).env(HOLD, hold.path());
                command.stderr(errors.reopen().unwrap());
                command
            });
            game.until("under way");
            Self { game, recording, errors, hold, doing }
        }
    }

    /// Call this once the display has gone.
    pub fn assert_ends_well(self) {
        self.assert_ends_with("the window failed: the connection to the display was lost");
    }

    pub fn assert_ends_with(mut self, error: &str) {
        drop(self.hold);
        let status = self.game.program.wait();
        let errors = std::fs::read_to_string(&self.errors).unwrap();
        assert_eq!(status.code(), Some(1), "{errors}");
        assert!(errors.ends_with(&format!("Error: {error}\n")), "{errors}");
        let panics = usize::from(self.doing == Doing::Presenting(Reaction::Panics));
        assert_eq!(errors.matches("panicked").count(), panics, "{errors}");
        let is_disk_full = self.doing == Doing::PlayingOnAFullDisk;
        let warnings = errors.matches("warning: the disk is full\n").count();
        assert_eq!(warnings, usize::from(is_disk_full), "{errors}");
        self.game.until("saved after ");
        let ticks: u64 = self.game.until(" ticks").parse().unwrap();
        let replay = Headless::new().leave_signals().replay(self.recording.path());
        let game = Diarist(if is_disk_full { Doing::Playing } else { self.doing });
        assert_eq!(replay.run(game).unwrap().1.ticks, ticks);
    }
}

fn lose_the_x_server(doing: Doing) {
    let start = Session::prepare(doing);
    let mut desktop = Desktop::start();
    let session = start(&|program| desktop.command(program));
    desktop.end_server();
    session.assert_ends_well();
}

#[test]
#[ignore = "needs Xvfb and openbox: run `cargo xtask x11`"]
fn the_loss_of_the_x_server_runs_the_exit_hook_and_completes_the_recording() {
    lose_the_x_server(Doing::Playing);
}

#[test]
#[ignore = "needs Xvfb and openbox: run `cargo xtask x11`"]
fn the_loss_is_named_though_the_renderer_fails_first() {
    lose_the_x_server(Doing::Presenting(Reaction::Fails));
}

#[test]
#[ignore = "needs Xvfb and openbox: run `cargo xtask x11`"]
fn the_loss_ends_the_game_well_though_the_renderer_panics_first() {
    lose_the_x_server(Doing::Presenting(Reaction::Panics));
}

#[test]
#[ignore = "needs Xvfb and openbox: run `cargo xtask x11`"]
fn the_loss_does_not_hide_that_the_game_could_not_save() {
    lose_the_x_server(Doing::PlayingOnAFullDisk);
}

/// With no window manager to go first, no event comes before the loss.
#[test]
#[ignore = "needs Xvfb: run `cargo xtask x11`"]
fn a_resting_game_is_woken_by_the_loss_of_the_x_server() {
    let start = Session::prepare(Doing::Resting);
    let mut desktop = Desktop::without_manager();
    let session = start(&|program| desktop.command(program));
    session.game.program.wait_until_idle();
    desktop.end_server();
    session.assert_ends_well();
}

#[test]
#[ignore = "needs Xvfb, openbox and fcitx5: run `cargo xtask x11`"]
fn a_resting_game_with_an_input_method_also_ends_with_the_x_server() {
    let start = Session::prepare(Doing::Resting);
    let mut desktop = Desktop::start();
    let _fcitx = InputMethod::start(&desktop);
    let session = start(&|program| {
        let mut command = desktop.command(program);
        InputMethod::choose(&mut command);
        command
    });
    session.game.program.wait_until_idle();
    desktop.end_server();
    session.assert_ends_well();
}
