//! Which lead gets the next audition, and what follows from its grades.

use std::sync::Arc;

use super::{Evidence, Grade, Kind, Lead, id_of};
use crate::cells::change::Change;
use crate::cells::history::History;
use crate::cells::lens::Role;
use crate::util::Set;

const MAX_AUDITIONS: u32 = 3;
const MAX_SPARES: usize = 64;
/// A number that has come with so many deaths gets no more auditions, but as a last resort.
const DEATHS_OF_DOUBT: u32 = 1;
const MILESTONES_OF_AN_EVENT: usize = 2;
/// In raw memory, a byte is likely to be the remains of a short-lived object if this many others within
/// this reach are lively, or have changed along with it.
const BUSY_NEIGHBOURS: usize = 14;
const NEIGHBOURHOOD: u64 = 32;
/// The high byte of a float of a usual size is at least this, and goes up by one as the float grows.
const LEAST_EXPONENT_BYTE: f64 = 60.0;
/// Once a number has counted this many rooms, a leap that leaves it as it is counts as a death.
const ROOMS_OF_A_ROOM_NUMBER: usize = 3;
/// A byte with more values than this is lively.
const VALUES_OF_A_QUIET_BYTE: usize = 3;

impl Evidence {
    fn is_due(&self, lead: &Lead, is_stalled: impl Fn(u64) -> bool) -> bool {
        lead.has_leapt || lead.kind != Kind::Ordinary || self.has_cells || is_stalled(lead.region)
    }

    pub fn has_lead(&self, is_stalled: impl Fn(u64) -> bool) -> bool {
        self.leads.iter().any(|lead| self.is_due(lead, &is_stalled))
    }

    /// The oldest lead whose time has come, with only those of its changes that may still be progress. One
    /// with no leap waits until its region has stalled.
    pub fn take_lead(&mut self, is_stalled: impl Fn(u64) -> bool) -> Option<Lead> {
        loop {
            let mut lead = self
                .leads
                .remove(self.leads.iter().position(|it| self.is_due(it, &is_stalled))?)?;
            let paths: Set<u64> = lead.changes.iter().map(|change| change.path).collect();
            self.drop_refuted(&mut lead);
            let is_elsewhere = self.room_numbers.is_empty()
                || lead.is_by_room_number
                || self.room_numbers.iter().any(|it| paths.contains(it));
            let is_clear = |change: &&Change| {
                self.has_cells
                    || lead.kind != Kind::Ordinary
                    || ((is_elsewhere || !lead.has_leapt)
                        && self.is_clear(change, &paths, lead.has_leapt))
            };
            let clear: Vec<Change> = lead.changes.iter().filter(is_clear).copied().collect();
            if !clear.is_empty() {
                return Some(Lead { changes: clear, ..lead });
            } else if !lead.changes.is_empty() {
                self.put_off(lead);
            }
        }
    }

    /// Whether a number is local, and in raw memory is neither the high byte of a lively one nor lies among many.
    fn is_clear(&self, change: &Change, changed: &Set<u64>, has_leapt: bool) -> bool {
        let is_lively = |path: u64| {
            self.lens.role(path) != Role::Watched
                || self.histories.get(&path).is_some_and(|it| it.values() > VALUES_OF_A_QUIET_BYTE)
        };
        let first = change.path.wrapping_sub(NEIGHBOURHOOD);
        let around = (0..=2 * NEIGHBOURHOOD).map(|it| first.wrapping_add(it));
        self.histories
            .get(&change.path)
            .is_none_or(|it| it.is_local(has_leapt) && it.deaths < DEATHS_OF_DOUBT)
            && ((change.is_step_up() && change.to < LEAST_EXPONENT_BYTE)
                || !(change.is_wide || is_lively(change.path.wrapping_sub(1))))
            && around.filter(|it| changed.contains(it) || is_lively(*it)).count() <= BUSY_NEIGHBOURS
    }

    /// The newest of the doubtful leads that look most like a way into the next room.
    pub fn take_doubtful_lead(&mut self) -> Option<Lead> {
        loop {
            let promise = |lead: &Lead| {
                let steps_up =
                    |it: &Change| it.is_step_up() && self.lens.role(it.path) == Role::Watched;
                let counts_on =
                    |it: &Change| steps_up(it) && self.lens.milestones.contains_key(&it.path);
                (
                    lead.changes.iter().any(counts_on),
                    lead.changes.iter().any(steps_up),
                    lead.has_leapt,
                )
            };
            let place = (0..self.doubtful.len()).max_by_key(|it| promise(&self.doubtful[*it]))?;
            let mut lead = self.doubtful.remove(place)?;
            self.drop_refuted(&mut lead);
            if !lead.changes.is_empty() {
                return Some(Lead { kind: Kind::LastResort, ..lead });
            }
        }
    }

    fn drop_refuted(&self, lead: &mut Lead) {
        let role = if lead.kind == Kind::Score { Role::Counter } else { Role::Watched };
        lead.changes.retain(|it| self.lens.role(it.path) == role);
    }

    /// Whether a lead has a number that does not count yet, and was not given by the author.
    pub fn needs_audition(&self, lead: &Lead) -> bool {
        !self.has_cells && !lead.changes.iter().all(|change| self.lens.counts(change))
    }

    /// Makes milestones of the best changes of a lead that have passed, and leaves just its milestones in it.
    pub fn judge(&mut self, lead: &mut Lead, grades: &[Grade]) {
        let (mut passed, mut doubtful) = (Vec::new(), Vec::new());
        for (change, grade) in lead.changes.iter().zip(grades) {
            match grade {
                Grade::Lasting | Grade::Doubtful | Grade::Fleeting
                    if (lead.kind == Kind::Score && !lead.has_leapt)
                        || (self.has_cells && self.lens.role(change.path) == Role::Watched) =>
                {
                    let lens = Arc::make_mut(&mut self.lens);
                    lens.roles.insert(change.path, Role::Score);
                    lens.milestones.entry(change.path).or_default();
                }
                _ if self.lens.role(change.path) != Role::Watched || self.lens.counts(change) => {}
                Grade::Lasting => passed.push(*change),
                Grade::Doubtful | Grade::Bound if lead.kind == Kind::LastResort => {
                    passed.push(*change)
                }
                Grade::ByDeath if lead.kind == Kind::LastResort && change.is_step_up() => {
                    passed.push(*change)
                }
                Grade::ByDeath => {
                    self.histories.get_mut(&change.path).into_iter().for_each(|it| it.deaths += 1);
                    doubtful.push(*change);
                }
                Grade::Doubtful | Grade::Bound => doubtful.push(*change),
                Grade::Undone if !self.lens.milestones.contains_key(&change.path) => {
                    self.demote(change.path, Role::Noise)
                }
                Grade::Undone | Grade::Fleeting => {}
            }
        }
        // An event needs no new milestone if it has gained one while this lead was waiting.
        if !lead.has_leapt && lead.changes.iter().any(|it| self.lens.counts(it)) {
            passed.clear();
        }
        passed.sort_by_cached_key(|it| {
            let spots = self.histories.get(&it.path).map_or(0, History::most_spots);
            (
                self.is_backward(it, lead.has_leapt),
                !it.is_step_up(),
                !self.lens.milestones.contains_key(&it.path),
                spots,
            )
        });
        // If a number that has counted rooms before has gone up, no other is needed.
        let counts_on =
            |it: &Change| it.is_step_up() && self.lens.milestones.contains_key(&it.path);
        let count = passed.iter().take_while(|it| counts_on(it)).count();
        for Change { path, to, .. } in
            passed.into_iter().take(if count > 0 { count } else { MILESTONES_OF_AN_EVENT })
        {
            let values = Arc::make_mut(&mut self.lens).milestones.entry(path).or_default();
            values.insert(to.to_bits());
            if count > 0 && lead.has_leapt && values.len() >= ROOMS_OF_A_ROOM_NUMBER {
                self.room_numbers.insert(path);
            }
        }
        let tried = std::mem::take(&mut lead.changes);
        lead.changes.extend(tried.iter().filter(|it| self.lens.counts(it)));
        match lead.changes.first() {
            Some(chosen) => self.keep_as_spares(chosen.path, &tried),
            None => self.allow_again(&tried),
        }
        if lead.changes.is_empty() && !doubtful.is_empty() {
            let lead = Lead { changes: doubtful, trail: lead.trail.clone(), ..*lead };
            self.put_off(lead);
        }
    }

    /// Lets changes whose audition has failed, or was cut short, make a lead at another moment.
    pub fn allow_again(&mut self, changes: &[Change]) {
        for change in changes {
            let failures = self.failures.entry(id_of(change)).or_default();
            *failures += 1;
            if *failures < MAX_AUDITIONS {
                self.unfollow(change);
            }
        }
    }

    /// The other changes of an event may make a lead again if the one that was chosen turns out to be noise.
    fn keep_as_spares(&mut self, chosen: u64, changes: &[Change]) {
        let spares = self.spares.entry(chosen).or_default();
        spares.extend(changes.iter().take(MAX_SPARES.saturating_sub(spares.len())));
    }
}
