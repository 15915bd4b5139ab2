//! Matches on a simulated link, and on UDP ports of this machine.

mod blending;
mod desyncs;
mod ending;
mod hooks;
mod input;
mod pace;
mod recordings;
mod starting;
mod tally;
mod tasks;
mod udp;
