//! Finds the floats of each [`Interpolated`](crate::Interpolated) in an encoded state, and changes them.

use alloc::vec::Vec;
use core::f64::consts::TAU;

use super::encode::Encoded;
use super::number::Kind;
use super::reader::Reader;
use super::sum::{mix, mix_bytes};
use super::{Error, tag};

/// The fields of an `Interpolated`. The encoding has no names of types, so it is known by these.
const FIELDS: [&str; 3] = ["before", "value", "tick"];

/// One float of an `Interpolated`.
#[derive(Clone, Copy)]
pub(crate) struct Glide {
    /// A hash of its path, which is the same for its earlier value and its latest one. It covers the
    /// length of each list on the way, since in a list of another length the place may be another's.
    pub path: u64,
    pub is_latest: bool,
    offset: usize,
    is_double: bool,
}

impl Glide {
    /// Replaces `found` with those of `state`. A state that is damaged has none.
    pub fn find_all(state: &Encoded, found: &mut Vec<Self>) {
        found.clear();
        let walked = Reader::new(&state.bytes, 0)
            .and_then(|from| Walk { bytes: &state.bytes, from, found }.value(0, None));
        if walked.is_err() {
            found.clear();
        }
    }

    pub fn read(self, state: &Encoded) -> f64 {
        let bytes = &state.bytes[self.offset..];
        match self.is_double {
            true => bytes.first_chunk().map_or(0.0, |it| f64::from_le_bytes(*it)),
            false => bytes.first_chunk().map_or(0.0, |it| f32::from_le_bytes(*it).into()),
        }
    }

    /// How far `other` lies from it. For an angle that is the short way round.
    pub fn distance_to(self, other: f64, state: &Encoded) -> f64 {
        let distance = other - self.read(state);
        let is_angle = state.angles.binary_search(&self.offset).is_ok();
        if is_angle { libm::remainder(distance, TAU) } else { distance }
    }

    pub fn shift(self, by: f64, state: &mut Encoded) {
        let value = self.read(state) + by;
        let bytes = &mut state.bytes[self.offset..];
        match self.is_double {
            true => bytes[..8].copy_from_slice(&value.to_le_bytes()),
            false => bytes[..4].copy_from_slice(&(value as f32).to_le_bytes()),
        }
    }
}

struct Walk<'a> {
    bytes: &'a [u8],
    from: Reader<'a>,
    found: &'a mut Vec<Glide>,
}

impl Walk<'_> {
    /// Within an `Interpolated`, `is_latest` says which of its two values this is a part of.
    fn value(&mut self, path: u64, is_latest: Option<bool>) -> Result<(), Error> {
        let tag = self.from.byte()?;
        if let Some(kind) = Kind::from_tag(tag) {
            self.from.take(kind.width())?;
            self.note_numbers(kind, kind.width(), path, is_latest);
            return Ok(());
        }
        self.from.descend()?;
        match tag {
            tag::UNIT | tag::NONE => {}
            tag::STRING | tag::BYTES => _ = self.from.bytes()?,
            tag::UNIT_VARIANT => _ = self.from.name()?,
            tag::SOME | tag::SETTING | tag::LOCAL => self.value(path, is_latest)?,
            tag::VARIANT => {
                let name = self.from.name()?;
                self.value(mix_bytes(path, name.as_bytes()), is_latest)?;
            }
            tag::LIST | tag::SET => self.list(path, is_latest)?,
            tag::MAP => {
                while !self.from.skips(tag::END) {
                    let start = self.from.offset();
                    self.value(path, None)?;
                    self.value(mix_bytes(path, &self.bytes[start..self.from.offset()]), is_latest)?;
                }
            }
            tag::STRUCT => self.fields(path, is_latest)?,
            _ => return Err(Error::damaged()),
        }
        self.from.ascend();
        Ok(())
    }

    fn list(&mut self, path: u64, is_latest: Option<bool>) -> Result<(), Error> {
        let first = self.found.len();
        if let Some((kind, numbers)) = self.from.run()? {
            self.note_numbers(kind, numbers.len(), path, is_latest);
        }
        let mut count = 0;
        while !self.from.skips(tag::END) {
            self.value(mix(path, count), is_latest)?;
            count += 1;
        }
        self.found[first..].iter_mut().for_each(|it| it.path = mix(it.path, count));
        Ok(())
    }

    fn fields(&mut self, path: u64, is_latest: Option<bool>) -> Result<(), Error> {
        let (first, mut count, mut matched) = (self.found.len(), 0, 0);
        while !self.from.skips(0) {
            let name = self.from.name()?;
            if matched == count && FIELDS.get(count) == Some(&name) {
                matched += 1;
                self.value(path, Some(count > 0))?;
            } else {
                self.value(mix_bytes(path, name.as_bytes()), is_latest)?;
            }
            count += 1;
        }
        if matched > 0 && [matched, count] != [FIELDS.len(); 2] {
            self.found.truncate(first);
        }
        Ok(())
    }

    /// Notes the numbers in the `length` bytes that have just been read.
    fn note_numbers(&mut self, kind: Kind, length: usize, path: u64, is_latest: Option<bool>) {
        let Some(is_latest) = is_latest.filter(|_| matches!(kind, Kind::F32 | Kind::F64)) else {
            return;
        };
        let (end, is_double) = (self.from.offset(), kind == Kind::F64);
        let offsets = (end - length..end).step_by(kind.width());
        self.found.extend(offsets.zip(0..).map(|(offset, place)| Glide {
            path: mix(path, place),
            is_latest,
            offset,
            is_double,
        }));
    }
}
