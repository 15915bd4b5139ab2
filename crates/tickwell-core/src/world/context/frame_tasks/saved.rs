//! Frame tasks as a snapshot keeps them. Their costs are not kept, and are learnt again.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Entry, FrameTasks};
use crate::saved::MAX_COUNT;
use crate::stats::Estimate;
use crate::tasks::{Group, Status};
use crate::time::GameInstant;
use crate::world::context::FrameTask;
use crate::world::context::closures::InFrames;
use crate::world::context::frame_task::Optional;
use crate::world::context::task_id::FrameTaskId;

/// This is stored data: its fields, and those of a task, keep their order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SavedFrameTasks {
    serial: u64,
    /// In the order of creation.
    tasks: Vec<SavedTask>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SavedTask {
    closure: u32,
    serial: u64,
    order: i32,
    every: u32,
    phase: u32,
    optional: Option<Optional>,
    group: Option<Group>,
    scope: Option<Group>,
    is_paused: bool,
    last_ran: GameInstant,
}

impl<G> FrameTasks<G> {
    pub fn save_into(
        &self,
        saved: &mut SavedFrameTasks,
        mut number_of: impl FnMut(&InFrames<G>) -> u32,
    ) {
        let SavedFrameTasks { serial, tasks } = saved;
        *serial = self.serial;
        tasks.clear();
        for entry in self.entries.iter().chain(&self.added).filter(|it| it.status != Status::Ended)
        {
            let Entry { id, scope, phase, last_ran, .. } = *entry;
            let FrameTask { order, every, optional, group, .. } = entry.task;
            tasks.push(SavedTask {
                closure: number_of(&entry.callback),
                serial: id.serial,
                is_paused: entry.status == Status::Paused,
                order,
                every,
                phase,
                optional,
                group,
                scope,
                last_ran,
            });
        }
        saved.sort();
    }
}

impl SavedFrameTasks {
    fn sort(&mut self) {
        self.tasks.sort_unstable_by_key(|task| task.serial);
    }

    pub fn len(&self) -> usize {
        self.tasks.len()
    }

    /// Has each task run as often as `change` says, given its closure and how often it ran.
    pub fn change_periods(&mut self, change: impl Fn(u64, u32) -> Option<u64>) {
        for task in &mut self.tasks {
            if let Some(every) = change(task.every.into(), task.closure) {
                task.every = (every as u32).max(1);
                task.phase %= task.every;
            }
        }
    }

    pub fn is_consistent(&self) -> bool {
        self.serial < MAX_COUNT
            && self.tasks.is_sorted_by(|one, next| one.serial < next.serial)
            && self.tasks.iter().all(|task| task.phase < task.every && task.serial <= self.serial)
    }

    pub(in crate::world::context) fn into_tasks<G, E>(
        self,
        mut closure: impl FnMut(u32) -> Result<InFrames<G>, E>,
    ) -> Result<FrameTasks<G>, E> {
        let mut tasks = FrameTasks { serial: self.serial, ..FrameTasks::default() };
        for saved in self.tasks {
            let SavedTask { serial, order, every, phase, optional, group, scope, .. } = saved;
            let callback = closure(saved.closure)?;
            let id = FrameTaskId { optional: optional.is_some(), order, serial };
            tasks.phases.insert(every, phase);
            tasks.groups.insert(group, id);
            tasks.added.push(Entry {
                id,
                task: FrameTask { name: callback.name, order, every, optional, group },
                scope,
                status: if saved.is_paused { Status::Paused } else { Status::Running },
                phase,
                owed: false,
                cost: Estimate::default(),
                last_ran: saved.last_ran,
                waiting_since: None,
                callback,
            });
        }
        Ok(tasks)
    }
}
