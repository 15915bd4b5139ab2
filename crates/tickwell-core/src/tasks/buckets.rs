//! Many unordered lists of numbers in one pool, with adding and removing in constant time.
//!
//! A `Vec` for each list would keep its largest size for ever, and links through the timers
//! themselves would cost a cache miss at every step. So a list is a chain of chunks from a shared
//! pool. They grow along the chain: a short list wastes little, and a long one is read in long runs.

use alloc::vec::Vec;

use crate::reuse::clone_in_place;

/// The sizes of chunks, in words.
const SIZES: [usize; 4] = [4, 8, 32, 128];
/// A chunk begins with two words: the offset of the next chunk, and then its index into `SIZES` (in
/// the high 16 bits) with its length (in the low 16).
const HEADER: usize = 2;
const NONE: u32 = u32::MAX;

/// Where in the pool an item lies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Position(u32);

#[derive(Debug)]
pub(super) struct Buckets<const LISTS: usize> {
    /// The first chunk of each list, which is the only one that can be partly full. Empty until the
    /// first item comes.
    heads: Vec<u32>,
    /// A bit for each list that holds something.
    occupied: Vec<u64>,
    pool: Vec<u32>,
    /// A chain of unused chunks for each size.
    free: [u32; SIZES.len()],
}

clone_in_place!([const LISTS: usize] for Buckets<LISTS>: heads, occupied, pool);

/// Makes room for `more` items. It grows by a sixteenth, because doubling would waste too much
/// memory with a million timers.
pub(super) fn make_room<T>(items: &mut Vec<T>, more: usize) {
    if items.capacity() - items.len() < more {
        items.reserve_exact(items.len() / 16 + more.max(8));
    }
}

impl<const LISTS: usize> Default for Buckets<LISTS> {
    fn default() -> Self {
        Self {
            heads: Vec::new(),
            occupied: Vec::new(),
            pool: Vec::new(),
            free: [NONE; SIZES.len()],
        }
    }
}

impl<const LISTS: usize> Buckets<LISTS> {
    /// Makes sure that `items` fit without allocating, however they are spread over the lists.
    pub fn reserve_for(&mut self, items: usize) {
        let words = items * 16 + SIZES[SIZES.len() - 1];
        self.pool.reserve_exact(words.saturating_sub(self.pool.len()));
    }

    #[inline]
    pub fn push(&mut self, list: usize, item: u32) -> Position {
        let (head, len) = match self.head(list) {
            Some((head, size, len)) if HEADER + len < SIZES[size] => (head, len),
            Some((_, size, _)) => (self.add_chunk(list, (size + 1).min(SIZES.len() - 1)), 0),
            None => (self.add_chunk(list, 0), 0),
        };
        self.pool[head + 1] += 1;
        self.pool[head + HEADER + len] = item;
        Position((head + HEADER + len) as u32)
    }

    /// Removes an item from `list`, and returns the one that was moved to `position` in its stead.
    pub fn remove(&mut self, list: usize, position: Position) -> Option<u32> {
        let (head, size, len) = self.head(list)?;
        let hole = position.0 as usize;
        let last = head + HEADER + len - 1;
        self.pool[hole] = self.pool[last];
        self.pool[head + 1] -= 1;
        if len == 1 {
            self.free_head(list, size);
        }
        (hole != last).then(|| self.pool[hole])
    }

    /// Empties a list onto the end of `out`.
    #[inline]
    pub fn drain(&mut self, list: usize, out: &mut Vec<u32>) {
        while let Some((head, size, len)) = self.head(list) {
            out.extend_from_slice(&self.pool[head + HEADER..][..len]);
            self.free_head(list, size);
        }
    }

    pub fn iter(&self, list: usize) -> impl Iterator<Item = u32> {
        core::iter::successors(self.head(list), |&(chunk, ..)| self.chunk(self.pool[chunk]))
            .flat_map(|(chunk, _, len)| self.pool[chunk + HEADER..][..len].iter().copied())
    }

    /// The first list in `from..to` that holds something.
    #[inline]
    pub fn first_occupied(&self, mut from: usize, to: usize) -> Option<usize> {
        while from < to {
            let bits = self.occupied.get(from / 64)? >> (from % 64);
            if bits != 0 {
                return Some(from + bits.trailing_zeros() as usize).filter(|&list| list < to);
            }
            from = (from / 64 + 1) * 64;
        }
        None
    }

    #[inline]
    fn head(&self, list: usize) -> Option<(usize, usize, usize)> {
        self.chunk(*self.heads.get(list)?)
    }

    /// Returns a chunk's offset, the index of its size, and its length.
    #[inline]
    fn chunk(&self, offset: u32) -> Option<(usize, usize, usize)> {
        let size_and_len = *self.pool.get((offset as usize).checked_add(1)?)? as usize;
        Some((offset as usize, (size_and_len >> 16) % SIZES.len(), size_and_len & 0xffff))
    }

    #[inline]
    fn add_chunk(&mut self, list: usize, size: usize) -> usize {
        if self.free[size] == NONE {
            self.grow(size);
        }
        let chunk = self.free[size] as usize;
        self.free[size] = core::mem::replace(&mut self.pool[chunk], self.heads[list]);
        self.pool[chunk + 1] = (size as u32) << 16;
        self.heads[list] = chunk as u32;
        self.occupied[list / 64] |= 1 << (list % 64);
        chunk
    }

    #[cold]
    fn grow(&mut self, size: usize) {
        self.heads.resize(LISTS, NONE);
        self.occupied.resize(LISTS.div_ceil(64), 0);
        self.free[size] = self.pool.len() as u32;
        make_room(&mut self.pool, SIZES[size]);
        self.pool.resize(self.pool.len() + SIZES[size], NONE);
    }

    #[inline]
    fn free_head(&mut self, list: usize, size: usize) {
        let head = self.heads[list];
        self.heads[list] = core::mem::replace(&mut self.pool[head as usize], self.free[size]);
        self.free[size] = head;
        if self.heads[list] == NONE {
            self.occupied[list / 64] &= !(1 << (list % 64));
        }
    }
}
