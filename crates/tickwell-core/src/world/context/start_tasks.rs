//! What the start hook has started. A save names its tasks by this, and a save of an earlier build
//! is given those that it lacks.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use super::closures::{ClosureId, TaskClosure};
use super::owner::Owner;
use super::roster::{Entry, Plan, Roster, TaskKind};
use super::task_id::JobId;
use super::{Context, FrameTask, TaskId};
use crate::state::Encoded;
use crate::tasks::{Cursor, Group, Schedule};

/// A task as it was started. The number is its closure's place among those that capture nothing.
pub(super) enum Work {
    GameTimer(usize, Schedule),
    RealTimer(usize, Schedule),
    FrameTask(usize, FrameTask),
    Script(&'static str, Cursor),
}

pub(super) struct StartTask {
    id: TaskId,
    owner: Owner,
    work: Work,
}

pub(super) struct StartTasks {
    pub roster: Roster,
    /// The closure of each of the roster's entries, if it has one.
    pub closures: Vec<Option<ClosureId>>,
    /// The jobs, each with its place in the roster.
    pub jobs: Vec<(usize, JobId, &'static str)>,
    /// The other tasks that outlived the hook, each with its place in the roster and whether it was
    /// paused by itself.
    tasks: Vec<(usize, StartTask, bool)>,
    /// Whether the hook drew random numbers, so that its timers may differ from run to run.
    pub is_random: bool,
}

/// A task that a loaded game lacks: its place in the roster, and the group that it joins there.
pub(crate) struct NewTask {
    pub(super) entry: usize,
    pub(super) group: Option<Group>,
}

impl<G> Context<G> {
    pub(crate) fn begin_start_hook(&mut self) {
        self.start_hook = Some(Vec::new());
    }

    #[inline]
    pub(super) fn list_start_task(
        &mut self,
        id: TaskId,
        owner: Owner,
        work: impl FnOnce() -> Option<Work>,
    ) {
        if let Some(tasks) = &mut self.start_hook {
            tasks.extend(work().map(|work| StartTask { id, owner, work }));
        }
    }

    pub(crate) fn end_start_hook(&mut self) {
        let Some(started) = self.start_hook.take() else { return };
        self.scheduler.fates.cancelled = 0;
        let next_group = self.scheduler.game_timers.next_group();
        let mut all = StartTasks {
            roster: Roster { entries: Vec::new(), next_group, tick_rate: self.tick_rate() },
            closures: Vec::new(),
            jobs: Vec::new(),
            tasks: Vec::new(),
            is_random: !self.state.randoms.is_untouched(),
        };
        let (mut places, mut buffer) = (BTreeMap::new(), Encoded::default());
        let mut list = |closure: Option<ClosureId>, entry: Entry| {
            let key = (closure, entry.plan.kind as u8, entry.name.clone());
            *places.entry(key).or_insert_with(|| {
                all.roster.entries.push(entry);
                all.closures.push(closure);
                all.closures.len() - 1
            })
        };
        for task in started {
            let (closure, name, plan) = self.describe_work(&task.work, &mut buffer);
            let place = list(closure, Entry { name, plan, group: task.owner.group });
            if self.is_alive(task.id) {
                let is_paused = self.scheduler.pauses.get(&task.id.key()).is_some_and(|it| it.own);
                all.tasks.push((place, task, is_paused));
            }
        }
        for (id, it) in self.scheduler.jobs.entries.iter().filter(|it| !it.1.job.is_outside_state) {
            let plan = Plan { kind: TaskKind::Job, delay: 0, period: 0 };
            let place = list(None, Entry { name: it.job.name.into(), plan, group: it.job.group });
            all.jobs.push((place, *id, it.job.name));
        }
        self.start_tasks = Some(Rc::new(all));
    }

    /// Starts these as the start hook did, just after a load.
    pub(crate) fn start_new_tasks(&mut self, new: &[NewTask]) {
        let Some(all) = self.start_tasks.clone().filter(|_| !new.is_empty()) else { return };
        let fates = self.scheduler.fates;
        for (entry, StartTask { owner, work, .. }, is_paused) in &all.tasks {
            let Some(&NewTask { group, .. }) = new.iter().find(|it| it.entry == *entry) else {
                continue;
            };
            let status = group.map(|it| fates.of(it)).unwrap_or_default();
            let owner = Owner { group, scope: owner.scope.and(group), status };
            let task = match work {
                Work::GameTimer(place, schedule) => {
                    self.closure_at(*place).map(|it| self.put_game_timer(*schedule, it, owner))
                }
                Work::RealTimer(place, schedule) => {
                    self.closure_at(*place).map(|it| self.put_real_timer(*schedule, it, owner))
                }
                Work::FrameTask(place, task) => {
                    self.closure_at(*place).map(|it| self.put_frame_task(*task, it, owner))
                }
                Work::Script(name, cursor) => {
                    Some(self.add_script(name, Some(cursor.clone()), owner))
                }
            };
            if let Some(task) = task.filter(|_| *is_paused) {
                self.pause_task(task);
            }
        }
        self.scheduler.fates = fates;
    }

    fn closure_at<C: TaskClosure<G>>(&self, place: usize) -> Option<C> {
        C::from_any(self.closures.get(self.closures.id_at(place))?)
    }

    fn describe_work(
        &self,
        work: &Work,
        buffer: &mut Encoded,
    ) -> (Option<ClosureId>, String, Plan) {
        let (place, kind, delay, period) = match *work {
            Work::GameTimer(place, it) => (place, TaskKind::GameTimer, it.delay, it.period),
            Work::RealTimer(place, it) => (place, TaskKind::RealTimer, it.delay, it.period),
            Work::FrameTask(place, it) => (place, TaskKind::FrameTask, 0, it.every.into()),
            Work::Script(name, ref cursor) => {
                let root = &cursor.nodes[0];
                let key = self.legend.describe(root.form, &root.value, buffer);
                let name = Entry::name_of_script(name, key);
                return (None, name, Plan { kind: TaskKind::Script, delay: 0, period: 0 });
            }
        };
        let id = self.closures.id_at(place);
        (Some(id), id.name.into(), Plan { kind, delay, period })
    }
}
