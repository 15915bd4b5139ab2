//! Finds a pointer that has no tag, and so would be wrong in another process.
//!
//! Nothing tells a pointer from numbers that have the same bits. So it takes more evidence to refuse a save
//! than to give a warning.

use std::fmt;
use std::ops::Range;

use super::pointers::addresses_in;
use super::{Image, Shape};
use crate::os;

#[derive(Debug)]
pub struct StrayPointer {
    part: &'static str,
    offset: u32,
}

impl StrayPointer {
    /// The first word that is the address of any memory in use.
    pub fn likely(shapes: &[Shape], image: &Image, low_heap: &Range<u64>) -> Option<Self> {
        // Many numbers are as small as an address in the low heap.
        Self::find(shapes, image, low_heap, |address| match low_heap.contains(&(address as u64)) {
            true => os::begins_block(address),
            false => os::is_in_use(address),
        })
    }

    /// The first word that is the address of a block from `malloc`, and is too large to be that by chance.
    pub fn certain(shapes: &[Shape], image: &Image) -> Option<Self> {
        Self::find(shapes, image, &(0..0), os::begins_block)
    }

    fn find(
        shapes: &[Shape],
        image: &Image,
        low_heap: &Range<u64>,
        is_pointer: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let mut regions = shapes.iter().zip(&image.parts).filter(|(shape, _)| shape.size.is_some());
        regions.find_map(|(shape, bytes)| {
            let (offset, _) =
                addresses_in(bytes, low_heap).find(|(_, it)| is_pointer(*it as usize))?;
            Some(Self { part: shape.name, offset })
        })
    }
}

impl std::error::Error for StrayPointer {}

impl fmt::Display for StrayPointer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "byte {} of {:?} seems to be a pointer to memory that the state does not know, which no save \
             or replay can restore: use an index, or tw_state_callbacks",
            self.offset, self.part
        )
    }
}
