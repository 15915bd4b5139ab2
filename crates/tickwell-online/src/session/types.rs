//! The types that GGRS works with.

use std::fmt;

use ggrs::{Config, PredictRepeatLast};
use serde::de::{self, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::controls::{Controls, MAX_ACTIONS};
use crate::transport::Peer;

pub(super) enum Types {}

impl Config for Types {
    type Input = Totals;
    type InputPredictor = PredictRepeatLast;
    /// The game keeps its own copies, which a desync needs for longer than GGRS would.
    type State = ();
    type Address = Peer;
}

/// A player's input with its [running totals](Controls::added_to).
///
/// GGRS packs each input anew for every packet, so only the game's own actions are encoded. It needs the
/// input of every player to have the same length, so the pointer is there even if it has no place.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub controls: Controls,
    pub actions: u8,
}

/// GGRS's first prediction is the default, which has no count of actions.
impl PartialEq for Totals {
    fn eq(&self, other: &Self) -> bool {
        self.controls == other.controls
    }
}

impl Serialize for Totals {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (controls, actions) = (&self.controls, usize::from(self.actions));
        let mut parts = to.serialize_tuple(1 + actions)?;
        parts.serialize_element(&(self.actions, controls.has_pointer, controls.pointer))?;
        (0..actions).try_for_each(|action| parts.serialize_element(&controls.bytes_of(action)))?;
        parts.end()
    }
}

impl<'de> Deserialize<'de> for Totals {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_tuple(1 + MAX_ACTIONS, Self::default())
    }
}

impl<'de> Visitor<'de> for Totals {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a player's input")
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut parts: S) -> Result<Self, S::Error> {
        let missing = || de::Error::custom("it has too many actions");
        let controls = &mut self.controls;
        (self.actions, controls.has_pointer, controls.pointer) =
            parts.next_element()?.ok_or_else(missing)?;
        for action in 0..self.actions.into() {
            controls.set_bytes_of(action, parts.next_element()?.ok_or_else(missing)?);
        }
        Ok(self)
    }
}
