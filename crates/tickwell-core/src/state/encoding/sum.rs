//! The checksum of an encoded state, and a digest of its fields that tells which one differs.
//!
//! Recordings hold both, so neither may ever change. That is why the hash is written out here.

use alloc::string::String;
use alloc::vec::Vec;

use super::number::Kind;
use super::reader::Reader;
use super::{Error, tag};

/// The low byte of a digest counts the fields, which share the other bits.
const DIGEST_BITS: usize = 56;
/// The fields of inner structs are told apart too, for as long as each still gets four bits.
const MOST_INNER_FIELDS: usize = DIGEST_BITS / 4;
pub(super) const DEEPEST_FIELD: u8 = 3;
/// The depth of a value whose fields are not listed, such as one in a list.
pub(super) const UNLISTED: u8 = u8::MAX;

/// The checksum of a state. The names of its fields, and the order of a map or a set, do not count.
pub(crate) struct StateSum<'a> {
    pub total: u64,
    /// The fields of the state's struct and of the structs in it, each before its own fields.
    pub(super) fields: Vec<Field<'a>>,
    /// The player's settings in it, each with a hash of its path and with its offset.
    pub(super) settings: Vec<(u64, usize)>,
}

pub(super) struct Field<'a> {
    pub name: &'a str,
    pub depth: u8,
    pub hash: u64,
}

impl<'a> StateSum<'a> {
    pub fn of(state: &'a [u8]) -> Result<Self, Error> {
        let mut this = Self { total: 0, fields: Vec::new(), settings: Vec::new() };
        this.total = this.value(&mut Reader::new(state, 0)?, 1)?;
        Ok(this)
    }

    /// A few bits of each field's checksum.
    pub fn digest(&self) -> u64 {
        let (fields, width) = self.digested_fields();
        let bits = |place: &usize| self.fields[*place].hash >> (64 - width);
        fields.iter().rev().fold(0, |digest, place| digest << width | bits(place)) << 8
            | fields.len() as u64
    }

    /// The path of the first field that differs from the state with this digest. It is `None` if the
    /// two have other fields, or if the few bits of the field that differs agree by chance.
    pub fn differing_field(&self, digest: u64) -> Option<String> {
        let (fields, width) = self.digested_fields();
        let first_bit = (self.digest() ^ digest).trailing_zeros() as usize;
        let place = *fields.get(first_bit.checked_sub(8)? / width)?;
        let name_at = |depth| self.fields[..=place].iter().rfind(|it| it.depth == depth);
        let path = (1..=self.fields[place].depth).filter_map(name_at).map(|it| it.name);
        Some(path.collect::<Vec<_>>().join("."))
    }

    /// The places of the fields that the digest covers, and how many bits each gets.
    fn digested_fields(&self) -> (Vec<usize>, usize) {
        let down_to = |depth: u8| {
            (0..self.fields.len()).filter(move |&place| {
                let own = self.fields[place].depth;
                let has_fields = self.fields.get(place + 1).is_some_and(|next| next.depth > own);
                own == depth || (own < depth && !has_fields)
            })
        };
        let depth = (2..=DEEPEST_FIELD).rfind(|depth| down_to(*depth).count() <= MOST_INNER_FIELDS);
        let fields: Vec<usize> = down_to(depth.unwrap_or(1)).take(DIGEST_BITS).collect();
        let width = DIGEST_BITS / fields.len().max(1);
        (fields, width)
    }

    /// Hashes a value that this `step` of a path leads to.
    #[inline]
    fn step(&mut self, step: u64, from: &mut Reader<'a>, depth: u8) -> Result<u64, Error> {
        let first_setting = self.settings.len();
        let hash = self.value(from, depth)?;
        self.extend_paths(first_setting, step);
        Ok(hash)
    }

    #[inline]
    fn extend_paths(&mut self, first_setting: usize, step: u64) {
        self.settings[first_setting..].iter_mut().for_each(|(path, _)| *path = mix(*path, step));
    }

    /// Hashes the next value. If it is a struct, its fields are listed at `depth`.
    fn value(&mut self, from: &mut Reader<'a>, depth: u8) -> Result<u64, Error> {
        let tag = from.byte()?;
        let mut hash = mix(0, tag.into());
        let first_setting = self.settings.len();
        if let Some(kind) = Kind::from_tag(tag) {
            return Ok(mix_numbers(hash, kind, from.take(kind.width())?));
        }
        match tag {
            tag::UNIT | tag::NONE => return Ok(hash),
            tag::STRING | tag::BYTES => return Ok(mix_bytes(hash, from.bytes()?)),
            tag::UNIT_VARIANT | tag::VARIANT => {
                hash = mix_bytes(hash, from.name()?.as_bytes());
                if tag == tag::UNIT_VARIANT {
                    return Ok(hash);
                }
            }
            _ => {}
        }
        from.descend()?;
        match tag {
            tag::SETTING => {
                self.settings.push((0, from.offset()));
                hash = self.value(from, depth)?;
            }
            tag::LOCAL => {
                self.settings.push((0, from.offset()));
                self.value(from, UNLISTED)?;
            }
            tag::SOME | tag::VARIANT => hash = mix(hash, self.step(hash, from, UNLISTED)?),
            tag::LIST => {
                if let Some((kind, numbers)) = from.run()? {
                    hash = mix_numbers(hash, kind, numbers);
                }
                let mut count = 0;
                while !from.skips(tag::END) {
                    hash = mix(hash, self.step(count, from, UNLISTED)?);
                    count += 1;
                }
                // In a list of another length, the same place may belong to another player.
                self.extend_paths(first_setting, count);
            }
            tag::SET | tag::MAP => {
                while !from.skips(tag::END) {
                    let key = self.value(from, UNLISTED)?;
                    let value = if tag == tag::MAP { self.step(key, from, UNLISTED)? } else { 0 };
                    hash = hash.wrapping_add(mix(mix(1, key), value));
                }
            }
            tag::STRUCT => {
                while !from.skips(0) {
                    let (name, place) = (from.name()?, self.fields.len());
                    if depth <= DEEPEST_FIELD {
                        self.fields.push(Field { name, depth, hash: 0 });
                    }
                    let first_setting = self.settings.len();
                    let own = self.value(from, depth.saturating_add(1))?;
                    if self.settings.len() > first_setting {
                        self.extend_paths(first_setting, mix_bytes(0, name.as_bytes()));
                    }
                    self.fields.get_mut(place).into_iter().for_each(|field| field.hash = own);
                    hash = mix(hash, own);
                }
            }
            _ => return Err(Error::damaged()),
        }
        from.ascend();
        Ok(hash)
    }
}

/// Every NaN counts as the same, since its bits differ from one processor to another.
#[inline(always)]
pub(super) fn mix_numbers(hash: u64, kind: Kind, bytes: &[u8]) -> u64 {
    match kind {
        Kind::F32 => bytes.as_chunks().0.iter().fold(hash, |hash, it| {
            let number = f32::from_le_bytes(*it);
            mix(hash, if number.is_nan() { u64::MAX } else { number.to_bits().into() })
        }),
        Kind::F64 => bytes.as_chunks().0.iter().fold(hash, |hash, it| {
            let number = f64::from_le_bytes(*it);
            mix(hash, if number.is_nan() { u64::MAX } else { number.to_bits() })
        }),
        _ => mix_bytes(hash, bytes),
    }
}

#[inline]
pub(super) fn mix_bytes(hash: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let hash = words.iter().fold(hash, |hash, word| mix(hash, u64::from_le_bytes(*word)));
    mix(hash, rest.iter().fold(1, |word, byte| word << 8 | u64::from(*byte)))
}

/// For a given hash, no two words give the same result. Each bit of a word reaches the high bits.
#[inline]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let spread = (word ^ word >> 32).wrapping_mul(ODD);
    (hash.rotate_left(29).wrapping_add(ODD) ^ spread ^ spread >> 29).wrapping_mul(ODD)
}
