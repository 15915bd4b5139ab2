//! The difference between two encoded states, from which the newer gives back the older.
//!
//! A delta never leaves memory. It treats each stretch between two cuts on its own: it may first make
//! that longer or shorter at one place, and then it overwrites the bytes that differ.

use alloc::vec::Vec;
use core::iter::{once, repeat_n};

/// A token below this is a number of bytes to skip, and one new byte follows it.
const SHORT_RUN: u8 = 240;
/// A token from `SHORT_RUN` up to this stands for 2 to 16 new bytes. With this one, their number
/// follows, and 0 ends the stretch. The number of bytes to skip comes next in both cases.
const LONG_RUN: u8 = 255;
const LONGEST_SHORT_RUN: usize = 1 + (LONG_RUN - SHORT_RUN) as usize;
const BLOCK: usize = 64;

/// Bytes, and the places at which they are cut into stretches.
#[derive(Clone, Default)]
pub(super) struct Stretches {
    pub bytes: Vec<u8>,
    pub cuts: Vec<usize>,
}

impl Stretches {
    /// Writes to `delta` what turns these bytes into `older`.
    pub fn difference_to(&self, older: &Self, delta: &mut Vec<u8>) {
        // The last cuts always belong together. The others do only if there are as many of them.
        let count = if self.cuts.len() == older.cuts.len() { self.cuts.len() } else { 1 };
        delta.clear();
        for (new, old) in self.split(count).zip(older.split(count)) {
            let shared = new.len().min(old.len());
            let place = if new.len() == old.len() { shared } else { place_of_resize(new, old) };
            [new.len(), old.len(), place].into_iter().for_each(|number| put(delta, number));
            let mut written = 0;
            write_changes(&new[..place], &old[..place], 0, &mut written, delta);
            let (new_rest, old_rest) = (place + new.len() - shared, place + old.len() - shared);
            if old_rest > place {
                write_run(&old[place..old_rest], place, &mut written, delta);
            }
            write_changes(&new[new_rest..], &old[old_rest..], old_rest, &mut written, delta);
            delta.extend([LONG_RUN, 0]);
        }
    }

    /// Turns these bytes into the older ones.
    pub fn apply(&mut self, mut delta: &[u8]) {
        self.cuts.clear();
        let mut start = 0;
        while !delta.is_empty() {
            let [new, old, place] = [(); 3].map(|()| take(&mut delta));
            let removed = start + place..start + place + new.saturating_sub(old);
            self.bytes.splice(removed, repeat_n(0, old.saturating_sub(new)));
            apply_changes(&mut self.bytes[start..], &mut delta);
            start += old;
            self.cuts.push(start);
        }
        self.cuts.pop();
    }

    /// The stretches that the last `count` cuts make.
    fn split(&self, count: usize) -> impl Iterator<Item = &[u8]> {
        let cuts = self.cuts[self.cuts.len().saturating_sub(count)..].iter().copied();
        let ends = cuts.clone().chain([self.bytes.len()]);
        once(0).chain(cuts).zip(ends).map(|(start, end)| &self.bytes[start..end])
    }
}

/// Where bytes were most likely added or removed. What lies before that place agrees best when the
/// two are lined up at their starts, and what lies after it when they are lined up at their ends.
fn place_of_resize(new: &[u8], old: &[u8]) -> usize {
    let shared = new.len().min(old.len());
    let (new_tail, old_tail) = (&new[new.len() - shared..], &old[old.len() - shared..]);
    let equal = |one: &[u8], other: &[u8]| {
        one.iter().zip(other).map(|(one, other)| u8::from(one == other)).sum::<u8>() as isize
    };
    let (mut gain, mut best) = (0, (0, 0));
    for start in (0..shared).step_by(BLOCK) {
        let block = start..shared.min(start + BLOCK);
        gain += equal(&new[block.clone()], &old[block.clone()]);
        gain -= equal(&new_tail[block.clone()], &old_tail[block.clone()]);
        best = best.max((gain, block.end));
    }
    best.1
}

/// Writes the bytes of `old` that `new` lacks. Both begin at `offset` in their stretch.
fn write_changes(new: &[u8], old: &[u8], offset: usize, written: &mut usize, delta: &mut Vec<u8>) {
    let mut start = 0;
    loop {
        start += equal_prefix(&new[start..], &old[start..]);
        if start == old.len() {
            return;
        }
        let mut end = start + 1;
        if new.get(end) != old.get(end) {
            while new[end..].first_chunk::<4>() != old[end..].first_chunk() {
                end += 4;
            }
            while new[end - 1] == old[end - 1] {
                end -= 1;
            }
        }
        write_run(&old[start..end], offset + start, written, delta);
        start = end;
    }
}

#[inline]
fn equal_prefix(one: &[u8], other: &[u8]) -> usize {
    let blocks = one.as_chunks::<BLOCK>().0.iter().zip(other.as_chunks::<BLOCK>().0);
    let mut length = BLOCK * blocks.take_while(|(one, other)| one == other).count();
    for (one, other) in one[length..].as_chunks().0.iter().zip(other[length..].as_chunks().0) {
        match u64::from_le_bytes(*one) ^ u64::from_le_bytes(*other) {
            0 => length += 8,
            bits => return length + bits.trailing_zeros() as usize / 8,
        }
    }
    length + one[length..].iter().zip(&other[length..]).take_while(|(a, b)| a == b).count()
}

#[inline]
fn write_run(run: &[u8], place: usize, written: &mut usize, delta: &mut Vec<u8>) {
    let skip = place - core::mem::replace(written, place + run.len());
    match *run {
        [byte] if skip < SHORT_RUN.into() => return delta.extend_from_slice(&[skip as u8, byte]),
        [_, _, ..] if run.len() <= LONGEST_SHORT_RUN => {
            delta.push(SHORT_RUN + (run.len() as u8 - 2))
        }
        _ => {
            delta.push(LONG_RUN);
            put(delta, run.len());
        }
    }
    put(delta, skip);
    delta.extend_from_slice(run);
}

fn apply_changes(mut bytes: &mut [u8], delta: &mut &[u8]) {
    while let Some(&token) = delta.split_off_first() {
        let (length, skip) = match token {
            ..SHORT_RUN => (1, token.into()),
            SHORT_RUN..LONG_RUN => (usize::from(token - SHORT_RUN) + 2, take(delta)),
            LONG_RUN => match take(delta) {
                0 => return,
                length => (length, take(delta)),
            },
        };
        let run;
        (run, *delta) = delta.split_at(length);
        bytes[skip..][..length].copy_from_slice(run);
        bytes = &mut bytes[skip + length..];
    }
}

/// Writes a number, seven bits to a byte.
fn put(delta: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        delta.push(number as u8 | 0x80);
        number >>= 7;
    }
    delta.push(number as u8);
}

fn take(delta: &mut &[u8]) -> usize {
    let (mut number, mut shift) = (0, 0);
    while let Some(&byte) = delta.split_off_first() {
        number |= usize::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    number
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn noise(length: usize, random: &mut Random) -> Vec<u8> {
        (0..length).map(|_| random.next_u32() as u8).collect()
    }

    fn joined(parts: &[Vec<u8>]) -> Stretches {
        let ends = (1..parts.len()).map(|count| parts[..count].iter().map(Vec::len).sum());
        Stretches { bytes: parts.concat(), cuts: ends.collect() }
    }

    /// The size of the delta, which must give back the older bytes and their last cut.
    fn round_trip(older: &[Vec<u8>], newer: &[Vec<u8>]) -> usize {
        let (older, mut newer, mut delta) = (joined(older), joined(newer), Vec::new());
        newer.difference_to(&older, &mut delta);
        newer.apply(&delta);
        assert_eq!((&newer.bytes, newer.cuts.last()), (&older.bytes, older.cuts.last()));
        delta.len()
    }

    #[test]
    fn any_edits_are_undone() {
        let random = &mut Random::new(1);
        for _ in 0..2000 {
            let count = random.range(2..5);
            let older: Vec<_> =
                (0..count).map(|_| noise(random.range(0..600) as usize, random)).collect();
            let mut newer = older.clone();
            for _ in 0..random.range(0..12) {
                let part = &mut newer[random.range(0..count) as usize];
                let start = random.range(0..=part.len() as i32) as usize;
                let end = part.len().min(start + random.range(0..20) as usize);
                let added =
                    if random.chance(0.8) { end - start } else { random.range(0..40) as usize };
                part.splice(start..end, noise(added, random));
            }
            newer.extend(random.chance(0.2).then(|| noise(9, random)));
            round_trip(&older, &newer);
        }
    }

    #[test]
    fn lists_that_grow_on_both_sides_of_a_large_one_cost_only_themselves() {
        let random = &mut Random::new(2);
        let tiles = noise(100_000, random);
        let older = [noise(50, random), tiles.clone(), noise(70, random)];
        let newer = [noise(58, random), tiles, noise(61, random)];
        assert!(round_trip(&older, &newer) < 200);
    }

    #[test]
    fn a_scattered_byte_costs_about_two() {
        let random = &mut Random::new(3);
        let older = noise(150_000, random);
        let mut newer = older.clone();
        (0..3000).for_each(|_| newer[random.range(0..150_000) as usize] ^= 1);
        assert!(round_trip(&[older, Vec::new()], &[newer, Vec::new()]) < 6200);
    }
}
