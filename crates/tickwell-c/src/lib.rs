//! Tickwell for C and C++. `include/tickwell.h` documents each function, and `cargo xtask c` builds
//! the libraries.
//!
//! A C game keeps its own loop, and asks for each tick with `tw_tick`. Tickwell's loop calls its game
//! instead. So that loop runs as a coroutine, the *engine*, which is suspended whenever the C *program* is
//! to take a *turn*: a tick, a task or a picture. The program always runs on its own stack.
//!
//! The engine keeps the state as an *image*, a copy of the declared memory. Before each turn the image is
//! written to that memory, and after it the memory is read again. A turn is thus plain data, which the
//! search can send to another process.

#![allow(unsafe_code, reason = "this crate is the border to C")]

mod abi;
mod arguments;
mod buttons;
mod crash;
mod engine;
mod error;
mod game;
mod held_saves;
mod memory;
mod names;
mod os;
mod overlay;
mod plan;
mod program;
mod request;
mod search;
mod session;
mod turn;
mod view;
