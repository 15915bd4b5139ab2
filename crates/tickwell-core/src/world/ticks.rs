//! Runs the ticks that a frame owes, and decides what happens when they cannot keep up.

use core::time::Duration;

use super::{Game, Lifecycle, Phase, Tick, World};
use crate::input::Delivery;
use crate::replay::{Diverged, Door};
use crate::stats::{AccountId, Meter};
use crate::time::{GameInstant, Span};

/// How far a frame has come with its ticks.
pub(crate) struct CatchUp {
    /// How many have run.
    pub ticks: u64,
    was_behind: bool,
    was_running: bool,
    /// Whether all the time that the ticks are owed came from real time, and none from a step.
    follows_real_time: bool,
}

/// What came of asking for a frame's next tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TickOutcome {
    Ran,
    /// The frame has no more ticks.
    NoneLeft,
    /// The frame has another, but its number is beyond the last one that was allowed.
    HeldBack,
}

impl<G: Game> World<G> {
    /// Adds any manual step to game time, and notes how things stand before the frame's ticks.
    #[inline]
    pub(super) fn begin_ticks(&mut self) -> CatchUp {
        let state = &mut self.cx.state;
        let was_running = state.clock.is_running();
        let follows_real_time = was_running && !state.wants_step();
        if state.wants_step() {
            let step = core::mem::take(&mut state.manual_step);
            let now = state.clock.now();
            self.input.queue.step(now);
            state.clock.set(state.steps.ahead_of(now, step.ticks).max(now) + step.time);
            self.was_stepped = !was_running;
        }
        let was_behind = core::mem::take(&mut self.is_behind);
        CatchUp { ticks: 0, was_behind, was_running, follows_real_time }
    }

    /// Runs the next tick that is due, unless its number is beyond `last`. After `limit` of real
    /// time a frame starts no more.
    #[inline]
    pub fn run_due_tick(
        &mut self,
        catch_up: &mut CatchUp,
        last: u64,
        limit: Duration,
        door: &mut Door,
        meter: &mut Meter,
    ) -> TickOutcome {
        let state = &mut self.cx.state;
        if !state.owes_ticks() || state.lifecycle == Lifecycle::Exiting {
            return TickOutcome::NoneLeft;
        }
        if catch_up.ticks > 0 && door.stops_after(catch_up.ticks, meter.spent() >= limit) {
            self.fall_behind(catch_up.was_behind);
            return TickOutcome::NoneLeft;
        }
        if state.steps.count() >= last {
            return TickOutcome::HeldBack;
        }
        let span = state.steps.take();
        let pace = state.clock.pace();
        let takes_all = self.input.delivery == Delivery::NextTick || door.record.idle;
        let before = if takes_all { GameInstant::MAX } else { span.end };
        self.input.begin_tick(span, before);
        self.run_tick(span, before, meter);
        if !door.agrees(catch_up.ticks as usize, || self.game.checksum()) {
            self.cx.fail(Diverged { tick: span.number });
        }
        catch_up.ticks += 1;

        let state = &mut self.cx.state;
        let has_paused = state.phase == Phase::Tick { has_paused: true };
        if has_paused || (catch_up.was_running && !state.clock.is_running()) {
            // The game paused itself. Stop at this tick's end, however late the frame was.
            state.clock.set(span.end);
            self.input.queue.clamp(span.end);
        } else if catch_up.follows_real_time && state.clock.speed() != pace.0 {
            // A new speed also counts from this tick's end, and not from the frame's.
            let moved = state.clock.backdate_speed(span.end, pace);
            self.input.queue.retime(&moved);
            state.messages.retime(moved);
        }
        TickOutcome::Ran
    }

    /// Runs a tick's timers and its hook, with the messages from `before` a moment. Its view of the
    /// input has been filled.
    #[inline]
    pub fn run_tick(&mut self, span: Span, before: GameInstant, meter: &mut Meter) {
        self.cx.state.messages.release_to_tick(before);
        self.cx.state.enter(Phase::Tick { has_paused: false }, span.end);
        let mut tick = Tick { cx: &mut self.cx, input: &self.input.tick, span };
        tick.fire_timers(&mut self.game, meter);
        meter.announce(AccountId::TICK);
        self.game.tick(&mut tick);
        meter.charge(AccountId::TICK);
    }

    /// One slow tick is a hitch, and the next frame makes up for it. Two such frames in a row mean
    /// that the ticks cannot keep up, so the whole ticks still owed are dropped. A step that was
    /// made while paused never is.
    fn fall_behind(&mut self, was_behind: bool) {
        self.is_behind = true;
        let state = &mut self.cx.state;
        if was_behind && state.clock.is_running() {
            state.clock.drop_time(state.steps.floor(state.clock.now()) - state.steps.last_end());
            self.input.queue.clamp(state.steps.last_end());
        }
    }
}
