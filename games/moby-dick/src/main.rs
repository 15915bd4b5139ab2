//! The command line: plays in a window, or else in the terminal, or else sails on autopilot.

mod check;
mod console;
mod host_setup;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use moby_dick::draw::{HEIGHT, WIDTH};
use moby_dick::sound::open_speaker;
use moby_dick::{MobyDick, Storage};
use tickwell::{Error, Failure, Headless, Host, LoopOptions, Window};

use crate::host_setup::set_up;

/// Options that conflict with `--check` and `--explore`, which would have to ignore them.
const NOT_FOR_A_CHECK: [&str; 9] = [
    "terminal",
    "fps",
    "tick_rate",
    "seconds",
    "report",
    "record",
    "replay",
    "trace",
    "dump_state",
];

/// Hunt the white whale: mark the sea with your wake, and sail onto him while he is in it.
///
/// Steer with the arrow keys or the keypad, the mouse or a gamepad. R rewinds, F2 saves a voyage, F4 loads it, F11 or
/// Ctrl+Cmd+F fills the screen, and Esc quits. With no display it plays in the terminal. With neither, or with --headless, an autopilot sails one voyage, or as many as fit into
/// --seconds.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Play in the terminal, even if there is a display
    #[arg(long)]
    terminal: bool,
    /// Make no sound
    #[arg(long)]
    mute: bool,
    /// Check that the game is deterministic on the input of a recording, or else of a script
    #[arg(long, value_name = "FILE", conflicts_with_all = NOT_FOR_A_CHECK)]
    check: Option<Option<PathBuf>>,
    /// Search for failures with random input. If one is found, print the path of its recording
    #[arg(long, value_name = "SECONDS", value_parser = check::seconds, allow_negative_numbers = true)]
    #[arg(conflicts_with = "check", conflicts_with_all = NOT_FOR_A_CHECK)]
    explore: Option<Duration>,
    #[command(flatten)]
    options: LoopOptions,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("moby-dick: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { terminal, mute, check, explore, options }: &Arguments) -> Result<(), Failure> {
    if let Some(limit) = *explore {
        return check::explore(limit, options.seed.unwrap_or(0));
    }
    if let Some(file) = check {
        return check::run(file.as_deref(), options.seed.unwrap_or(0));
    }
    if options.headless {
        return Ok(sail_on_autopilot(options)?);
    }
    let storage = Storage::of_user();
    if storage.is_none() {
        eprintln!("moby-dick: no config folder, so nothing is saved; set XDG_CONFIG_HOME");
    }
    let game = || storage.iter().cloned().fold(MobyDick::for_player(), MobyDick::with_storage);
    if *terminal {
        return console::play(game(), options);
    }
    match play_in_window(game(), *mute, options) {
        Err(Error::NoDisplay(_)) if console::is_available() => console::play(game(), options),
        Err(error @ Error::NoDisplay(_)) => {
            let instead = match options.replay {
                Some(_) => "The recording is replayed headless",
                None => "The autopilot takes the helm",
            };
            print_line(format_args!("{error}\n{instead} instead."));
            Ok(sail_on_autopilot(options)?)
        }
        played => Ok(played?),
    }
}

fn play_in_window(mut game: MobyDick, mute: bool, options: &LoopOptions) -> tickwell::Result<()> {
    let window = Window::new("Moby Dick").size(WIDTH, HEIGHT).canvas_size(WIDTH, HEIGHT);
    let window = set_up(window, options);
    match (!mute).then(open_speaker) {
        Some(Ok(speaker)) => game = game.on_cue(speaker),
        Some(Err(error)) => eprintln!("moby-dick: no sound ({error}); --mute hides this"),
        None => {}
    }
    let game = game.with_cloud_thread(window.sender());
    window.run(game.on_outcome(print_line))
}

/// Runs headless. In a replay, the recording decides whether the player or the autopilot steers.
fn sail_on_autopilot(options: &LoopOptions) -> tickwell::Result<()> {
    let game = match options.seconds {
        Some(_) => MobyDick::endless_autopilot(),
        None => MobyDick::one_voyage_on_autopilot(),
    };
    let host = set_up(Headless::new(), options);
    let game = game.with_cloud_thread(host.sender());
    let (game, report) = host.run(game.on_outcome(print_line))?;
    if let Some(voyage) = game.voyage().filter(|voyage| voyage.outcome().is_none()) {
        print_line(format_args!("Still at sea after {:.1} s", voyage.elapsed().as_secs_f64()));
    }
    print_line(report);
    Ok(())
}

/// Prints a line. Unlike `println!` it does not panic on a closed pipe, as in `moby-dick | head
/// -1`.
fn print_line(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}
