//! The true state of the host's devices and window, which is kept up during a replay too.

use super::early_text::EarlyText;
use crate::input::Feed;
use crate::pace::Inactive;
use crate::settings::Settings;

#[derive(Clone)]
pub(super) struct Devices {
    pub feed: Feed,
    pub early_text: EarlyText,
    policy: Inactive,
}

impl Default for Devices {
    fn default() -> Self {
        Self { feed: Feed::default(), early_text: EarlyText::default(), policy: Inactive::Run }
    }
}

impl Devices {
    /// What the settings say should happen, with the window's focus and visibility as they are.
    #[inline]
    pub fn policy(&self) -> Inactive {
        self.policy
    }

    /// Works the policy out again after an event. Returns the old one if it has changed.
    pub fn update_policy(&mut self, settings: &Settings) -> Option<Inactive> {
        let unless = |is_active, policy| if is_active { Inactive::Run } else { policy };
        let unfocused = unless(self.feed.is_focused(), settings.unfocused);
        let hidden = unless(self.feed.is_visible(), settings.hidden.unwrap_or(Inactive::Pause));
        let before = core::mem::replace(&mut self.policy, unfocused.max(hidden));
        (before != self.policy).then_some(before)
    }
}
