//! How a game starts long work: in spare time, or on another thread.

use alloc::boxed::Box;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::jobs::{Delivery, Encoded, Finish, Stage};
use super::task_id::Kind;
use super::{Context, FrameContext, TaskId};
use crate::message::Envelope;
use crate::tasks::{CancelOnDrop, Job, Output, Progress, Work, WorkerError};

/// Long work. It is a function that is called again and again, and does one slice each time.
///
/// A slice should do a fixed amount of work, a millisecond's at most, and not read a clock. The
/// result comes to `done` in a frame, also while the game is paused; to change a fixed-step
/// simulation with it, [`post`](Self::post) a message from there.
impl<G: 'static> Context<G> {
    /// Runs `slice` between frames, until just before each deadline. Jobs share the time evenly.
    /// However little there is, a job that has waited 100 ms gets a slice, one such job a frame.
    ///
    /// They keep a paused or on-demand loop awake, but stop while the window's policy pauses it.
    ///
    /// ```
    /// # use tickwell_core::*;
    /// # struct Forest { trees: Vec<u32> }
    /// # fn start(cx: &mut Context<Forest>) {
    /// cx.spare_time(
    ///     "plant",
    ///     |forest| {
    ///         forest.trees.extend(0..100);
    ///         match forest.trees.len() {
    ///             10_000.. => Progress::Done(()),
    ///             planted => Progress::More(planted as f32 / 10_000.0),
    ///         }
    ///     },
    ///     |_forest, frame, ()| frame.resume(),
    /// );
    /// # }
    /// ```
    ///
    /// The slices stop 100 µs before the deadline. Events are taken at least every 250 µs, or after
    /// each longer slice.
    pub fn spare_time<T: 'static>(
        &mut self,
        job: impl Into<Job>,
        mut slice: impl FnMut(&mut G) -> Progress<T> + 'static,
        done: impl FnOnce(&mut G, &mut FrameContext<G>, T) + 'static,
    ) -> TaskId {
        let mut done = Some(done);
        let slice = move |game: &mut G| {
            slice(game).map(|result| {
                let done = done.take();
                Box::new(move |game: &mut G, frame: &mut FrameContext<G>| {
                    if let Some(done) = done {
                        done(game, frame, result);
                    }
                }) as Delivery<G>
            })
        };
        self.add_job(job.into(), Stage::SpareTime(Box::new(slice)))
    }

    /// Runs `slice` on a background thread, from the end of this frame. Its result wakes a loop at
    /// rest. A cancel, a pause and the end of the loop each wait for the present slice only.
    ///
    /// Only the moment of the result is recorded: a replay does the work again, so it must give the
    /// same result again. That suits loading files, and searches of a fixed depth.
    ///
    /// Workers take turns, a slice each, on a pool of threads below the loop's priority. They go on
    /// while the window's policy pauses the game. Where there are no threads, as on a harness, they
    /// run in spare time. A panic in a worker comes back as an error.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        job: impl Into<Job>,
        mut slice: impl FnMut() -> Progress<T> + Send + 'static,
        done: impl FnOnce(&mut G, &mut FrameContext<G>, Result<T, WorkerError>) + 'static,
    ) -> TaskId {
        let work = Box::new(move || slice().map(|result| Box::new(result) as Output));
        self.add_worker(job.into(), work, false, |output| Some(*output.downcast().ok()?), done)
    }

    /// As [`spawn`](Self::spawn), but the result itself is recorded, and a replay does not do the
    /// work. That suits whatever may turn out differently: the network, or a search against time.
    pub fn spawn_recorded<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        job: impl Into<Job>,
        mut slice: impl FnMut() -> Progress<T> + Send + 'static,
        done: impl FnOnce(&mut G, &mut FrameContext<G>, Result<T, WorkerError>) + 'static,
    ) -> TaskId {
        let encode = |result: T| -> Encoded {
            postcard::to_allocvec(&result).ok().filter(|bytes| bytes.len() <= Envelope::MAX_BYTES)
        };
        let work = Box::new(move || slice().map(|result| Box::new(encode(result)) as Output));
        let decode =
            |output: Output| postcard::from_bytes(output.downcast_ref::<Encoded>()?.as_ref()?).ok();
        self.add_worker(job.into(), work, true, decode, done)
    }

    /// How much of a job is done, from 0 to 1, or `None` once it has ended.
    pub fn progress(&self, task: TaskId) -> Option<f32> {
        let Kind::Job(id) = task.0 else { return None };
        self.scheduler.jobs.progress(id).or_else(|| self.scheduler.of_real_game.progress(task))
    }

    fn add_worker<T: 'static>(
        &mut self,
        job: Job,
        work: Work,
        is_recorded: bool,
        unpack: fn(Output) -> Option<T>,
        done: impl FnOnce(&mut G, &mut FrameContext<G>, Result<T, WorkerError>) + 'static,
    ) -> TaskId {
        let finish: Finish<G> = Box::new(move |result| {
            let result = result.and_then(|output| unpack(output).ok_or(WorkerError::Unrecordable));
            Box::new(move |game, frame| done(game, frame, result))
        });
        let cancel = CancelOnDrop::default();
        let work = Some(cancel.guard(work));
        self.add_job(job, Stage::Worker { work, is_recorded, finish, _cancel: cancel })
    }

    fn add_job(&mut self, mut job: Job, stage: Stage<G>) -> TaskId {
        let owner = self.scheduler.owner.of_new_task(job.group);
        job.group = owner.group;
        let id = self.scheduler.jobs.add(job, owner.scope, stage);
        self.adopt(Kind::Job(id), owner)
    }
}
