//! Many unordered lists of timers in one pool, with adding and removing in constant time.
//!
//! A `Vec` for each list would keep its largest size for ever, and links through the timers
//! themselves would cost a cache miss at every step. Small chunks from a shared pool avoid both.

use alloc::vec::Vec;

const PER_CHUNK: usize = 6;
const NONE: u32 = u32::MAX;

/// Half a cache line. Only the first chunk of a list can be partly full.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Chunk {
    items: [u32; PER_CHUNK],
    next: u32,
    list: u16,
    len: u16,
}

/// Where an item lies: its chunk in the high bits, its index there in the low three.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Position(u32);

#[derive(Clone, Debug)]
pub(super) struct Buckets<const LISTS: usize> {
    /// The first chunk of each list. Empty until the first item comes.
    heads: Vec<u32>,
    /// A bit for each list that holds something.
    occupied: Vec<u64>,
    chunks: Vec<Chunk>,
    free: u32,
}

/// Makes room for one more, growing by a sixteenth: doubling would waste too much of a million.
pub(super) fn make_room<T>(items: &mut Vec<T>) {
    if items.len() == items.capacity() {
        items.reserve_exact(items.len() / 16 + 8);
    }
}

impl<const LISTS: usize> Buckets<LISTS> {
    pub const fn new() -> Self {
        Self { heads: Vec::new(), occupied: Vec::new(), chunks: Vec::new(), free: NONE }
    }

    /// Makes sure that `items` fit without allocating, even if each has a list to itself.
    pub fn reserve_for(&mut self, items: usize) {
        self.chunks.reserve_exact(items.saturating_sub(self.chunks.len()));
    }

    #[inline]
    pub fn push(&mut self, list: usize, item: u32) -> Position {
        let mut head = self.heads.get(list).copied().unwrap_or(NONE);
        if head == NONE || usize::from(self.chunks[head as usize].len) == PER_CHUNK {
            head = self.add_chunk(list, head);
        }
        let chunk = &mut self.chunks[head as usize];
        chunk.items[usize::from(chunk.len)] = item;
        chunk.len += 1;
        Position(head << 3 | u32::from(chunk.len - 1))
    }

    /// Removes the item at `position`, and returns the one that was moved there in its stead.
    pub fn remove(&mut self, position: Position) -> Option<u32> {
        let (chunk, index) = (position.0 as usize >> 3, position.0 as usize & 7);
        let list = usize::from(self.chunks[chunk].list);
        let removed = self.chunks[chunk].items[index];
        let head = &mut self.chunks[self.heads[list] as usize];
        head.len -= 1;
        let (last, emptied) = (head.items[usize::from(head.len)], head.len == 0);
        self.chunks[chunk].items[index] = last;
        if emptied {
            self.free_head(list);
        }
        (last != removed).then_some(last)
    }

    /// Empties a list onto the end of `out`.
    pub fn drain(&mut self, list: usize, out: &mut Vec<u32>) {
        while let Some(chunk) = self.chunk(self.heads.get(list).copied()) {
            out.extend_from_slice(&chunk.items[..usize::from(chunk.len)]);
            self.free_head(list);
        }
    }

    pub fn iter(&self, list: usize) -> impl Iterator<Item = u32> {
        let first = self.chunk(self.heads.get(list).copied());
        core::iter::successors(first, |chunk| self.chunk(Some(chunk.next)))
            .flat_map(|chunk| chunk.items[..usize::from(chunk.len)].iter().copied())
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

    fn chunk(&self, index: Option<u32>) -> Option<&Chunk> {
        self.chunks.get(index? as usize)
    }

    fn add_chunk(&mut self, list: usize, next: u32) -> u32 {
        if self.heads.is_empty() {
            self.heads.resize(LISTS, NONE);
            self.occupied.resize(LISTS.div_ceil(64), 0);
        }
        let chunk = Chunk { items: [0; PER_CHUNK], next, list: list as u16, len: 0 };
        let mut index = self.free;
        if let Some(unused) = self.chunks.get_mut(index as usize) {
            self.free = core::mem::replace(unused, chunk).next;
        } else {
            index = self.chunks.len() as u32;
            make_room(&mut self.chunks);
            self.chunks.push(chunk);
        }
        self.heads[list] = index;
        self.occupied[list / 64] |= 1 << (list % 64);
        index
    }

    fn free_head(&mut self, list: usize) {
        let head = self.heads[list];
        self.heads[list] = core::mem::replace(&mut self.chunks[head as usize].next, self.free);
        self.free = head;
        if self.heads[list] == NONE {
            self.occupied[list / 64] &= !(1 << (list % 64));
        }
    }
}
