//! All the tasks that a game has started.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::mem::take;
use core::time::Duration;

use super::closures::{InFrames, OnGameTime, OnRealTime};
use super::control::{GroupFates, Pauses};
use super::frame_tasks::{self, Budget, FrameTasks, Spent};
use super::jobs::{self, Jobs};
use super::owner::Owner;
use super::scripts::Scripts;
use super::start_tasks::Work;
use super::task_id::{JobId, Kind, TaskId, TaskKey};
use super::timers::Timer;
use super::{Context, FrameContext, FrameTask};
use crate::replay::Door;
use crate::reuse::clone_if_different;
use crate::stats::Meter;
use crate::tasks::Timers;
use crate::time::{GameInstant, RealInstant};

/// In a guess: the real game's frame tasks and jobs, with their progress. They can only be asked about.
#[derive(Default)]
pub(super) struct RealTasks(Vec<(TaskKey, f32)>);

impl RealTasks {
    fn refill(&mut self, tasks: &mut dyn Iterator<Item = (TaskKey, f32)>) {
        self.0.clear();
        self.0.extend(tasks);
        self.0.sort_unstable_by_key(|(key, _)| *key);
    }

    pub fn progress(&self, task: TaskId) -> Option<f32> {
        let place = self.0.binary_search_by_key(&task.key(), |(key, _)| *key).ok()?;
        Some(self.0[place].1)
    }
}

pub(crate) struct Scheduler<G> {
    pub(super) game_timers: Timers<Timer<OnGameTime<G>>>,
    pub(super) real_timers: Timers<Timer<OnRealTime<G>>, RealInstant>,
    pub(super) frame_tasks: FrameTasks<G>,
    pub(super) scripts: Scripts,
    pub jobs: Jobs<G>,
    pub(super) of_real_game: RealTasks,
    /// Why each paused task is paused, by its key.
    pub(super) pauses: BTreeMap<TaskKey, Pauses>,
    pub(super) fates: GroupFates,
    /// The owner of new tasks that name no group.
    pub(super) owner: Owner,
    /// Whether new tasks end at once, since only their closures are wanted.
    pub(super) is_declaring: bool,
    /// The timer that is firing for the last time. It is kept, paused, in case it moves itself.
    pub(super) in_last_firing: Option<TaskId>,
    /// How many frames in a row have had to leave real-time timers for the next.
    pub(super) real_timer_cuts: u8,
}

impl<G> Default for Scheduler<G> {
    fn default() -> Self {
        Self {
            game_timers: Timers::new(),
            real_timers: Timers::new(),
            frame_tasks: FrameTasks::default(),
            scripts: Scripts::default(),
            jobs: Jobs::default(),
            of_real_game: RealTasks::default(),
            pauses: BTreeMap::new(),
            fates: GroupFates::default(),
            owner: Owner::default(),
            is_declaring: false,
            in_last_firing: None,
            real_timer_cuts: 0,
        }
    }
}

impl<G> Scheduler<G> {
    /// Takes over the timers and the scripts, for a guess. The closures are shared.
    pub(super) fn copy_from(&mut self, real: &Self) {
        let frame_tasks = real.frame_tasks.live().map(|id| (TaskKey::FrameTask(id.serial), 0.0));
        let jobs = real.jobs.shares().map(|(id, share)| (TaskKey::Job(id), share));
        let Self { game_timers, real_timers, scripts, pauses, of_real_game, .. } = take(self);
        *self = Self { game_timers, real_timers, scripts, pauses, of_real_game, ..Self::default() };
        self.game_timers.clone_from(&real.game_timers);
        self.real_timers.clone_from(&real.real_timers);
        self.scripts.copy_from(&real.scripts);
        clone_if_different(&mut self.pauses, &real.pauses);
        self.of_real_game.refill(&mut frame_tasks.chain(jobs));
    }

    /// An exact copy between two frames, unless there is a job or a closure with state.
    pub(super) fn try_clone(&self) -> Option<Self> {
        let can_share = self.jobs.is_empty()
            && self.game_timers.payloads().all(|timer| timer.callback.can_be_shared())
            && self.real_timers.payloads().all(|timer| timer.callback.can_be_shared());
        let frame_tasks = can_share.then(|| self.frame_tasks.try_clone())??;
        Some(Self {
            game_timers: self.game_timers.clone(),
            real_timers: self.real_timers.clone(),
            frame_tasks,
            scripts: self.scripts.clone(),
            jobs: self.jobs.numbered_after(self.jobs.last_id()),
            of_real_game: RealTasks::default(),
            pauses: self.pauses.clone(),
            ..*self
        })
    }

    /// About how much memory a copy has on the heap.
    pub fn heap_bytes(&self) -> usize {
        let timers = self.game_timers.heap_bytes() + self.real_timers.heap_bytes();
        timers + self.scripts.heap_bytes() + 256 * self.frame_tasks.live().count()
    }

    /// For a keyframe: sets what a save leaves to the run that loads it.
    pub fn begin_at(&mut self, real_now: RealInstant, last_job: JobId) {
        self.real_timers.advance_to(real_now);
        self.jobs = self.jobs.numbered_after(last_job);
    }

    /// Whether a save and [`begin_at`](Self::begin_at) would give all of it again.
    pub fn is_settled(&self) -> bool {
        self.jobs.is_empty() && self.real_timer_cuts == 0
    }

    pub fn next_on_game_time(&self) -> Option<GameInstant> {
        self.game_timers.next_due().into_iter().chain(self.scripts.next_due()).min()
    }

    pub fn next_on_real_time(&self) -> Option<RealInstant> {
        self.real_timers.next_due()
    }

    #[inline]
    pub fn begin_tick(&mut self, end: GameInstant) {
        self.game_timers.advance_to(end);
        self.scripts.advance_to(end);
    }

    #[inline]
    pub fn begin_frame(&mut self, now: RealInstant) {
        self.real_timers.advance_to(now);
    }
}

impl<G> FrameContext<'_, G> {
    /// Runs what follows the frame hook: real-time timers, jobs' results, and then frame tasks.
    #[inline]
    pub(crate) fn run_tasks(
        &mut self,
        game: &mut G,
        catch_up_limit: Duration,
        budget: impl FnOnce() -> Budget,
        door: &mut Door,
        meter: &mut Meter,
    ) -> Spent {
        self.fire_timers(game, catch_up_limit, door, meter);
        jobs::deliver_results(game, self, meter);
        frame_tasks::run(game, self, budget, door, meter)
    }
}

impl<G> Context<G> {
    /// Runs `work` in frames, after the game's frame hook, until it is cancelled.
    ///
    /// Required tasks run first, by their order, and those for every Nth frame are spread over the
    /// frames. Optional tasks then run as far as their learnt costs fit before the deadline, with
    /// room kept for drawing:
    ///
    /// - A task that would otherwise pass its longest wait runs, even if the frame is then late.
    /// - Tasks whose longest waits would end in the same coming frame are brought forward.
    /// - The rest run by priority. One that does not fit leaves its room to a cheaper one below it.
    ///
    /// One run that costs over twice the usual counts for little, since it is most likely a stall.
    /// Uncapped frames have no deadline, and leave nothing out.
    pub fn each_frame(
        &mut self,
        task: impl Into<FrameTask>,
        work: impl FnMut(&mut G, &mut FrameContext<G>) + 'static,
    ) -> TaskId {
        let task = task.into();
        let owner = self.scheduler.owner.of_new_task(task.group);
        let callback = self.closures.callback(task.name, false, work, |it| it as InFrames<G>);
        let place = callback.shared;
        let id = self.put_frame_task(task, callback, owner);
        self.list_start_task(id, owner, || Some(Work::FrameTask(place?, task)));
        id
    }

    pub(super) fn put_frame_task(
        &mut self,
        mut task: FrameTask,
        callback: InFrames<G>,
        owner: Owner,
    ) -> TaskId {
        task.group = owner.group;
        let id = self.scheduler.frame_tasks.add(task, owner.scope, self.state.now, callback);
        self.adopt(Kind::FrameTask(id), owner)
    }
}
