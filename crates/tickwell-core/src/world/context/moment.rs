//! The loop's part of a snapshot or a save: taking it, and going back to it.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Serialize};

use super::closures::{Callback, ClosureId, Closures, TaskClosure};
use super::control::Pauses;
use super::frame_tasks::SavedFrameTasks;
use super::scripts::SavedScripts;
use super::task_id::{Kind, TaskKey};
use super::timeline::Timeline;
use super::timers::Timer;
use super::{Context, Phase, TaskId};
use crate::tasks::{Group, SavedTimers};
use crate::time::Steps;

/// Why a snapshot cannot be taken, or gone back to. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotError {
    /// It was asked for in a tick, or in a frame that has had to leave a tick's timers for the next.
    InTick,
    /// The task of this name holds a closure that cannot be copied.
    Closure(&'static str),
    /// The snapshot holds a task of this name, whose closure this run has never started, or cannot
    /// tell from others of that name.
    UnknownTask(String),
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InTick => f.write_str(
                "a game cannot be copied, saved or put back in the middle of a tick: do that in \
                 `Game::before_tick`",
            ),
            Self::Closure(name) => write!(
                f,
                "the task {name:?} cannot be copied, since its closure captures a value or was given \
                 to `after`: use a closure that captures nothing, a script, or `Timers` in the game"
            ),
            Self::UnknownTask(name) => write!(
                f,
                "it holds a task {name:?} that this run lacks, or cannot tell from others of that \
                 name: give it a name of its own, and start or `Context::declare` it in the start hook"
            ),
        }
    }
}

impl core::error::Error for SnapshotError {}

/// All that the loop holds of a game between two ticks, as plain data. `C` names a closure.
///
/// This is stored data: its fields keep their order.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Moment<C = ClosureId> {
    /// Tasks hold places in this list.
    closures: Vec<C>,
    timeline: Timeline,
    game_timers: SavedTimers<SavedTimer>,
    scripts: SavedScripts,
    /// The real-time timers and the frame tasks. A simulation never runs those, and leaves them out.
    in_frames: Option<(SavedTimers<SavedTimer>, SavedFrameTasks)>,
    pauses: Vec<(TaskKey, Pauses)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct SavedTimer {
    closure: u32,
    scope: Option<Group>,
}

/// Which tasks a moment holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Ticks,
    TicksAndFrames,
}

impl Extent {
    fn covers(self, task: TaskKey) -> bool {
        match task {
            TaskKey::GameTimer(_) | TaskKey::Script(..) => true,
            TaskKey::RealTimer(_) | TaskKey::FrameTask(_) => self == Self::TicksAndFrames,
            TaskKey::Job(_) => false,
        }
    }
}

impl<C> Moment<C> {
    pub fn steps(&self) -> Steps {
        self.timeline.steps
    }

    /// The same, with its closures named in another way.
    pub fn rename_closures<D, E>(
        self,
        rename: impl FnMut(C) -> Result<D, E>,
    ) -> Result<Moment<D>, E> {
        let Self { closures, timeline, game_timers, scripts, in_frames, pauses } = self;
        let closures = closures.into_iter().map(rename).collect::<Result<_, E>>()?;
        Ok(Moment { closures, timeline, game_timers, scripts, in_frames, pauses })
    }

    /// Whether the loop can rely on it. What has been read from a file must pass this.
    pub fn is_consistent(&self) -> bool {
        let mut in_frames = self.in_frames.iter();
        self.timeline.is_consistent()
            && self.game_timers.is_consistent()
            && self.scripts.is_consistent()
            && in_frames.all(|(timers, tasks)| timers.is_consistent() && tasks.is_consistent())
    }

    /// About how much memory it takes. The figure is the same on every platform.
    pub fn bytes(&self) -> usize {
        let in_frames = self.in_frames.iter().map(|(timers, tasks)| timers.len() + tasks.len());
        let tasks = self.closures.len() + self.game_timers.len() + in_frames.sum::<usize>();
        512 + 72 * tasks + 24 * self.pauses.len() + self.timeline.bytes() + self.scripts.bytes()
    }
}

/// Numbers the stateless closures that a moment needs, as they are met.
#[derive(Default)]
struct UsedClosures(Vec<usize>);

impl UsedClosures {
    fn number_of<F: ?Sized>(&mut self, callback: &Callback<F>) -> Result<u32, SnapshotError> {
        let place = callback.shared.ok_or(SnapshotError::Closure(callback.name))?;
        let number = self.0.iter().position(|used| *used == place).unwrap_or_else(|| {
            self.0.push(place);
            self.0.len() - 1
        });
        Ok(number as u32)
    }

    fn save<F: ?Sized>(
        &mut self,
        timer: &Timer<alloc::rc::Rc<Callback<F>>>,
    ) -> Result<SavedTimer, SnapshotError> {
        Ok(SavedTimer { closure: self.number_of(&timer.callback)?, scope: timer.scope })
    }
}

/// Finds the closures that a moment names.
struct Finder<'a, G>(&'a Closures<G>, &'a [ClosureId]);

impl<G> Finder<'_, G> {
    fn closure<C: TaskClosure<G>>(&self, number: u32) -> Result<C, SnapshotError> {
        let id = self.1.get(number as usize);
        let unknown = || SnapshotError::UnknownTask(id.map_or("", |id| id.name).into());
        id.and_then(|id| self.0.get(*id)).ok_or_else(unknown)
    }

    fn timer<C: TaskClosure<G>>(&self, saved: SavedTimer) -> Result<Timer<C>, SnapshotError> {
        Ok(Timer { callback: self.closure(saved.closure)?, scope: saved.scope })
    }
}

impl<G> Context<G> {
    pub(crate) fn expect_no_tick(&self) -> Result<(), SnapshotError> {
        match self.state.phase {
            Phase::Tick { .. } => Err(SnapshotError::InTick),
            _ => Ok(()),
        }
    }

    /// The present moment. No tick may be running.
    pub(crate) fn moment(&self, extent: Extent) -> Result<Moment, SnapshotError> {
        if self.state.unfinished_tick.is_some() {
            return Err(SnapshotError::InTick);
        }
        let scheduler = &self.scheduler;
        let mut used = UsedClosures::default();
        let game_timers = scheduler.game_timers.to_saved(|timer| used.save(timer))?;
        let mut in_frames = None;
        if extent == Extent::TicksAndFrames {
            let mut timers = scheduler.real_timers.to_saved(|timer| used.save(timer))?;
            if let Some(TaskId(Kind::RealTimer(ending))) = scheduler.in_last_firing {
                timers.cancel(ending);
            }
            in_frames = Some((timers, scheduler.frame_tasks.to_saved(|it| used.number_of(it))?));
        }
        let pauses = scheduler.pauses.iter().filter(|(task, _)| extent.covers(**task));
        Ok(Moment {
            closures: used.0.into_iter().map(|place| self.closures.id_at(place)).collect(),
            timeline: self.state.timeline(),
            game_timers,
            scripts: scheduler.scripts.to_saved(),
            in_frames,
            pauses: pauses.map(|(task, why)| (*task, *why)).collect(),
        })
    }

    /// Goes to a moment, or else changes nothing. No tick may be running.
    pub(crate) fn jump_to(&mut self, moment: Moment) -> Result<(), SnapshotError> {
        let find = Finder(&self.closures, &moment.closures);
        let game_timers = moment.game_timers.into_timers(|saved| find.timer(saved))?;
        let scheduler = &mut self.scheduler;
        let mut extent = Extent::Ticks;
        if let Some((mut timers, tasks)) = moment.in_frames {
            timers.move_to(scheduler.real_timers.now());
            let timers = timers.into_timers(|saved| find.timer(saved))?;
            scheduler.frame_tasks = tasks.into_tasks(|number| find.closure(number))?;
            scheduler.real_timers = timers;
            scheduler.in_last_firing = None;
            extent = Extent::TicksAndFrames;
        }
        scheduler.game_timers = game_timers;
        scheduler.scripts = moment.scripts.into_scripts();
        scheduler.pauses.retain(|task, _| !extent.covers(*task));
        scheduler.pauses.extend(moment.pauses.into_iter().filter(|it| extent.covers(it.0)));
        self.state.jump_to(moment.timeline);
        // A group stands for a state of the game, which may be gone now.
        while let Some(job) = self.scheduler.jobs.groups.any_member() {
            self.cancel(TaskId(Kind::Job(job)));
        }
        Ok(())
    }

    /// Calls `start`, and at once cancels all that it starts. Call this in the start hook, for the
    /// timers and frame tasks that only a later part of the game starts.
    ///
    /// A [save](Self::make_save) cannot hold code, so it may only have tasks whose closures every run
    /// knows from its start hook. Scripts need no such thing.
    ///
    /// ```
    /// # use tickwell_core::*;
    /// # struct Siege { stones: u32 }
    /// fn start_assault(cx: &mut Context<Siege>) {
    ///     cx.schedule(Schedule::every_millis(900).named("catapult"), |siege, _, _| siege.stones += 1);
    /// }
    ///
    /// impl Game for Siege {
    ///     fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
    ///         cx.declare(start_assault);
    ///         Ok(())
    ///     }
    /// }
    /// ```
    pub fn declare<T>(&mut self, start: impl FnOnce(&mut Self) -> T) {
        let outer = core::mem::replace(&mut self.scheduler.is_declaring, true);
        start(self);
        self.scheduler.is_declaring = outer;
    }
}
