//! The trial's steps: how long each lasts, and what the user is told.

use std::time::Duration;

use serde::Serialize;
use tickwell::MouseMode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Frames,
    Keys,
    RawMouse,
    AcceleratedMouse,
}

impl Step {
    pub const ALL: [Self; 4] = [Self::Frames, Self::Keys, Self::RawMouse, Self::AcceleratedMouse];

    /// The step that is on at a time since the start, and how long it has been.
    pub fn at(mut elapsed: Duration) -> Option<(Self, Duration)> {
        for step in Self::ALL {
            match elapsed.checked_sub(step.length()) {
                Some(rest) => elapsed = rest,
                None => return Some((step, elapsed)),
            }
        }
        None
    }

    pub fn length(self) -> Duration {
        Duration::from_secs(if self <= Self::Keys { 8 } else { 7 })
    }

    pub fn mouse_mode(self) -> MouseMode {
        match self {
            Self::Frames | Self::Keys => MouseMode::Pointer,
            Self::RawMouse => MouseMode::Raw,
            Self::AcceleratedMouse => MouseMode::Accelerated,
        }
    }

    pub fn heading(self) -> String {
        let name = match self {
            Self::Frames => "the display",
            Self::Keys => "the keyboard",
            Self::RawMouse => "raw mouse motion",
            Self::AcceleratedMouse => "accelerated mouse motion",
        };
        format!("Step {} of {}: {name}", self as usize + 1, Self::ALL.len())
    }

    pub fn instructions(self) -> [&'static str; 2] {
        const IF_IT_FAILS: &str = "If the ring does not follow, press Enter.";
        match self {
            Self::Frames => ["Just watch, and keep this window in view.", "The bar should glide."],
            Self::Keys => {
                ["Tap the space bar ten times or more.", "Which keys you press is not kept."]
            }
            Self::RawMouse => ["Move the mouse in wide circles.", IF_IT_FAILS],
            Self::AcceleratedMouse => ["Keep moving the mouse in wide circles.", IF_IT_FAILS],
        }
    }
}
