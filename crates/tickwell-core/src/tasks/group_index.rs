//! Finds the members of a group without looking at anything else.

use alloc::collections::BTreeSet;
use core::ops::Bound;

use super::Group;

/// `None` is never stored. It sorts first, and so marks where a group's members begin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GroupIndex<K>(BTreeSet<(u32, Option<K>)>);

impl<K> Default for GroupIndex<K> {
    fn default() -> Self {
        Self(BTreeSet::new())
    }
}

impl<K: Copy + Ord> GroupIndex<K> {
    #[inline]
    pub fn insert(&mut self, group: Option<Group>, member: K) {
        if let Some(group) = group {
            self.0.insert((group.number(), Some(member)));
        }
    }

    #[inline]
    pub fn remove(&mut self, group: Option<Group>, member: K) {
        if let Some(group) = group {
            self.0.remove(&(group.number(), Some(member)));
        }
    }

    /// A member of any group.
    pub fn any_member(&self) -> Option<K> {
        self.0.first()?.1
    }

    /// The member that follows `after`, or the first. The group may change between two calls.
    pub fn next(&self, group: Group, after: Option<K>) -> Option<K> {
        let from = (Bound::Excluded((group.number(), after)), Bound::Unbounded);
        self.0.range(from).next().filter(|(its, _)| *its == group.number())?.1
    }
}
