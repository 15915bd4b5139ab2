//! The loop under a game: time, input, tasks and the window, with any renderer on top.
//!
//! Implement [`Game`] for your state and [`Draw`] for your target, and hand it to a host: a
//! `Window`, or [`Headless`].
//!
//! A **tick** is a fixed step of the game. A **frame** is one pass of the loop. A **host** feeds the
//! loop and waits. **Game time** can be paused and scaled, and **real time** cannot.
//!
//! | feature | what it adds |
//! |---|---|
//! | `canvas` (default) | `window`, and `Canvas` to draw on |
//! | `window` | `Window`, for a `Renderer` of your own |
//! | `winit-0-30` | `window`, and `winit_0_30`: for egui, or a winit loop of your own |
//! | `miniquad-0-4` | `miniquad_0_4`: for the loop inside macroquad's |
//! | `png` | `Sprite::from_png` |
//! | `files` | `SaveFile`, `BindingsFile`, and reading and writing other files that people edit |
//! | `gamepad` | gamepads in a window; on Linux it needs `libudev-dev` to build |
//! | `xinput` | on Windows, gamepads through XInput instead, which needs no window |
//! | `glam`, `mint` | those crates' vectors and quaternions blend, and convert to and from [`Vec2`] |
//! | `clap` | `LoopOptions`: `--fps`, `--seconds`, `--report` and the rest |
//! | `tracing` | frames, ticks and tasks as `tracing` spans, for Tracy and its like |

#[cfg(feature = "canvas")]
mod canvas;
mod error;
mod figures;
#[cfg(feature = "files")]
mod files;
pub mod host;
mod links;
#[cfg(feature = "miniquad-0-4")]
pub mod miniquad_0_4;
mod os;
mod periodic;
mod priority;
mod replace;
#[cfg(all(feature = "winit-0-30", not(target_family = "wasm")))]
pub mod winit_0_30;

#[cfg(feature = "canvas")]
pub use canvas::*;
pub use error::{Error, Result, Stopped};
pub use figures::{Figures, Percentiles, TaskFigures};
#[cfg(feature = "files")]
pub use files::*;
pub use host::crash_recording::CrashRecording;
#[cfg(feature = "clap")]
pub use host::options::LoopOptions;
pub use host::{headless::Headless, mailbox::Sender, renderer::Renderer, setup::Host};
#[cfg(feature = "window")]
pub use host::{window::Window, window_system::Surface};
pub use os::SystemClock;
pub use periodic::{Beat, Beats, Periodic};
pub use priority::{Boost, PriorityError, ProcessClass, Starvation, ThreadPriority};
pub use tickwell_core::*;

/// A frame limiter for a loop of your own, as exact as the hosts' pacing.
///
/// ```
/// let mut limiter = tickwell::Limiter::new(tickwell::Rate::hz(240));
/// for _frame in 0..3 {
///     limiter.wait();
/// }
/// ```
pub type Limiter = tickwell_core::Limiter<SystemClock>;

/// The names that nearly every game uses.
pub mod prelude {
    #[cfg(feature = "window")]
    pub use crate::Window;
    pub use crate::{
        Actions, Bindings, Button, Context, Draw, Event, Failure, Frame, FrameContext, FrameRate,
        FrameTask, Game, Headless, Host, Inactive, Input, Interpolated, Key, MouseButton, Progress,
        Rate, Schedule, Settings, Speed, Tick, Vec2,
    };
    #[cfg(feature = "canvas")]
    pub use crate::{Align, Canvas, Color, Sprite, SpriteStyle, TextStyle};
}
