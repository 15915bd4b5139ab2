//! Cancelling, pausing and moving tasks, one at a time or by their groups.

use core::time::Duration;

use serde::{Deserialize, Serialize};

use super::Context;
use super::owner::Owner;
use super::task_id::{Kind, TaskId};
use crate::tasks::{Group, Status, TimerId, Timers};
use crate::time::Instant;

/// A task runs only while neither of these holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Pauses {
    pub own: bool,
    group: bool,
}

/// Which of the first 64 groups have been cancelled, and which are paused, with a bit for each. A task
/// that an update adds to the start hook shares the fate of its group. This is stored data.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct GroupFates {
    pub cancelled: u64,
    paused: u64,
}

impl GroupFates {
    pub fn of(self, group: Group) -> Status {
        match (self.cancelled & Self::bit(group), self.paused & Self::bit(group)) {
            (0, 0) => Status::Running,
            (0, _) => Status::Paused,
            _ => Status::Ended,
        }
    }

    fn note(&mut self, group: Group, status: Status) {
        match status {
            Status::Running => self.paused &= !Self::bit(group),
            Status::Paused => self.paused |= Self::bit(group),
            Status::Ended => self.cancelled |= Self::bit(group),
        }
    }

    #[inline]
    fn bit(group: Group) -> u64 {
        1_u64.checked_shl(group.number() - 1).unwrap_or(0)
    }
}

/// Through what a task is paused, resumed or ended.
#[derive(Clone, Copy)]
enum Via {
    Task,
    Group,
}

impl<G> Context<G> {
    /// Ends a timer or a task. Returns false if it had already ended, which is harmless.
    pub fn cancel(&mut self, task: TaskId) -> bool {
        self.change(task, Status::Ended, Via::Task)
    }

    /// Whether a timer, a script or a task has yet to end. A paused one is still alive.
    pub fn is_alive(&self, task: TaskId) -> bool {
        match task.0 {
            Kind::FrameTask(_) | Kind::Job(_)
                if self.scheduler.of_real_game.progress(task).is_some() =>
            {
                true
            }
            Kind::GameTimer(_) | Kind::RealTimer(_) => self.remaining(task).is_some(),
            Kind::FrameTask(id) => self.scheduler.frame_tasks.is_alive(id),
            Kind::Job(id) => self.scheduler.jobs.progress(id).is_some(),
            Kind::Script(id) => self.scheduler.scripts.is_alive(id),
        }
    }

    /// Holds a timer or a task back until [`resume_task`](Self::resume_task), whatever is done to
    /// its group. Returns false if it has ended.
    pub fn pause_task(&mut self, task: TaskId) -> bool {
        self.change(task, Status::Paused, Via::Task)
    }

    /// Undoes [`pause_task`](Self::pause_task). The task goes on unless its group is paused too.
    /// Returns false if it has ended.
    pub fn resume_task(&mut self, task: TaskId) -> bool {
        self.change(task, Status::Running, Via::Task)
    }

    /// Moves a timer's next firing to `delay` from now. A timer that does this to itself in its
    /// last firing fires once more. Returns false if it is not a live timer.
    pub fn reschedule(&mut self, task: TaskId, delay: Duration) -> bool {
        let late = self.past_last_tick();
        if self.scheduler.in_last_firing.take_if(|it| *it == task).is_some()
            && !self.scheduler.pauses.contains_key(&task.key())
        {
            self.set_status(task, Status::Running);
        }
        match task.0 {
            Kind::GameTimer(id) => {
                self.scheduler.game_timers.reschedule(id, delay.saturating_add(late))
            }
            Kind::RealTimer(id) => self.scheduler.real_timers.reschedule(id, delay),
            Kind::FrameTask(_) | Kind::Job(_) | Kind::Script(_) => false,
        }
    }

    /// The time until a timer's next firing, or `None` if it is not a live timer. On game time it
    /// is counted from the end of the latest tick.
    pub fn remaining(&self, task: TaskId) -> Option<Duration> {
        match task.0 {
            _ if self.scheduler.in_last_firing == Some(task) => None,
            Kind::GameTimer(id) => self.scheduler.game_timers.remaining(id),
            Kind::RealTimer(id) => self.scheduler.real_timers.remaining(id),
            Kind::FrameTask(_) | Kind::Job(_) | Kind::Script(_) => None,
        }
    }

    /// A new group, for timers and tasks of any kind.
    pub fn new_group(&mut self) -> Group {
        self.scheduler.game_timers.new_group()
    }

    /// Calls `start`. All that it starts belongs to `group`, unless it names another.
    pub fn in_group<T>(&mut self, group: Group, start: impl FnOnce(&mut Self) -> T) -> T {
        self.with_owner(Owner { group: Some(group), ..self.scheduler.owner }, start)
    }

    /// As [`in_group`](Self::in_group), but whatever those tasks start later belongs to `group`
    /// too, and so on. Use it with a [state](crate::States)'s group, so that nothing outlives that.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwell_core::*;
    /// # struct Siege { screens: States<()>, walls: u32 }
    /// # fn start(siege: &mut Siege, cx: &mut Context<Siege>) {
    /// let play = siege.screens.push(cx, ());
    /// cx.in_scope(play, |cx| {
    ///     cx.schedule(Schedule::every_millis(5000), |_, tick, _| {
    ///         // This stone never lands if the state is left while it is in the air.
    ///         tick.after(Duration::from_secs(2), |siege, _| siege.walls -= 1);
    ///     })
    /// });
    /// # }
    /// ```
    pub fn in_scope<T>(&mut self, group: Group, start: impl FnOnce(&mut Self) -> T) -> T {
        self.with_owner(Owner::within(Some(group)), start)
    }

    /// Cancels everything in a group.
    pub fn cancel_group(&mut self, group: Group) {
        self.change_group(group, Status::Ended);
    }

    /// Pauses everything that is now in a group.
    pub fn pause_group(&mut self, group: Group) {
        self.change_group(group, Status::Paused);
    }

    /// Undoes [`pause_group`](Self::pause_group). A task that has a pause of its own stays paused.
    pub fn resume_group(&mut self, group: Group) {
        self.change_group(group, Status::Running);
    }

    /// Game timers count from the last tick's end, and a frame lies some way past that.
    pub(super) fn past_last_tick(&self) -> Duration {
        self.state.now - self.scheduler.game_timers.now()
    }

    /// Gives a task that has just been added the status of its `owner`'s scope.
    #[inline]
    pub(super) fn adopt(&mut self, kind: Kind, owner: Owner) -> TaskId {
        // A group that is used again has a new life.
        owner
            .group
            .into_iter()
            .for_each(|it| self.scheduler.fates.cancelled &= !GroupFates::bit(it));
        let status = if self.scheduler.is_declaring { Status::Ended } else { owner.status };
        if status != Status::Running {
            self.change(TaskId(kind), status, Via::Group);
        }
        TaskId(kind)
    }

    fn with_owner<T>(&mut self, owner: Owner, start: impl FnOnce(&mut Self) -> T) -> T {
        let outer = core::mem::replace(&mut self.scheduler.owner, owner);
        let started = start(self);
        let inner = core::mem::replace(&mut self.scheduler.owner, outer);
        if inner.scope == outer.scope {
            self.scheduler.owner.status = inner.status;
        }
        started
    }

    fn change_group(&mut self, group: Group, status: Status) {
        self.scheduler.fates.note(group, status);
        if self.scheduler.owner.scope == Some(group) {
            self.scheduler.owner.status = status;
        }
        self.change_each(status, Kind::GameTimer, |cx, after| {
            cx.scheduler.game_timers.next_in(group, after)
        });
        self.change_each(status, Kind::RealTimer, |cx, after| {
            cx.scheduler.real_timers.next_in(group, after)
        });
        self.change_each(status, Kind::FrameTask, |cx, after| {
            cx.scheduler.frame_tasks.groups.next(group, after)
        });
        self.change_each(status, Kind::Job, |cx, after| {
            cx.scheduler.jobs.groups.next(group, after)
        });
        self.change_each(status, Kind::Script, |cx, after| {
            cx.scheduler.scripts.next_in(group, after)
        });
    }

    fn change_each<Id: Copy>(
        &mut self,
        status: Status,
        kind: fn(Id) -> Kind,
        next: impl Fn(&Self, Option<Id>) -> Option<Id>,
    ) {
        let mut member = next(self, None);
        while let Some(id) = member {
            self.change(TaskId(kind(id)), status, Via::Group);
            member = next(self, member);
        }
    }

    /// Returns false if the task has ended, or is in its last firing.
    fn change(&mut self, task: TaskId, status: Status, via: Via) -> bool {
        let mut pauses = self.scheduler.pauses.remove(&task.key()).unwrap_or_default();
        match (status, via) {
            (Status::Ended, _) => pauses = Pauses::default(),
            (Status::Running, _) if !self.state.rules.keeps_pauses_apart() => {
                pauses = Pauses::default();
            }
            (_, Via::Task) => pauses.own = status == Status::Paused,
            (_, Via::Group) => pauses.group = status == Status::Paused,
        }
        let is_paused = pauses != Pauses::default();
        let is_live = self.set_status(task, if is_paused { Status::Paused } else { status });
        if is_live && is_paused {
            self.scheduler.pauses.insert(task.key(), pauses);
        }
        is_live && self.scheduler.in_last_firing != Some(task)
    }

    fn set_status(&mut self, task: TaskId, status: Status) -> bool {
        let late = self.past_last_tick();
        let scheduler = &mut self.scheduler;
        match task.0 {
            Kind::GameTimer(id) => set_timer(&mut scheduler.game_timers, id, status, late),
            Kind::RealTimer(id) => {
                set_timer(&mut scheduler.real_timers, id, status, Duration::ZERO)
            }
            Kind::FrameTask(id) => scheduler.frame_tasks.set_status(id, status, self.state.now),
            Kind::Job(id) => scheduler.jobs.set_status(id, status),
            Kind::Script(id) => {
                let list = scheduler.scripts.list_mut(id);
                list.is_some_and(|list| set_timer(list, id.timer, status, late))
            }
        }
    }
}

/// Changes a timer's status as of `late` after its latest pass.
fn set_timer<T, I: Instant>(
    timers: &mut Timers<T, I>,
    id: TimerId,
    status: Status,
    late: Duration,
) -> bool {
    match status {
        Status::Running => timers.resume_after(id, late),
        Status::Paused => timers.pause_after(id, late),
        Status::Ended => timers.cancel(id).is_some(),
    }
}
