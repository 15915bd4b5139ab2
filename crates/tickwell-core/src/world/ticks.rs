//! Runs the ticks that a frame owes, and decides what happens when they cannot keep up.

use core::time::Duration;

use super::{Game, InputViews, Lifecycle, Outside, Phase, Picture, Tick, TickOutcome, World};
use crate::failure::Failure;
use crate::stats::{AccountId, Meter};
use crate::time::{GameInstant, Span, Speed};

/// How far a frame has come with its ticks.
pub(crate) struct CatchUp {
    /// How many have run.
    pub ticks: u64,
    /// Whether the frame before left ticks owed.
    pub(super) was_behind: bool,
    /// How many arrivals have been taken and how much real time has passed, until all has.
    pub(super) arrivals_from: Option<(usize, Duration)>,
    /// How often a repeat has fired and been due again in the same tick.
    repeats: u64,
    was_running: bool,
    /// Whether all the time that the ticks are owed came from real time, at the present speed.
    follows_real_time: bool,
}

impl CatchUp {
    #[inline]
    pub(super) fn new(was_behind: bool) -> Self {
        Self {
            ticks: 0,
            was_behind,
            arrivals_from: Some((0, Duration::ZERO)),
            repeats: 0,
            was_running: false,
            follows_real_time: false,
        }
    }
}

impl<G: Game> World<G> {
    /// Notes how things stand, now that game time has moved. Once the frame's interval `is_over`,
    /// any manual step is added.
    #[inline]
    pub(super) fn prepare_ticks(&mut self, catch_up: &mut CatchUp, is_over: bool) {
        let state = &self.cx.state;
        let tells_steps = state.rules.tells_steps_from_real_time();
        let steps_now = is_over && state.stepping.is_asked_for();
        let has_step = steps_now || (tells_steps && !state.stepping.time_owed.is_zero());
        catch_up.was_running = state.clock.is_running();
        catch_up.follows_real_time = catch_up.was_running && !has_step;
        if tells_steps && catch_up.was_behind && !catch_up.was_running {
            self.drop_overdue_time();
        }
        if steps_now {
            let state = &mut self.cx.state;
            let now = state.clock.now();
            self.input.queue.step(now);
            state.clock.set(state.stepping.take(&state.steps, now));
            self.was_stepped = !catch_up.was_running;
        }
    }

    /// Takes the rest of the frame's arrivals, and then takes back the time that is owed to ticks.
    pub fn take_time(&mut self, catch_up: &mut CatchUp, outside: &mut Outside) -> Duration {
        self.take_arrivals(catch_up, false, outside);
        let state = &mut self.cx.state;
        let (now, last_end) = (state.clock.now(), state.steps.last_end());
        state.clock.set(last_end);
        self.input.begin_tick(state.steps.peek(), GameInstant::MAX, state.rules);
        now - last_end
    }

    /// A quick way to know that [`run_due_tick`](Self::run_due_tick) has nothing left to do.
    #[inline]
    pub fn has_no_more_ticks(&self, catch_up: &CatchUp) -> bool {
        catch_up.arrivals_from.is_none() && !self.cx.state.owes_ticks()
    }

    /// Runs the next tick that is due, unless its number is beyond `last`. After `limit` of real
    /// time a frame starts no more.
    #[inline]
    pub fn run_due_tick(
        &mut self,
        catch_up: &mut CatchUp,
        last: u64,
        limit: Duration,
        outside: &mut Outside,
    ) -> TickOutcome {
        if catch_up.arrivals_from.is_some() {
            let may_tick = self.cx.state.lifecycle != Lifecycle::Exiting;
            self.take_arrivals(catch_up, may_tick, outside);
        }
        if !self.input.withheld.is_empty() && self.cx.state.owes_ticks() {
            self.offer_withheld_to_tick();
        }
        let state = &mut self.cx.state;
        if !state.owes_ticks() || state.lifecycle == Lifecycle::Exiting {
            self.take_arrivals(catch_up, false, outside);
            return TickOutcome::NoneLeft;
        }
        if catch_up.ticks > 0
            && outside.door.stops_ticks_after(catch_up.ticks, outside.meter.spent() >= limit)
        {
            return self.fall_behind(catch_up, outside);
        }
        if state.ticks() >= last || (catch_up.ticks > 0 && self.store.gaps.was_missed()) {
            return TickOutcome::HeldBack;
        }
        let pace = state.clock.pace();
        let span = match state.unfinished_tick.take() {
            Some(unfinished) => Some(unfinished),
            None => {
                let (was_idle, rules) = (outside.door.record.idle, state.rules);
                self.begin_tick(|input, span| input.deliver(span, was_idle, rules), outside.meter)
            }
        };
        if let Some(span) = span
            && !self.run_tick_in_time(span, catch_up, limit, outside)
        {
            return self.fall_behind(catch_up, outside);
        }
        self.check_tick(catch_up.ticks as usize, outside);
        catch_up.ticks += 1;
        self.apply_changes_of_pace(span, pace, catch_up);
        TickOutcome::Ran
    }

    /// Does all that comes before a tick's timers. `deliver` fills its input, and says before what
    /// moment its messages must have come.
    ///
    /// Returns `None` for a tick of hit-stop or of rewinding, which is then over.
    #[inline]
    pub fn begin_tick(
        &mut self,
        deliver: impl FnOnce(&mut InputViews, Span) -> GameInstant,
        meter: &mut Meter,
    ) -> Option<Span> {
        let state = &mut self.cx.state;
        state.ticks_begun += 1;
        state.enter(Phase::BeforeTick { has_rewound: false }, state.steps.last_end());
        if state.flow.hit_stop > 0 {
            state.flow.hit_stop -= 1;
            state.flow.picture = Picture::Still;
            return self.skip_tick();
        }
        let planned = state.steps.peek();
        let mut before = deliver(&mut self.input, planned);
        state.messages.release_to_tick(before);
        if self.cx.crash_journal.is_some() {
            self.cx.fresh_presses = self.input.number_presses_of_tick();
        }
        if Self::HAS_STATE && self.takes_rewind_from_frame() {
            self.take_place_of_tick(false);
            return self.skip_tick();
        }
        if !self.cx.effects.is_guess {
            let was_typing = self.cx.state.wishes.text_entry;
            if let Err(failure) = self.game.before_tick(&self.input.tick, &mut self.cx) {
                self.cx.fail(failure);
                return self.skip_tick();
            }
            self.grant_requests();
            if self.cx.state.wishes.text_entry && !was_typing {
                self.input.text_opener = self.input.opener_in_tick();
            }
        }
        if self.cx.state.phase == (Phase::BeforeTick { has_rewound: true }) {
            return self.skip_tick();
        }
        if Self::HAS_STATE {
            self.record_history(meter);
        }
        let state = &mut self.cx.state;
        // The hook has gone to a moment within a hit-stop.
        if state.flow.hit_stop > 0 && state.flow.shift.is_some() {
            state.flow.hit_stop -= 1;
            return self.skip_tick();
        }
        let span = self.cx.state.steps.take();
        if self.follow_jump().is_some() || span.rate != planned.rate {
            self.input.tick.set_span(span.end - span.start);
            before = if before == GameInstant::MAX { before } else { span.end };
        }
        self.cx.state.flow.picture = Picture::Gliding;
        self.cx.state.messages.release_to_tick(before);
        self.cx.scheduler.begin_tick(span.end);
        self.cx.effects.settle_tick();
        if Self::HAS_STATE {
            self.input.settle_endings();
        }
        Some(span)
    }

    /// Runs a tick that belongs to no frame, and may have run before. It fails if the game does.
    #[inline]
    pub fn run_lone_tick(&mut self, meter: &mut Meter) -> Result<(), Failure> {
        let cx = &mut self.cx;
        cx.state.wishes.begin_frame();
        cx.values.collect(|_, _| {});
        cx.scheduler.jobs.changed.clear();
        cx.effects.begin_simulated_tick(cx.state.ticks() + 1);
        if let Some(span) = self.begin_tick(|_, _| GameInstant::MAX, meter) {
            self.run_tick(span, meter, |_| false);
        }
        self.cx.failure.take().map_or(Ok(()), Err)
    }

    fn skip_tick(&mut self) -> Option<Span> {
        self.cx.state.skip_tick();
        self.follow_jump();
        None
    }

    /// Returns false if the frame's time has run out among the tick's timers.
    #[inline]
    fn run_tick_in_time(
        &mut self,
        span: Span,
        catch_up: &mut CatchUp,
        limit: Duration,
        outside: &mut Outside,
    ) -> bool {
        let began = outside.meter.mark;
        let is_finished = self.run_tick(span, outside.meter, |meter| {
            catch_up.repeats += 1;
            // A quick tick is not split just because the frame's time happens to run out in it.
            let has_run_out = meter.spent() >= limit && meter.mark - began >= limit / 2;
            outside.door.stops_repeats_after(catch_up.repeats, has_run_out)
        });
        if !is_finished {
            let state = &mut self.cx.state;
            state.unfinished_tick = Some(span);
            if state.phase == (Phase::Tick { has_paused: true }) {
                state.stepping.time_owed = Duration::ZERO;
            }
        }
        is_finished
    }

    /// Runs a tick's timers and its hook. Returns false if `must_stop` ended that among the timers.
    #[inline]
    pub fn run_tick(
        &mut self,
        span: Span,
        meter: &mut Meter,
        must_stop: impl FnMut(&Meter) -> bool,
    ) -> bool {
        self.cx.state.enter(Phase::Tick { has_paused: false }, span.end);
        let was_typing = self.cx.state.wishes.text_entry;
        let mut tick = Tick { cx: &mut self.cx, input: &self.input.tick, span };
        let is_finished = tick.fire_timers(&mut self.game, meter, must_stop);
        if is_finished {
            meter.announce(AccountId::TICK);
            self.game.tick(&mut tick);
            self.cx.state.end_slow_motion_by(span.end);
            self.cx.effects.settle_tick();
            self.grant_requests();
            self.follow_jump();
            meter.charge(AccountId::TICK);
        }
        self.input.end_tick(was_typing, self.cx.state.wishes.text_entry, self.cx.state.rules);
        is_finished
    }

    /// A pause or a speed that a tick has set counts from that tick's end, however late its frame is.
    #[inline]
    fn apply_changes_of_pace(
        &mut self,
        span: Option<Span>,
        pace: (Speed, u32),
        catch_up: &CatchUp,
    ) {
        let state = &mut self.cx.state;
        let tick_end = state.steps.last_end();
        // Real time is served first, so that a long step costs it nothing. But half of each tick
        // counts towards the step, so that it ends even if ticks cannot keep up.
        if !state.stepping.time_owed.is_zero() {
            let length = span.map_or(state.steps.rate().period(), |span| span.end - span.start);
            let stepped = state.stepping.time_owed.saturating_sub(length / 2);
            state.stepping.time_owed = stepped.min(state.clock.now() - tick_end);
        }

        let has_paused = state.phase == Phase::Tick { has_paused: true };
        if has_paused || (catch_up.was_running && !state.clock.is_running()) {
            // A tick that pauses is the last, even of a step.
            if has_paused || !state.rules.tells_steps_from_real_time() {
                state.stepping.time_owed = Duration::ZERO;
            }
            let end = state.end_of_stepped_time();
            state.clock.set(end);
            if state.rules.interleaves_ticks() {
                state.clock.forget_rounding();
            }
            self.input.queue.clamp(end);
        } else if catch_up.follows_real_time && state.clock.speed() != pace.0 {
            let moved = state.clock.backdate_speed(tick_end, pace);
            self.input.queue.retime(&moved);
            state.messages.retime(moved);
        }
    }

    /// One slow tick is a hitch, and the next frame makes up for it. Two such frames in a row mean
    /// that the ticks cannot keep up, so the whole ticks that real time is still owed are dropped.
    fn fall_behind(&mut self, catch_up: &mut CatchUp, outside: &mut Outside) -> TickOutcome {
        self.take_arrivals(catch_up, false, outside);
        self.is_behind = true;
        let state = &mut self.cx.state;
        let is_running = state.clock.is_running();
        if state.rules.tells_steps_from_real_time() {
            if catch_up.was_behind || !is_running {
                self.drop_overdue_time();
            }
        } else if catch_up.was_behind && is_running {
            state.stepping.time_owed = Duration::ZERO;
            self.drop_overdue_time();
        }
        TickOutcome::NoneLeft
    }

    fn drop_overdue_time(&mut self) {
        let state = &mut self.cx.state;
        let kept_until = state.end_of_stepped_time();
        state.clock.drop_time(state.steps.floor(state.clock.now()) - kept_until);
        self.input.queue.clamp(kept_until);
    }
}
