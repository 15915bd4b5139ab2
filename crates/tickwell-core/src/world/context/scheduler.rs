//! Closures that the loop runs for a game, and the handles to them.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cell::{Cell, RefCell};
use core::time::Duration;

use super::frame_tasks::{self, Budget, FrameTaskId, FrameTasks, Spent};
use super::jobs::{self, JobId, Jobs};
use super::{Context, FrameContext, FrameTask, Tick};
use crate::replay::Door;
use crate::stats::{AccountId, Meter};
use crate::tasks::{Firing, Group, Schedule, Status, TimerId, Timers, ZeroPeriod};
use crate::time::{GameInstant, Instant, RealInstant};

/// Names a timer, a frame task or a job. Once that has ended, the handle matches nothing, for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskId(pub(super) Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    GameTimer(TimerId),
    RealTimer(TimerId),
    FrameTask(FrameTaskId),
    Job(JobId),
}

/// What a time task is told about its firing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Due<I = GameInstant> {
    /// The task itself, so that it can cancel or move itself.
    pub task: TaskId,
    /// When it was due, which may be earlier than now.
    pub at: I,
    /// How many firings this stands for: 1, unless missed ones were merged.
    pub count: u64,
}

/// A timer's closure. A firing holds it alive, so a timer can cancel itself while it runs.
struct Callback<F: ?Sized> {
    name: &'static str,
    account: Cell<Option<AccountId>>,
    work: RefCell<F>,
}

type OnGameTime<G> = Rc<Callback<dyn FnMut(&mut G, &mut Tick<G>, Due)>>;
type OnRealTime<G> = Rc<Callback<dyn FnMut(&mut G, &mut FrameContext<G>, Due<RealInstant>)>>;

impl<F> Callback<F> {
    fn new(schedule: Schedule, work: F) -> Rc<Self> {
        Rc::new(Self { name: schedule.name, account: Cell::new(None), work: RefCell::new(work) })
    }
}

impl<F: ?Sized> Callback<F> {
    #[inline]
    fn run(&self, meter: &mut Meter, call: impl FnOnce(&mut F)) {
        let account = self.account.get().unwrap_or_else(|| meter.report.accounts.open(self.name));
        self.account.set(Some(account));
        meter.announce(account);
        call(&mut self.work.borrow_mut());
        meter.charge(account);
    }
}

pub(crate) struct Scheduler<G> {
    game_timers: Timers<OnGameTime<G>>,
    real_timers: Timers<OnRealTime<G>, RealInstant>,
    pub(super) frame_tasks: FrameTasks<G>,
    pub jobs: Jobs<G>,
    /// The group of new tasks that name none.
    pub group: Option<Group>,
}

impl<G> Default for Scheduler<G> {
    fn default() -> Self {
        Self {
            game_timers: Timers::new(),
            real_timers: Timers::new(),
            frame_tasks: FrameTasks::default(),
            jobs: Jobs::default(),
            group: None,
        }
    }
}

impl<G> Scheduler<G> {
    pub fn next_on_game_time(&self) -> Option<GameInstant> {
        self.game_timers.next_due()
    }

    pub fn next_on_real_time(&self) -> Option<RealInstant> {
        self.real_timers.next_due()
    }

    pub fn has_game_timers(&self) -> bool {
        !self.game_timers.is_empty()
    }

    pub fn next_group(&self) -> Group {
        self.game_timers.next_group()
    }

    pub fn restart_game_timers(&mut self, now: GameInstant, next_group: Group) {
        self.game_timers.restart(now, next_group);
    }

    pub fn begin_frame(&mut self, now: RealInstant) {
        self.real_timers.advance_to(now);
    }
}

impl<G> Tick<'_, G> {
    /// Fires the timers on game time that are due in this tick.
    #[inline]
    pub(crate) fn fire_timers(&mut self, game: &mut G, meter: &mut Meter) {
        self.cx.scheduler.game_timers.advance_to(self.span.end);
        while let Some(Firing { id, due, count, payload }) = self.cx.scheduler.game_timers.pop() {
            let due = Due { task: TaskId(Kind::GameTimer(id)), at: due, count };
            payload.run(meter, |work| work(game, self, due));
        }
    }
}

impl<G> FrameContext<'_, G> {
    /// Runs what follows the frame hook: real-time timers, jobs' results, and then frame tasks.
    #[inline]
    pub(crate) fn run_tasks(
        &mut self,
        game: &mut G,
        budget: impl FnOnce() -> Budget,
        door: &mut Door,
        meter: &mut Meter,
    ) -> Spent {
        while let Some(Firing { id, due, count, payload }) = self.cx.scheduler.real_timers.pop() {
            let due = Due { task: TaskId(Kind::RealTimer(id)), at: due, count };
            payload.run(meter, |work| work(game, self, due));
        }
        jobs::deliver_results(game, self, meter);
        frame_tasks::run(game, self, budget, door, meter)
    }
}

/// Timers and tasks. Each is lent the game while it runs. One that is added inside another runs in
/// the next pass at the earliest, and a cancel counts at once.
impl<G> Context<G> {
    /// Runs `work` once, at the start of the tick in which `delay` of game time has passed.
    pub fn after(
        &mut self,
        delay: Duration,
        work: impl FnOnce(&mut G, &mut Tick<G>) + 'static,
    ) -> TaskId {
        let mut work = Some(work);
        self.schedule(Schedule::after(delay), move |game, tick, _| {
            if let Some(work) = work.take() {
                work(game, tick);
            }
        })
    }

    /// Runs `work` once for every `period` of game time, until it is cancelled.
    pub fn every(
        &mut self,
        period: Duration,
        mut work: impl FnMut(&mut G, &mut Tick<G>) + 'static,
    ) -> Result<TaskId, ZeroPeriod> {
        Ok(self.schedule(Schedule::every(period)?, move |game, tick, _| work(game, tick)))
    }

    /// Runs `work` in ticks, on any schedule of game time.
    pub fn schedule(
        &mut self,
        schedule: Schedule,
        work: impl FnMut(&mut G, &mut Tick<G>, Due) + 'static,
    ) -> TaskId {
        let mut schedule = schedule.later_by(self.past_last_tick());
        schedule.group = schedule.group.or(self.scheduler.group);
        let id = self.scheduler.game_timers.add(schedule, Callback::new(schedule, work));
        TaskId(Kind::GameTimer(id))
    }

    /// Runs `work` in frames, on any schedule of real time. It goes on while the game is paused.
    pub fn schedule_real(
        &mut self,
        mut schedule: Schedule,
        work: impl FnMut(&mut G, &mut FrameContext<G>, Due<RealInstant>) + 'static,
    ) -> TaskId {
        schedule.group = schedule.group.or(self.scheduler.group);
        let id = self.scheduler.real_timers.add(schedule, Callback::new(schedule, work));
        TaskId(Kind::RealTimer(id))
    }

    /// Runs `work` in frames, after the game's frame hook, until it is cancelled.
    pub fn each_frame(
        &mut self,
        task: impl Into<FrameTask>,
        work: impl FnMut(&mut G, &mut FrameContext<G>) + 'static,
    ) -> TaskId {
        let mut task = task.into();
        task.group = task.group.or(self.scheduler.group);
        let id = self.scheduler.frame_tasks.add(task, self.state.now, Box::new(work));
        TaskId(Kind::FrameTask(id))
    }

    /// Ends a timer or a task. Returns false if it had already ended, which is harmless.
    pub fn cancel(&mut self, task: TaskId) -> bool {
        self.set_status(task, Status::Ended)
    }

    /// Holds a timer or a task back until it is resumed. Returns false if it has ended.
    pub fn pause_task(&mut self, task: TaskId) -> bool {
        self.set_status(task, Status::Paused)
    }

    /// Lets a paused timer or task go on. Returns false if it has ended.
    pub fn resume_task(&mut self, task: TaskId) -> bool {
        self.set_status(task, Status::Running)
    }

    /// Moves a timer's next firing to `delay` from now. Returns false if it is not a live timer.
    pub fn reschedule(&mut self, task: TaskId, delay: Duration) -> bool {
        let from_last_tick = delay.saturating_add(self.past_last_tick());
        match task.0 {
            Kind::GameTimer(id) => self.scheduler.game_timers.reschedule(id, from_last_tick),
            Kind::RealTimer(id) => self.scheduler.real_timers.reschedule(id, delay),
            Kind::FrameTask(_) | Kind::Job(_) => false,
        }
    }

    /// The time until a timer's next firing, or `None` if it is not a live timer. On game time it
    /// is counted from the end of the latest tick.
    pub fn remaining(&self, task: TaskId) -> Option<Duration> {
        match task.0 {
            Kind::GameTimer(id) => self.scheduler.game_timers.remaining(id),
            Kind::RealTimer(id) => self.scheduler.real_timers.remaining(id),
            Kind::FrameTask(_) | Kind::Job(_) => None,
        }
    }

    /// A new group, for timers and tasks of any kind.
    pub fn new_group(&mut self) -> Group {
        self.scheduler.game_timers.new_group()
    }

    /// Calls `start`. All that it starts belongs to `group`, unless it names another.
    pub fn in_group<T>(&mut self, group: Group, start: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scheduler.group.replace(group);
        let started = start(self);
        self.scheduler.group = outer;
        started
    }

    /// Cancels everything in a group.
    pub fn cancel_group(&mut self, group: Group) {
        self.set_group_status(group, Status::Ended);
    }

    /// Pauses everything that is now in a group.
    pub fn pause_group(&mut self, group: Group) {
        self.set_group_status(group, Status::Paused);
    }

    /// Resumes everything in a group.
    pub fn resume_group(&mut self, group: Group) {
        self.set_group_status(group, Status::Running);
    }

    /// Game timers count from the last tick's end, and a frame lies some way past that.
    fn past_last_tick(&self) -> Duration {
        self.state.now - self.scheduler.game_timers.now()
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
        }
    }

    fn set_group_status(&mut self, group: Group, status: Status) {
        let late = self.past_last_tick();
        let Scheduler { game_timers, real_timers, frame_tasks, jobs, .. } = &mut self.scheduler;
        game_timers.each_in(group, |timers, id| set_timer(timers, id, status, late));
        real_timers.each_in(group, |timers, id| set_timer(timers, id, status, Duration::ZERO));
        frame_tasks.set_group_status(group, status, self.state.now);
        jobs.set_group_status(group, status);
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
