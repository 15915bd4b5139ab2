//! The channel on which the input, output and signal threads send events to the loop's thread.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use tickwell::RealInstant;

/// How many events the channel holds. When it is full the input thread blocks, and further input
/// stays in the terminal's own buffer.
pub const CAPACITY: usize = 1024;

#[derive(Debug)]
pub enum HostEvent {
    Input(RealInstant, crossterm::event::Event),
    /// A `tickwell::Sender` or a worker has something for the game.
    Wake,
    #[cfg_attr(windows, expect(dead_code))]
    Resized,
    /// The process was asked to suspend itself (SIGTSTP).
    #[cfg_attr(windows, expect(dead_code))]
    Suspend,
    /// The shell or a panic message has used the terminal, so it must be set up again.
    Reacquire,
    /// The terminal is gone, as when its window closes or an SSH link drops.
    HungUp,
}

pub type EventSender = SyncSender<HostEvent>;

pub fn new() -> (EventSender, Receiver<HostEvent>) {
    sync_channel(CAPACITY)
}
