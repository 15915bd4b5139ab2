//! Gives the numbers their roles, from the changes that all runs have seen.
//!
//! A wrong member of the context has the search explore the same places again, and a large state has
//! hundreds of numbers that change seldom and mean nothing. So a change first becomes a *lead*. That waits for a
//! while, in which most are shown to be noise. Those that are left get an audition, and only then count.

mod leads;

use std::collections::VecDeque;
use std::sync::Arc;

use tickwell_core::Random;

use super::change::{Change, Spot};
use super::grid::Grid;
use super::history::{History, Scene, Verdict};
use super::lens::{Lens, Role};
use super::series::Study;
use crate::trail::Trail;
use crate::util::{Map, Set, hash};

const MAX_LEADS: usize = 512;
/// A number to which menus give more new values than this only counts restarts or the like.
const MAX_LEADS_BY_MENU: u32 = 2;
const MAX_ROLES: usize = 1 << 18;
const MAX_FOLLOWED: usize = 1 << 18;
const MAX_HISTORIES: usize = 1 << 14;
/// Where more numbers than this change at once, the place of the change says nothing.
const MOST_CHANGES_OF_A_SMALL_EVENT: usize = 3;
const CHANGES_OF_A_VAST_EVENT: usize = 48;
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
    /// The length so far of a given run, whose steps the search does not count.
    pub given_steps: u64,
}

/// Changes that may be progress, with the way to them.
pub(crate) struct Lead {
    /// They are sorted by their paths.
    pub changes: Vec<Change>,
    pub trail: Trail,
    pub region: u64,
    pub has_leapt: bool,
    /// Whether a number that has counted rooms has changed too.
    is_by_room_number: bool,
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

/// What an audition has shown of one change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grade {
    /// It has stayed in every run, unless a death has undone it.
    Lasting,
    /// The player can change it again, as with a lever or a crate.
    Doubtful,
    /// It has come with other input too, as the next minute does.
    Bound,
    /// It has come with a leap that led back into the same area.
    ByDeath,
    /// It has moved on in every run.
    Fleeting,
    /// It has gone back in every run, as a timer does.
    Undone,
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
    room_numbers: Set<u64>,
    spares: Map<u64, Vec<Change>>,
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

    pub fn is_backward(&self, change: &Change, has_leapt: bool) -> bool {
        self.histories.get(&change.path).is_some_and(|it| it.is_backward(change, has_leapt))
    }

    fn demote(&mut self, path: u64, role: Role) {
        let has_room =
            self.lens.roles.len() < MAX_ROLES || self.lens.milestones.contains_key(&path);
        if has_room && self.lens.role(path) != role {
            let lens = Arc::make_mut(&mut self.lens);
            lens.roles.insert(path, role);
            self.demotions += u64::from(lens.milestones.remove(&path).is_some());
            self.counters.remove(&path);
            self.room_numbers.remove(&path);
            self.spares.remove(&path).iter().flatten().for_each(|it| self.unfollow(it));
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
        lead.iter().flat_map(|it| &it.changes).for_each(|it| self.unfollow(it));
    }

    fn unfollow(&mut self, change: &Change) {
        for is_by_menu in [false, true] {
            self.followed.remove(&(id_of(change) ^ u64::from(is_by_menu)));
        }
    }

    /// Keeps only what is known of the numbers that count.
    pub fn forget_histories(&mut self) {
        let (lens, counters) = (&self.lens, &self.counters);
        self.histories
            .retain(|path, _| lens.milestones.contains_key(path) || counters.contains_key(path));
        self.histories.shrink_to_fit();
        (self.followed, self.failures) = Default::default();
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let entries =
            self.followed.capacity() + self.failures.capacity() + self.lens.roles.capacity();
        let changes: usize =
            self.leads.iter().chain(&self.doubtful).map(|it| size_of_val(&it.changes[..])).sum();
        self.histories.values().map(History::bytes).sum::<usize>() + 17 * entries + changes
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
        if self.followed.len() >= MAX_FOLLOWED || self.histories.len() >= MAX_HISTORIES {
            self.forget_histories();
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
        let is_by_room_number = seen.changes.iter().any(|it| self.room_numbers.contains(&it.path));
        let mut lead_of = |mut changes: Vec<Change>| {
            changes.sort_unstable_by_key(|it| it.path);
            let Sighting { region, has_leapt, .. } = *seen;
            Lead {
                changes,
                trail: trail(),
                region,
                has_leapt,
                is_by_room_number,
                kind: Kind::Ordinary,
            }
        };
        // An event that has a milestone needs no other, unless it leads to another part of the game.
        let is_marked = !seen.has_leapt && seen.changes.iter().any(|it| self.lens.counts(it));
        let is_news = |change: &Change, lens: &Lens| !is_marked && !lens.counts(change);
        let mut news = Vec::new();
        for change in seen.changes.iter().take(MAX_HISTORIES / 2) {
            let (path, role) = (change.path, self.lens.role(change.path));
            if role == Role::Noise {
                continue;
            }
            let history = self.histories.entry(path).or_default();
            let verdict = match self.has_cells {
                // A menu may bring back any old value, and anywhere.
                _ if seen.is_by_menu => Verdict::Known,
                true => history.add_hinted(change, &scene),
                false => history.add(change, &scene),
            };
            if seen.is_by_menu && !self.followed.contains(&(id_of(change) ^ 1)) {
                history.leads_by_menu += 1;
                if history.leads_by_menu > MAX_LEADS_BY_MENU {
                    continue;
                }
            }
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
            // When the player appears, so do all the player's numbers.
            let is_spawn = seen.has_leapt
                && seen.spot.is_none()
                && 2 * news.iter().filter(|it| it.from == 0.0).count() > news.len();
            let is_doubtful = (seen.is_by_menu || is_spawn) && !self.has_cells;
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
