//! An ordered map that is quick to compile for each game.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::borrow::Borrow;

/// A `BTreeMap` of values that name the game's type would be compiled anew for each game, and is a
/// great deal of code. Here the tree holds only places in a list.
#[derive(Clone)]
pub(crate) struct SlabMap<K, V> {
    places: BTreeMap<K, usize>,
    values: Vec<Option<V>>,
    free: Vec<usize>,
}

impl<K, V> Default for SlabMap<K, V> {
    fn default() -> Self {
        Self { places: BTreeMap::new(), values: Vec::new(), free: Vec::new() }
    }
}

impl<K: Ord, V> SlabMap<K, V> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.values[*self.places.get(key)?].as_ref()
    }

    pub fn get_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        self.values[*self.places.get(key)?].as_mut()
    }

    pub fn insert(&mut self, key: K, value: V) {
        let place = self.free.pop().unwrap_or(self.values.len());
        if place == self.values.len() {
            self.values.push(None);
        }
        self.values[place] = Some(value);
        if let Some(old) = self.places.insert(key, place) {
            self.vacate(old);
        }
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let place = self.places.remove(key)?;
        self.vacate(place)
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.places.keys()
    }

    /// The entries, in the order of their keys.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.places.iter().filter_map(|(key, place)| Some((key, self.values[*place].as_ref()?)))
    }

    /// The values, in any order.
    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.values.iter().flatten()
    }

    fn vacate(&mut self, place: usize) -> Option<V> {
        self.free.push(place);
        self.values[place].take()
    }
}
