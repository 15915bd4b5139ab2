//! Plays the platformer on a harness.

mod player;
mod replays;
mod rules;
mod saves;
