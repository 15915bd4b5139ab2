//! The tests that need the archives, and SDL, raylib, valgrind or Wine.

mod crashes;
mod game;
mod packaging;
mod scripted;
mod search;
mod state;
mod window;
mod wine;
