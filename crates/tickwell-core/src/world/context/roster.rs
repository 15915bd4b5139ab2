//! The list of what a start hook starts, and how that of a save is paired with this build's.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::closures::ClosureId;
use crate::state::{SaveError, variant_of};
use crate::tasks::{Group, Schedule};
use crate::time::Rate;

/// This is stored data: its fields, and those of its entries, keep their order.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Roster {
    /// There is one for each closure, and one for each kind of script and of job.
    pub entries: Vec<Entry>,
    /// The first group that the hook has not made.
    pub next_group: Group,
    pub tick_rate: Rate,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub name: String,
    pub plan: Plan,
    pub group: Option<Group>,
}

/// How the hook first started it. Times are in nanoseconds, and a frame task's period is in frames.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Plan {
    pub kind: TaskKind,
    pub delay: u64,
    pub period: u64,
}

/// This is stored data: add new kinds at the end.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum TaskKind {
    GameTimer,
    RealTimer,
    FrameTask,
    Script,
    Job,
}

/// How far the game that wrote a save may be from this one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kinship {
    SameRun,
    /// The code is the same, but the files from which a script takes its steps may have changed.
    SameBuild,
    /// It may be another build, but the order of its steps and timers is trusted. The author has
    /// vouched for that, or else nothing is known of its build and its version is the same.
    SameOrder,
    /// It is another build with the same version.
    OtherBuild,
    OtherVersion,
}

impl Entry {
    /// A script goes by the type of its key, and by the variant if that `key` is an enum.
    pub fn name_of_script(key_type: &str, key: Option<&[u8]>) -> String {
        let variant = key.and_then(variant_of);
        variant.map_or_else(|| key_type.into(), |variant| format!("{key_type}::{variant}"))
    }

    pub fn has_name(&self) -> bool {
        ![Schedule::UNNAMED, ClosureId::AFTER].contains(&self.name.as_str())
    }

    fn is_namesake(&self, other: &Self) -> bool {
        self.name == other.name && self.plan.kind == other.plan.kind
    }

    fn is_twin(&self, other: &Self) -> bool {
        self.is_namesake(other) && self.plan == other.plan
    }
}

impl Roster {
    /// For each entry of a save's roster, the place in this one of the same task, if it has one.
    /// If this one `is_random`, its schedules may differ from the save's although no code has changed.
    pub fn pair_with(&self, saved: &Self, kinship: Kinship, is_random: bool) -> Vec<Option<usize>> {
        let (count, trusts_order) = (saved.entries.len(), kinship < Kinship::OtherBuild);
        let mut pairing = Pairing {
            saved: &saved.entries,
            ours: &self.entries,
            pairs: alloc::vec![None; count],
            is_paired: alloc::vec![false; self.entries.len()],
        };
        pairing.pair(Entry::is_twin, trusts_order);
        let has_same_names = count == self.entries.len()
            && saved.entries.iter().zip(&self.entries).all(|(old, new)| old.is_namesake(new));
        let is_by_chance = is_random && trusts_order && pairing.pairs.contains(&None);
        if has_same_names && (kinship <= Kinship::SameBuild || is_by_chance) {
            return (0..count).map(Some).collect();
        }
        // If a schedule has moved to another place, the order says nothing about the other timers.
        let unnamed = saved.entries.iter().zip(&pairing.pairs).filter(|(old, _)| !old.has_name());
        let rank = |place: usize| self.entries[..place].iter().filter(|it| !it.has_name()).count();
        let has_same_order =
            unnamed.enumerate().all(|(nth, (_, pair))| pair.is_none_or(|place| rank(place) == nth));
        pairing.pair(|old, new| old.is_namesake(new) && old.has_name(), trusts_order);
        // The update may have given a timer its name.
        pairing.pair(|old, new| !old.has_name() && old.plan == new.plan, trusts_order);
        if trusts_order && has_same_order {
            pairing.pair(Entry::is_namesake, true);
        }
        pairing.pairs
    }

    /// The places of the tasks that the saved game did not have yet. If it had one of the same kind
    /// that has gone, the two may be the same task, which must not begin again.
    pub fn new_entries(
        &self,
        saved: &Self,
        pairs: &[Option<usize>],
    ) -> Result<Vec<usize>, SaveError> {
        let mut is_new = alloc::vec![true; self.entries.len()];
        pairs.iter().flatten().for_each(|place| is_new[*place] = false);
        let new: Vec<usize> = (0..is_new.len()).filter(|place| is_new[*place]).collect();
        for (gone, _) in saved.entries.iter().zip(pairs).filter(|(_, pair)| pair.is_none()) {
            let mut added = new.iter().map(|place| &self.entries[*place]);
            if let Some(added) = added.find(|it| it.plan.kind == gone.plan.kind) {
                return Err(SaveError::Changed(format!(
                    "its task {:?} cannot be told from the start hook's {:?}: give each task a name \
                     of its own, and `Context::declare` one that has gone under its old name",
                    gone.name, added.name
                )));
            }
        }
        Ok(new)
    }

    /// What one of the start hook's groups is in the saved game, if that had it.
    pub fn group_in(&self, saved: &Self, pairs: &[Option<usize>], group: Group) -> Option<Group> {
        let pairs = saved.entries.iter().zip(pairs);
        let mut groups =
            pairs.filter_map(|(old, place)| old.group.zip(self.entries[(*place)?].group));
        let has_same_numbers = groups.clone().all(|(old, new)| old == new);
        let by_number =
            (has_same_numbers && group.number() < saved.next_group.number()).then_some(group);
        groups.find(|(_, new)| *new == group).map(|(old, _)| old).or(by_number)
    }

    /// An entry that only its order tells from another.
    pub fn find_twin(&self) -> Option<&Entry> {
        let entries = &self.entries;
        let has_twin =
            |place: &usize| entries[..*place].iter().any(|it| it.is_twin(&entries[*place]));
        (0..entries.len()).find(has_twin).map(|place| &entries[place])
    }
}

struct Pairing<'a> {
    saved: &'a [Entry],
    ours: &'a [Entry],
    pairs: Vec<Option<usize>>,
    is_paired: Vec<bool>,
}

impl Pairing<'_> {
    /// Pairs the entries that are left and are `alike`. Where several are, both rosters must have the
    /// same number of them, and they are paired `by_order` or not at all.
    fn pair(&mut self, alike: impl Fn(&Entry, &Entry) -> bool, by_order: bool) {
        for place in 0..self.ours.len() {
            if self.is_paired[place] {
                continue;
            }
            let is_like_ours = |it: &usize| {
                self.pairs[*it].is_none() && alike(&self.saved[*it], &self.ours[place])
            };
            let old: Vec<usize> = (0..self.saved.len()).filter(is_like_ours).collect();
            let Some(first) = old.first().map(|it| &self.saved[*it]) else { continue };
            let is_like_first = |it: &usize| !self.is_paired[*it] && alike(first, &self.ours[*it]);
            let new: Vec<usize> = (0..self.ours.len()).filter(is_like_first).collect();
            if old.len() == new.len() && (by_order || old.len() == 1) {
                for (old, new) in old.into_iter().zip(new) {
                    (self.pairs[old], self.is_paired[new]) = (Some(new), true);
                }
            }
        }
    }
}
