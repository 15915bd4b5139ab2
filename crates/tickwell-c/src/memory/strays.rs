//! Finds a pointer that has no tag, and so would be wrong in another process.

use std::fmt;
use std::ops::Range;

use super::pointers::addresses_in;
use super::{Image, Shape};
use crate::os;

/// `malloc` aligns its blocks to this, and keeps the size of each in the word before it.
const BLOCK_ALIGNMENT: u64 = 16;

pub struct StrayPointer {
    part: &'static str,
    offset: u32,
}

impl StrayPointer {
    /// Looks only at the usual addresses, which is quicker in a program that has a low heap.
    pub fn glimpse(shapes: &[Shape], image: &Image) -> Option<Self> {
        Self::find_with(shapes, image, &(0..0))
    }

    pub fn find(shapes: &[Shape], image: &Image) -> Option<Self> {
        Self::find_with(shapes, image, &os::low_heap())
    }

    fn find_with(shapes: &[Shape], image: &Image, low_heap: &Range<u64>) -> Option<Self> {
        let mut regions = shapes.iter().zip(&image.parts).filter(|(shape, _)| shape.size.is_some());
        regions.find_map(|(shape, bytes)| {
            let (offset, _) = addresses_in(bytes, low_heap)
                .find(|(_, it)| !low_heap.contains(it) || begins_block(*it, low_heap))?;
            Some(Self { part: shape.name, offset })
        })
    }
}

/// Many numbers are as small as an address in the low heap, so this asks for more.
fn begins_block(address: u64, heap: &Range<u64>) -> bool {
    if !address.is_multiple_of(BLOCK_ALIGNMENT) || address == heap.start {
        return false;
    }
    let header = std::ptr::with_exposed_provenance::<u64>(address as usize).wrapping_sub(1);
    // SAFETY: the word is aligned, and all of the heap is mapped.
    let size = unsafe { header.read_volatile() } & !1;
    size.is_multiple_of(BLOCK_ALIGNMENT)
        && (2 * BLOCK_ALIGNMENT..heap.end - address).contains(&size)
}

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
