//! Notices when the keyboard's layout changes, and then reads the keys' labels again.

use std::time::Duration;

use tickwell_core::{Event, RealInstant};

use crate::host::desktop::labels::Labels;
use crate::os::desktop::{Quirks, Services};

/// A window without focus is told nothing of the layout, so a running game asks this often.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Layout {
    pub labels: Labels,
    /// Whether this system changes the layout with no event.
    changes_silently: bool,
    may_have_changed: bool,
    polled_at: RealInstant,
}

impl Layout {
    pub fn new(quirks: Quirks) -> Self {
        Self { changes_silently: quirks.layout_changes_silently, ..Self::default() }
    }

    /// Has the layout checked at the end of this batch of events.
    pub fn suspect_change(&mut self) {
        self.may_have_changed = true;
    }

    pub fn check_after_batch(&mut self, services: &mut dyn Services, emit: &mut impl FnMut(Event)) {
        if std::mem::take(&mut self.may_have_changed) || self.changes_silently {
            self.check(services, emit);
        }
    }

    /// Checks the layout for a window without focus, unless that was done a moment ago.
    pub fn poll(
        &mut self,
        now: RealInstant,
        services: &mut dyn Services,
        emit: &mut impl FnMut(Event),
    ) {
        if now - self.polled_at >= POLL_INTERVAL {
            self.polled_at = now;
            self.check(services, emit);
        }
    }

    fn check(&mut self, services: &mut dyn Services, emit: &mut impl FnMut(Event)) {
        if services.layout_has_changed() {
            self.labels.read(services, emit);
        }
    }
}
