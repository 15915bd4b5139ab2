//! Moves game time over a frame's interval, and takes each arrival at its own moment.

use core::time::Duration;

use super::input::first_press;
use super::{CatchUp, Context, Game, JobId, Lifecycle, Outside, Phase, WorkerResult, World};
use crate::input::Event;
use crate::message::{Envelope, Origin};
use crate::replay::{Arrival, Command};
use crate::state::SaveError;
use crate::stats::AccountId;
use crate::time::{GameInstant, SpeedLayer};

/// At speed 0 no tick takes these away.
const MOST_POSTING_PRESSES: usize = 256;

impl<G: Game> World<G> {
    /// Begins the frame whose record the door holds, and goes as far as its first tick.
    #[inline]
    pub fn begin_frame(&mut self, outside: &mut Outside) -> CatchUp {
        let record = &outside.door.record;
        if let Some((_, Arrival::Keyframe(keyframe))) = record.arrivals.first() {
            match Self::HAS_STATE {
                true => self.begin_at(keyframe),
                false => self.cx.fail(SaveError::NoState),
            }
        }
        let state = &mut self.cx.state;
        state.frame.number += 1;
        state.frame.real_now += record.gap;
        state.frame.raw_delta = record.gap;
        state.frame.smoothed_delta = record.paced;
        state.pacing.frame_requested = false;
        state.clock.begin_frame(record.allowance);
        // What the start hook asked for belongs to the first frame.
        if state.frame.number > 1 {
            state.wishes.begin_frame();
        }
        self.cx.scheduler.begin_frame(state.frame.real_now);
        self.input.begin_frame(record.gap, state.rules);
        if !state.is_in_play() {
            self.input.age_withheld(record.gap);
        }
        if self.cx.crash_journal.is_some() {
            self.input.number_presses_of_frame();
        }

        let mut catch_up = CatchUp::new(core::mem::take(&mut self.is_behind));
        // A tick that is to get all of the frame's input must wait for it. And where ticks are
        // overdue, a pause must not wait for them.
        let takes_all = self.input.delivers_all(record.idle);
        let stops_at_tick = state.rules.interleaves_ticks() && !takes_all && !catch_up.was_behind;
        self.take_arrivals(&mut catch_up, stops_at_tick, outside);
        catch_up
    }

    /// Goes on to the end of the frame's interval, or if it `stops_at_tick`, until one is due.
    #[inline]
    pub(super) fn take_arrivals(
        &mut self,
        catch_up: &mut CatchUp,
        stops_at_tick: bool,
        outside: &mut Outside,
    ) {
        let Some((mut taken, mut reached)) = catch_up.arrivals_from.take() else { return };
        let record = &outside.door.record;
        let mut claims: Option<AccountId> = None;
        while let Some((at, arrival)) = record.arrivals.get(taken) {
            let within = (*at).min(record.paced).max(reached);
            self.run_clock(within - reached);
            reached = within;
            if stops_at_tick && self.cx.state.owes_ticks() {
                catch_up.arrivals_from = Some((taken, reached));
                break;
            }
            if claims.is_none() && matches!(arrival, Arrival::Input(_)) {
                let account = outside.meter.report.accounts.open("claim");
                outside.meter.announce(*claims.insert(account));
            }
            let game_time = self.cx.state.clock.after(at.saturating_sub(within));
            self.admit(*at, game_time, arrival, outside.join);
            taken += 1;
        }
        if let Some(account) = claims {
            outside.meter.charge(account);
        }
        let is_at_end = catch_up.arrivals_from.is_none();
        if is_at_end {
            self.run_clock(record.paced - reached);
            let state = &mut self.cx.state;
            if state.is_match && !record.paced.is_zero() {
                state.stepping.add_ticks(1);
            }
            state.clock.plan_slew(record.paced.min(record.allowance));
            if record.idle {
                state.steps.skip_idle_ticks(state.clock.now());
            }
        }
        self.prepare_ticks(catch_up, is_at_end);
    }

    #[inline]
    fn run_clock(&mut self, real: Duration) {
        let state = &mut self.cx.state;
        if state.is_in_play() {
            self.input.queue.resume(state.clock.now());
        }
        if state.clock.is_running() {
            state.clock.run(if state.is_match { Duration::ZERO } else { real });
            self.was_stepped = false;
        }
    }

    fn admit(
        &mut self,
        at: Duration,
        game_time: GameInstant,
        arrival: &Arrival,
        join: &mut dyn FnMut(JobId) -> WorkerResult,
    ) {
        let state = &mut self.cx.state;
        match arrival {
            Arrival::Input(event) => self.admit_event(at, game_time, event),
            // A live loop refuses messages well before this.
            Arrival::Message(_) if state.messages.len() > 2 * Envelope::MAX_WAITING => {
                self.cx.fail("the recording holds more messages than the game takes");
            }
            Arrival::Message(envelope) => {
                state.messages.push(game_time, Origin::Outside, envelope.clone())
            }
            Arrival::Command(command) if G::IS_ONLINE && *command != Command::Exit => {}
            Arrival::OverlaySpeed(_) if G::IS_ONLINE => {}
            Arrival::Match(is_match) => self.cx.set_match(*is_match),
            Arrival::Command(command) => state.obey(*command),
            Arrival::Suspended(suspended) => state.clock.suspended = *suspended,
            Arrival::Nudge(nanos) => state.clock.nudge = *nanos,
            Arrival::Load(load) => state.load = *load,
            Arrival::Progress(id, share) => self.cx.scheduler.jobs.admit_progress(*id, *share),
            Arrival::Returned(id, it) => self.cx.scheduler.jobs.admit_result(*id, it, join),
            Arrival::Rules(rules) => state.rules = *rules,
            Arrival::OverlaySpeed(speed) => state.clock.set_speed(SpeedLayer::Overlay, *speed),
            Arrival::LateReleases(on) => self.input.queue.late_releases.are_on = *on,
            Arrival::LockRatio(ratio) => state.lock_ratio = *ratio,
            Arrival::ForgetHistory(Some(before)) => self.store.history.forget_before(*before),
            Arrival::ForgetHistory(None) => self.clear_history(),
            Arrival::Saved(written) => {
                self.enter_claim(game_time);
                self.end_save(written.clone());
                self.follow_jump();
            }
            Arrival::Loaded(save) => {
                self.enter_claim(game_time);
                let loaded =
                    if Self::HAS_STATE { self.load_given(save) } else { Err(SaveError::NoState) };
                loaded.unwrap_or_else(|error| self.cx.fail(error));
            }
            Arrival::Keyframe(_) => {}
        }
    }

    /// Gets ready for a hook that runs at an arrival's moment, between two ticks.
    pub(super) fn enter_claim(&mut self, at: GameInstant) {
        let state = &mut self.cx.state;
        let now =
            if state.flow.stands_still() { state.steps.last_end() } else { state.clock.now() };
        state.enter(Phase::Claim { at }, now);
        self.cx.fresh_presses = self.input.presses.next..self.input.presses.next;
    }

    /// Runs a hook of an engine's, between two phases.
    pub fn run_hook(&mut self, hook: &mut dyn FnMut(&mut G, &mut Context<G>)) {
        self.enter_claim(self.cx.state.clock.now());
        hook(&mut self.game, &mut self.cx);
        self.grant_requests();
        self.follow_jump();
    }

    pub(super) fn claim(&mut self, event: &Event) -> bool {
        core::mem::swap(&mut *self.cx.event_input, &mut self.input.frame);
        let claimed = self.game.claim(event, &mut self.cx);
        core::mem::swap(&mut *self.cx.event_input, &mut self.input.frame);
        self.grant_requests();
        claimed
    }

    fn admit_event(&mut self, at: Duration, game_time: GameInstant, event: &Event) {
        self.input.frame.apply(at, event.clone());
        if Self::HAS_STATE {
            self.store.typed.note(event);
        }
        if matches!(event, Event::Pressed(_)) && self.cx.crash_journal.is_some() {
            self.input.number_press();
        }
        self.enter_claim(game_time);
        let state = &mut self.cx.state;
        let was_in_play = state.is_in_play();
        if let Event::Fullscreen(on) = *event {
            state.wishes.follow_fullscreen(on);
        }
        let was_typing = state.wishes.text_entry;
        let messages = state.messages.len();
        let is_listed = !matches!(event, Event::FromWindow(_) | Event::CanvasScale(_));
        let claimed = is_listed && self.claim(event);
        let game_time = self.follow_jump().map_or(game_time, |shift| shift.apply(game_time));
        let game_time_in_play = was_in_play.then_some(game_time);
        let state = &mut self.cx.state;
        if state.wishes.text_entry && !was_typing {
            self.input.text_opener = first_press([event]);
        }
        if state.messages.len() > messages
            && self.input.posting_presses.len() < MOST_POSTING_PRESSES
        {
            self.input.posting_presses.extend(first_press([event]).zip(game_time_in_play));
        }
        match event {
            Event::CloseRequested | Event::WindowCloseRequested(_) if claimed => {}
            Event::WindowCloseRequested(window) => self.cx.set_window_open(*window, false),
            Event::CloseRequested => state.end(Lifecycle::Closing),
            _ => self.input.route(event, claimed, at, game_time_in_play, state.rules),
        }
        if (claimed || !self.input.withheld.is_empty())
            && self.cx.state.rules.holds_after_any_interruption()
        {
            self.follow_claim(event, claimed, at, game_time);
        }
    }
}
