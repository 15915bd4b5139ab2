//! Takes typed text out of a save, for a crash recording.

use alloc::vec::Vec;

use super::Moment;
use super::stored::StoredMoment;
use crate::state::{Encoding, SaveError, SaveFile, TypedText, ValueForm};

/// A save with an `x` for each character that it knows to be typed text. It is `None` if it has none.
/// One of format 1 knows of none, so all of its text is masked, with the help of what is `known`.
/// If that cannot be done, nothing is left of it.
pub(crate) fn mask_save(bytes: &[u8], known: &TypedText) -> Result<Option<Vec<u8>>, SaveError> {
    let SaveFile { label, encoding, mut origin, mut loop_part, mut state } = SaveFile::read(bytes)?;
    if encoding == Encoding::OfVersion1 {
        let Some(mut has_text) = known.mask_format_1(&mut state) else {
            return Ok(Some(Vec::new()));
        };
        for value in compact_values_in(&loop_part) {
            let mut masked = value.clone();
            if known.mask_bytes(&mut masked)
                && let Some(place) = loop_part.windows(value.len()).position(|it| it == value)
            {
                loop_part[place..][..masked.len()].copy_from_slice(&masked);
                has_text = true;
            }
        }
        return has_text.then(|| SaveFile::write_version_1(&label, &loop_part, &state)).transpose();
    }
    let typed = core::mem::take(&mut origin.typed);
    if typed.is_empty() {
        return Ok(None);
    }
    let mut stored = StoredMoment::from_bytes(&loop_part)?;
    stored.moment.for_values(ValueForm::Described, |value| typed.mask_state(value));
    typed.mask_state(&mut state);
    SaveFile::write(&label, &origin, &stored.to_bytes(), &state).map(Some)
}

/// The messages and the scripts' values in the loop's part of a save of format 1.
pub(crate) fn compact_values_in(loop_part: &[u8]) -> Vec<Vec<u8>> {
    let mut values = Vec::new();
    if let Ok(mut moment) = Moment::of_version_1(loop_part) {
        moment.for_values(ValueForm::Untyped, |value| values.push(value.to_vec()));
    }
    values
}
