//! The three priorities that a player can choose, and asking the system for them.

use std::fmt;

use serde::{Deserialize, Serialize};
use tickwell::{Periodic, PriorityError, ProcessClass, Starvation, ThreadPriority};

/// The process or thread that a priority applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PriorityTarget {
    /// The whole program.
    Process,
    /// The thread of the loop.
    MainThread,
    /// The thread that moves the cloud.
    CloudThread,
}

/// A level for one [`PriorityTarget`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Priority {
    Process(ProcessClass),
    MainThread(ThreadPriority),
    CloudThread(ThreadPriority),
}

/// A level for each [`PriorityTarget`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Priorities {
    pub process: ProcessClass,
    pub main_thread: ThreadPriority,
    pub cloud_thread: ThreadPriority,
}

/// The result of asking the system for a priority.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum PriorityResult {
    Granted,
    CouldStarve,
    /// The cause and the remedy.
    Refused(String),
}

impl PriorityTarget {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Process, Self::MainThread, Self::CloudThread];

    /// The levels that it can be given, highest first.
    pub fn levels(self) -> Vec<Priority> {
        let threads = ThreadPriority::ALL.into_iter().rev();
        match self {
            Self::Process => ProcessClass::ALL.into_iter().rev().map(Priority::Process).collect(),
            Self::MainThread => threads.map(Priority::MainThread).collect(),
            Self::CloudThread => threads.map(Priority::CloudThread).collect(),
        }
    }
}

impl Priority {
    /// What it applies to.
    pub fn target(self) -> PriorityTarget {
        match self {
            Self::Process(_) => PriorityTarget::Process,
            Self::MainThread(_) => PriorityTarget::MainThread,
            Self::CloudThread(_) => PriorityTarget::CloudThread,
        }
    }

    /// Whether it is above normal, so that even a fresh process may need a permission for it.
    pub(crate) fn is_raised(self) -> bool {
        match self {
            Self::Process(class) => class > ProcessClass::Normal,
            Self::MainThread(level) | Self::CloudThread(level) => level > ThreadPriority::Normal,
        }
    }

    /// Asks the system. This must be called on the main thread.
    pub(crate) fn request(
        self,
        starvation: Starvation,
        cloud: Option<&Periodic>,
    ) -> PriorityResult {
        let result = match (self, cloud) {
            (Self::Process(class), _) => class.set(starvation),
            (Self::MainThread(level), _) => level.set(starvation),
            (Self::CloudThread(level), Some(cloud)) => cloud.set_priority(level, starvation),
            (Self::CloudThread(_), None) => {
                return PriorityResult::Refused(
                    "the cloud has no thread; start the game again".into(),
                );
            }
        };
        match result {
            Ok(()) => PriorityResult::Granted,
            Err(PriorityError::CouldStarve(..)) => PriorityResult::CouldStarve,
            Err(refusal) => PriorityResult::Refused(refusal.to_string()),
        }
    }
}

impl Priorities {
    /// The level of one target.
    pub fn of(self, target: PriorityTarget) -> Priority {
        match target {
            PriorityTarget::Process => Priority::Process(self.process),
            PriorityTarget::MainThread => Priority::MainThread(self.main_thread),
            PriorityTarget::CloudThread => Priority::CloudThread(self.cloud_thread),
        }
    }

    pub(crate) fn set(&mut self, priority: Priority) {
        match priority {
            Priority::Process(class) => self.process = class,
            Priority::MainThread(level) => self.main_thread = level,
            Priority::CloudThread(level) => self.cloud_thread = level,
        }
    }
}

impl fmt::Display for PriorityTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["Process", "Main thread", "Cloud thread"][*self as usize])
    }
}

impl fmt::Display for Priority {
    /// The level alone, as on screen and in the settings file.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CLASSES: [&str; 6] =
            ["idle", "below normal", "normal", "above normal", "high", "real time"];
        const LEVELS: [&str; 7] = [
            "idle",
            "lowest",
            "below normal",
            "normal",
            "above normal",
            "highest",
            "time critical",
        ];
        f.pad(match *self {
            Self::Process(class) => CLASSES[class as usize],
            Self::MainThread(level) | Self::CloudThread(level) => LEVELS[level as usize],
        })
    }
}
