//! The duel: its rules, and its program over UDP, in windows and in a room.

mod program;
#[cfg(target_os = "linux")]
mod room;
mod rules;
mod udp;
#[cfg(target_os = "linux")]
mod window;
