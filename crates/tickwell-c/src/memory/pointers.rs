//! Lets a state that holds pointers be compared with, and loaded in, another process.
//!
//! Each run of a program has other addresses. So an image holds a *tag* in place of each pointer whose target
//! every run can find. Addresses and their tags are swapped for each other, which makes the change exact
//! within one process, even for a number that only looks like either.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tickwell::host::build_number;

use super::Bytes;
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

/// A word of a region, by that region's place among the parts and its own offset.
type Place = (u8, u32);

/// The functions and literals that a first state pointed to, which another run may have chosen differently.
/// This is stored data.
#[derive(Serialize, Deserialize)]
struct Literals {
    build: u64,
    offsets: Vec<(Place, u32)>,
}

/// Where the targets lie in this process.
#[derive(Default)]
pub struct Targets {
    regions: Vec<(u8, Range<u64>)>,
    /// The pointers of this run's first state.
    own_start: BTreeMap<Place, u64>,
    /// Those of the run that the present image comes from, and the first place of each.
    at_start: BTreeMap<Place, u64>,
    places: BTreeMap<u64, Place>,
    program: Range<u64>,
    /// The heap, in a program that has it among the small numbers.
    pub low_heap: Range<u64>,
}

impl Targets {
    /// Takes each region, with its place among the parts, as the game starts.
    pub fn new<'a>(regions: impl Iterator<Item = (u8, &'a [u8])>) -> Self {
        let mut this =
            Self { program: os::program_memory(), low_heap: os::low_heap(), ..Self::default() };
        for (part, bytes) in regions {
            let start = bytes.as_ptr().addr() as u64;
            this.regions.push((part, start..start + bytes.len() as u64));
            let found: Vec<_> = addresses_in(bytes, &this.low_heap).collect();
            this.own_start
                .extend(found.into_iter().map(|(offset, address)| ((part, offset), address)));
        }
        this.adopt(&[]);
        this
    }

    /// This run's own literals, for its images to carry.
    pub fn literals(&self) -> Bytes {
        let is_literal = |address: &u64| {
            self.program.contains(address)
                && !matches!(self.target_at(*address), Some(Target::InRegion { .. }))
        };
        let found = self.own_start.iter().filter(|(_, address)| is_literal(address));
        let offsets: Vec<_> =
            found.map(|(place, address)| (*place, (address - self.program.start) as u32)).collect();
        let literals = (!offsets.is_empty()).then(|| Literals { build: build_number(), offsets });
        Bytes(literals.and_then(|it| postcard::to_allocvec(&it).ok()).unwrap_or_default().into())
    }

    /// Takes the literals of an image. Those of another build lie elsewhere here, so ours stand in for them.
    pub fn adopt(&mut self, literals: &[u8]) {
        let literals =
            postcard::from_bytes::<Literals>(literals).ok().filter(|it| it.build == build_number());
        self.at_start.clone_from(&self.own_start);
        for (place, offset) in literals.into_iter().flat_map(|it| it.offsets) {
            self.at_start.insert(place, self.program.start + u64::from(offset));
        }
        self.places =
            self.at_start.iter().rev().map(|(place, address)| (*address, *place)).collect();
    }

    /// Swaps each address that has a tag for that tag, and each tag for its address. Returns false if a
    /// tag names a word that held no pointer as this run started.
    pub fn swap(&self, bytes: &mut [u8]) -> bool {
        let mut is_whole = true;
        for word in bytes.as_chunks_mut::<WIDTH>().0 {
            let value = u64::from_ne_bytes(*word);
            if value >> 48 == MARK || self.may_be_address(value) {
                let counterpart = self.counterpart(value);
                is_whole &= counterpart.is_some() || !self.names_a_word(value);
                *word = counterpart.unwrap_or(value).to_ne_bytes();
            }
        }
        is_whole
    }

    #[inline(always)]
    fn may_be_address(&self, value: u64) -> bool {
        ADDRESSES.contains(&value) || self.low_heap.contains(&value)
    }

    fn names_a_word(&self, tag: u64) -> bool {
        let Some(Target::AsAtStart { part, offset }) = Target::of_tag(tag) else { return false };
        self.regions
            .iter()
            .any(|(its, range)| *its == part && u64::from(offset) < range.end - range.start)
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
            _ if !self.may_be_address(address) => None,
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
pub fn addresses_in(bytes: &[u8], low_heap: &Range<u64>) -> impl Iterator<Item = (u32, u64)> {
    let words = bytes.as_chunks::<WIDTH>().0.iter().map(|word| u64::from_ne_bytes(*word));
    let is_address =
        |it: u64| low_heap.contains(&it) || (ADDRESSES.contains(&it) && os::is_mapped(it as usize));
    (0..).step_by(WIDTH).zip(words).filter(move |(_, it)| is_address(*it))
}
