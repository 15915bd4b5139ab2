//! The priority classes and levels, what they amount to on each system, and the error for a refusal.

use std::{fmt, io};

/// The priority of the whole process relative to other programs.
///
/// | class | Windows | Linux and macOS, against the starting niceness |
/// |---|---|---|
/// | `Idle` | idle | +19 |
/// | `BelowNormal` | below normal | +5 |
/// | `Normal` | normal | 0 |
/// | `AboveNormal` | above normal | −5 |
/// | `High` | high | −10 |
/// | `RealTime` | real-time | `SCHED_RR` on Linux, −20 on macOS |
///
/// A browser refuses every class and level but `Normal`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
)]
pub enum ProcessClass {
    /// Runs only when little else wants to.
    Idle,
    /// Gives way to other programs.
    BelowNormal,
    /// As the process was started.
    #[default]
    Normal,
    /// Ahead of other programs.
    AboveNormal,
    /// Well ahead of other programs.
    High,
    /// Ahead of everything, the desktop included.
    RealTime,
}

/// The priority of one thread within its process's class.
///
/// On Windows these are the levels of the same names. On Linux they add +19, +6, +3, 0, −3 and −6
/// to the class's niceness, and `TimeCritical` is `SCHED_FIFO`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
)]
pub enum ThreadPriority {
    /// Runs only when little else wants to.
    Idle,
    /// Well behind the other threads.
    Lowest,
    /// Behind the other threads.
    BelowNormal,
    /// The priority of the class itself.
    #[default]
    Normal,
    /// Ahead of the other threads.
    AboveNormal,
    /// Well ahead of the other threads.
    Highest,
    /// Runs whenever it is ready, for as long as it likes.
    TimeCritical,
}

/// Why a priority was not set. Nothing has changed, and the game can go on.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum PriorityError {
    /// The combination could starve the system.
    #[error("class {0:?} with a {1:?} thread can starve the system; Starvation::Risk allows it")]
    CouldStarve(ProcessClass, ThreadPriority),
    /// The system refused the change.
    #[error("the system refused the priority ({cause}); {remedy}")]
    Refused {
        /// What the system said.
        cause: io::Error,
        /// What would permit it.
        remedy: String,
    },
}

impl fmt::Debug for PriorityError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl ProcessClass {
    /// What this adds to the niceness on Unix.
    #[cfg(unix)]
    pub(super) fn niceness(self) -> i32 {
        [19, 5, 0, -5, -10, -20][self as usize]
    }
}

/// Windows' base priority, from 1 to 31.
#[cfg(any(windows, test))]
pub(super) fn base_priority(class: ProcessClass, level: ThreadPriority) -> u8 {
    let (lowest, highest) = if class == ProcessClass::RealTime { (16, 31) } else { (1, 15) };
    match level {
        ThreadPriority::Idle => lowest,
        ThreadPriority::TimeCritical => highest,
        _ => [4, 6, 8, 10, 13, 24][class as usize] + level as u8 - ThreadPriority::Normal as u8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base_priorities_are_those_of_windows() {
        let row = |class| ThreadPriority::ALL.map(|level| base_priority(class, level));
        assert_eq!(row(ProcessClass::Idle), [1, 2, 3, 4, 5, 6, 15]);
        assert_eq!(row(ProcessClass::AboveNormal), [1, 8, 9, 10, 11, 12, 15]);
        assert_eq!(row(ProcessClass::High), [1, 11, 12, 13, 14, 15, 15]);
        assert_eq!(row(ProcessClass::RealTime), [16, 22, 23, 24, 25, 26, 31]);
    }
}
