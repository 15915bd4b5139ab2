//! Reads and writes a declared state, without the loop having to know its type.

use alloc::format;
use alloc::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Fields;

use super::encoding::{Encoded, StateSum, decode, find_renamed_field, heap_bytes_of};
use super::error::SaveError;
use crate::failure::Failure;

/// The way to a value in a game: a function that lends a field, or a pair that copies it out and in.
pub(crate) trait Access<G> {
    type Value: Serialize + DeserializeOwned;

    fn read<R>(&self, game: &mut G, look: impl FnOnce(&Self::Value) -> R) -> R;

    fn write(&self, game: &mut G, value: Self::Value) -> Result<(), Failure>;

    /// Swaps the values of two games. Only a game whose value is a field can be cloned.
    fn swap(&self, _one: &mut G, _other: &mut G) {}
}

impl<G, T, F> Access<G> for F
where
    T: Serialize + DeserializeOwned,
    F: Fn(&mut G) -> &mut T,
{
    type Value = T;

    fn read<R>(&self, game: &mut G, look: impl FnOnce(&T) -> R) -> R {
        look(self(game))
    }

    fn write(&self, game: &mut G, value: T) -> Result<(), Failure> {
        *self(game) = value;
        Ok(())
    }

    fn swap(&self, one: &mut G, other: &mut G) {
        core::mem::swap(self(one), self(other));
    }
}

impl<G, T, Save, Load> Access<G> for (Save, Load)
where
    T: Serialize + DeserializeOwned,
    Save: Fn(&G) -> T,
    Load: Fn(&mut G, T) -> Result<(), Failure>,
{
    type Value = T;

    fn read<R>(&self, game: &mut G, look: impl FnOnce(&T) -> R) -> R {
        look(&self.0(game))
    }

    fn write(&self, game: &mut G, value: T) -> Result<(), Failure> {
        self.1(game, value)
    }
}

/// An [`Access`] whose type is forgotten.
pub(crate) trait Form<G> {
    fn encode(&self, game: &mut G, to: &mut Encoded) -> Result<(), SaveError>;

    fn sum(&self, game: &mut G) -> Result<StateSum<'static>, SaveError>;

    /// Puts a state in the game. It keeps the player's settings of the `present` one, if that is given.
    fn decode(
        &self,
        game: &mut G,
        bytes: &[u8],
        present: Option<&Encoded>,
    ) -> Result<(), SaveError>;

    /// Refuses a state in which a field may have been renamed. Serde would silently drop its value if the
    /// new field is optional or has a default.
    fn check_fields(&self, bytes: &[u8]) -> Result<(), SaveError>;

    /// Encodes the state that a save of version 1 holds as JSON.
    fn convert_json(&self, json: &[u8]) -> Result<Vec<u8>, SaveError>;

    /// About how much memory an encoded state takes on the heap, once it is decoded.
    fn heap_bytes(&self, bytes: &[u8]) -> Option<usize>;

    fn fields(&self, game: &mut G) -> Option<Fields>;

    /// Gives `game` the state of a clone, and leaves the rest of it as it is.
    fn take_from(&self, game: &mut G, clone: G);
}

impl<G, A: Access<G>> Form<G> for A {
    fn encode(&self, game: &mut G, to: &mut Encoded) -> Result<(), SaveError> {
        self.read(game, |value| to.fill(value)).map_err(SaveError::state)
    }

    fn sum(&self, game: &mut G) -> Result<StateSum<'static>, SaveError> {
        self.read(game, StateSum::of_value).map_err(SaveError::state)
    }

    fn decode(
        &self,
        game: &mut G,
        bytes: &[u8],
        present: Option<&Encoded>,
    ) -> Result<(), SaveError> {
        // A setting of the present state may be of another type, as in a list of enums.
        let with_settings = present.filter(|it| it.has_settings).map(|it| decode(bytes, Some(it)));
        let value = with_settings.and_then(Result::ok).map_or_else(|| decode(bytes, None), Ok);
        self.write(game, value.map_err(SaveError::state)?).map_err(SaveError::State)
    }

    fn check_fields(&self, bytes: &[u8]) -> Result<(), SaveError> {
        let Some((gone, new)) = find_renamed_field::<A::Value>(bytes) else { return Ok(()) };
        Err(SaveError::Changed(format!(
            "its field {gone:?} has gone, and {new:?} is new: if that is the same field, give it a \
             `#[serde(alias)]`, and otherwise raise `State::version`"
        )))
    }

    fn convert_json(&self, json: &[u8]) -> Result<Vec<u8>, SaveError> {
        let value: A::Value = serde_json::from_slice(json).map_err(SaveError::state)?;
        let mut encoded = Encoded::default();
        encoded.fill(&value).map_err(SaveError::state)?;
        Ok(encoded.bytes)
    }

    fn heap_bytes(&self, bytes: &[u8]) -> Option<usize> {
        heap_bytes_of::<A::Value>(bytes).ok()
    }

    fn fields(&self, game: &mut G) -> Option<Fields> {
        self.read(game, Fields::of)
    }

    fn take_from(&self, game: &mut G, mut clone: G) {
        self.swap(game, &mut clone);
    }
}
