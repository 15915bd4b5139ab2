//! Gives the numbers their roles, from the changes that all runs have seen.
//!
//! A wrong member of the context has the search explore the same places again, and a large state has
//! hundreds of numbers that change seldom and mean nothing. So a change first becomes a *lead*. That waits for a
//! while, in which most are shown to be noise. Those that are left get an audition, and only then count.

use std::collections::VecDeque;
use std::sync::Arc;

use tickwell_core::Random;

use super::history::{History, Scene, Verdict};
use super::lens::{Lens, Role};
use super::{Change, Grade, Grid, Spot, Study};
use crate::trail::Trail;
use crate::util::{Map, Set, hash};

const MAX_LEADS: usize = 512;
const MAX_ROLES: usize = 1 << 18;
const MAX_FOLLOWED: usize = 1 << 18;
const MAX_HISTORIES: usize = 1 << 14;
const MAX_AUDITIONS: u32 = 2;
/// A number that has come with so many deaths gets no more auditions, but as a last resort.
const DEATHS_OF_DOUBT: u32 = 1;
const MILESTONES_OF_AN_EVENT: usize = 2;
/// Where more numbers than this change at once, the place of the change says nothing.
const MOST_CHANGES_OF_A_SMALL_EVENT: usize = 3;
const CHANGES_OF_A_VAST_EVENT: usize = 48;
/// In raw memory, a byte is likely to be the remains of a short-lived object if this many others within
/// this reach are noise, or have changed along with it.
const BUSY_NEIGHBOURS: usize = 14;
const VALUES_OF_A_QUIET_BYTE: usize = 3;
const NEIGHBOURHOOD: u64 = 32;
/// A counter that does not go up by small steps is as likely to be a random number.
const SHARE_FOR_ODD_COUNTERS: f32 = 0.2;
/// A counter that has not gone on in this many steps was progress after all.
const STUCK_STEPS: u64 = 3000;

/// What a run has seen between two looks.
pub(crate) struct Sighting<'a> {
    pub changes: &'a [Change],
    /// Where it was before.
    pub region: u64,
    pub spot: Spot,
    pub has_leapt: bool,
    /// Whether a menu has had a part in it.
    pub is_by_menu: bool,
}

/// Changes that may be progress, with the way to them.
pub(crate) struct Lead {
    /// They are sorted by their paths.
    pub changes: Vec<Change>,
    pub trail: Trail,
    pub region: u64,
    pub has_leapt: bool,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Ordinary,
    /// It is followed for want of better ones, so less is asked of it.
    LastResort,
    /// It is the highest value of a counter that has become hard to raise.
    Score,
}

struct Counter {
    /// Its latest new value.
    lead: Lead,
    /// The steps of the runs that have begun there.
    spent: u64,
}

#[derive(Default)]
pub(crate) struct Evidence {
    has_cells: bool,
    lens: Arc<Lens>,
    histories: Map<u64, History>,
    /// The changes that are in a lead, or have been.
    followed: Set<u64>,
    /// How many auditions each has failed.
    failures: Map<u64, u32>,
    /// How many numbers have been taken out of the context again.
    pub demotions: u64,
    leads: VecDeque<Lead>,
    /// These are followed only when the search is stuck.
    doubtful: VecDeque<Lead>,
    counters: Map<u64, Counter>,
}

fn id_of(change: &Change) -> u64 {
    hash((change.path, change.to.to_bits()))
}

impl Evidence {
    pub fn new(has_cells: bool) -> Self {
        Self { has_cells, ..Self::default() }
    }

    pub fn lens(&self) -> &Arc<Lens> {
        &self.lens
    }

    pub fn has_cells(&self) -> bool {
        self.has_cells
    }

    pub fn is_backward(&self, change: &Change) -> bool {
        self.histories.get(&change.path).is_some_and(|it| it.is_backward(change))
    }

    fn demote(&mut self, path: u64, role: Role) {
        let has_room =
            self.lens.roles.len() < MAX_ROLES || self.lens.milestones.contains_key(&path);
        if has_room && self.lens.role(path) != role {
            let lens = Arc::make_mut(&mut self.lens);
            lens.roles.insert(path, role);
            self.demotions += u64::from(lens.milestones.remove(&path).is_some());
            self.counters.remove(&path);
        }
        if role == Role::Noise {
            self.histories.remove(&path);
        }
    }

    fn queue(&mut self, lead: Lead) {
        self.leads.push_back(lead);
        let oldest = (self.leads.len() > MAX_LEADS).then(|| self.leads.pop_front());
        self.forget(oldest.flatten());
    }

    fn put_off(&mut self, lead: Lead) {
        self.doubtful.push_back(lead);
        let oldest = (self.doubtful.len() > MAX_LEADS).then(|| self.doubtful.pop_front());
        self.forget(oldest.flatten());
    }

    /// Its changes make a lead again when they are next seen.
    fn forget(&mut self, lead: Option<Lead>) {
        lead.iter().flat_map(|it| &it.changes).for_each(|it| _ = self.followed.remove(&id_of(it)));
    }

    fn revoke(&mut self, change: &Change) {
        self.followed.insert(id_of(change));
        if self.lens.counts(change) {
            let milestones = Arc::make_mut(&mut self.lens).milestones.get_mut(&change.path);
            milestones.into_iter().for_each(|values| _ = values.remove(&change.to.to_bits()));
            self.demotions += 1;
        }
    }

    /// Hears of changes in an area, when the search has made `steps`. Says whether they have made a lead.
    pub fn note(
        &mut self,
        seen: &Sighting,
        area: u64,
        steps: u64,
        mut trail: impl FnMut() -> Trail,
    ) -> bool {
        if self.followed.len() >= MAX_FOLLOWED {
            (self.followed, self.failures) = Default::default();
        }
        let is_small = seen.changes.len() <= MOST_CHANGES_OF_A_SMALL_EVENT;
        let scene = Scene {
            area,
            spot: seen.spot,
            has_leapt: seen.has_leapt,
            is_small,
            is_vast: seen.changes.len() >= CHANGES_OF_A_VAST_EVENT,
            steps,
        };
        let mut lead_of = |mut changes: Vec<Change>| {
            changes.sort_unstable_by_key(|it| it.path);
            let Sighting { region, has_leapt, .. } = *seen;
            Lead { changes, trail: trail(), region, has_leapt, kind: Kind::Ordinary }
        };
        // An event that has a milestone needs no other, unless it leads to another part of the game.
        let is_marked = !seen.has_leapt && seen.changes.iter().any(|it| self.lens.counts(it));
        let is_news = |change: &Change, lens: &Lens| !is_marked && !lens.counts(change);
        let mut news = Vec::new();
        for change in seen.changes {
            let (path, role) = (change.path, self.lens.role(change.path));
            if role == Role::Noise
                || (self.histories.len() >= MAX_HISTORIES && !self.histories.contains_key(&path))
            {
                continue;
            }
            let history = self.histories.entry(path).or_default();
            let verdict = match self.has_cells {
                // A menu may bring back any old value, and anywhere.
                _ if seen.is_by_menu => Verdict::Known,
                true => history.add_hinted(change, &scene),
                false => history.add(change, &scene),
            };
            match (verdict, role) {
                (Verdict::Noise, _) => self.demote(path, Role::Noise),
                (_, Role::Score) => {}
                (Verdict::Anywhere, _) => self.revoke(change),
                (Verdict::Counter, _) | (Verdict::NewValue, Role::Counter) => {
                    self.demote(path, Role::Counter);
                    self.counters.insert(path, Counter { lead: lead_of(vec![*change]), spent: 0 });
                }
                (_, Role::Watched)
                    if is_news(change, &self.lens)
                        && self.followed.insert(id_of(change) ^ u64::from(seen.is_by_menu)) =>
                {
                    news.push(*change)
                }
                _ => {}
            }
        }
        let has_news = !news.is_empty();
        if has_news {
            let is_doubtful = seen.is_by_menu && !self.has_cells;
            if is_doubtful { self.put_off(lead_of(news)) } else { self.queue(lead_of(news)) }
        }
        has_news
    }

    /// Takes for noise what a study has shown to be so, in a game that answered to the player.
    pub fn note_study(&mut self, study: &Study, grid: &Grid) {
        for series in study.series.iter().filter(|it| !it.is_float_in_bytes) {
            let is_axis =
                grid.is_sure && grid.axes.iter().take(2).any(|axis| axis.path == series.path);
            let is_lively = series.is_restless()
                || (series.runs_by_itself() && !series.is_tally() && !self.has_cells);
            if is_axis || (is_lively && !self.lens.milestones.contains_key(&series.path)) {
                self.demote(series.path, Role::Noise);
            }
        }
    }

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
            let is_clear = |change: &&Change| {
                self.has_cells
                    || lead.kind != Kind::Ordinary
                    || self.is_clear(change, &paths, lead.has_leapt)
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
            .is_some_and(|it| it.is_local(has_leapt) && it.deaths < DEATHS_OF_DOUBT)
            && (change.is_step_up() || !(change.is_wide || is_lively(change.path.wrapping_sub(1))))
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
                    if lead.kind == Kind::Score
                        || (self.has_cells && self.lens.role(change.path) == Role::Watched) =>
                {
                    let lens = Arc::make_mut(&mut self.lens);
                    lens.roles.insert(change.path, Role::Score);
                    lens.milestones.entry(change.path).or_default();
                }
                _ if self.lens.role(change.path) != Role::Watched || self.lens.counts(change) => {}
                Grade::Lasting => passed.push(*change),
                Grade::Doubtful | Grade::Bound | Grade::ByDeath
                    if lead.kind == Kind::LastResort =>
                {
                    passed.push(*change)
                }
                Grade::ByDeath => {
                    self.histories.get_mut(&change.path).into_iter().for_each(|it| it.deaths += 1);
                    doubtful.push(*change);
                }
                Grade::Doubtful | Grade::Bound => doubtful.push(*change),
                Grade::Undone => self.demote(change.path, Role::Noise),
                Grade::Fleeting => {}
            }
        }
        // One that has just made a milestone is the same event again.
        if !lead.has_leapt && lead.changes.iter().any(|it| self.lens.counts(it)) {
            passed.clear();
        }
        passed.sort_by_cached_key(|it| {
            let spots = self.histories.get(&it.path).map_or(0, History::most_spots);
            (
                self.is_backward(it),
                !it.is_step_up(),
                !self.lens.milestones.contains_key(&it.path),
                spots,
            )
        });
        // A number that has counted rooms before says all.
        let counts_on =
            |it: &Change| it.is_step_up() && self.lens.milestones.contains_key(&it.path);
        let count = passed.iter().take_while(|it| counts_on(it)).count();
        for Change { path, to, .. } in
            passed.into_iter().take(if count > 0 { count } else { MILESTONES_OF_AN_EVENT })
        {
            Arc::make_mut(&mut self.lens).milestones.entry(path).or_default().insert(to.to_bits());
        }
        let tried = std::mem::take(&mut lead.changes);
        lead.changes.extend(tried.iter().filter(|it| self.lens.counts(it)));
        if !lead.changes.is_empty() {
            return;
        }
        // They may do better at another moment.
        for change in tried.iter().filter(|it| self.lens.role(it.path) == Role::Watched) {
            let failures = self.failures.entry(id_of(change)).or_default();
            *failures += 1;
            if *failures < MAX_AUDITIONS {
                self.followed.remove(&id_of(change));
            }
        }
        if !doubtful.is_empty() {
            let lead = Lead { changes: doubtful, trail: lead.trail.clone(), ..*lead };
            self.put_off(lead);
        }
    }

    /// A counter to push on, with the way to its newest value.
    pub fn choose_counter(&self, random: &mut Random) -> Option<(u64, &Lead)> {
        let is_true = |counter: &Counter| counter.lead.changes.iter().all(Change::is_small_step);
        let takes_any = random.chance(SHARE_FOR_ODD_COUNTERS);
        let open: Vec<_> =
            self.counters.iter().filter(|(_, it)| takes_any || is_true(it)).collect();
        random.pick(&open).map(|(path, counter)| (**path, &counter.lead))
    }

    /// Charges a run to a counter, which may then go back into the context.
    pub fn charge_counter(&mut self, path: u64, steps: u64) {
        let Some(counter) = self.counters.get_mut(&path) else { return };
        counter.spent += steps;
        if counter.spent > STUCK_STEPS
            && let Some(Counter { lead, .. }) = self.counters.remove(&path)
            && let Some(history) = self.histories.get_mut(&path)
            && history.may_be_progress()
        {
            history.restore();
            let kind = if history.has_been_anywhere() { Kind::Score } else { Kind::LastResort };
            if kind == Kind::LastResort {
                Arc::make_mut(&mut self.lens).roles.remove(&path);
            }
            self.queue(Lead { kind, ..lead });
        }
    }
}
