//! The loop's part of a game's state: taking it, and going back to it.

mod loading;
mod masking;
mod stored;
mod version_1;

use alloc::borrow::ToOwned;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

pub(crate) use self::loading::Found;
pub(crate) use self::masking::{compact_values_in, mask_save};
pub(crate) use self::stored::StoredMoment;
use super::Context;
use super::closures::{Closure, ClosureId, OnGameTime, OnRealTime, TaskClosure};
use super::control::{GroupFates, Pauses};
use super::frame_tasks::{FrameTasks, SavedFrameTasks};
use super::job_timeline::{Provenance, SavedJobs};
use super::loop_state::Timeline;
use super::scripts::SavedScripts;
use super::task_id::TaskKey;
use super::timers::Timer;
use crate::input::Event;
use crate::state::SaveError;
use crate::tasks::{Group, SavedTimers, Timers};
use crate::time::{Instant, RealInstant};

/// All that the loop holds of a game between two ticks, as plain data. `C` names a closure.
///
/// This is stored data: its fields keep their order.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Moment<C> {
    /// Tasks hold places in this list.
    closures: Vec<C>,
    tasks: Tasks,
    /// Version 1 of saves ends before this.
    outside: Outside,
}

/// This is stored data: its fields keep their order.
#[derive(Clone, Serialize, Deserialize)]
struct Tasks<T = Timeline, S = SavedScripts> {
    timeline: T,
    game_timers: SavedTimers<SavedTimer>,
    scripts: S,
    /// The real-time timers and the frame tasks. A simulation never runs those, and leaves them out.
    in_frames: Option<(SavedTimers<SavedTimer>, SavedFrameTasks)>,
    pauses: Vec<(TaskKey, Pauses)>,
}

/// What the game was waiting for, and a jump cannot bring back. This is stored data too.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Outside {
    /// The releases of the buttons and fingers that were down.
    endings: Vec<Event>,
    jobs: SavedJobs,
    fates: GroupFates,
}

/// The memory of a moment that is no longer needed, for the next one.
pub(crate) struct Room<G>(Moment<Closure<G>>);

/// A moment whose tasks have been built again, so that going there cannot fail.
pub(crate) struct Destination<G> {
    timeline: Timeline,
    game_timers: Timers<Timer<OnGameTime<G>>>,
    scripts: SavedScripts,
    in_frames: Option<(RealTimers<G>, FrameTasks<G>)>,
    pauses: Vec<(TaskKey, Pauses)>,
    jobs: SavedJobs,
    fates: GroupFates,
}

type RealTimers<G> = Timers<Timer<OnRealTime<G>>, RealInstant>;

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
    fn replace_pauses(self, pauses: &mut BTreeMap<TaskKey, Pauses>, saved: Vec<(TaskKey, Pauses)>) {
        pauses.retain(|task, _| !self.covers(*task));
        pauses.extend(saved.into_iter().filter(|(task, _)| self.covers(*task)));
    }

    fn covers(self, task: TaskKey) -> bool {
        match task {
            TaskKey::GameTimer(_) | TaskKey::Script(..) => true,
            TaskKey::RealTimer(_) | TaskKey::FrameTask(_) => self == Self::TicksAndFrames,
            TaskKey::Job(_) => false,
        }
    }
}

impl<C> Moment<C> {
    fn empty(timeline: Timeline) -> Self {
        let (game_timers, scripts, in_frames, pauses) = Default::default();
        let tasks = Tasks { timeline, game_timers, scripts, in_frames, pauses };
        Self { closures: Vec::new(), tasks, outside: Outside::default() }
    }

    pub fn closures(&self) -> &[C] {
        &self.closures
    }

    pub fn set_endings(&mut self, endings: &[Event]) {
        endings.clone_into(&mut self.outside.endings);
    }

    pub fn take_endings(&mut self) -> Vec<Event> {
        core::mem::take(&mut self.outside.endings)
    }

    /// Replaces `bytes` with all of it but its closures.
    pub fn write_without_closures(&self, bytes: &mut Vec<u8>) {
        bytes.clear();
        let without = (Vec::<()>::new(), &self.tasks, &self.outside);
        // Only the crate's own types come here, and they all encode.
        *bytes = postcard::to_extend(&without, core::mem::take(bytes)).unwrap_or_default();
    }

    /// Undoes [`write_without_closures`](Self::write_without_closures).
    pub fn join(closures: &[C], bytes: &[u8]) -> Option<Self>
    where
        C: Clone,
    {
        let Moment::<()> { tasks, outside, .. } = postcard::from_bytes(bytes).ok()?;
        Some(Self { closures: closures.into(), tasks, outside })
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let Tasks { timeline, game_timers, scripts, in_frames, pauses } = &self.tasks;
        let in_frames = in_frames.iter().map(|(timers, tasks)| timers.len() + tasks.len());
        let tasks = self.closures.len() + game_timers.len() + in_frames.sum::<usize>();
        512 + 72 * tasks + 24 * pauses.len() + timeline.bytes() + scripts.bytes()
    }

    /// The same, with its closures named in another way.
    fn rename_closures<D>(
        self,
        rename: impl FnMut(C) -> Result<D, SaveError>,
    ) -> Result<Moment<D>, SaveError> {
        let closures = self.closures.into_iter().map(rename).collect::<Result<_, _>>()?;
        Ok(Moment { closures, tasks: self.tasks, outside: self.outside })
    }

    /// Whether the loop can rely on it. What has been read from a file must pass this.
    fn is_consistent(&self) -> bool {
        let Tasks { timeline, game_timers, scripts, in_frames, .. } = &self.tasks;
        timeline.is_consistent()
            && game_timers.is_consistent()
            && scripts.is_consistent()
            && in_frames
                .iter()
                .all(|(timers, tasks)| timers.is_consistent() && tasks.is_consistent())
            && self.outside.jobs.is_consistent()
            && self.outside.endings.iter().all(Event::is_well_formed)
    }
}

impl<G> Moment<Closure<G>> {
    /// Lets go of its closures, and keeps its memory.
    pub fn into_room(mut self) -> Room<G> {
        self.closures.clear();
        Room(self)
    }

    /// Refuses the closures that the rules of older recordings could not copy.
    pub fn expect_plain_closures(&self) -> Result<(), SaveError> {
        let refused = self.closures.iter().find(|it| it.runs_once() || it.place().is_err());
        refused.map_or(Ok(()), |closure| Err(SaveError::Closure(closure.name())))
    }
}

fn save_timers<G, I: Instant>(
    timers: &Timers<Timer<impl TaskClosure<G>>, I>,
    saved: &mut SavedTimers<SavedTimer>,
    closures: &mut Vec<Closure<G>>,
) {
    timers.save_into(saved, |Timer { callback, scope }, _| SavedTimer {
        closure: callback.clone().into_any().add_to(closures),
        scope: *scope,
    });
}

fn find_closure<G, C: TaskClosure<G>>(
    closures: &[Closure<G>],
    number: u32,
) -> Result<C, SaveError> {
    let closure = closures.get(number as usize).ok_or(SaveError::Damaged)?;
    C::from_any(closure).ok_or_else(|| SaveError::UnknownTask(closure.name().into()))
}

fn find_timer<G, C: TaskClosure<G>>(
    closures: &[Closure<G>],
    saved: SavedTimer,
) -> Result<Timer<C>, SaveError> {
    Ok(Timer { callback: find_closure(closures, saved.closure)?, scope: saved.scope })
}

impl<G> Context<G> {
    /// The present moment, in the memory of `room`. No tick may be under way.
    pub(crate) fn moment(&self, extent: Extent, room: Option<Room<G>>) -> Moment<Closure<G>> {
        let scheduler = &self.scheduler;
        let mut moment = room.map_or_else(|| Moment::empty(self.state.timeline()), |it| it.0);
        let Moment { closures, tasks, outside } = &mut moment;
        let Tasks { timeline, game_timers, scripts, in_frames, pauses } = tasks;
        *timeline = self.state.timeline();
        save_timers(&scheduler.game_timers, game_timers, closures);
        scheduler.scripts.save_into(scripts);
        *in_frames = (extent == Extent::TicksAndFrames).then(|| {
            let (mut timers, mut tasks) = in_frames.take().unwrap_or_default();
            save_timers(&scheduler.real_timers, &mut timers, closures);
            scheduler
                .frame_tasks
                .save_into(&mut tasks, |it| it.clone().into_any().add_to(closures));
            (timers, tasks)
        });
        let paused = scheduler.pauses.iter().filter(|(task, _)| extent.covers(**task));
        pauses.clear();
        pauses.extend(paused.map(|(task, why)| (*task, *why)));
        let Outside { endings, jobs, fates } = outside;
        endings.clear();
        self.save_jobs_into(jobs);
        *fates = scheduler.fates;
        moment
    }

    /// A moment that shares nothing with this run, and so can go to another thread.
    pub(crate) fn detach(
        &self,
        moment: Moment<Closure<G>>,
    ) -> Result<Moment<ClosureId>, SaveError> {
        moment.rename_closures(|closure| Ok(self.closures.id_at(closure.place()?)))
    }

    /// Undoes [`detach`](Self::detach), if this run has started the same closures.
    pub(crate) fn attach(
        &self,
        moment: Moment<ClosureId>,
    ) -> Result<Moment<Closure<G>>, SaveError> {
        let unknown = |id: ClosureId| SaveError::UnknownTask(id.name.into());
        moment.rename_closures(|id| self.closures.get(id).cloned().ok_or_else(|| unknown(id)))
    }

    pub(crate) fn prepare_jump(
        &self,
        moment: Moment<Closure<G>>,
    ) -> Result<Destination<G>, SaveError> {
        let Moment { closures, tasks, outside } = moment;
        let Tasks { timeline, game_timers, scripts, in_frames, pauses } = tasks;
        let game_timers = game_timers.into_timers(|saved| find_timer(&closures, saved))?;
        let in_frames = in_frames.map(|(mut timers, tasks)| {
            timers.move_to(self.scheduler.real_timers.now());
            let timers = timers.into_timers(|saved| find_timer(&closures, saved))?;
            Ok::<_, SaveError>((
                timers,
                tasks.into_tasks(|number| find_closure(&closures, number))?,
            ))
        });
        let in_frames = in_frames.transpose()?;
        let Outside { jobs, fates, .. } = outside;
        Ok(Destination { timeline, game_timers, scripts, in_frames, pauses, jobs, fates })
    }

    /// No tick may be under way.
    pub(crate) fn jump_to(&mut self, to: Destination<G>, from: Provenance) {
        let scheduler = &mut self.scheduler;
        let mut extent = Extent::Ticks;
        if let Some(in_frames) = to.in_frames {
            (scheduler.real_timers, scheduler.frame_tasks) = in_frames;
            extent = Extent::TicksAndFrames;
        }
        scheduler.game_timers = to.game_timers;
        scheduler.fates = to.fates;
        scheduler.scripts = to.scripts.into_scripts();
        extent.replace_pauses(&mut scheduler.pauses, to.pauses);
        self.state.jump_to(to.timeline);
        self.move_jobs_to(to.jobs, from);
    }

    /// Calls `start`, and at once cancels all that it starts. Call this in the start hook, for the
    /// timers and frame tasks that only a later part of the game starts.
    ///
    /// A [save](Self::save) cannot hold code, so it may only have tasks whose closures every run
    /// knows from its start hook. Scripts need no such thing. If an update drops a timer that saves may
    /// hold, declare an empty closure under its name.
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
