//! How a task that runs in frames is described.

use core::time::Duration;

use crate::tasks::Group;

/// How a task that runs in frames is named and placed. A bare name converts to one.
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::FrameTask;
///
/// let camera = FrameTask::named("camera").order(-1);
/// let minimap = FrameTask::named("minimap").every(4);
/// let sparks = FrameTask::named("sparks").optional(1, Duration::from_millis(100));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct FrameTask {
    pub(super) name: &'static str,
    pub(super) order: i32,
    pub(super) every: u32,
    pub(super) optional: Option<Optional>,
    pub(super) group: Option<Group>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) struct Optional {
    pub priority: i32,
    pub longest_wait: Duration,
}

impl FrameTask {
    /// A task that runs in every frame. Its cost is charged to the account with this name.
    pub fn named(name: &'static str) -> Self {
        Self { name, order: 0, every: 1, optional: None, group: None }
    }

    /// Lower numbers run first, and equal ones in the order of creation. The default is 0. All
    /// required tasks run before any optional one.
    pub fn order(self, order: i32) -> Self {
        Self { order, ..self }
    }

    /// Runs it in one frame of every `frames` (0 counts as 1). The loop picks which, so that such
    /// tasks do not pile up on the same frame.
    pub fn every(self, frames: u32) -> Self {
        Self { every: frames.max(1), ..self }
    }

    /// Lets the loop leave it out of a frame that has no room, lowest `priority` first.
    ///
    /// Once it is due, it runs within `longest_wait` of real time from its last run, even if that
    /// makes a frame late. Its [`delta`](crate::FrameContext::delta) covers all the time since then.
    pub fn optional(self, priority: i32, longest_wait: Duration) -> Self {
        Self { optional: Some(Optional { priority, longest_wait }), ..self }
    }

    /// Makes it part of a group, which can be paused or cancelled as one.
    pub fn group(self, group: Group) -> Self {
        Self { group: Some(group), ..self }
    }
}

impl From<&'static str> for FrameTask {
    fn from(name: &'static str) -> Self {
        Self::named(name)
    }
}
