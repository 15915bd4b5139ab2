//! Clocks and sleeping on macOS and the BSDs.

// According to Apple's Technical Note 2169, no other call wakes more precisely than a plain sleep.
// `Waiter` measures how much it oversleeps, and makes a long one in steps.
pub use std::thread::sleep;

pub use super::posix::{
    ClockSource, Interrupts, exceeds_file_size_limit, processor_time, survive_file_size_limit,
};

/// The clocks to try, best first. On Apple's systems `CLOCK_MONOTONIC` counts only microseconds.
pub const CLOCK_SOURCES: [ClockSource; 2] = [
    #[cfg(target_vendor = "apple")]
    ClockSource { name: "CLOCK_UPTIME_RAW", id: libc::CLOCK_UPTIME_RAW },
    ClockSource { name: "CLOCK_MONOTONIC", id: libc::CLOCK_MONOTONIC },
    #[cfg(not(target_vendor = "apple"))]
    ClockSource { name: "CLOCK_REALTIME", id: libc::CLOCK_REALTIME },
];
