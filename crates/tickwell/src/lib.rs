//! The loop under a game: time, input, tasks and the window, with any renderer on top.
//!
//! Implement [`Game`] for your state and [`Draw`] for your target, and hand it to a host: a
//! `Window`, or [`Headless`].
//!
//! A **tick** is a fixed step of the game. A **frame** is one pass of the loop. A **host** feeds the
//! loop and waits. **Game time** can be paused and scaled, and **real time** cannot.
//!
//! The rest is grouped by topic. A topic's names also work at the root, so [`time::Rate`] is
//! `tickwell::Rate` too, and [`prelude`] has those that nearly every game uses.
//!
//! | feature | what it adds |
//! |---|---|
//! | `canvas` (default) | `window`, and `Canvas` to draw on |
//! | `window` | `Window`, for a `Renderer` of your own |
//! | `winit-0-30` | `window`, and `winit_0_30`: for egui, or a winit loop of your own |
//! | `timestamps` | `host::Timestamps`: the times of presses, in a window that an engine owns |
//! | `miniquad-0-4` | `miniquad_0_4`: for the loop inside macroquad's |
//! | `png` | `Sprite::from_png` |
//! | `files` | `BindingsFile`, and reading and writing other files that people edit |
//! | `gamepad` | gamepads in a window; on Linux it needs `libudev-dev` to build |
//! | `xinput` | on Windows, gamepads through XInput instead, which needs no window |
//! | `glam`, `mint` | those crates' vectors and quaternions blend, and convert to and from [`Vec2`] |
//! | `clap` | `LoopOptions`: `--fps`, `--seconds`, `--report` and the rest |
//! | `tracing` | frames, ticks and tasks as `tracing` spans, for Tracy and its like |
//!
//! For Tracy, install the `TracyLayer` of the `tracing-tracy` crate before the game runs. Let it
//! have the `DEBUG` events of the target `tickwell`, which mark the ends of frames.

#[cfg(feature = "canvas")]
pub mod canvas;
mod error;
mod figures;
#[cfg(feature = "files")]
pub mod files;
pub mod host;
mod links;
#[cfg(feature = "miniquad-0-4")]
pub mod miniquad_0_4;
mod os;
mod overlay;
mod periodic;
pub mod priority;
mod replace;
mod save_check;
mod store;
#[cfg(all(feature = "winit-0-30", not(target_family = "wasm")))]
pub mod winit_0_30;

pub use error::{Error, Result, Stopped};
#[cfg(feature = "clap")]
pub use host::options::LoopOptions;
pub use host::renderer::{PictureTiming, Renderer};
pub use host::{headless::Headless, mailbox::Sender, setup::Host};
#[cfg(feature = "window")]
pub use host::{window::Window, window_system::Surface};
#[doc(no_inline)]
pub use tickwell_core::*;
#[doc(inline)]
pub use tickwell_core::{
    Context, Failure, Flow, FrameContext, Game, Message, SendError, Settings, Simulation, State,
    States, Tick, audio, draw, math, saved,
};

// Each topic's names are at the root too.
#[cfg(feature = "canvas")]
#[doc(no_inline)]
pub use self::canvas::*;
#[cfg(feature = "files")]
#[doc(no_inline)]
pub use self::files::*;
// The core has a `Limiter` too, which this one must hide.
#[doc(no_inline)]
pub use self::pace::Limiter;
#[doc(no_inline)]
pub use self::{priority::*, replay::*, stats::*, testing::*, time::*};

/// The keyboard, the mouse, touches and gamepads.
///
/// A tick or a frame reads what the player did from its [`Input`], which is built from an ordered
/// list of [`Event`]s. To let players choose their own keys, map [`Bindings`] to [`Actions`].
pub mod input {
    pub use tickwell_core::input::*;
    pub use tickwell_core::{MouseMode, Rumble};
}

/// How often frames run, and how they line up with the display and with ticks.
///
/// Choose a [`FrameRate`] in the game's [`Settings`], and say with [`Inactive`] what the loop does
/// while the window is hidden or has no focus. A loop of your own can wait with a [`Limiter`].
pub mod pace {
    pub use tickwell_core::pace::*;

    /// A frame limiter for a loop of your own, as exact as the hosts' pacing.
    ///
    /// ```
    /// let mut limiter = tickwell::Limiter::new(tickwell::Rate::hz(240));
    /// for _frame in 0..3 {
    ///     limiter.wait();
    /// }
    /// ```
    pub type Limiter = tickwell_core::Limiter<crate::SystemClock>;
}

/// Recording a run, and playing it back exactly.
///
/// [`Host::record`] writes a recording and [`Host::replay`] plays one. A [`CrashRecording`] keeps the
/// last part of a run in memory, and writes it if the game panics.
pub mod replay {
    pub use tickwell_core::Unrecorded;
    pub use tickwell_core::replay::*;

    pub use crate::host::crash_recording::CrashRecording;
}

/// Saving, loading and rewinding.
///
/// A game says once what its state is, with a [`State`]. It can then call [`Context::save`],
/// [`Context::load_save`] and [`Context::rewind`] from any hook. The loop keeps the history and the saves.
pub mod state {
    pub use tickwell_core::state::*;
    pub use tickwell_core::{Request, Snapshot};
}

/// What the loop measures about itself.
///
/// A [`Report`] covers the whole run, and a [`FrameReport`] covers one frame. [`Figures`] has the
/// numbers that the overlay shows, for an overlay of your own.
pub mod stats {
    pub use tickwell_core::stats::*;

    pub use crate::figures::{Figures, Percentiles, TaskFigures};
}

/// Timers, scripts, tasks that run in each frame, and background jobs.
///
/// Start each of them through the [`Context`]. A [`Schedule`] says when a timer fires, a [`Script`] is
/// a sequence of steps in game time, a [`FrameTask`] can yield when frames are busy, and a [`Job`] is
/// work that takes many frames.
pub mod tasks {
    pub use tickwell_core::tasks::*;
    pub use tickwell_core::{Due, FrameTask, LostJob, Script, TaskId};
}

/// Tests that play a game with no window and no waiting.
///
/// A [`Harness`] presses keys and advances time. [`check_determinism`] plays the same input in
/// several ways, and [`check_saves`] loads the saves of earlier releases. A [`Search`] plays the game by
/// itself, to finish it and to find its bugs.
pub mod testing {
    pub use tickwell_core::testing::*;
    pub use tickwell_search::{Bug, Effort, Findings, Route, Screenshot, Search};

    pub use crate::save_check::check_saves;
}

/// Instants, rates and speeds, all kept as integers so that time never drifts.
///
/// A [`RealInstant`] is read from a [`Clock`], such as the [`SystemClock`]. A [`GameInstant`] follows
/// the game's pauses and its [`Speed`]. A [`Rate`] says exactly how often something happens, and
/// [`Periodic`] calls a function at such a rate on a thread of its own.
pub mod time {
    pub use tickwell_core::time::*;

    pub use crate::os::SystemClock;
    pub use crate::periodic::{Beat, Beats, Periodic};
}

/// The names that nearly every game uses.
pub mod prelude {
    #[cfg(feature = "window")]
    pub use crate::Window;
    pub use crate::{
        Actions, Bindings, Button, Context, Draw, Event, Failure, Frame, FrameContext, FrameRate,
        FrameTask, Game, Headless, Host, Inactive, Input, Interpolated, Key, MouseButton, Progress,
        Rate, Schedule, Settings, Speed, State, Tick, Vec2,
    };
    #[cfg(feature = "canvas")]
    pub use crate::{Align, Canvas, Color, Sprite, SpriteStyle, TextStyle};
}
