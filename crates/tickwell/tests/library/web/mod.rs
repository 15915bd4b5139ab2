//! The web host, in Chromium, Firefox and WebKit. `cargo xtask web --test` builds the probe that these play.

mod chromium;
mod frames;
mod gamepads;
mod input;
mod recordings;
mod saving;
