//! Scripts: sequences of steps in game time, written in place, whose progress is plain data.
//!
//! Each time that a script wakes, its code is walked from the top. The cursor says which steps have
//! ended, and the walk skips those.

mod survey;
mod walk;

use alloc::format;
use core::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::survey::{Misfit, Step, Survey};
use self::walk::{Order, Walk};
use crate::draw::{Blend, Interpolated};
use crate::ease::Ease;
use crate::message::Message;
use crate::state::{SaveError, ValueForm};
use crate::tasks::{Cursor, StepKind};
use crate::time::nanos;
use crate::world::{TaskId, Tick};

/// The steps of a script: things to do and to wait for, one after the other, in game time.
///
/// Start one with [`start_script`](crate::Context::start_script), and give its steps in every tick
/// with [`run_scripts`](Tick::run_scripts). They borrow the game like any other code of that tick.
/// How far a script has come is plain data, so it is saved, rewound and rolled back with the game.
///
/// ```
/// # use std::time::Duration;
/// # use tickwell_core::*;
/// # const CENTRE: Vec2 = Vec2::ZERO;
/// # struct Arena { boss: Interpolated<Vec2> }
/// # impl Arena { fn fire(&mut self) {} fn is_player_near(&self) -> bool { false } }
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Boss;
///
/// impl Message for Boss {
///     const NAME: &'static str = "boss";
/// }
///
/// impl Game for Arena {
///     fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
///         cx.start_script(&Boss);
///         Ok(())
///     }
///
///     fn tick(&mut self, tick: &mut Tick<Self>) {
///         let ms = Duration::from_millis;
///         tick.run_scripts(|Boss, script| {
///             script.forever(|script| {
///                 script.glide(&mut self.boss, CENTRE, ms(1000), Ease::InOut(Curve::Cubic));
///                 script.wait(ms(500));
///                 script.repeat(3, |script| {
///                     script.once(|_| self.fire());
///                     script.wait(ms(200));
///                 });
///                 script.timeout(ms(5000), |script| script.until(|_| self.is_player_near()));
///             });
///         });
///     }
/// }
/// ```
///
/// # Rules
///
/// - **The code between the steps runs each time that the script wakes.** Change the game only inside
///   a step, such as [`once`](Self::once).
/// - **Steps are known by their order.** To choose between steps, or to draw a random number for
///   one, use [`with`](Self::with), and not a plain `if` on a value that changes.
/// - Each step begins at the very moment at which the last one ended, also within a tick. So a loop
///   does not drift.
/// - A script ends after its last step, or if it gives none, as when its entity is gone.
/// - In a game that saves, [name](Self::named) each step that takes time. Its saves then outlast updates.
#[doc(alias("Coroutine", "Tween", "Sequence"))]
pub struct Script<'a, G> {
    tick: Tick<'a, G>,
    task: TaskId,
    walk: Walk<'a>,
    /// The name for the next step.
    name: Option<&'static str>,
    /// While this is there, the steps are only listed.
    survey: Option<&'a mut Survey>,
}

impl<G> Tick<'_, G> {
    /// Runs the [scripts](Script) that were started with a key of the type `K`, and are due.
    /// `steps` is given each one's key. Call this once in every tick.
    ///
    /// A script that waits for a time is not looked at until then.
    pub fn run_scripts<K: Message>(&mut self, mut steps: impl FnMut(K, &mut Script<G>)) {
        let fits = self.fit_foreign_scripts(K::NAME, &mut |tick, task, cursor, now| {
            tick.fit_script(task, cursor, now, &mut steps)
        });
        if let Err(error) = fits {
            return self.fail(error);
        }
        self.wake_scripts(K::NAME, |mut tick, task, cursor, now| {
            let root = &mut cursor.nodes[0];
            let Ok(key) = root.recall() else {
                let remedy = "two types share the name, or the type has changed since it was saved";
                tick.fail(format!("a script's key named {:?} does not decode: {remedy}", K::NAME));
                return None;
            };
            if !matches!(root.form, ValueForm::Typed(_)) {
                root.remember(&key, tick.legend.note_type::<K>(K::NAME));
            }
            let walk = Walk::new(cursor, now);
            let mut script = Script { tick, task, walk, name: None, survey: None };
            let end = script.block(0, Order::Sequence, now, |script| steps(key, script));
            end.is_none().then_some(script.walk.wakes_at)
        });
    }

    /// Moves a cursor from another build's save to its place in `steps`, and says whether the script
    /// has a new step to run.
    #[cold]
    fn fit_script<K: Message>(
        &mut self,
        task: TaskId,
        cursor: &mut Cursor,
        now: u64,
        steps: &mut dyn FnMut(K, &mut Script<G>),
    ) -> Result<bool, SaveError> {
        let mut survey = Survey::default();
        loop {
            match cursor.nodes[0].recall() {
                Err(cause) => survey.misfit = Some(Misfit::Value(cause)),
                Ok(key) => {
                    let (tick, walk) = (self.reborrow(), Walk::new(cursor, now));
                    let mut script =
                        Script { tick, task, walk, name: None, survey: Some(&mut survey) };
                    script.block(0, Order::Sequence, now, |script| steps(key, script));
                }
            }
            match survey.end_walk(cursor) {
                Ok(true) => {}
                Ok(false) => return Ok(survey.move_cursor(cursor, now)),
                Err(misfit) => {
                    let problem = misfit.describe(&self.legend);
                    return Err(SaveError::Changed(format!("the script {:?} {problem}", K::NAME)));
                }
            }
        }
    }
}

impl<G> Script<'_, G> {
    /// The script itself, so that a step can pause or cancel it. No further step then runs.
    pub fn task(&self) -> TaskId {
        self.task
    }

    /// Names the next step, so that a save which is made during it still loads after an update.
    ///
    /// The script then goes on at the step of that name, with the time that it had left. The steps
    /// before it count as done, whichever they now are. Name each step that takes time, and each branch
    /// of [`together`](Self::together). A step that holds others needs a name only if its block has
    /// another of its kind. To drop a step at which players may have saved, leave a
    /// [`wait`](Self::wait) of no length under its name.
    ///
    /// A save at a step with no name loads only in the build that made it. A harness does not know its
    /// build. It refuses such a save if the game's [version](crate::State::version) has changed, or the
    /// kinds or the number of the steps around it. A save of format 1 names neither its build nor its
    /// steps, so raise the version if the steps have changed since it was made.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwell_core::*;
    /// # fn steps(script: &mut Script<()>, gold: &mut u32, is_open: &mut bool) {
    /// script.once(|_| *gold += 100);
    /// script.named("fanfare").wait(Duration::from_secs(3));
    /// script.once(|_| *is_open = true);
    /// # }
    /// ```
    #[inline]
    pub fn named(&mut self, name: &'static str) -> &mut Self {
        self.name = Some(name);
        self
    }

    /// Does something, and takes no time.
    pub fn once(&mut self, work: impl FnOnce(&mut Tick<G>)) {
        self.step(StepKind::Once, Duration::ZERO, |script, place| {
            work(&mut script.tick);
            Some(script.walk.node(place).began)
        });
    }

    /// Lets game time pass. The length is the one that is given when the step begins.
    pub fn wait(&mut self, length: Duration) {
        self.step(StepKind::Wait, length, |script, place| script.walk.sleep_until_end(place));
    }

    /// Waits until a condition holds. It is asked at once, and then in every tick.
    ///
    /// In a loop, one that has just held is not asked again before the next tick.
    pub fn until(&mut self, holds: impl FnOnce(&mut Tick<G>) -> bool) {
        self.step(StepKind::Until, Duration::ZERO, |script, place| {
            script.walk.poll(place, || holds(&mut script.tick))
        });
    }

    /// Calls `work` in every tick for a time, with its eased progress. The last call has exactly 1.
    pub fn during(&mut self, length: Duration, ease: Ease, work: impl FnOnce(&mut Tick<G>, f32)) {
        self.step(StepKind::During, length, |script, place| {
            let (share, end) = script.walk.progress(place);
            work(&mut script.tick, ease.apply(share));
            end
        });
    }

    /// Changes a value, from what it is when the step begins. The target may move meanwhile.
    pub fn tween<T>(&mut self, value: &mut T, to: T, length: Duration, ease: Ease)
    where
        T: Blend + Serialize + DeserializeOwned,
    {
        self.blend(*value, to, length, ease, |_, blended| *value = blended);
    }

    /// As [`tween`](Self::tween), for a value that is drawn between the ticks.
    pub fn glide<T>(&mut self, value: &mut Interpolated<T>, to: T, length: Duration, ease: Ease)
    where
        T: Blend + Serialize + DeserializeOwned,
    {
        self.blend(value.get(), to, length, ease, |tick, blended| value.set(tick, blended));
    }

    /// Runs `steps` a number of times.
    pub fn repeat(&mut self, times: u32, steps: impl FnMut(&mut Self)) {
        self.rounds(Some(times), steps);
    }

    /// Runs `steps` again and again. If they take no time, they run once in each tick.
    pub fn forever(&mut self, steps: impl FnMut(&mut Self)) {
        self.rounds(None, steps);
    }

    /// Runs all of `steps` side by side, and ends with the last of them.
    pub fn together(&mut self, steps: impl FnOnce(&mut Self)) {
        self.group(StepKind::Together, Order::Together, steps);
    }

    /// Runs all of `steps` side by side, and ends with the first of them. The others stop where they
    /// are. In each tick they run in the order given, so put first the one that should win a tie.
    pub fn race(&mut self, steps: impl FnOnce(&mut Self)) {
        self.group(StepKind::Race, Order::Race, steps);
    }

    /// Makes one step of several, as a branch of [`together`](Self::together) or [`race`](Self::race).
    pub fn sequence(&mut self, steps: impl FnOnce(&mut Self)) {
        self.group(StepKind::Sequence, Order::Sequence, steps);
    }

    /// Runs `steps`, but stops them where they are once `limit` has passed.
    pub fn timeout(&mut self, limit: Duration, steps: impl FnOnce(&mut Self)) {
        self.step(StepKind::Timeout, limit, |script, place| {
            let now = script.walk.now().min(script.walk.node(place).ends);
            let end = script.block(place, Order::Sequence, now, steps);
            end.or_else(|| script.walk.sleep_until_end(place))
        });
    }

    /// Works a value out once, and gives that same value to `steps` for as long as they last.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwell_core::*;
    /// # fn steps(script: &mut Script<()>) {
    /// script.with(
    ///     |tick| tick.random().chance(0.3),
    ///     |script, is_feint| {
    ///         if is_feint {
    ///             script.wait(Duration::from_secs(1));
    ///         }
    ///         script.once(|tick| tick.hit_stop(4));
    ///     },
    /// );
    /// # }
    /// ```
    pub fn with<T: Serialize + DeserializeOwned>(
        &mut self,
        choose: impl FnOnce(&mut Tick<G>) -> T,
        steps: impl FnOnce(&mut Self, T),
    ) {
        self.step(StepKind::With, Duration::ZERO, |script, place| {
            let value = script.remembered(place, choose)?;
            let node = &mut script.walk.cursor.nodes[place];
            if !matches!(node.form, ValueForm::Typed(_)) && script.survey.is_none() {
                let form = script.tick.legend.note_type::<T>(core::any::type_name::<T>());
                node.remember(&value, form);
            }
            script.block(place, Order::Sequence, script.walk.now(), |script| steps(script, value))
        });
    }

    /// Runs a step if it is under way. `run` is given its place, and says when it ended, if it has.
    #[inline]
    fn step(
        &mut self,
        kind: StepKind,
        length: Duration,
        run: impl FnOnce(&mut Self, usize) -> Option<u64>,
    ) {
        let Some(place) = self.enter(kind, nanos(length)) else { return };
        let is_surveyed = self.survey.is_some();
        let end = match self.walk.end_of(place) {
            Some(end) => Some(end),
            None if is_surveyed || self.tick.is_script_running(self.task) => run(self, place),
            None => self.walk.wake_next_tick(),
        };
        if !is_surveyed {
            self.walk.leave(place, end);
        }
    }

    /// Comes to the next step, and returns its place if it is to run.
    #[inline(always)]
    fn enter(&mut self, kind: StepKind, length: u64) -> Option<usize> {
        let name = self.name.take();
        if let Some(survey) = &mut self.survey {
            let name = name.map(|name| self.tick.legend.note_step(name));
            return survey.meet(Step { kind, name, length }, self.walk.cursor);
        }
        let place = self.walk.enter(kind, length)?;
        if let Some(name) = name {
            self.walk.cursor.nodes[place]
                .name
                .get_or_insert_with(|| self.tick.legend.note_step(name));
        }
        Some(place)
    }

    /// Runs the steps within the step at `place`, up to the time `now`.
    #[inline(always)]
    fn block(
        &mut self,
        place: usize,
        order: Order,
        now: u64,
        steps: impl FnOnce(&mut Self),
    ) -> Option<u64> {
        let outer = self.walk.open_block(place, order, now);
        self.survey.iter_mut().for_each(|survey| survey.open_block(place));
        steps(self);
        match &mut self.survey {
            None => self.walk.close_block(outer),
            Some(survey) => {
                survey.close_block();
                None
            }
        }
    }

    fn group(&mut self, kind: StepKind, order: Order, steps: impl FnOnce(&mut Self)) {
        self.step(kind, Duration::ZERO, |script, place| {
            script.block(place, order, script.walk.now(), steps)
        });
    }

    fn rounds(&mut self, times: Option<u32>, mut steps: impl FnMut(&mut Self)) {
        self.step(StepKind::Repeat, Duration::ZERO, |script, place| {
            let outer = script.walk.open_loop();
            let end = loop {
                let node = script.walk.node(place);
                if times.is_some_and(|times| node.rounds_done >= times) {
                    break Some(node.began);
                }
                let now = script.walk.now();
                let Some(end) = script.block(place, Order::Sequence, now, &mut steps) else {
                    break None;
                };
                if !script.walk.begin_round(place, end, times.is_none()) {
                    break None;
                }
            };
            script.walk.close_loop(outer);
            end
        });
    }

    fn blend<T: Blend + Serialize + DeserializeOwned>(
        &mut self,
        present: T,
        to: T,
        length: Duration,
        ease: Ease,
        set: impl FnOnce(&Tick<G>, T),
    ) {
        self.step(StepKind::Tween, length, |script, place| {
            let from = script.remembered(place, |_| present)?;
            let (share, end) = script.walk.progress(place);
            set(&script.tick, if end.is_some() { to } else { from.blend(to, ease.apply(share)) });
            end
        });
    }

    /// The value that a step has kept since it began. It passes through its encoding from the first.
    fn remembered<T: Serialize + DeserializeOwned>(
        &mut self,
        place: usize,
        choose: impl FnOnce(&mut Tick<G>) -> T,
    ) -> Option<T> {
        let is_new = self.walk.is_new();
        let node = &mut self.walk.cursor.nodes[place];
        if let Some(survey) = &mut self.survey {
            return node.recall().map_err(|cause| survey.misfit = Some(Misfit::Value(cause))).ok();
        }
        let value = if is_new { None } else { node.recall().ok() }.or_else(|| {
            node.remember(&choose(&mut self.tick), ValueForm::Untyped)?;
            node.recall().ok()
        });
        if value.is_none() {
            self.tick.fail(format!(
                "a script cannot keep a value of the type {}: avoid serde's `flatten`, `untagged`, \
                 `tag` and `skip_serializing_if` in it",
                core::any::type_name::<T>()
            ));
        }
        value
    }
}
