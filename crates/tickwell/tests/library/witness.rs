//! A game that prints all that happens to it, in a process of its own.
//!
//! Typing `f` asks for fullscreen or back. It refuses the first request to close.

use std::process::Command;
use std::time::Duration;

use desktop::{Picture, Program, wait_for};
use tickwell::prelude::*;
use tickwell::{Host, Inactive, Settings, Window};

/// No desktop's own background has this colour.
const PAPER: u32 = 0x12_86_34;
const ROLE: &str = "TICKWELL_TEST_WITNESS";

#[derive(Default)]
pub struct Witness {
    pub opens_fullscreen: bool,
    pub runs_hidden: bool,
    pub has_refused: bool,
}

impl Game for Witness {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_text_entry(true);
        cx.set_fullscreen(self.opens_fullscreen);
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        println!("{event:?}");
        if *event == Event::Text('f') {
            cx.set_fullscreen(!cx.is_fullscreen());
        }
        *event == Event::CloseRequested && !std::mem::replace(&mut self.has_refused, true)
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        println!("tick with {} held", tick.input().all_held().len());
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        println!("frame after {}", frame.raw_delta().as_millis());
    }
}

impl Draw<Canvas> for Witness {
    fn draw(&self, canvas: &mut Canvas, _: &Frame) {
        println!("draw");
        canvas.clear(Color::hex(PAPER));
    }
}

impl Witness {
    /// Call this first, as [`in_own_process`] says.
    pub fn prepare(self) -> impl FnOnce(&dyn Fn(&str) -> Command) -> Watched {
        let hidden = if self.runs_hidden { Inactive::Run } else { Inactive::Pause };
        let window = Window::new("Witness").size(320.0, 240.0);
        in_own_process(window.settings(Settings::new().hidden(hidden)), self)
    }
}

/// A process can open only one window, so the calling test is run again in a new process, in which
/// this function plays the game and never returns. Call it first. Its result starts that process.
pub fn in_own_process(
    window: Window,
    game: impl Game + Draw<Canvas>,
) -> impl FnOnce(&dyn Fn(&str) -> Command) -> Watched {
    run_in_own_process(|| window.run(game).unwrap())
}

/// As [`in_own_process`], for a game that `play` starts in some other way.
pub fn run_in_own_process(play: impl FnOnce()) -> impl FnOnce(&dyn Fn(&str) -> Command) -> Watched {
    if std::env::var_os(ROLE).is_some() {
        play();
        std::process::exit(0);
    }
    |command| {
        let mut command = command(std::env::current_exe().unwrap().to_str().unwrap());
        command.args(["--ignored", "--nocapture"]).env(ROLE, "1");
        let program = Program::start(command.args(crate::only_this_test()));
        Watched { program, read: 0 }
    }
}

pub struct Watched {
    pub program: Program,
    /// How much of its output has been gone through.
    read: usize,
}

impl Watched {
    /// Waits for the next `text`, and returns what was printed before it.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        let before = wait_for(text, || {
            Some(self.program.output()[self.read..].split_once(text)?.0.to_owned())
        });
        self.read += before.len() + text.len();
        before
    }

    /// Waits for `count` more ticks, and returns what was printed meanwhile.
    #[track_caller]
    pub fn ticks(&mut self, count: usize) -> String {
        (0..count).map(|_| self.until("tick with")).collect()
    }

    /// Stops the process for two seconds, as a system's sleep does, and checks that the game does
    /// not make up for them.
    pub fn sleep(&mut self, meanwhile: impl FnOnce()) {
        self.program.signal("STOP");
        meanwhile();
        std::thread::sleep(Duration::from_secs(2));
        self.program.signal("CONT");
        let ticks = wait_for("a long frame", || {
            let mut ticks = 0;
            self.program.output()[self.read..].lines().find_map(|line| {
                ticks += usize::from(line.starts_with("tick"));
                let gap: u64 = line.strip_prefix("frame after ")?.parse().ok()?;
                Some(std::mem::take(&mut ticks)).filter(|_| gap >= 1900)
            })
        });
        assert!(ticks <= 16, "{ticks} ticks ran at once, which is more than the stall limit");
    }
}

impl Drop for Watched {
    /// The test's harness shows this if the test has failed.
    fn drop(&mut self) {
        let is_noise =
            |line: &str| ["tick", "frame", "draw", "Label"].iter().any(|it| line.starts_with(it));
        self.program.output().lines().filter(|it| !is_noise(it)).for_each(|it| println!("{it}"));
    }
}

/// Waits until the game's picture covers just this many pixels of the screen.
#[track_caller]
pub fn wait_for_area(screen: impl Fn() -> Picture, width: usize, height: usize) {
    wait_for(&format!("a picture of {width} by {height}"), || {
        let area = screen().pixels.iter().filter(|pixel| **pixel == PAPER).count();
        (area == width * height).then_some(())
    });
}

/// The error that a game prints when the first `library` that the loader finds is an empty file.
pub fn error_without(library: &str, mut game: Command) -> String {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(library);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(library), "").unwrap();
    let output = game.args(["--seconds", "1"]).env("LD_LIBRARY_PATH", folder).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}
