//! Lets a state that holds pointers be compared with, and loaded in, another process.
//!
//! Each run of a program has other addresses. So an image holds a *tag* in place of each pointer whose target
//! every run can find. Addresses and their tags are swapped for each other, which makes the change exact
//! within one process, even for a number that only looks like either.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::os::{self, ADDRESSES};

const WIDTH: usize = size_of::<u64>();
/// A tag's top 16 bits, which no address has. Its kind, a part and an offset follow. This is stored data.
const MARK: u64 = 0xa7c5;

/// What a pointer points to.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// A byte of a declared region, or its end.
    InRegion { part: u8, offset: u32 },
    /// Whatever this word of a region pointed to as the game started, such as a texture.
    AsAtStart { part: u8, offset: u32 },
    /// A byte of the program itself, such as a function or a string literal.
    InProgram { offset: u32 },
}

impl Target {
    fn tag(self) -> u64 {
        let (kind, part, offset) = match self {
            Self::InRegion { part, offset } => (0, part, offset),
            Self::AsAtStart { part, offset } => (1, part, offset),
            Self::InProgram { offset } => (2, 0, offset),
        };
        MARK << 48 | kind << 40 | u64::from(part) << 32 | u64::from(offset)
    }

    fn of_tag(tag: u64) -> Option<Self> {
        let (part, offset) = ((tag >> 32) as u8, tag as u32);
        let kinds = [
            Self::InRegion { part, offset },
            Self::AsAtStart { part, offset },
            Self::InProgram { offset },
        ];
        kinds.into_iter().find(|it| it.tag() == tag)
    }
}

/// Where the targets lie in this process.
#[derive(Default)]
pub struct Targets {
    regions: Vec<(u8, Range<u64>)>,
    /// The pointers of the first state, by their places, and the first place of each.
    at_start: BTreeMap<(u8, u32), u64>,
    places: BTreeMap<u64, (u8, u32)>,
    program: Range<u64>,
}

impl Targets {
    /// Takes each region, with its place among the parts, as the game starts.
    pub fn new<'a>(regions: impl Iterator<Item = (u8, &'a [u8])>) -> Self {
        let mut this = Self { program: os::program_memory(), ..Self::default() };
        for (part, bytes) in regions {
            let start = bytes.as_ptr().addr() as u64;
            this.regions.push((part, start..start + bytes.len() as u64));
            for (offset, address) in addresses_in(bytes) {
                this.at_start.insert((part, offset), address);
                this.places.entry(address).or_insert((part, offset));
            }
        }
        this
    }

    /// Swaps each address that has a tag for that tag, and each tag for its address.
    pub fn swap(&self, bytes: &mut [u8]) {
        for word in bytes.as_chunks_mut::<WIDTH>().0 {
            let value = u64::from_ne_bytes(*word);
            if value >> 48 == MARK || ADDRESSES.contains(&value) {
                *word = self.counterpart(value).unwrap_or(value).to_ne_bytes();
            }
        }
    }

    fn counterpart(&self, value: u64) -> Option<u64> {
        match Target::of_tag(value) {
            Some(target) => {
                self.address_of(target).filter(|it| self.target_at(*it) == Some(target))
            }
            None => self.target_at(value).map(Target::tag),
        }
    }

    fn target_at(&self, address: u64) -> Option<Target> {
        let offset_in = |range: &Range<u64>| u32::try_from(address.checked_sub(range.start)?).ok();
        let within = self.regions.iter().find(|(_, it)| it.contains(&address));
        let region = within.or_else(|| self.regions.iter().find(|(_, it)| it.end == address));
        match (region, self.places.get(&address)) {
            _ if !ADDRESSES.contains(&address) => None,
            (Some((part, range)), _) => {
                Some(Target::InRegion { part: *part, offset: offset_in(range)? })
            }
            (_, Some(&(part, offset))) => Some(Target::AsAtStart { part, offset }),
            _ if self.program.contains(&address) => {
                Some(Target::InProgram { offset: offset_in(&self.program)? })
            }
            _ => None,
        }
    }

    fn address_of(&self, target: Target) -> Option<u64> {
        match target {
            Target::InRegion { part, offset } => {
                Some(self.regions.iter().find(|it| it.0 == part)?.1.start + u64::from(offset))
            }
            Target::AsAtStart { part, offset } => self.at_start.get(&(part, offset)).copied(),
            Target::InProgram { offset } => Some(self.program.start + u64::from(offset)),
        }
    }
}

/// The words that seem to be pointers, each with its offset.
pub fn addresses_in(bytes: &[u8]) -> impl Iterator<Item = (u32, u64)> {
    let words = bytes.as_chunks::<WIDTH>().0.iter().map(|word| u64::from_ne_bytes(*word));
    (0..)
        .step_by(WIDTH)
        .zip(words)
        .filter(|(_, it)| ADDRESSES.contains(it) && os::is_mapped(*it as usize))
}
