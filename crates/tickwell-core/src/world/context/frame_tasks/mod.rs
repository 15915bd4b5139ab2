//! The ordered list of a game's frame tasks, and one pass over it.

mod saved;

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::time::Duration;

pub(super) use self::saved::SavedFrameTasks;
use super::closures::InFrames;
use super::owner::Owner;
use super::phase_tally::PhaseTally;
use super::task_id::FrameTaskId;
use super::{FrameContext, FrameTask};
use crate::replay::Door;
use crate::stats::{Estimate, Meter};
use crate::tasks::{Candidate, Group, GroupIndex, Status, choose};
use crate::time::{GameInstant, RealInstant, nanos};

/// The time that a frame has for optional tasks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// When they should be done, or `None` if they are all to run.
    pub until: Option<RealInstant>,
    /// The moment that the frame stands for, and how much later the next one will.
    pub time: RealInstant,
    pub period: Duration,
}

/// What the optional tasks took in one frame, and what they would have taken had all of them run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spent {
    pub taken: Duration,
    pub asked: Duration,
    pub any_skipped: bool,
}

struct Entry<G> {
    id: FrameTaskId,
    task: FrameTask,
    scope: Option<Group>,
    status: Status,
    /// It runs in the frames whose number, divided by `task.every`, leaves this remainder.
    phase: u32,
    /// Whether an optional task's turn has come, and it has not run since.
    owed: bool,
    cost: Estimate,
    last_ran: GameInstant,
    waiting_since: Option<RealInstant>,
    callback: InFrames<G>,
}

pub(super) struct FrameTasks<G> {
    /// Sorted by id. Its shape does not change during a pass.
    entries: Vec<Entry<G>>,
    /// Those that wait for the next pass, in the order of creation.
    added: Vec<Entry<G>>,
    pub groups: GroupIndex<FrameTaskId>,
    phases: PhaseTally,
    candidates: Vec<Candidate>,
    any_ended: bool,
    serial: u64,
}

impl<G> Default for FrameTasks<G> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            added: Vec::new(),
            groups: GroupIndex::default(),
            phases: PhaseTally::default(),
            candidates: Vec::new(),
            any_ended: false,
            serial: 0,
        }
    }
}

impl<G> FrameTasks<G> {
    pub fn add(
        &mut self,
        task: FrameTask,
        scope: Option<Group>,
        now: GameInstant,
        callback: InFrames<G>,
    ) -> FrameTaskId {
        self.serial += 1;
        let id = FrameTaskId {
            optional: task.optional.is_some(),
            order: task.order,
            serial: self.serial,
        };
        let entry = Entry {
            id,
            task,
            scope,
            status: Status::Running,
            phase: self.phases.add(task.every),
            owed: false,
            cost: Estimate::default(),
            last_ran: now,
            waiting_since: None,
            callback,
        };
        self.added.push(entry);
        self.groups.insert(task.group, id);
        id
    }

    /// An exact copy between two passes, unless a closure has state.
    pub fn try_clone(&self) -> Option<Self> {
        let share = |entries: &[Entry<G>]| {
            let live = entries.iter().filter(|entry| entry.status != Status::Ended);
            live.map(|it| {
                it.callback.shared.map(|_| Entry { callback: Rc::clone(&it.callback), ..*it })
            })
            .collect::<Option<Vec<_>>>()
        };
        Some(Self {
            entries: share(&self.entries)?,
            added: share(&self.added)?,
            groups: self.groups.clone(),
            phases: self.phases.clone(),
            candidates: Vec::new(),
            ..*self
        })
    }

    pub fn live(&self) -> impl Iterator<Item = FrameTaskId> {
        let all = self.entries.iter().chain(&self.added);
        all.filter(|entry| entry.status != Status::Ended).map(|entry| entry.id)
    }

    pub fn is_alive(&self, id: FrameTaskId) -> bool {
        let entries = self.entries.binary_search_by_key(&id, |entry| entry.id);
        let added = || self.added.binary_search_by_key(&id.serial, |entry| entry.id.serial);
        let entry =
            entries.map(|at| &self.entries[at]).or_else(|_| added().map(|at| &self.added[at]));
        entry.is_ok_and(|entry| entry.status != Status::Ended)
    }

    /// Returns false if the task has ended.
    pub fn set_status(&mut self, id: FrameTaskId, status: Status, now: GameInstant) -> bool {
        let entry = match self.entries.binary_search_by_key(&id, |entry| entry.id) {
            Ok(index) => &mut self.entries[index],
            Err(_) => match self.added.binary_search_by_key(&id.serial, |entry| entry.id.serial) {
                Ok(index) => &mut self.added[index],
                Err(_) => return false,
            },
        };
        let was_live = entry.set_status(status, now);
        if was_live && status == Status::Ended {
            self.any_ended = true;
            self.groups.remove(entry.task.group, id);
            self.phases.remove(entry.task.every, entry.phase);
        }
        was_live
    }

    /// A task that has never run is planned for as if it were the costliest. Taken for free, all such
    /// tasks would be put off until their longest waits had ended, and then overrun one frame together.
    fn guess_unknown_costs(&self, candidates: &mut [Candidate]) {
        let costliest = candidates.iter().map(|it| it.cost).max().unwrap_or(0);
        let is_unknown = |it: &&mut Candidate| !self.entries[it.index as usize].cost.is_known();
        candidates.iter_mut().filter(is_unknown).for_each(|it| it.cost = costliest);
    }

    /// Takes in the tasks that were added, and lets go of those that have ended.
    #[inline]
    fn begin_pass(&mut self) {
        if core::mem::take(&mut self.any_ended) {
            self.entries.retain(|entry| entry.status != Status::Ended);
            self.added.retain(|entry| entry.status != Status::Ended);
        }
        if !self.added.is_empty() {
            if self.entries.is_empty() {
                core::mem::swap(&mut self.entries, &mut self.added);
            }
            self.entries.append(&mut self.added);
            if !self.entries.is_sorted_by_key(|entry| entry.id) {
                // This sorts the keys apart from the entries, so all games share its code.
                self.entries.sort_by_cached_key(|entry| entry.id);
            }
            self.candidates.reserve(self.entries.iter().filter(|entry| entry.id.optional).count());
        }
    }
}

impl<G> Entry<G> {
    fn set_status(&mut self, status: Status, now: GameInstant) -> bool {
        if self.status == Status::Ended {
            return false;
        }
        if self.status == Status::Paused {
            // The time for which it was paused is not owed to it.
            self.last_ran = now;
            self.waiting_since = None;
        }
        self.status = status;
        true
    }

    #[inline]
    fn has_turn(&self, frame: u64) -> bool {
        let every = u64::from(self.task.every);
        self.status == Status::Running && (every == 1 || frame % every == u64::from(self.phase))
    }

    /// The nanoseconds by which a run may well exceed the mean.
    fn margin(&self) -> u64 {
        self.cost.spread_nanos().min(self.cost.mean_nanos() * 0.45) as u64
    }

    fn candidate(&mut self, index: usize, frame: u64, budget: Budget) -> Option<Candidate> {
        let optional = self.task.optional?;
        self.owed = self.status == Status::Running && (self.owed || self.has_turn(frame));
        let since = self.waiting_since.get_or_insert(budget.time - budget.period);
        *since = budget.time.min(*since);
        // The microsecond allows for periods that are not whole nanoseconds.
        let frames_in =
            |span: Duration| nanos(span).saturating_add(1000) / nanos(budget.period).max(1001);
        self.owed.then(|| Candidate {
            index: index as u32,
            priority: optional.priority,
            cost: self.cost.mean_nanos() as u64,
            slack: frames_in(optional.longest_wait.saturating_sub(budget.time - *since)),
            patience: frames_in(optional.longest_wait),
            chosen: true,
        })
    }
}

/// Runs this frame's required tasks, and then the optional ones that fit.
#[inline]
pub(super) fn run<G>(
    game: &mut G,
    frame: &mut FrameContext<G>,
    budget: impl FnOnce() -> Budget,
    door: &mut Door,
    meter: &mut Meter,
) -> Spent {
    frame.cx.scheduler.frame_tasks.begin_pass();
    let mut index = 0;
    while let Some(entry) = frame.cx.scheduler.frame_tasks.entries.get(index) {
        if entry.id.optional {
            return run_optional(game, frame, index, budget(), door, meter);
        }
        if entry.has_turn(frame.cx.state.frame.number) {
            run_one(game, frame, index, meter);
        }
        index += 1;
    }
    Spent::default()
}

fn run_optional<G>(
    game: &mut G,
    frame: &mut FrameContext<G>,
    first: usize,
    budget: Budget,
    door: &mut Door,
    meter: &mut Meter,
) -> Spent {
    let number = frame.cx.state.frame.number;
    let tasks = &mut frame.cx.scheduler.frame_tasks;
    let mut candidates = core::mem::take(&mut tasks.candidates);
    let entries = tasks.entries.iter_mut().enumerate().skip(first);
    candidates.extend(entries.filter_map(|(index, entry)| entry.candidate(index, number, budget)));
    tasks.guess_unknown_costs(&mut candidates);
    let room = |meter: &Meter| budget.until.map_or(u64::MAX, |until| nanos(until - meter.mark));
    let margin =
        candidates.iter().map(|candidate| tasks.entries[candidate.index as usize].margin()).max();
    choose(&mut candidates, room(meter).saturating_sub(margin.unwrap_or(0)));

    // The choice was made on estimates. Each task is checked again by the clock as its turn comes:
    // a chosen one must leave room for those that are overdue, and any other for all the chosen.
    let sum = |pick: fn(&Candidate) -> bool| {
        candidates.iter().filter(|candidate| pick(candidate)).map(|candidate| candidate.cost).sum()
    };
    let mut chosen: u64 = sum(|candidate| candidate.chosen);
    let mut overdue: u64 = sum(|candidate| candidate.slack == 0);
    let mut spent = Spent::default();
    for candidate in candidates.drain(..) {
        chosen -= if candidate.chosen { candidate.cost } else { 0 };
        overdue -= if candidate.slack == 0 { candidate.cost } else { 0 };

        let index = candidate.index as usize;
        let entry = &frame.cx.scheduler.frame_tasks.entries[index];
        if entry.status != Status::Running {
            continue;
        }
        // One that has never run could cost anything, so it is not tried at the last moment.
        let needed = if entry.cost.is_known() {
            candidate.cost + entry.margin()
        } else {
            nanos(budget.period) / 4
        };
        let fits = needed + if candidate.chosen { overdue } else { chosen } < room(meter);
        if door.runs(candidate.index, fits || candidate.slack == 0) {
            let cost = run_one(game, frame, index, meter);
            let entry = &mut frame.cx.scheduler.frame_tasks.entries[index];
            entry.cost.add_damping_outliers(nanos(cost) as f32);
            entry.owed = false;
            entry.waiting_since = Some(budget.time);
            spent.taken += cost;
            spent.asked += cost;
        } else {
            let account = entry.callback.account(meter);
            meter.skip(account);
            spent.asked += Duration::from_nanos(candidate.cost);
            spent.any_skipped = true;
        }
    }
    frame.cx.scheduler.frame_tasks.candidates = candidates;
    spent
}

#[inline]
fn run_one<G>(
    game: &mut G,
    frame: &mut FrameContext<G>,
    index: usize,
    meter: &mut Meter,
) -> Duration {
    let entry = &mut frame.cx.scheduler.frame_tasks.entries[index];
    let callback = Rc::clone(&entry.callback);
    let account = callback.account(meter);
    frame.delta = frame.cx.state.frame.now
        - core::mem::replace(&mut entry.last_ran, frame.cx.state.frame.now);
    frame.cx.scheduler.owner = Owner::within(entry.scope);
    meter.announce(account);
    callback.work.borrow_mut()(game, frame);
    frame.cx.scheduler.owner = Owner::default();
    meter.charge(account)
}
