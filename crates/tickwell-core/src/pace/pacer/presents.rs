//! Whether the renderer's presents block, and how they have behaved lately.

use crate::pace::present::PresentMonitor;
use crate::pace::queue::Queue;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Blocking {
    #[default]
    No,
    /// The frame before had a blocking present, so the latest frame should have one too.
    Awaited,
    /// The latest frame's blocking present has returned.
    Returned,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Presents {
    blocking: Blocking,
    pub monitor: PresentMonitor,
    pub queue: Queue,
}

impl Presents {
    #[inline]
    pub fn blocks(&self) -> bool {
        self.blocking != Blocking::No
    }

    /// Whether a present that blocks is still to come for the latest frame.
    #[inline]
    pub fn is_awaited(&self) -> bool {
        self.blocking == Blocking::Awaited
    }

    /// Whether the waiting can be left to a blocking present.
    #[inline]
    pub fn sets_pace(&self) -> bool {
        self.blocks() && !self.monitor.has_stopped_waiting()
    }

    pub fn note_return(&mut self) {
        self.blocking = Blocking::Returned;
    }

    #[inline]
    pub fn begin_frame(&mut self) {
        self.blocking = match self.blocking {
            Blocking::Returned => Blocking::Awaited,
            Blocking::Awaited | Blocking::No => Blocking::No,
        };
    }
}
