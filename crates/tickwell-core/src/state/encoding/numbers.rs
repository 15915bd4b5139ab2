//! A state as a flat list of numbers, which is quick enough to take every few ticks.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{Display, Write};

use super::number::Kind;
use super::reader::Reader;
use super::sum::{mix, mix_bytes};
use super::{Encoded, Error, tag};

/// A field whose name holds one of these words says what kind of thing its struct is.
const WORDS_FOR_KIND: [&str; 3] = ["kind", "type", "class"];
/// Raw memory is mostly unused. So in a list of this many bytes, only the blocks in use are listed.
const LEAST_BYTES_OF_MEMORY: usize = 4096;
const BLOCK: usize = 32;
const MAX_MEMORIES: usize = 64;
const MAX_NUMBERS: usize = 1 << 18;

/// A game's state and session as numbers, each with a hash of its path. Fill it with
/// [`Loop::read_numbers`](crate::host::Loop::read_numbers).
///
/// A text, an enum's variant and the keys of a map each become a hash, which is above 2^51. A list
/// also gives its length, and the paths of a list of plain numbers count up by one. Things in a list are known by their kind and their order within that kind, so
/// that a player keeps its paths while particles come and go. [`Actions`](crate::Actions) are left out, since
/// they only mirror the input. So are the parts of a large list of bytes that have always been zero, and all that follows the first 262,144 numbers.
#[derive(Default)]
pub struct Numbers {
    values: Vec<(u64, f64)>,
    in_state: usize,
    paths: Option<Vec<String>>,
    encoded: [Encoded; 2],
    names: [Vec<Name>; 2],
    /// How many things of each kind the lists that are being read have had so far.
    counts: Vec<(u64, u64)>,
    /// For the path of each large list of bytes, which of its blocks have ever held anything but zeros.
    used_blocks: BTreeMap<u64, Vec<bool>>,
}

#[derive(Clone, Copy)]
struct Name {
    text: &'static str,
    hash: u64,
    tells_kind: bool,
}

impl Name {
    fn new(text: &'static str) -> Self {
        let tells_kind = WORDS_FOR_KIND.iter().any(|word| text.contains(word));
        Self { text, hash: mix_bytes(0, text.as_bytes()), tells_kind }
    }
}

impl Numbers {
    /// Numbers that also spell out their [paths](Self::path), which is slow.
    pub fn with_paths() -> Self {
        Self { paths: Some(Vec::new()), ..Self::default() }
    }

    /// All of them. Those of the session come last.
    pub fn all(&self) -> &[(u64, f64)] {
        &self.values
    }

    /// Those of the state alone.
    pub fn of_state(&self) -> &[(u64, f64)] {
        &self.values[..self.in_state]
    }

    /// The path with this hash, such as `hero.feet.x`.
    pub fn path(&self, hash: u64) -> Option<&str> {
        let place = self.values.iter().position(|(path, _)| *path == hash)?;
        Some(self.paths.as_ref()?.get(place)?.trim_start_matches('.'))
    }

    /// Has the state encoded, as part 0, and then the session. `encode` says whether there is such a part.
    pub(crate) fn fill(&mut self, mut encode: impl FnMut(usize, &mut Encoded) -> bool) {
        self.values.clear();
        self.paths.iter_mut().for_each(Vec::clear);
        for part in 0..self.encoded.len() {
            self.in_state = self.values.len();
            self.encoded[part].is_for_numbers = true;
            if encode(part, &mut self.encoded[part]) {
                self.add(part);
            }
        }
    }

    fn add(&mut self, part: usize) {
        let (encoded, names) = (&self.encoded[part], &mut self.names[part]);
        names.extend(encoded.names[names.len()..].iter().map(|text| Name::new(text)));
        let mut walk = Walk {
            from: Reader::without_names(&encoded.bytes),
            names,
            values: &mut self.values,
            paths: self.paths.as_mut(),
            counts: &mut self.counts,
            used_blocks: &mut self.used_blocks,
        };
        // The bytes have only just been written, so they are not damaged.
        let _ = walk.value(part as u64);
    }
}

struct Walk<'a> {
    from: Reader<'a>,
    names: &'a [Name],
    values: &'a mut Vec<(u64, f64)>,
    paths: Option<&'a mut Vec<String>>,
    counts: &'a mut Vec<(u64, u64)>,
    used_blocks: &'a mut BTreeMap<u64, Vec<bool>>,
}

impl Walk<'_> {
    /// Reads one value. It returns a hash of the value's kind, or 0 if it does not say one.
    #[inline(always)]
    fn value(&mut self, path: u64) -> Result<u64, Error> {
        let tag = self.from.byte()?;
        match Kind::from_tag(tag) {
            Some(kind) => {
                let number = number(kind, self.from.take(kind.width())?);
                self.push(path, number);
                Ok(0)
            }
            None => self.compound(tag, path),
        }
    }

    fn compound(&mut self, tag: u8, path: u64) -> Result<u64, Error> {
        match tag {
            tag::UNIT => {}
            tag::SETTING | tag::LOCAL => _ = self.value(path)?,
            tag::NONE => self.push(path, 0.0),
            tag::SOME => {
                self.push(path, 1.0);
                return self.value(mix(path, 1));
            }
            tag::STRING => {
                let text = mix_bytes(0, self.from.bytes()?);
                self.push(path, hash_as_number(text));
            }
            tag::BYTES => {
                let bytes = self.from.bytes()?;
                self.push(path, bytes.len() as f64);
                self.run(path, Kind::U8, bytes);
            }
            tag::UNIT_VARIANT | tag::VARIANT => {
                let (name, first) = (self.name()?, self.values.len());
                self.push(path, hash_as_number(name.hash));
                if tag == tag::VARIANT {
                    self.value(mix(path, name.hash))?;
                    self.name_paths(first + 1, name.text);
                    return Ok(name.hash);
                }
            }
            tag::LIST => self.list(path)?,
            tag::SET | tag::MAP => self.map(path, tag == tag::MAP)?,
            tag::STRUCT => return self.fields(path),
            _ => return Err(Error::damaged()),
        }
        Ok(0)
    }

    fn fields(&mut self, path: u64) -> Result<u64, Error> {
        let mut kind = 0;
        while !self.from.skips(0) {
            let (name, first) = (self.name()?, self.values.len());
            self.value(mix(path, name.hash))?;
            if name.tells_kind && kind == 0 {
                kind = self.values.get(first).map_or(0, |(_, value)| mix(1, value.to_bits()));
            }
            self.name_paths(first, name.text);
        }
        Ok(kind)
    }

    fn list(&mut self, path: u64) -> Result<(), Error> {
        let (start, outer_counts) = (self.values.len(), self.counts.len());
        self.push(path, 0.0);
        let mut length = self.from.run()?.map_or(0, |(kind, bytes)| self.run(path, kind, bytes));
        while !self.from.skips(tag::END) {
            let first = self.values.len();
            let kind = self.value(0)?;
            let step = if kind == 0 { length } else { kind ^ self.count(outer_counts, kind) };
            let outer = mix(path, step);
            self.values[first..].iter_mut().for_each(|(inner, _)| *inner = mix(outer, *inner));
            self.name_paths(first, length);
            length += 1;
        }
        self.counts.truncate(outer_counts);
        self.values.get_mut(start).into_iter().for_each(|(_, value)| *value = length as f64);
        Ok(())
    }

    /// Counts one more thing of a kind, in the list whose counts begin at `start`.
    fn count(&mut self, start: usize, kind: u64) -> u64 {
        match self.counts[start..].iter_mut().find(|(it, _)| *it == kind) {
            Some((_, count)) => {
                *count += 1;
                *count
            }
            None => {
                self.counts.push((kind, 0));
                0
            }
        }
    }

    /// Reads numbers that have no tags, and says how many there were.
    fn run(&mut self, path: u64, kind: Kind, bytes: &[u8]) -> u64 {
        let base = mix(path, 2);
        let is_memory = kind == Kind::U8 && bytes.len() >= LEAST_BYTES_OF_MEMORY;
        if is_memory
            && (self.used_blocks.len() < MAX_MEMORIES || self.used_blocks.contains_key(&base))
        {
            let mut used = self.used_blocks.remove(&base).unwrap_or_default();
            used.resize(bytes.len().div_ceil(BLOCK), false);
            for ((place, block), is_used) in bytes.chunks(BLOCK).enumerate().zip(&mut used) {
                *is_used = *is_used || block != [0; BLOCK];
                if *is_used {
                    self.numbers(base, place * BLOCK, kind, block);
                }
            }
            self.used_blocks.insert(base, used);
        } else {
            self.numbers(base, 0, kind, bytes);
        }
        (bytes.len() / kind.width()) as u64
    }

    /// Lists a part of a run, which begins with its `first` number.
    #[inline]
    fn numbers(&mut self, base: u64, first: usize, kind: Kind, bytes: &[u8]) {
        let places =
            first..first + (bytes.len() / kind.width()).min(MAX_NUMBERS - self.values.len());
        let paths = places.clone().map(|place| base.wrapping_add(place as u64));
        match kind {
            Kind::U8 => self.values.extend(paths.zip(bytes.iter().map(|byte| f64::from(*byte)))),
            _ => self
                .values
                .extend(paths.zip(bytes.chunks_exact(kind.width()).map(|it| number(kind, it)))),
        }
        if let Some(paths) = &mut self.paths {
            paths.extend(places.map(|place| alloc::format!(".{place}")));
        }
    }

    fn map(&mut self, path: u64, has_values: bool) -> Result<(), Error> {
        let mut keys = 0_u64;
        while !self.from.skips(tag::END) {
            let first = self.values.len();
            self.value(0)?;
            let key = self.values[first..].iter().fold(1, |hash, (_, it)| mix(hash, it.to_bits()));
            self.truncate(first);
            keys = keys.wrapping_add(key);
            if has_values {
                self.value(mix(path, key))?;
                self.name_paths(first, '*');
            }
        }
        self.push(path, hash_as_number(keys));
        Ok(())
    }

    #[inline(always)]
    fn name(&mut self) -> Result<Name, Error> {
        self.names.get(self.from.place_of_name()?).copied().ok_or_else(Error::damaged)
    }

    #[inline(always)]
    fn push(&mut self, path: u64, value: f64) {
        if self.values.len() < MAX_NUMBERS {
            self.values.push((path, value));
            self.paths.iter_mut().for_each(|paths| paths.push(String::new()));
        }
    }

    fn truncate(&mut self, length: usize) {
        self.values.truncate(length);
        self.paths.iter_mut().for_each(|paths| paths.truncate(length));
    }

    /// Puts a step in front of the paths from the `first` on, if they are spelt out.
    #[inline(always)]
    fn name_paths(&mut self, first: usize, step: impl Display) {
        if let Some(paths) = &mut self.paths {
            prefix(paths.get_mut(first..).unwrap_or_default(), &step);
        }
    }
}

#[cold]
fn prefix(paths: &mut [String], step: &dyn Display) {
    for path in paths {
        let rest = core::mem::take(path);
        let _ = write!(path, ".{step}{rest}");
    }
}

/// A whole number that an `f64` holds exactly.
fn hash_as_number(hash: u64) -> f64 {
    (hash >> 13 | 1 << 51) as f64
}

#[inline(always)]
fn number(kind: Kind, bytes: &[u8]) -> f64 {
    fn array<const N: usize>(bytes: &[u8]) -> [u8; N] {
        bytes.first_chunk().copied().unwrap_or([0; N])
    }
    let whole = |number: i64| match number.unsigned_abs() < 1 << 51 {
        true => number as f64,
        false => hash_as_number(mix_bytes(0, bytes)),
    };
    let finite = |number: f64| if number.is_finite() { number + 0.0 } else { f64::MAX };
    match kind {
        Kind::Bool | Kind::U8 => u8::from_le_bytes(array(bytes)).into(),
        Kind::I8 => i8::from_le_bytes(array(bytes)).into(),
        Kind::U16 => u16::from_le_bytes(array(bytes)).into(),
        Kind::I16 => i16::from_le_bytes(array(bytes)).into(),
        Kind::U32 | Kind::Char => u32::from_le_bytes(array(bytes)).into(),
        Kind::I32 => i32::from_le_bytes(array(bytes)).into(),
        Kind::U64 | Kind::I64 => whole(i64::from_le_bytes(array(bytes))),
        Kind::U128 | Kind::I128 => {
            whole(i128::from_le_bytes(array(bytes)).try_into().unwrap_or(i64::MAX))
        }
        Kind::F32 => finite(f32::from_le_bytes(array(bytes)).into()),
        Kind::F64 => finite(f64::from_le_bytes(array(bytes))),
    }
}
