//! Timers that hold closures: starting them, and firing them.

use alloc::rc::Rc;
use core::ops::DerefMut;
use core::time::Duration;

use super::closures::{Callback, OnGameTime, OnRealTime};
use super::owner::Owner;
use super::start_tasks::Work;
use super::task_id::{Due, Kind, TaskId};
use super::{Context, FrameContext, Tick};
use crate::replay::Door;
use crate::stats::{Batch, Meter};
use crate::tasks::{Firing, Group, PopOptions, Schedule, ZeroPeriod};
use crate::time::RealInstant;

/// When this many frames in a row have had to leave real-time timers for the next, the timers
/// cannot keep up, and their missed firings are merged.
const CUTS_BEFORE_MERGING: u8 = 2;
/// A guess cannot be spread over frames, so a repeat that is due too often is cut off in it.
const MAX_FIRINGS_IN_GUESS: u32 = 1 << 16;

/// What a timer holds.
#[derive(Clone)]
pub(super) struct Timer<C> {
    pub callback: C,
    pub scope: Option<Group>,
}

impl<F: ?Sized> Timer<Rc<Callback<F>>> {
    #[inline]
    fn prefetch(&self) {
        self.callback.prefetch();
    }

    /// `ends` is the timer itself, if this is its last firing and it has been kept for it.
    #[inline]
    fn run<G, Cx: DerefMut<Target = Context<G>>>(
        &self,
        cx: &mut Cx,
        ends: Option<TaskId>,
        call: impl FnOnce(&mut F, &mut Cx),
    ) {
        cx.scheduler.owner = Owner::within(self.scope);
        cx.scheduler.in_last_firing = ends;
        call(&mut self.callback.work.borrow_mut(), cx);
        cx.scheduler.owner = Owner::default();
        if let Some(task) = cx.scheduler.in_last_firing.take() {
            cx.cancel(task);
        }
    }
}

impl<G> Tick<'_, G> {
    /// Fires the timers that are due in this tick, and says whether that was all of them.
    ///
    /// A repeat whose period is shorter than a tick can make that take any time. So before each
    /// further firing of one, `must_stop` is asked. A later call goes on from there.
    #[inline]
    pub(crate) fn fire_timers(
        &mut self,
        game: &mut G,
        meter: &mut Meter,
        mut must_stop: impl FnMut(&Meter) -> bool,
    ) -> bool {
        let keeps_last = self.cx.state.rules.timer_outlives_last_firing();
        let options = PopOptions { keeps_last, merges_missed: false };
        let mut batch = Batch::new();
        while let Some((firing, is_kept)) =
            self.cx.scheduler.game_timers.pop_with(options, Timer::prefetch)
        {
            let Firing { id, due, count, payload } = firing;
            let task = TaskId(Kind::GameTimer(id));
            batch.begin_run(payload.callback.account(meter), meter);
            payload.run(self, is_kept.then_some(task), |work, tick| {
                work(game, tick, Due { task, at: due, count });
            });
            batch.end_run(meter);
            if self.cx.scheduler.game_timers.is_due(id) {
                batch.charge(meter);
                if must_stop(meter) {
                    meter.report.note_timer_backlog(self.span.end - due);
                    return false;
                }
            }
        }
        batch.charge(meter);
        true
    }

    /// The same for a guess. A closure that captures a value belongs to the real game, and is left out.
    pub(crate) fn fire_stateless_timers(&mut self, game: &mut G) {
        let options = PopOptions { keeps_last: true, merges_missed: false };
        for _ in 0..MAX_FIRINGS_IN_GUESS {
            let Some((firing, is_kept)) =
                self.cx.scheduler.game_timers.pop_with(options, Timer::prefetch)
            else {
                break;
            };
            let Firing { id, due, count, payload } = firing;
            let task = TaskId(Kind::GameTimer(id));
            payload.run(self, is_kept.then_some(task), |work, tick| {
                if payload.callback.shared.is_some() {
                    work(game, tick, Due { task, at: due, count });
                }
            });
        }
    }
}

impl<G> FrameContext<'_, G> {
    /// Fires the real-time timers that are due. After half of `limit`, the rest are left for the next frame.
    #[inline]
    pub(super) fn fire_timers(
        &mut self,
        game: &mut G,
        limit: Duration,
        door: &mut Door,
        meter: &mut Meter,
    ) {
        // Those that are due have been put back by the rewind, and have fired before.
        if self.cx.state.runs_backwards() {
            return;
        }
        let cuts = core::mem::take(&mut self.cx.scheduler.real_timer_cuts);
        let options = PopOptions {
            keeps_last: self.cx.state.rules.timer_outlives_last_firing(),
            merges_missed: cuts >= CUTS_BEFORE_MERGING,
        };
        let began = meter.mark;
        let mut firings = 0;
        while let Some((firing, is_kept)) =
            self.cx.scheduler.real_timers.pop_with(options, Timer::prefetch)
        {
            let Firing { id, due, count, payload } = firing;
            let task = TaskId(Kind::RealTimer(id));
            let account = payload.callback.account(meter);
            meter.announce(account);
            payload.run(self, is_kept.then_some(task), |work, frame| {
                work(game, frame, Due { task, at: due, count });
            });
            meter.charge(account);
            firings += 1;
            let timers = &self.cx.scheduler.real_timers;
            let overdue = || timers.next_due().filter(|due| *due <= timers.now());
            let has_run_out = meter.mark - began >= limit / 2 && overdue().is_some();
            if door.stops_real_timers_after(firings, has_run_out) {
                meter.report.note_timer_backlog(timers.now() - overdue().unwrap_or(timers.now()));
                self.cx.scheduler.real_timer_cuts = cuts.saturating_add(1);
                return;
            }
        }
    }
}

/// Timers and tasks. Each is lent the game while it runs. One that is added inside another runs in
/// the next pass at the earliest, and a cancel counts at once.
///
/// Tasks go back with a [rewind](Self::rewind), but values that a closure has captured do not. So
/// keep what a task changes in the game.
impl<G> Context<G> {
    /// Runs `work` once, at the start of the tick in which `delay` of game time has passed.
    ///
    /// It is `Clone` because a rewind can make it run again. A [save](Self::save) can hold it only if
    /// it captures nothing, and the start hook has [declared](Self::declare) it.
    pub fn after(
        &mut self,
        delay: Duration,
        work: impl FnOnce(&mut G, &mut Tick<G>) + Clone + 'static,
    ) -> TaskId {
        self.add_game_timer(Schedule::after(delay), true, move |game, tick, _| {
            // The timer ends first, so that `work` cannot move it and run again.
            if let Some(task) = tick.scheduler.in_last_firing.take() {
                tick.cancel(task);
            }
            work.clone()(game, tick);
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
    ///
    /// A repeat that is shorter than a tick may be due more often than it can run. Its tick then
    /// goes on in the next frame, with the timers in the same order, and the game slows down.
    /// `Report::timer_backlog` says how far it fell behind.
    pub fn schedule(
        &mut self,
        schedule: Schedule,
        work: impl FnMut(&mut G, &mut Tick<G>, Due) + 'static,
    ) -> TaskId {
        self.add_game_timer(schedule, false, work)
    }

    fn add_game_timer(
        &mut self,
        schedule: Schedule,
        runs_once: bool,
        work: impl FnMut(&mut G, &mut Tick<G>, Due) + 'static,
    ) -> TaskId {
        let schedule = schedule.later_by(self.past_last_tick());
        let owner = self.scheduler.owner.of_new_task(schedule.group);
        let callback =
            self.closures.callback(schedule.name, runs_once, work, |it| it as OnGameTime<G>);
        let place = callback.shared;
        let task = self.put_game_timer(schedule, callback, owner);
        self.list_start_task(task, owner, || Some(Work::GameTimer(place?, schedule)));
        task
    }

    #[inline]
    pub(super) fn put_game_timer(
        &mut self,
        mut schedule: Schedule,
        callback: OnGameTime<G>,
        owner: Owner,
    ) -> TaskId {
        schedule.group = owner.group;
        let id = self.scheduler.game_timers.add(schedule, Timer { callback, scope: owner.scope });
        self.adopt(Kind::GameTimer(id), owner)
    }

    pub(super) fn put_real_timer(
        &mut self,
        mut schedule: Schedule,
        callback: OnRealTime<G>,
        owner: Owner,
    ) -> TaskId {
        schedule.group = owner.group;
        let id = self.scheduler.real_timers.add(schedule, Timer { callback, scope: owner.scope });
        self.adopt(Kind::RealTimer(id), owner)
    }

    /// Runs `work` in frames, on any schedule of real time. It goes on while the game is paused.
    ///
    /// Firings that find no time in a frame wait for the next. If they cannot catch up there either,
    /// a repeat's missed firings are merged, and [`Due::count`] says how many.
    pub fn schedule_real(
        &mut self,
        schedule: Schedule,
        work: impl FnMut(&mut G, &mut FrameContext<G>, Due<RealInstant>) + 'static,
    ) -> TaskId {
        let owner = self.scheduler.owner.of_new_task(schedule.group);
        let callback = self.closures.callback(schedule.name, false, work, |it| it as OnRealTime<G>);
        let place = callback.shared;
        let task = self.put_real_timer(schedule, callback, owner);
        self.list_start_task(task, owner, || Some(Work::RealTimer(place?, schedule)));
        task
    }
}
