//! The game's promises, each played through a real loop on a manual clock.

mod autopilot;
mod characters;
mod devices;
mod files;
mod hunt;
mod names;
mod picture;
mod program;
mod release_files;
mod replays;
mod saving;
mod screens;
mod session;
mod settings;
mod sound;
mod steering;
mod weather;
