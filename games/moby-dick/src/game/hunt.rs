//! The part of the game that is saved and rewound.

use serde::{Deserialize, Serialize};
use tickwell::States;

use crate::rules::{Course, Voyage};
use crate::screens::{Page, Screen};

/// A quick-save holds this, so its fields keep their names.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct Hunt {
    pub voyage: Option<Voyage>,
    /// Tells the weather of this voyage from that of earlier ones, which may still be on its way.
    pub voyage_number: u32,
    /// How the cloud goes on.
    pub course: Option<Course>,
    /// The play screen's group is that of the cloud's timer.
    pub screens: States<Page>,
}

impl Hunt {
    /// Whether the rules can go on from it.
    pub fn is_possible(&self) -> bool {
        let is_at_sea = self.screens.iter().any(|page| page.screen == Screen::Play);
        self.screens.top().is_some()
            && self.voyage.as_ref().map_or(!is_at_sea, Voyage::is_possible)
            && self.course.as_ref().is_none_or(|course| course.cell().is_near_chart())
    }
}

impl Serialize for Hunt {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, to)
    }
}

/// A save that has been tampered with is refused.
impl<'de> Deserialize<'de> for Hunt {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let hunt = Some(Self::deserialize(from)?).filter(Self::is_possible);
        hunt.ok_or_else(|| serde::de::Error::custom("no voyage can be like this"))
    }
}
