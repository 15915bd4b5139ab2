//! `tickwell input`: shows what ticks receive.

mod lines;
mod picture;

use std::collections::VecDeque;
use std::io::{self, BufWriter, Stdout, Write};

use tickwell::prelude::*;
use tickwell::{LoopOptions, Report};

use self::lines::{Line, Totals};
use crate::unless_closed;

/// How many of the latest events the window shows.
const SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    options: LoopOptions,
}

struct Monitor {
    out: BufWriter<Stdout>,
    totals: Totals,
    latest: VecDeque<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let out = BufWriter::new(io::stdout());
    let monitor = Monitor { out, totals: Totals::default(), latest: VecDeque::new() };
    let window = Window::new("Tickwell input").canvas_size(picture::WIDTH, picture::HEIGHT);
    Ok(window.options(&arguments.options).run(monitor)?)
}

impl Monitor {
    fn print_events(&mut self, tick: u64, input: &Input) -> io::Result<()> {
        for timed in input.events() {
            let line = serde_json::to_string(&Line::new(tick, timed))?;
            writeln!(self.out, "{line}")?;
            self.latest.truncate(SHOWN - 1);
            self.latest.push_front(line);
        }
        self.out.flush()
    }
}

impl Game for Monitor {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_text_entry(true);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.totals.add(tick.input());
        if let Err(error) = self.print_events(tick.number(), tick.input()) {
            match unless_closed(Err(error)) {
                Ok(()) => tick.exit(),
                Err(failure) => tick.fail(failure),
            }
        }
    }

    fn exit(&mut self, _: &mut Context<Self>, _: &Report) -> Result<(), Failure> {
        let line = serde_json::to_string(&self.totals)?;
        unless_closed(writeln!(self.out, "{line}").and_then(|()| self.out.flush()))
    }
}
