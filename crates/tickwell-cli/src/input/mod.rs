//! `tickwell input`: shows what ticks receive.

mod devices;
mod draw;
mod lines;

use std::collections::VecDeque;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::PathBuf;

use tickwell::prelude::*;
use tickwell::{LoopOptions, MouseMode, Report};

use self::lines::{Line, Totals};
use crate::{bindings, ignore_broken_pipe};

/// How many of the latest events the window shows.
const SHOWN_EVENTS: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// Count the presses of the actions in this bindings file
    #[arg(long, value_name = "FILE")]
    bindings: Option<PathBuf>,
    /// Start with the mouse held, giving this kind of motion. F8 lets it go and takes it again
    #[arg(long, value_name = "MOTION")]
    relative: Option<Relative>,
    #[command(flatten)]
    options: LoopOptions,
}

#[derive(Clone, Copy, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
enum Relative {
    /// The device's own counts
    Raw,
    /// Pixels, sped up as the system's pointer is
    Accelerated,
}

struct Monitor {
    out: BufWriter<Stdout>,
    totals: Totals,
    latest: VecDeque<String>,
    actions: Actions<String>,
    /// The sum of all wheel notches so far.
    wheel: Vec2,
    relative: Option<Relative>,
    mouse: MouseMode,
    /// The mode that F8 changes to.
    other_mouse: MouseMode,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    // A replay brings its own bindings.
    let path = arguments.bindings.as_deref().filter(|_| arguments.options.replay.is_none());
    let bindings = path.map(bindings::read).transpose()?;
    let mut actions = Actions::new(bindings.unwrap_or_default());
    actions.while_typing = true;
    let monitor = Monitor {
        out: BufWriter::new(io::stdout()),
        totals: Totals::default(),
        latest: VecDeque::new(),
        actions,
        wheel: Vec2::ZERO,
        relative: arguments.relative,
        mouse: MouseMode::Pointer,
        other_mouse: MouseMode::Raw,
    };
    let window = Window::new("Tickwell input").canvas_size(draw::WIDTH, draw::HEIGHT);
    let window = arguments.bindings.iter().fold(window, Window::input_file);
    Ok(window.options(&arguments.options).run(monitor)?)
}

impl Monitor {
    fn print_events(&mut self, tick: u64, input: &Input) -> io::Result<()> {
        for timed in input.events() {
            let line = serde_json::to_string(&Line::new(tick, timed, input))?;
            writeln!(self.out, "{line}")?;
            self.latest.truncate(SHOWN_EVENTS - 1);
            self.latest.push_front(line);
        }
        self.out.flush()
    }
}

impl Game for Monitor {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.actions.bindings = cx.recorded(|| self.actions.bindings.clone())?;
        let (mouse, other_mouse) = match cx.recorded(|| self.relative)? {
            None => (MouseMode::Pointer, MouseMode::Raw),
            Some(Relative::Raw) => (MouseMode::Raw, MouseMode::Pointer),
            Some(Relative::Accelerated) => (MouseMode::Accelerated, MouseMode::Pointer),
        };
        self.mouse = mouse;
        self.other_mouse = other_mouse;
        self.totals = Totals::new(&self.actions.bindings);
        cx.set_text_entry(true);
        cx.set_mouse_mode(self.mouse);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.actions.update(tick.input());
        self.totals.add(tick.input(), &self.actions);
        self.wheel += tick.input().wheel();
        if tick.input().presses(Key::F8) % 2 == 1 {
            std::mem::swap(&mut self.mouse, &mut self.other_mouse);
            tick.set_mouse_mode(self.mouse);
        }
        if let Err(error) = self.print_events(tick.number(), tick.input()) {
            match ignore_broken_pipe(Err(error)) {
                Ok(()) => tick.exit(),
                Err(failure) => tick.fail(failure),
            }
        }
    }

    fn exit(&mut self, _: &mut Context<Self>, _: &Report) -> Result<(), Failure> {
        let line = serde_json::to_string(&self.totals)?;
        ignore_broken_pipe(writeln!(self.out, "{line}").and_then(|()| self.out.flush()))
    }

    fn checksum(&self) -> Option<u64> {
        tickwell::checksum(&self.totals)
    }
}
