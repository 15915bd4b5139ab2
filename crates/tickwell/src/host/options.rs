//! The command-line options that any game can offer.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tickwell_core::{FrameRate, Inactive, Rate, Settings, Speed};

use super::run::RunPlan;

/// Beyond this, a rate typed by hand is surely a slip.
const HIGHEST_RATE: Rate = Rate::hz(1_000_000);

/// The loop's options, to flatten into a game's own and hand to a host.
///
/// ```no_run
/// use clap::Parser;
/// use tickwell::Host;
/// # struct Server;
/// # impl tickwell::Game for Server {}
///
/// #[derive(Parser)]
/// struct Arguments {
///     #[command(flatten)]
///     options: tickwell::LoopOptions,
/// }
///
/// tickwell::Headless::new().options(&Arguments::parse().options).run(Server)?;
/// # Ok::<(), tickwell::Error>(())
/// ```
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Loop options")]
#[non_exhaustive]
pub struct LoopOptions {
    /// Frames a second: a number such as 59.94, or display, uncapped or on-demand
    #[arg(long, value_name = "RATE", value_parser = frame_rate, allow_negative_numbers = true)]
    pub fps: Option<FrameRate>,
    /// Ticks a second
    #[arg(long, value_name = "N", value_parser = rate, allow_negative_numbers = true)]
    pub tick_rate: Option<Rate>,
    /// What happens while the window has no focus
    #[arg(long, value_name = "POLICY", value_parser = policy(), ignore_case = true)]
    pub unfocused: Option<Inactive>,
    /// What happens while the window is minimised or covered
    #[arg(long, value_name = "POLICY", value_parser = policy(), ignore_case = true)]
    pub hidden: Option<Inactive>,
    /// End after this many seconds of real time, also while paused
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    pub seconds: Option<Duration>,
    /// Run in real time with no window
    #[arg(long)]
    pub headless: bool,
    /// The seed of the game's random numbers
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Write the timing of the run to this file, as JSON, at exit
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Record the run to this file. It holds all input, typed text included
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Replay a recording, with its seed and tick rate; with --headless, at full speed
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Hurry the replay to this tick, and pause there; with --headless, end there
    #[arg(long, value_name = "TICK", requires = "replay")]
    pub run_to: Option<u64>,
    /// Go on replaying where the game differs from the recorded one
    #[arg(long, requires = "replay")]
    pub ignore_checksums: bool,
    /// Write the game's state to this file at exit, a field to a line
    #[arg(long, value_name = "FILE")]
    pub dump_state: Option<PathBuf>,
    /// How fast the game or the replay runs, such as 0.25 or 4
    #[arg(long, value_name = "FACTOR", value_parser = speed, allow_negative_numbers = true)]
    pub speed: Option<Speed>,
    /// Write a trace to this file, for Perfetto and for `tickwell report`
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Show timing figures. F3 hides them, F6 pauses, F7 steps, F8 and F9 change the speed
    #[arg(long)]
    pub overlay: bool,
}

impl LoopOptions {
    /// Puts those that were given in place of what the program chose.
    pub(super) fn apply(self, plan: &mut RunPlan) {
        plan.settings = self.change(std::mem::take(&mut plan.settings));
        plan.shows_overlay |= self.overlay;
        plan.speed = self.speed;
        plan.run_to = self.run_to;
        plan.ignores_checksums |= self.ignore_checksums;
        let files = &mut plan.files;
        files.state = self.dump_state;
        files.report = self.report;
        files.record = self.record.or(files.record.take());
        files.replay = self.replay.or(files.replay.take());
        files.trace = self.trace.or(files.trace.take());
    }

    fn change(&self, settings: Settings) -> Settings {
        fn with<T>(
            settings: Settings,
            value: Option<T>,
            set: fn(Settings, T) -> Settings,
        ) -> Settings {
            value.into_iter().fold(settings, set)
        }
        let settings = with(settings, self.fps, Settings::frame_rate);
        let settings = with(settings, self.tick_rate, Settings::tick_rate);
        let settings = with(settings, self.unfocused, Settings::unfocused);
        let settings = with(settings, self.hidden, Settings::hidden);
        let settings = with(settings, self.seconds, Settings::time_limit);
        with(settings, self.seed, Settings::seed)
    }
}

fn rate(text: &str) -> Result<Rate, &'static str> {
    let rate = text.parse().ok().filter(|rate| *rate <= HIGHEST_RATE);
    rate.ok_or("give a number above 0 and up to 1000000, such as 60, 59.94 or 60000/1001")
}

fn frame_rate(text: &str) -> Result<FrameRate, String> {
    match text.trim().to_ascii_lowercase().as_str() {
        "display" => Ok(FrameRate::Display),
        "uncapped" => Ok(FrameRate::Uncapped),
        "on-demand" => Ok(FrameRate::OnDemand),
        number => rate(number)
            .map(FrameRate::Fixed)
            .map_err(|advice| format!("{advice}; or display, uncapped or on-demand")),
    }
}

fn policy() -> impl TypedValueParser<Value = Inactive> {
    const POLICIES: [(&str, Inactive); 3] =
        [("run", Inactive::Run), ("throttle", Inactive::Throttle), ("pause", Inactive::Pause)];
    PossibleValuesParser::new(POLICIES.map(|(name, _)| name)).try_map(|text| {
        let found = POLICIES.into_iter().find(|(name, _)| text.eq_ignore_ascii_case(name));
        found.map(|(_, policy)| policy).ok_or("give run, throttle or pause")
    })
}

fn speed(text: &str) -> Result<Speed, &'static str> {
    let speed = text.trim().parse().ok().and_then(|factor| Speed::new(factor).ok());
    speed.ok_or("give a number from 0 to 1000000, such as 0.25 or 4")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().and_then(|s| Duration::try_from_secs_f64(s).ok());
    seconds.ok_or("give a number of seconds that is 0 or more, such as 5 or 0.5")
}
