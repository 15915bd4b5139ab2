//! The web host, in headless Chromium. `cargo xtask web --test` builds the probe that these play.

mod frames;
mod input;
mod saving;
