//! A list that keeps its spare room where it was last changed.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut, Range};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::reuse::clone_in_place;

/// A gap buffer. A pass that inserts and removes items all along it takes linear time in all.
#[derive(Debug)]
pub(crate) struct GapList<T> {
    items: Vec<T>,
    /// These places of `items` hold nothing that counts.
    gap: Range<usize>,
}

clone_in_place!([T: Clone] for GapList<T>: items, gap);

impl<T> GapList<T> {
    #[inline]
    pub fn get(&self, place: usize) -> Option<&T> {
        self.items.get(self.index_of(place))
    }

    /// All that it has in memory, with the gap.
    #[inline]
    pub fn room(&self) -> &[T] {
        &self.items
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.items[..self.gap.start].iter().chain(&self.items[self.gap.end..])
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        let (before, rest) = self.items.split_at_mut(self.gap.start);
        before.iter_mut().chain(&mut rest[self.gap.len()..])
    }

    #[inline(always)]
    pub fn insert(&mut self, place: usize, item: T)
    where
        T: Default,
    {
        if self.gap.is_empty() {
            self.grow();
        }
        self.move_gap(place);
        self.items[place] = item;
        self.gap.start += 1;
    }

    #[cold]
    fn grow(&mut self)
    where
        T: Default,
    {
        let len = self.items.len();
        // Most lists are short, and there may be very many, so those get no room to spare.
        let room = len / 4 + 1;
        self.items.reserve_exact(room);
        self.items.resize_with(len + room, T::default);
        self.gap = len..self.items.len();
    }

    #[inline]
    pub fn remove(&mut self, places: Range<usize>) {
        if places.is_empty() {
            return;
        }
        if places.end == self.gap.start {
            self.gap.start = places.start;
        } else {
            self.move_gap(places.start);
            self.gap.end += places.len();
        }
    }

    #[inline]
    fn index_of(&self, place: usize) -> usize {
        if place < self.gap.start { place } else { place + self.gap.len() }
    }

    #[inline]
    fn move_gap(&mut self, to: usize) {
        if to != self.gap.start {
            self.shift_items(to);
        }
    }

    fn shift_items(&mut self, to: usize) {
        let (from, width) = (self.gap.start, self.gap.len());
        if width > 0 {
            (to..from).rev().chain(from..to).for_each(|it| self.items.swap(it, it + width));
        }
        self.gap = to..to + width;
    }
}

impl<T> Default for GapList<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for GapList<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, gap: 0..0 }
    }
}

impl<T> Index<usize> for GapList<T> {
    type Output = T;

    #[inline]
    fn index(&self, place: usize) -> &T {
        &self.items[self.index_of(place)]
    }
}

impl<T> IndexMut<usize> for GapList<T> {
    #[inline]
    fn index_mut(&mut self, place: usize) -> &mut T {
        let index = self.index_of(place);
        &mut self.items[index]
    }
}

impl<T: Serialize> Serialize for GapList<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for GapList<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Vec::deserialize(from).map(Self::from)
    }
}
