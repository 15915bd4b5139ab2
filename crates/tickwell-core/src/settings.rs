//! How a loop is set up.

use core::time::Duration;

use crate::input::Delivery;
use crate::pace::{FrameRate, Inactive, TickSync};
use crate::replay::{Header, Rules};
use crate::time::Rate;

/// The most ticks of run-ahead.
pub(crate) const MAX_RUN_AHEAD: u32 = 16;

/// How a loop runs. The defaults suit most games.
///
/// ```
/// use tickwell_core::{Inactive, Rate, Settings};
///
/// let settings = Settings::new().tick_rate(Rate::hz(120)).unfocused(Inactive::Pause);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Settings {
    tick_rate: Rate,
    delivery: Delivery,
    seed: Option<u64>,
    pub(crate) frame_rate: FrameRate,
    pub(crate) low_latency: bool,
    pub(crate) look_ahead: bool,
    pub(crate) prompt_releases: bool,
    pub(crate) run_ahead: u32,
    pub(crate) tick_sync: TickSync,
    pub(crate) unfocused: Inactive,
    pub(crate) hidden: Option<Inactive>,
    pub(crate) stall_limit: Duration,
    pub(crate) catch_up_limit: Duration,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) overlay: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tick_rate: Rate::hz(60),
            delivery: Delivery::default(),
            seed: None,
            frame_rate: FrameRate::default(),
            low_latency: false,
            look_ahead: true,
            prompt_releases: false,
            run_ahead: 0,
            tick_sync: TickSync::InPhase,
            unfocused: Inactive::Run,
            hidden: None,
            stall_limit: Duration::from_millis(250),
            catch_up_limit: Duration::from_millis(50),
            time_limit: None,
            overlay: false,
        }
    }
}

impl Settings {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ticks a second. The default is 60.
    pub fn tick_rate(self, tick_rate: Rate) -> Self {
        Self { tick_rate, ..self }
    }

    /// How often frames come. The default is the display's rate.
    pub fn frame_rate(self, frame_rate: impl Into<FrameRate>) -> Self {
        Self { frame_rate: frame_rate.into(), ..self }
    }

    /// Starts each frame as late before its vblank as its predicted cost allows, so that it shows
    /// fresher input. It needs a rate that follows the display, and vblank times. It is off by
    /// default, because a frame that costs far more than those before it then misses its vblank.
    ///
    /// A frame starts its predicted cost, plus 3.2 mean deviations, plus 0.3 ms before its picture
    /// is needed. The loop gives up two refreshes to empty a queue of pictures that has filled.
    ///
    /// A compositor needs the picture early, as Weston does by 7 ms. The loop learns that lead from
    /// pictures that are shown late, and now and then tries a shorter one, which can cost a frame.
    /// It hears of late pictures from Wayland, from a blocking present with a queue of one or two,
    /// or from `Loop::picture_shown`. The canvas on X11, Windows and macOS hears nothing, and
    /// allows no lead.
    pub fn low_latency(self, low_latency: bool) -> Self {
        Self { low_latency, ..self }
    }

    /// Whether a game that has declared its [`State`](crate::State) starts with
    /// [look-ahead](crate::Context::set_look_ahead) on, as it does by default. This changes only the
    /// picture, which is up to a tick older without it. With [`Delivery::NextTick`] it also delays releases.
    pub fn look_ahead(self, look_ahead: bool) -> Self {
        Self { look_ahead, ..self }
    }

    /// Gives each release to the tick that it was made in, at its exact moment, as a rhythm game needs.
    ///
    /// By default, in a game that declares its state or calls `set_look_ahead`, a key or a gamepad's button that is
    /// down for a part of a tick is down for all of it. Its release comes as the next tick begins, and
    /// so does the move of a stick or a trigger towards its rest. Modifiers, mouse buttons and touches never wait.
    ///
    /// With prompt releases, look-ahead has to take back up to a tick of movement when a key comes up.
    pub fn prompt_releases(self, prompt_releases: bool) -> Self {
        Self { prompt_releases, ..self }
    }

    /// Starts a game that has declared its [`State`](crate::State) with so many ticks of
    /// [run-ahead](crate::Context::set_run_ahead), up to 16.
    pub fn run_ahead(self, ticks: u32) -> Self {
        Self { run_ahead: ticks.min(MAX_RUN_AHEAD), ..self }
    }

    /// How ticks are fitted to a display that has their rate, or nearly so. By default they are kept in
    /// phase with it.
    pub fn tick_sync(self, tick_sync: TickSync) -> Self {
        Self { tick_sync, ..self }
    }

    /// Which tick an event goes to. By default it goes by its timestamp.
    pub fn delivery(self, delivery: Delivery) -> Self {
        Self { delivery, ..self }
    }

    /// What happens without focus. By default the game runs on, since it can still be seen.
    pub fn unfocused(self, unfocused: Inactive) -> Self {
        Self { unfocused, ..self }
    }

    /// What happens while the window is minimised or wholly covered. By default the game pauses.
    /// A hidden window is not drawn, whatever the policy.
    ///
    /// A window on another workspace is hidden too, where the platform tells. If the window also
    /// lacks focus, the stricter of the two policies applies.
    pub fn hidden(self, hidden: Inactive) -> Self {
        Self { hidden: Some(hidden), ..self }
    }

    /// The most real time that one frame turns into game time; the rest is dropped and reported.
    ///
    /// The default of 250 ms rides out a hitch, but does not replay a breakpoint or a night's
    /// sleep. It is applied before the speed, and is never less than two frames at the set rate.
    ///
    /// Events that are made in dropped time go to the next tick. While the system sleeps, the clock
    /// stands still on Linux and macOS. On Windows it goes on, and the sleep counts as a stall. If
    /// the clock steps back, no time passes.
    pub fn stall_limit(self, stall_limit: Duration) -> Self {
        Self { stall_limit, ..self }
    }

    /// The real time after which a frame starts no more ticks. The ticks still owed are tried once
    /// more in the next frame, and then dropped and reported.
    ///
    /// The default of 50 ms keeps input and drawing alive when ticks cost more than they cover.
    /// It is never less than one frame at the set rate. Real-time timers get half as much again.
    pub fn catch_up_limit(self, catch_up_limit: Duration) -> Self {
        Self { catch_up_limit, ..self }
    }

    /// Ends the loop cleanly after this much real time, paused or not.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Asks for timing figures on top of the game, and keeps five keys from it: F3 hides and shows
    /// the figures, F6 pauses, F7 steps by a tick, and F8 and F9 halve and double the speed. A
    /// replay always has these keys.
    pub fn overlay(self, overlay: bool) -> Self {
        Self { overlay, ..self }
    }

    /// The seed of the game's random numbers. Without one, a host picks a new seed for each run,
    /// and a bare [`Loop`](crate::host::Loop) uses 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets the seed, unless it has been set. This is for hosts.
    pub fn or_seed(self, seed: u64) -> Self {
        Self { seed: self.seed.or(Some(seed)), ..self }
    }

    /// Sets the policy for a hidden window, unless it has been set. This is for hosts.
    pub fn or_hidden(self, hidden: Inactive) -> Self {
        Self { hidden: self.hidden.or(Some(hidden)), ..self }
    }

    /// For an online game, for which other machines would have to wait.
    pub(crate) fn never_resting(self) -> Self {
        let frame_rate = self.frame_rate.never_resting();
        self.frame_rate(frame_rate).unfocused(Inactive::Run).hidden(Inactive::Run)
    }

    pub(crate) fn header(&self) -> Header {
        Header {
            seed: self.seed.unwrap_or(0),
            tick_rate: self.tick_rate,
            delivery: self.delivery,
            rules: Rules::CURRENT,
        }
    }
}
