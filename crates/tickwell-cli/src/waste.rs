//! `tickwell waste`: loads the machine for timing trials, and says what it really used.

mod load;
mod machine;

use std::io::{self, Write};
use std::thread;
use std::time::{Duration, Instant};

use clap::value_parser;
use indicatif::ProgressBar;
use tickwell::{Context, Failure, FrameContext, Game, Headless, Host, Rate, Settings};

use load::LoadThreads;

const MAX_THREADS: u16 = 1024;
const MAX_MIB: usize = 16_384;
/// How often the status is printed when standard error is not a terminal.
const PLAIN_PERIOD: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Arguments {
    /// Busy threads, up to 1024 [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,
    /// The share of each 100 ms for which they are busy, from 1 to 100
    #[arg(long, value_name = "PERCENT", default_value_t = 100, value_parser = value_parser!(u8).range(1..=100))]
    duty: u8,
    /// Memory to fill, free and fill again: up to 16384, and half of what is available
    #[arg(long, value_name = "MIB", default_value = "0", value_parser = mebibytes)]
    memory: usize,
    /// End after this long
    #[arg(long, value_name = "S", default_value = "60", value_parser = seconds)]
    seconds: Duration,
    /// Go on until Ctrl-C or SIGTERM
    #[arg(long, conflicts_with = "seconds")]
    forever: bool,
}

fn mebibytes(text: &str) -> Result<usize, String> {
    let asked = text.parse().ok().filter(|&asked| asked <= MAX_MIB);
    let asked = asked.ok_or_else(|| format!("give a whole number of MiB from 0 to {MAX_MIB}"))?;
    match machine::available_mib().map(|available| available / 2) {
        Some(half) if asked as u64 > half => {
            Err(format!("that is over half of the available memory: ask for {half} or less"))
        }
        _ => Ok(asked),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let span = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    span.filter(|span| !span.is_zero()).ok_or("give a number of seconds above 0, or use --forever")
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = arguments.threads.map_or(cores.min(MAX_THREADS.into()), usize::from);
    let limit = (!arguments.forever).then_some(arguments.seconds);
    let load = LoadThreads::spawn(threads, arguments.duty, arguments.memory)?;
    let description = format!("threads: {threads}, duty: {}%", arguments.duty);
    let waste = Waste {
        load,
        description,
        limit,
        began: Instant::now(),
        line: None,
        next_plain: Duration::ZERO,
    };
    let settings = Settings::new().tick_rate(Rate::hz(10));
    let settings = limit.into_iter().fold(settings, Settings::time_limit);
    let (mut waste, _) = Headless::new().settings(settings).run(waste)?;
    let stopped = waste.load.stop();
    waste.line.iter().for_each(ProgressBar::finish_and_clear);
    crate::ignore_broken_pipe(writeln!(io::stdout(), "Wasted {}", waste.usage()))?;
    stopped
}

/// The load runs as a game, because the loop provides a time limit and a clean exit on a signal.
struct Waste {
    load: LoadThreads,
    description: String,
    limit: Option<Duration>,
    began: Instant,
    /// The live status line, where standard error is a terminal.
    line: Option<ProgressBar>,
    next_plain: Duration,
}

impl Waste {
    fn usage(&self) -> String {
        let seconds = self.began.elapsed().as_secs_f64();
        let processor = machine::processor_time().map_or("unknown".into(), |time| {
            let time = time.as_secs_f64();
            format!("{time:.2} s ({:.0}% of a core)", 100.0 * time / seconds.max(0.01))
        });
        let (held, written) = self.load.mebibytes();
        format!(
            "{seconds:.1} s, {}, processor: {processor}, memory: {held} MiB ({written} written)",
            self.description
        )
    }
}

impl Game for Waste {
    fn start(&mut self, _: &mut Context<Self>) -> Result<(), Failure> {
        self.line = Some(ProgressBar::new_spinner()).filter(|line| !line.is_hidden());
        self.began = Instant::now();
        self.load.begin(self.began, self.limit);
        Ok(())
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        if self.load.has_stopped() {
            frame.exit();
        } else if let Some(line) = &self.line {
            line.set_message(self.usage());
        } else if self.began.elapsed() >= self.next_plain {
            self.next_plain = self.began.elapsed() + PLAIN_PERIOD;
            // A failed write is ignored, so that the load goes on if the reader of its status goes
            // away.
            let _ = writeln!(io::stderr(), "Wasting: {}", self.usage());
        }
    }
}
