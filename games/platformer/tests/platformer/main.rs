//! Plays the platformer on a harness.

mod player;
mod replays;
mod rules;
mod saves;
#[cfg(target_os = "linux")]
mod web;
