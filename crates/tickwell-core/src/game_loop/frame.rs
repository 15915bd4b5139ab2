//! The stages of one frame, in order. They are the same for every host, and for a replay.

use core::time::Duration;

use super::jobs::Mode;
use super::open_frame::{OpenFrame, Stage};
use super::source::Source;
use super::{Loop, run_hooks};
use crate::input::Event;
use crate::pace::Start;
use crate::replay::{Arrival, Command, Reach};
use crate::state::Rest;
use crate::stats::FrameReport;
use crate::time::RealInstant;
use crate::world::{Game, Outside, RecordedValues, Spent, TickOutcome};

impl<G: Game> Loop<G> {
    /// Reads the clock, passes the frame's times and arrivals through the door, and advances time.
    #[inline]
    pub(super) fn open_frame(&mut self) -> OpenFrame {
        let now = self.now();
        let follows_good_frame = !self.planner.pacer.overran();
        let is_first = self.meter.report.frames == 0;
        let stepped_back = self.meter.stepped_back(now);
        if !is_first && self.time_limit_at().is_some_and(|end| now >= end) {
            self.source.push(now, Arrival::Command(Command::Exit));
        }
        let gap = if is_first { Duration::ZERO } else { now - self.meter.frame_start };
        if is_first || stepped_back {
            self.meter.report.clock_steps_back += u64::from(stepped_back);
            self.planner.pacer.restart(now - gap);
        }
        self.meter.begin_frame(now);
        if let Some(rolling) = self.door.rolling() {
            let history = &mut self.world.store.history;
            let reach = Reach {
                ticks_begun: self.world.cx.state.ticks_begun,
                oldest_state: history.oldest(),
                deepest_rewind: history.deepest_rewind.take(),
                keyframes_are_whole: G::STATE.rest != Rest::Unknown,
                may_hold_text: !self.world.store.typed.is_empty(),
            };
            rolling.renew(reach, |masks| {
                let account = self.meter.report.accounts.open("keyframe");
                self.meter.announce(account);
                let keyframe = self.world.keyframe(masks);
                self.meter.charge(account);
                keyframe
            });
        }
        let since = self.planner.pacer.time();
        let start = self.open_record(now, gap);
        for tracer in &mut self.meter.tracers {
            tracer.frame_begins();
            for (after, arrival) in &self.door.record.arrivals {
                match arrival {
                    Arrival::Input(event) => tracer.input(event, now.min(since + *after)),
                    Arrival::Message(it) => tracer.message(&it.name, now.min(since + *after)),
                    _ => {}
                }
            }
        }
        let catch_up = run_hooks(&mut self.world, &mut self.door, |world, door| {
            let join = &mut |job| self.jobs.join(job);
            world.begin_frame(&mut Outside { door, meter: &mut self.meter, join })
        });
        OpenFrame {
            next: Stage::Ticks,
            gap,
            start,
            follows_good_frame,
            catch_up,
            last_tick: u64::MAX,
            optional: Spent::default(),
            guessing: Duration::ZERO,
        }
    }

    /// Makes the frame's record, or reads it from the replay.
    #[inline]
    fn open_record(&mut self, now: RealInstant, gap: Duration) -> Start {
        let latest = if self.keeps_ticks_to_real_time() { now } else { RealInstant::MAX };
        let cx = &mut self.world.cx;
        let inbox = match &mut self.source {
            Source::Live(inbox) => inbox,
            Source::Replay(player) => {
                self.door.open_replayed(&mut player.replay);
                player.frames += 1;
                cx.values = RecordedValues::replayed(&self.door.record);
                return self.planner.pacer.begin(now, RealInstant::ZERO..=latest);
            }
        };
        if self.planner.load() != cx.state.load {
            inbox.push(now, Arrival::Load(self.planner.load()));
        }
        if let Some(before) = self.world.store.history.excess() {
            inbox.push(now, Arrival::ForgetHistory(Some(before)));
        }
        while !cx.saves_under_way.is_empty()
            && let Some(written) = self.world.store.saves.take_outcome(false)
        {
            inbox.push(now, Arrival::Saved(written));
        }
        self.jobs.collect(&cx.scheduler.jobs, |arrival| inbox.push(now, arrival));
        let since = self.planner.pacer.time();
        // A pause that came just after the deadline would otherwise be moved back to it.
        let start = self.planner.pacer.begin(now, inbox.steered_at..=latest);
        // A correction of the phase would be lost if game time stopped within this frame.
        let may_stop = inbox.steered_at != RealInstant::ZERO;
        let is_on_time = !start.late && !self.planner.pacer.overran() && !may_stop;
        let paced = self.fit_to_ticks(start.time - since, is_on_time, now);
        self.door.open_live(|record| {
            record.gap = gap;
            record.paced = paced;
            self.planner.fill_record(record, &self.world.cx.state, self.settings.stall_limit);
            if let Source::Live(inbox) = &mut self.source {
                inbox.empty_into(record, since, now);
            }
        });
        for (after, arrival) in &self.door.record.arrivals {
            if matches!(arrival, Arrival::Input(Event::Pressed(_))) {
                self.press_delays.add(since + *after);
            }
        }
        start
    }

    #[inline]
    pub(super) fn run_due_tick(&mut self, open: &mut OpenFrame) -> TickOutcome {
        if open.next != Stage::Ticks {
            return TickOutcome::NoneLeft;
        }
        if self.world.has_no_more_ticks(&open.catch_up) {
            open.next = Stage::Tasks;
            return TickOutcome::NoneLeft;
        }
        let limit = self.catch_up_limit();
        let outcome = run_hooks(&mut self.world, &mut self.door, |world, door| {
            let join = &mut |job| self.jobs.join(job);
            let outside = &mut Outside { door, meter: &mut self.meter, join };
            world.run_due_tick(&mut open.catch_up, open.last_tick, limit, outside)
        });
        if let Some(diverged) = self.door.divergence.take() {
            self.note_divergence(diverged, open);
        }
        if outcome == TickOutcome::NoneLeft {
            open.next = Stage::Tasks;
        }
        outcome
    }

    /// Runs all that comes between the ticks and drawing.
    #[inline]
    pub(super) fn run_frame_tasks(&mut self, open: &mut OpenFrame) {
        self.planner.begin_tasks();
        let limit = self.catch_up_limit();
        open.optional = run_hooks(&mut self.world, &mut self.door, |world, door| {
            world.run_frame(limit, || self.planner.budget(), door, &mut self.meter)
        });
        open.next = Stage::Drawing;
        let cx = &mut self.world.cx;
        let mode = Mode { game_runs: cx.is_running(), is_replay: cx.is_replaying() };
        self.jobs.update(&mut cx.scheduler.jobs, mode);
        if self.may_rest() {
            self.planner.rest()
        } else {
            self.planner.keep_running()
        }
        self.note_progress();
        self.prepare_picture(open);
    }

    #[inline]
    fn catch_up_limit(&self) -> Duration {
        self.settings.catch_up_limit.max(self.planner.pacer.period())
    }

    /// Settles the accounts, and plans the next frame.
    #[inline]
    pub(super) fn end_frame(&mut self, open: &OpenFrame) -> FrameReport {
        let OpenFrame { gap, start, optional, guessing, .. } = *open;
        let cost = self.meter.spent();
        let required = cost.saturating_sub(optional.taken);
        let overran = self.planner.end_frame(self.meter.mark, required, optional.asked);
        if self.world.cx.copier.is_some() {
            self.look_ahead.note_frame(overran, required, guessing, self.planner.pacer.period());
            self.meter.report.look_ahead_too_costly = !self.look_ahead.fits();
        }
        if !self.press_delays.is_empty() && !self.planner.pacer.awaits_present() {
            self.press_delays.note_present(self.meter.mark, &mut self.meter);
        }
        let report = FrameReport {
            gap,
            lateness: start.lateness,
            cost,
            ticks: open.catch_up.ticks,
            dropped: self.world.cx.state.frame.dropped,
            overrun: if overran { self.meter.blame() } else { None },
            woke_late: start.late && open.follows_good_frame,
        };
        self.meter.report.input_overflows += core::mem::take(&mut self.world.input.overflows);
        self.meter.report.add(report);
        if G::IS_ONLINE
            && let Some(online) = &self.world.cx.online
        {
            self.meter.report.network = Some(online.network);
            self.meter.report.ticks = online.confirmed_ticks;
        }
        for tracer in &mut self.meter.tracers {
            let budget = self.planner.pacer.rate().map(|_| self.planner.pacer.period());
            tracer.frame_ended(self.meter.frame_start, &report, budget);
        }
        self.update_jobs();
        self.door.close_rolling();
        self.plan_next_frame();
        #[cfg(target_has_atomic = "ptr")]
        self.keep_audio_level();
        // In a replay the recording says when frames come, so none is late by the pacer's plan.
        if self.planner.is_resting() || matches!(self.source, Source::Replay(_)) {
            self.planner.pacer.rest();
            self.meter.tracers.iter_mut().for_each(|tracer| tracer.rests());
        }
        if optional.any_skipped && !self.world.cx.state.clock.suspended {
            // A rest may be long, so one more frame runs the tasks that this one left out.
            self.planner.set_alarm(self.meter.mark);
        }
        report
    }
}
