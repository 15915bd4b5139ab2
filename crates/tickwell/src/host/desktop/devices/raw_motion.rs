//! Corrects the motion that the mouse itself reports, which may come twice or as positions.

use tickwell_core::Vec2;

use crate::host::desktop::absolute_motion::AbsoluteMotion;
use crate::host::desktop::mouse::DoubledMotion;
use crate::os::desktop::Quirks;

#[derive(Default)]
pub(super) struct RawMotion {
    quirks: Quirks,
    doubled: DoubledMotion,
    absolute: AbsoluteMotion,
}

impl RawMotion {
    pub fn new(quirks: Quirks) -> Self {
        Self { quirks, ..Self::default() }
    }

    /// Whether a report only repeats the one before it.
    pub fn is_duplicate(&mut self, report: Vec2, is_grabbed: bool) -> bool {
        if self.quirks.grab_doubles_raw_motion && is_grabbed {
            return self.doubled.is_duplicate(report);
        }
        self.doubled = DoubledMotion::default();
        false
    }

    /// The motion that a report stands for, if any.
    pub fn motion(&mut self, report: Vec2) -> Option<Vec2> {
        match self.quirks.raw_motion_may_be_absolute {
            true => self.absolute.motion(report),
            false => Some(report),
        }
    }

    pub fn begin_grab(&mut self) {
        self.doubled = DoubledMotion::for_new_grab();
    }

    /// Ends a batch of events.
    pub fn flush(&mut self) {
        self.doubled.flush();
    }
}
