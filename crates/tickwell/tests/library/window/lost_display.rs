//! A game whose display goes away ends as it does after any other error.

use std::path::PathBuf;
use std::process::Command;

use desktop::{Desktop, InputMethod};
use tempfile::NamedTempFile;
use tickwell::Report;
use tickwell::prelude::*;

use crate::witness::{Watched, run_in_own_process};

const RECORDING: &str = "TICKWELL_TEST_RECORDING";

/// It pauses in its tenth tick if it `rests`.
struct Diarist {
    rests: bool,
}

impl Game for Diarist {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_text_entry(true);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if tick.number() == 10 {
            println!("under way");
            if self.rests {
                tick.pause();
            }
        }
    }

    fn exit(&mut self, _: &mut Context<Self>, report: &Report) -> Result<(), Failure> {
        println!("saved after {} ticks", report.ticks);
        Ok(())
    }
}

impl Draw<Canvas> for Diarist {
    fn draw(&self, canvas: &mut Canvas, _: &Frame) {
        canvas.clear(Color::WHITE);
    }
}

pub struct Session {
    game: Watched,
    recording: NamedTempFile,
    errors: NamedTempFile,
    rests: bool,
}

impl Session {
    /// Call this first, as `in_own_process` says.
    pub fn prepare(rests: bool) -> impl FnOnce(&dyn Fn(&str) -> Command) -> Self {
        let start = run_in_own_process(move || {
            let recording = PathBuf::from(std::env::var_os(RECORDING).unwrap());
            let window = Window::new("Diarist").record(recording);
            eprintln!("Error: {}", window.run(Diarist { rests }).unwrap_err());
            std::process::exit(1);
        });
        move |command| {
            let [recording, errors] = [(); 2].map(|()| NamedTempFile::new().unwrap());
            let mut game = start(&|program| {
                let mut command = command(program);
                command.env(RECORDING, recording.path()).stderr(errors.reopen().unwrap());
                command
            });
            game.until("under way");
            Self { game, recording, errors, rests }
        }
    }

    pub fn assert_ends_well(mut self) {
        assert_eq!(self.game.program.wait().code(), Some(1));
        let errors = std::fs::read_to_string(&self.errors).unwrap();
        let error = "Error: the window failed: the connection to the display was lost\n";
        assert!(errors.ends_with(error) && !errors.contains("panicked"), "{errors}");
        self.game.until("saved after ");
        let ticks: u64 = self.game.until(" ticks").parse().unwrap();
        let replay = Headless::new().leave_signals().replay(self.recording.path());
        assert_eq!(replay.run(Diarist { rests: self.rests }).unwrap().1.ticks, ticks);
    }
}

#[test]
#[ignore = "needs Xvfb and openbox: run `cargo xtask x11`"]
fn the_loss_of_the_x_server_runs_the_exit_hook_and_completes_the_recording() {
    let start = Session::prepare(false);
    let mut desktop = Desktop::start();
    let session = start(&|program| desktop.command(program));
    desktop.end_server();
    session.assert_ends_well();
}

/// With no window manager to go first, no event comes before the loss.
#[test]
#[ignore = "needs Xvfb: run `cargo xtask x11`"]
fn a_resting_game_is_woken_by_the_loss_of_the_x_server() {
    let start = Session::prepare(true);
    let mut desktop = Desktop::without_manager();
    let session = start(&|program| desktop.command(program));
    session.game.program.wait_until_idle();
    desktop.end_server();
    session.assert_ends_well();
}

#[test]
#[ignore = "needs Xvfb, openbox and fcitx5: run `cargo xtask x11`"]
fn a_resting_game_with_an_input_method_also_ends_with_the_x_server() {
    let start = Session::prepare(true);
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
