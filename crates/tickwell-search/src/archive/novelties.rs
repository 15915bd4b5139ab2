//! Remembers which values, and which pairs of values, the contexts have had so far.

use super::region::Novelty;
use crate::cells::Atom;
use crate::util::hash;

/// The table has a fixed size. As it fills, some things that are new pass for old.
const BITS: usize = 1 << 22;
/// Pairs are made of each changed value with at most this many others.
const MAX_PARTNERS: usize = 64;
const MAX_CHANGED: usize = 32;

pub(super) struct Novelties(Vec<u64>);

impl Default for Novelties {
    fn default() -> Self {
        Self(vec![0; BITS / 64])
    }
}

impl Novelties {
    /// Adds a context, given the atoms that have `changed` on the way into it. It also returns
    /// those of them that are new.
    pub fn add(
        &mut self,
        atoms: &[Atom],
        changed: &[Atom],
        progress: Option<i64>,
    ) -> (Novelty, Vec<Atom>) {
        let new_values: Vec<_> =
            changed.iter().copied().filter(|atom| self.insert(hash(atom))).collect();
        let has_new_value = self.insert(hash(progress)) || !new_values.is_empty();
        let mut has_new_pair = false;
        for atom in changed.iter().take(MAX_CHANGED) {
            let partners = atoms.iter().take(MAX_PARTNERS).map(hash).chain([hash(progress)]);
            partners.for_each(|partner| {
                has_new_pair |= self.insert(hash(hash(atom).wrapping_add(partner)))
            });
        }
        let novelty = match (has_new_value, has_new_pair) {
            (true, _) => Novelty::Value,
            (false, true) => Novelty::Pair,
            (false, false) => Novelty::Mixture,
        };
        (novelty, new_values)
    }

    fn insert(&mut self, key: u64) -> bool {
        let (word, bit) = (&mut self.0[key as usize % BITS / 64], 1 << (key % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}
