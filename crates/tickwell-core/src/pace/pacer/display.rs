//! What is known of the display that shows the frames.

use crate::pace::claim;
use crate::pace::compositor::CompositorLead;
use crate::pace::refresh::RefreshEstimator;
use crate::pace::variable::{Circumstances, VariableRefresh};
use crate::time::{Rate, RealInstant};

#[derive(Clone, Debug, Default)]
pub(super) struct Display {
    /// `None` until the host has shown that there is a display.
    refresh: Option<RefreshEstimator>,
    pub compositor: CompositorLead,
    pub variable: VariableRefresh,
}

impl Display {
    #[inline]
    pub fn refresh(&self) -> Option<&RefreshEstimator> {
        self.refresh.as_ref()
    }

    /// The rate that stands in for the display's own, if that is variable or may be.
    pub fn cap(&self) -> Option<Rate> {
        self.variable.cap(self.refresh()?.claimed()?)
    }

    /// Looks for a variable rate in a vblank from the window system, and says whether the cap has changed.
    pub fn watch_vblank(
        &mut self,
        at: RealInstant,
        count: Option<u64>,
        presents_block: bool,
    ) -> bool {
        let before = self.cap();
        if let Some(refresh) = &self.refresh
            && let Some(top) = refresh.claimed()
        {
            let is_steady = refresh.is_locked();
            self.variable.add(at, count, Circumstances { top, is_steady, presents_block });
        }
        self.cap() != before
    }

    /// The estimator, for a vblank or a present. Either shows that there is a display.
    pub fn refresh_mut(&mut self) -> &mut RefreshEstimator {
        self.refresh.get_or_insert_with(|| RefreshEstimator::new(None))
    }

    /// Takes the rate that the system claims. If that is new, it is another display: all that was
    /// measured is forgotten, and this returns true.
    pub fn set_claimed(&mut self, claimed: Option<Rate>) -> bool {
        let claimed = claimed.and_then(claim::corrected);
        let is_new = self.refresh().is_none_or(|refresh| refresh.claimed() != claimed);
        if is_new {
            *self = Self { refresh: Some(RefreshEstimator::new(claimed)), ..Self::default() };
        }
        is_new
    }

    /// Starts measuring the refresh again, and says whether there is a display to measure.
    pub fn forget_vblanks(&mut self) -> bool {
        self.refresh = self.refresh().map(|refresh| RefreshEstimator::new(refresh.claimed()));
        self.refresh.is_some()
    }
}
