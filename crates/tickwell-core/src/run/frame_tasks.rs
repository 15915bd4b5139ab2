//! Work that runs in frames: its description, and the ordered list of it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::FrameContext;
use crate::stats::{AccountId, Meter};
use crate::tasks::Group;
use crate::time::GameInstant;

pub(super) type FrameWork<G> = Box<dyn FnMut(&mut G, &mut FrameContext<G>)>;

/// How a task that runs in frames is named and placed. A bare name converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct FrameTask {
    name: &'static str,
    order: i32,
    group: Option<Group>,
}

impl FrameTask {
    /// A task that runs in every frame. Its cost is charged to the account with this name.
    pub fn named(name: &'static str) -> Self {
        Self { name, order: 0, group: None }
    }

    /// Lower numbers run first, and equal ones in the order of creation. The default is 0.
    pub fn order(self, order: i32) -> Self {
        Self { order, ..self }
    }

    /// Makes it part of a group, which can be paused or cancelled as one.
    pub fn group(self, group: Group) -> Self {
        Self { group: Some(group), ..self }
    }
}

impl From<&'static str> for FrameTask {
    fn from(name: &'static str) -> Self {
        Self::named(name)
    }
}

/// A task's identity, and its place in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FrameTaskId {
    order: i32,
    serial: u64,
}

/// What can be done to a task of any kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Running,
    Paused,
    Ended,
}

struct Entry<G> {
    id: FrameTaskId,
    task: FrameTask,
    status: Status,
    account: Option<AccountId>,
    last_ran: GameInstant,
    /// `None` while it runs.
    work: Option<FrameWork<G>>,
}

pub(super) struct FrameTasks<G> {
    /// Sorted by id. Its shape does not change during a pass.
    entries: Vec<Entry<G>>,
    added: Vec<Entry<G>>,
    any_ended: bool,
    serial: u64,
}

impl<G> Default for FrameTasks<G> {
    fn default() -> Self {
        Self { entries: Vec::new(), added: Vec::new(), any_ended: false, serial: 0 }
    }
}

impl<G> FrameTasks<G> {
    pub fn add(&mut self, task: FrameTask, now: GameInstant, work: FrameWork<G>) -> FrameTaskId {
        self.serial += 1;
        let (id, work) = (FrameTaskId { order: task.order, serial: self.serial }, Some(work));
        let status = Status::Running;
        self.added.push(Entry { id, task, status, account: None, last_ran: now, work });
        id
    }

    /// Returns false if the task has ended.
    pub fn set_status(&mut self, id: FrameTaskId, status: Status, now: GameInstant) -> bool {
        self.any_ended |= status == Status::Ended;
        let entry = match self.entries.binary_search_by_key(&id, |entry| entry.id) {
            Ok(index) => self.entries.get_mut(index),
            Err(_) => self.added.iter_mut().find(|entry| entry.id == id),
        };
        entry.is_some_and(|entry| entry.set_status(status, now))
    }

    pub fn set_group_status(&mut self, group: Group, status: Status, now: GameInstant) {
        self.any_ended |= status == Status::Ended;
        for entry in self.entries.iter_mut().chain(&mut self.added) {
            if entry.task.group == Some(group) {
                entry.set_status(status, now);
            }
        }
    }

    /// Takes in the tasks that were added, and lets go of those that have ended.
    #[inline]
    fn begin_pass(&mut self) {
        if !self.added.is_empty() {
            self.entries.append(&mut self.added);
            self.entries.sort_by_key(|entry| entry.id);
        }
        if core::mem::take(&mut self.any_ended) {
            self.entries.retain(|entry| entry.status != Status::Ended);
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
        }
        self.status = status;
        true
    }
}

/// Runs this frame's tasks. Each leaves its entry while it runs, so that it can be lent the context.
#[inline]
pub(super) fn run<G>(game: &mut G, frame: &mut FrameContext<G>, meter: &mut Meter) {
    frame.cx.scheduler.frame_tasks.begin_pass();
    for index in 0..frame.cx.scheduler.frame_tasks.entries.len() {
        let entry = &mut frame.cx.scheduler.frame_tasks.entries[index];
        let Some(mut work) = entry.work.take_if(|_| entry.status == Status::Running) else {
            continue;
        };
        let name = entry.task.name;
        let account = *entry.account.get_or_insert_with(|| meter.report.accounts.open(name));
        frame.delta = frame.time.now - core::mem::replace(&mut entry.last_ran, frame.time.now);
        work(game, frame);
        meter.charge(account);
        frame.cx.scheduler.frame_tasks.entries[index].work = Some(work);
    }
}
