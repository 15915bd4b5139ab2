//! Follows each number of a state from one look to the next, also where a list before it grows or shrinks.

use std::ops::Range;

use crate::util::Map;

/// This is mixed into the path of a float's first byte in raw memory, to give the float a path of its own.
pub(crate) const FLOAT: u64 = 0x5f10_a75f_10a7_5f10;
/// Other bits than those of a position seldom give a float of such a size.
const LIKELY_FLOATS: Range<f32> = 1e-4..1e7;
/// A game that keeps making new paths, as with the ids of entities, has all its slots dropped once this many are unused.
const MAX_SLOTS: usize = 1 << 19;

pub(super) struct Slot {
    pub path: u64,
    /// A number that the state does not have at present counts as 0.
    pub value: f64,
    pub is_listed: bool,
}

#[derive(Default)]
pub(super) struct Values {
    /// They are in the order in which they were first seen, so the fields of a struct are neighbours.
    pub slots: Vec<Slot>,
    /// The slots that changed at the latest look, each with its value before.
    pub changed: Vec<(usize, f64)>,
    slot_of_path: Map<u64, usize>,
    /// The numbers of the latest look, and the slot of each.
    listed: Vec<(u64, f64)>,
    listed_slots: Vec<usize>,
    moved: Vec<usize>,
    displaced: Vec<usize>,
}

impl Values {
    pub fn is_full(&self) -> bool {
        self.slots.len() > MAX_SLOTS + self.listed.len()
    }

    pub fn update(&mut self, numbers: &[(u64, f64)]) {
        self.changed.clear();
        for (place, (new, old)) in numbers.iter().zip(&mut self.listed).enumerate() {
            if (new.0, new.1.to_bits()) == (old.0, old.1.to_bits()) {
                continue;
            }
            let (slot, (old_path, before)) =
                (self.listed_slots[place], std::mem::replace(old, *new));
            if new.0 == old_path {
                self.slots[slot].value = new.1;
                self.changed.push((slot, before));
            } else {
                self.moved.push(place);
                self.displaced.push(slot);
            }
        }
        if numbers.len() != self.listed.len() || !self.moved.is_empty() {
            self.follow_moves(numbers);
        }
    }

    fn follow_moves(&mut self, numbers: &[(u64, f64)]) {
        let shared = numbers.len().min(self.listed.len());
        self.displaced.extend(self.listed_slots.drain(shared..));
        self.listed.truncate(shared);
        self.listed.extend_from_slice(&numbers[shared..]);
        self.listed_slots.resize(numbers.len(), 0);
        self.displaced.iter().for_each(|slot| self.slots[*slot].is_listed = false);
        let mut moved = std::mem::take(&mut self.moved);
        let mut next = 0;
        for place in moved.drain(..).chain(shared..numbers.len()) {
            let (path, value) = numbers[place];
            let is_next = self.slots.get(next).is_some_and(|it| it.path == path);
            let slot = if is_next { next } else { self.slot(path) };
            (self.listed_slots[place], self.slots[slot].is_listed, next) = (slot, true, slot + 1);
            self.set(slot, value);
        }
        self.moved = moved;
        while let Some(slot) = self.displaced.pop() {
            if !self.slots[slot].is_listed {
                self.set(slot, 0.0);
            }
        }
    }

    fn set(&mut self, slot: usize, value: f64) {
        let before = std::mem::replace(&mut self.slots[slot].value, value);
        if before != value {
            self.changed.push((slot, before));
        }
    }

    /// The slot of a path, which is made if there is none.
    pub fn slot(&mut self, path: u64) -> usize {
        *self.slot_of_path.entry(path).or_insert_with(|| {
            self.slots.push(Slot { path, value: 0.0, is_listed: false });
            self.slots.len() - 1
        })
    }

    pub fn listed(&self) -> &[(u64, f64)] {
        &self.listed
    }

    pub fn find(&self, path: u64) -> Option<usize> {
        self.slot_of_path.get(&path).copied()
    }

    pub fn get(&self, path: u64) -> Option<f64> {
        Some(&self.slots[self.find(path)?]).filter(|it| it.is_listed).map(|it| it.value)
    }

    /// The number at a path or the float in raw memory that it stands for, which has moved by `shift` bytes.
    pub fn number(&self, path: u64, shift: u64) -> Option<f64> {
        let byte = |nth: u64| self.get((path ^ FLOAT).wrapping_add(shift).wrapping_add(nth));
        self.get(path.wrapping_add(shift))
            .or_else(|| float_of([byte(0)?, byte(1)?, byte(2)?, byte(3)?]))
    }
}

/// The little-endian float of four numbers, if they are bytes and look like one.
pub(super) fn float_of(bytes: [f64; 4]) -> Option<f64> {
    let are_bytes = bytes.iter().all(|value| f64::from(*value as u8) == *value);
    let float = f32::from_le_bytes(bytes.map(|value| value as u8));
    (are_bytes && (float == 0.0 || LIKELY_FLOATS.contains(&float.abs()))).then_some(float.into())
}
