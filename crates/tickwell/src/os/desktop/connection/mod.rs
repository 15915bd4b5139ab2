//! Runs winit's loop so that the loss of the display is an error, after which the game ends well.

mod application;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod other;
#[cfg(target_os = "linux")]
mod shared_application;
#[cfg(target_os = "linux")]
mod xlib_errors;

pub(crate) use application::Application;
#[cfg(not(target_os = "linux"))]
pub(crate) use other::{is_lost, run};
#[cfg(target_os = "linux")]
pub(crate) use {linux::run, xlib_errors::is_lost};
