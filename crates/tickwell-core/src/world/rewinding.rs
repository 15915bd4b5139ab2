//! Adds the state before each tick to the history, and takes the game back through it.

use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::time::Duration;

use super::context::{Moment, Provenance};
use super::store::{Store, put_state};
use super::{Game, Phase, Picture, World};
use crate::state::{Past, Rewound, SaveError};
use crate::stats::Meter;
use crate::time::Steps;

/// After a stall, a paused game goes back by no more than this at once.
const LONGEST_PAUSED_REWIND: Duration = Duration::from_millis(250);

impl<G: Game> World<G> {
    /// Runs before a tick that is not taken up by a rewind.
    #[inline]
    pub(super) fn record_history(&mut self, meter: &mut Meter) {
        let is_kept = self.store.history.is_on() && G::STATE.declared(&self.game).is_ok();
        if !is_kept || self.cx.effects.is_guess {
            return;
        }
        if self.store.gaps.is_skipping {
            self.store.gaps.has_skipped = true;
            return self.store.history.clear();
        }
        if self.store.history.begin_tick() {
            let account = meter.report.accounts.open("history");
            meter.announce(account);
            if let Err(error) = self.add_to_history() {
                self.store.history.clear();
                self.cx.warn(format!("cannot keep a history: {error}"));
            }
            meter.charge(account);
        }
    }

    fn add_to_history(&mut self) -> Result<(), SaveError> {
        let moment = self.capture()?;
        let Store { history, buffer, room, loop_part, .. } = &mut self.store;
        moment.write_without_closures(loop_part);
        let closures = moment.closures();
        let same = history.newest().map(|it| it.extra).filter(|last| last[..] == closures[..]);
        let closures = same.map_or_else(|| closures.into(), Rc::clone);
        let (steps, tick) = (self.cx.state.steps, self.cx.state.ticks_begun);
        history.add(buffer, loop_part, closures, steps, tick);
        *room = Some(moment.into_room());
        if !self.cx.state.rules.spaces_large_states() {
            history.spacing = Default::default();
        }
        Ok(())
    }

    pub(super) fn clear_history(&mut self) {
        self.store.history.clear();
        self.store.gaps.has_skipped = false;
    }

    /// Whether a hook outside the ticks has asked for the coming tick to go backwards.
    #[inline]
    pub(super) fn takes_rewind_from_frame(&mut self) -> bool {
        let backwards = &mut self.store.backwards;
        let is_held =
            backwards.asked_in_frame.is_some_and(|it| it + 1 == self.cx.state.frame.number);
        !self.cx.effects.is_guess && (core::mem::take(&mut backwards.next_tick) || is_held)
    }

    pub(super) fn rewind(&mut self) {
        let state = &mut self.cx.state;
        match &mut state.phase {
            Phase::BeforeTick { has_rewound } => {
                *has_rewound = true;
                self.take_place_of_tick(false);
            }
            Phase::Tick { .. } => {
                let has_state = self.store.history.undo_tick();
                self.take_place_of_tick(has_state);
            }
            Phase::Start | Phase::Exit => {}
            Phase::Claim { .. } | Phase::Frame => self.rewind_outside_ticks(),
        }
    }

    /// Goes back in place of a tick. A large state goes back by several ticks at once, and the game then
    /// stands still for the rest of them, as in a hit-stop, so that it is decoded only once.
    pub(super) fn take_place_of_tick(&mut self, has_run_on: bool) {
        self.go_back(1, has_run_on);
        self.cx.hit_stop(core::mem::take(&mut self.store.history.lingers));
    }

    fn rewind_outside_ticks(&mut self) {
        let (state, backwards) = (&self.cx.state, &mut self.store.backwards);
        let was_held = state.phase == Phase::Frame
            && (backwards.asked_in_frame.replace(state.frame.number))
                .is_some_and(|it| it + 1 >= state.frame.number);
        backwards.next_tick = state.clock.is_running() && !was_held;
        if state.clock.is_running() {
            return;
        }
        let period = state.steps.rate().period();
        let passed = backwards.remainder + state.frame.smoothed_delta.min(LONGEST_PAUSED_REWIND);
        let passed = if was_held { passed } else { period };
        // The lengths of frames and of ticks differ by a nanosecond or so.
        let ticks = (passed + period / 1024).as_nanos() / period.as_nanos().max(1);
        backwards.remainder = passed.saturating_sub(period * ticks as u32);
        self.go_back(ticks as u64, false);
        self.cx.state.flow.picture = Picture::Still;
    }

    /// Takes the game back by some ticks. If it `has_run_on` since the history's newest state, it goes
    /// to that state even where there is none before it.
    fn go_back(&mut self, ticks: u64, has_run_on: bool) {
        let steps = (0..ticks).map(|_| self.store.history.rewind());
        let last_move = steps.filter(|it| *it != Rewound::NotAtAll).last();
        self.store.gaps.note_use(self.store.history.has_run_out_early());
        if (has_run_on || last_move.is_some())
            && let Err(error) = self.go_to_newest()
        {
            self.cx.fail(format!("the game cannot be rewound: {error}"));
        }
        // The events of a tick that does not run are lost, and may have let go of a key.
        self.input.has_jumped |= self.cx.state.rules.keeps_players_side_across_jumps();
        let is_smooth = last_move == Some(Rewound::OneTick);
        self.cx.state.flow.picture = if is_smooth { Picture::Backwards } else { Picture::Rewound };
    }

    fn go_to_newest(&mut self) -> Result<(), SaveError> {
        let Some(newest) = self.store.history.newest() else { return Ok(()) };
        let moment = Moment::join(newest.extra, newest.loop_part).ok_or(SaveError::Damaged)?;
        let keeps_settings = self.keeps_settings();
        self.go_to(moment, Provenance::ThisRun, |game, store| {
            let state = store.history.newest().map_or(&[][..], |it| it.state);
            put_state(game, state, keeps_settings.then_some(&mut store.buffer))
        })
    }
}

impl<G> Past for World<G> {
    fn state_before(
        &self,
        tick: u64,
        blend: f32,
        ago: Duration,
    ) -> Option<(Vec<u8>, Steps, Duration)> {
        let state = self.store.history.state_before(tick, blend, ago);
        self.store.gaps.note_use(state.is_none() && self.store.history.is_incomplete);
        state
    }
}
