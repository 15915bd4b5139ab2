//! What the loop does between frames: planning the next one, and using the spare time before it.

use alloc::boxed::Box;

use super::open_frame::FrameProgress;
use super::source::Source;
use super::{Loop, Wake};
use crate::input::Event;
use crate::pace::{FrameRate, TickSync};
use crate::replay::Arrival;
use crate::tasks::Threads;
use crate::time::RealInstant;
use crate::world::{Context, Game, LoopState, World};

impl<G: Game> Loop<G> {
    /// When to run the next frame. Ask again after passing anything on.
    pub fn next_frame(&self) -> Wake {
        let now = self.now();
        let cx = &self.world.cx;
        let inbox = match (&self.progress, &self.source) {
            (FrameProgress::Open(_), _) => return Wake::At(now),
            (_, Source::Replay(player)) => {
                let next_picture = self.meter.frame_start + self.planner.pacer.period();
                return player.next_frame(cx, now, next_picture, self.time_limit_at());
            }
            (_, Source::Live(inbox)) => inbox,
        };
        if cx.state.has_ended() {
            return Wake::Never;
        }
        if self.meter.report.frames == 0 || inbox.is_urgent || self.meter.stepped_back(now) {
            return Wake::At(now);
        }
        let has_work = || {
            !inbox.is_empty()
                || self.jobs.has_results()
                || self.world.store.saves.has_outcome()
                || cx.scheduler.jobs.next_result(cx.is_running()).is_some()
        };
        let next = self.planner.next_frame(now, has_work);
        let awaited = inbox.pressed_at.and_then(|at| self.end_of_tick_worth_waiting_for(at));
        match (next.map(|next| awaited.map_or(next, |end| end.max(next))), self.time_limit_at()) {
            (Some(next), Some(end)) => Wake::At(next.min(end)),
            (next, end) => next.or(end).map_or(Wake::OnArrival, Wake::At),
        }
    }

    /// After a slow frame, a press whose tick has not ended would wait out the next slow frame too.
    /// Waiting for that tick is far quicker.
    fn end_of_tick_worth_waiting_for(&self, pressed_at: RealInstant) -> Option<RealInstant> {
        let LoopState { clock, steps, .. } = &self.world.cx.state;
        let pacer = &self.planner.pacer;
        let is_prompt = self.tick_sync() != TickSync::Free;
        let last_cost = self.meter.report.recent().next_back()?.cost;
        if !is_prompt || !pacer.overran() || pressed_at > self.meter.frame_start + last_cost {
            return None;
        }
        let moment = clock.ahead(pressed_at - pacer.time());
        let until_end = clock.until(moment + steps.around(moment).1)?;
        // A frame's time may be rounded down by a third of a period.
        let end = pacer.time() + until_end + pacer.period() / 3;
        (end - pressed_at < last_cost).then_some(end)
    }

    /// Lends the loop threads for the game's workers. Until then they run in spare time.
    pub fn lend_threads(&mut self, threads: impl Threads + 'static) {
        self.jobs.lend_threads(Box::new(threads));
    }

    /// Runs one slice of spare-time work if there is any and it fits, and says whether it did.
    ///
    /// Call this until it returns false before waiting for a frame, and pass on events in between.
    /// With a present that blocks, do so before that present too.
    pub fn run_slice(&mut self) -> bool {
        let is_between_live_frames = matches!(
            (&self.progress, &self.source),
            (FrameProgress::BetweenFrames, Source::Live(_))
        );
        let Context { state, scheduler, .. } = &self.world.cx;
        if scheduler.jobs.is_empty() || state.clock.suspended || !is_between_live_frames {
            return false;
        }
        let Wake::At(next_frame) = self.next_frame() else { return false };
        let now = self.now();
        let room = self.planner.spare_time_ends(next_frame) - now;
        let picked = self.jobs.pick(now, room, self.planner.is_uncapped());
        let Some(id) = picked.filter(|_| !self.meter.stepped_back(now)) else { return false };

        let World { game, cx, .. } = &mut self.world;
        self.meter.mark = now;
        if cx.scheduler.jobs.borrows_game(id) {
            self.door.note_slice(id);
        }
        self.jobs.run_slice(id, &mut cx.scheduler.jobs, game, &mut self.meter);
        self.planner.pacer.worked_until(self.meter.mark);
        if self.planner.is_overrun_by_slice(self.meter.mark) {
            self.meter.report.overruns += 1;
            self.meter.report.accounts.get_mut(self.meter.last_charged).overruns += 1;
        }
        true
    }

    /// After a frame: starts new workers, and in a replay runs the slices that were recorded.
    #[inline]
    pub(super) fn update_jobs(&mut self) {
        let World { game, cx, .. } = &mut self.world;
        let jobs = &mut cx.scheduler.jobs;
        self.jobs.start_workers(jobs);
        if jobs.is_empty() {
            return;
        }
        // A worker that found no thread needs spare time, and a loop at rest has none.
        if !cx.state.clock.suspended && self.jobs.wants_slices() {
            self.planner.keep_running();
        }
        for &(id, count) in &self.door.record.slices {
            for _ in 0..count {
                if !jobs.borrows_game(id) {
                    break;
                }
                self.jobs.run_slice(id, jobs, game, &mut self.meter);
            }
        }
    }

    /// Whether frames can stop coming of their own accord after this one.
    #[inline]
    pub(super) fn may_rest(&self) -> bool {
        let state = &self.world.cx.state;
        let only_on_demand = state.clock.paused || state.pacing.frame_rate == FrameRate::OnDemand;
        let is_demanded = || {
            state.pacing.frame_requested
                || self.world.input.frame.is_busy()
                || self.jobs.wants_slices()
        };
        (state.clock.suspended || (only_on_demand && !is_demanded()))
            && !(state.stepping.is_asked_for() || state.owes_ticks())
    }

    #[inline]
    pub(super) fn plan_next_frame(&mut self) {
        self.planner.pacer.hint(self.world.cx.state.pacing.complexity);
        self.apply_requests();
        if let Some(nanos) = self.planner.plan(&self.world.cx.state, self.meter.mark) {
            self.source.push(self.meter.mark, Arrival::Nudge(nanos));
        }
        if self.planner.is_resting()
            && let Some(wait) = self.world.next_work()
        {
            self.planner.set_alarm(self.meter.frame_start.max(self.planner.pacer.time()) + wait);
        }
    }

    /// Acts on those of the game's requests that are the loop's to grant: the rate, and text entry.
    #[inline]
    pub(super) fn apply_requests(&mut self) {
        self.choose_rate(self.meter.mark);
        let text_entry = self.wishes().text_entry;
        if text_entry != self.devices.feed.is_typing() {
            self.event_at(self.meter.mark, Event::TextEntry(text_entry));
            let opener = self.world.input.text_opener.take();
            let typed = self.devices.early_text.take_after(opener);
            typed.chars().for_each(|it| self.event_at(self.meter.mark, Event::Text(it)));
        } else if !self.devices.early_text.is_empty() && self.source.is_empty() {
            self.forget_early_text();
        }
    }

    /// Drops what was typed after presses that have had their tick, and did not ask for text.
    fn forget_early_text(&mut self) {
        let input = &self.world.input;
        if self.world.cx.state.clock.paused {
            self.devices.early_text.keep_from(core::iter::empty());
        } else if input.posting_presses.is_empty() {
            self.devices.early_text.keep_from(input.queue.presses());
        }
    }

    #[inline]
    pub(super) fn choose_rate(&mut self, now: RealInstant) {
        let policy = self.devices.policy();
        let sync = if self.keeps_ticks_to_real_time() { TickSync::Free } else { self.tick_sync() };
        self.planner.choose_rate(&self.world.cx.state, policy, sync, now, &mut self.meter.report);
    }

    /// When the time limit runs out.
    #[inline]
    pub(super) fn time_limit_at(&self) -> Option<RealInstant> {
        let left = self.settings.time_limit?.saturating_sub(self.meter.report.elapsed);
        Some(self.meter.frame_start + left)
    }
}
