//! The game's promises, each played through a real loop on a manual clock.

mod autopilot;
mod hunt;
mod picture;
mod screens;
mod session;
mod steering;
mod weather;
