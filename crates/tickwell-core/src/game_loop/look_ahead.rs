//! Decides how many ticks each picture guesses, and stops guessing while that makes frames late.

use alloc::boxed::Box;
use core::time::Duration;

use super::lead::{Lead, ROUNDING};
use crate::stats::Meter;
use crate::world::{Game, Guess, World};

/// Each late frame adds this much strain, and each other frame takes 1 away.
const STRAIN_OF_LATE_FRAME: u32 = 10;
const MAX_STRAIN: u32 = 50;
/// Guessing is tried again after this many frames in a row that had room for it.
const FRAMES_TO_RECOVER: u32 = 300;
/// While guessing is off, its remembered cost shrinks by one part in this many each frame.
const FORGETTING_FRAMES: u32 = 8192;
/// After this many ticks in a row whose guesses have failed, look-ahead rests for `TICKS_TO_REST`.
const UNSOUND_TICKS: u64 = 4;
const TICKS_TO_REST: u64 = 600;

#[derive(Clone, Copy)]
enum Health {
    Fits { strain: u32 },
    TooCostly { frames_with_room: u32 },
}

/// Whether guesses run to their end. Each number is a count of ticks.
#[derive(Clone, Copy)]
enum Soundness {
    Sound,
    Failing {
        since: u64,
    },
    /// The picture does not reach ahead, since it would jump at each guess that cannot be drawn.
    Resting {
        since: u64,
    },
}

impl Soundness {
    /// What it is after a frame, given whether the frame's guess has failed, if it has one.
    fn after(self, ticks: u64, has_failed: Option<bool>) -> Self {
        match (self, has_failed) {
            (Self::Resting { since }, _) if ticks.abs_diff(since) > TICKS_TO_REST => Self::Sound,
            (Self::Resting { .. }, _) | (_, None) => self,
            (_, Some(false)) => Self::Sound,
            (Self::Sound, Some(true)) => Self::Failing { since: ticks },
            (Self::Failing { since }, _) if ticks.abs_diff(since) < UNSOUND_TICKS => self,
            (Self::Failing { .. }, _) => Self::Resting { since: ticks },
        }
    }
}

pub(super) struct LookAhead<G> {
    guess: Option<Box<Guess<G>>>,
    /// The blend to draw the guess with, if it is to be drawn.
    blend: Option<f32>,
    /// What the latest guess cost.
    cost: Duration,
    health: Health,
    soundness: Soundness,
}

impl<G> Default for LookAhead<G> {
    fn default() -> Self {
        Self {
            guess: None,
            blend: None,
            cost: Duration::ZERO,
            health: Health::Fits { strain: 0 },
            soundness: Soundness::Sound,
        }
    }
}

impl<G: Game> LookAhead<G> {
    #[inline]
    pub fn fits(&self) -> bool {
        matches!(self.health, Health::Fits { .. })
    }

    /// Whether guesses are made, for a game that asks for them.
    #[inline]
    pub fn works(&self) -> bool {
        self.fits()
            && !matches!(self.soundness, Soundness::Resting { .. })
            && !self.guess.as_ref().is_some_and(|guess| guess.has_leaked)
    }

    /// The guess to draw in place of the real game, and how far into its last tick.
    #[inline]
    pub fn picture(&mut self) -> Option<(&mut Guess<G>, f32)> {
        Some((self.guess.as_mut()?, self.blend?))
    }

    /// Hears that the real world has changed, or may have.
    pub fn outdate(&mut self) {
        self.guess.iter_mut().for_each(|guess| guess.outdate());
    }

    /// Drops the guess, and leaves nothing of it in the `real` world, even after a panic in drawing.
    pub fn end(&mut self, real: &mut World<G>) {
        if let Some(guess) = self.guess.take() {
            guess.take_back(real);
        }
    }

    /// Makes this frame's picture show the real game, and no guess.
    pub fn leave_out(&mut self) {
        self.blend = None;
    }

    /// Gets the guess ready for this frame's picture, and returns what that cost.
    pub fn update(&mut self, real: &mut World<G>, lead: &Lead, meter: &mut Meter) -> Duration {
        self.blend = None;
        let state = &real.cx.state;
        let Some(copier) = real.cx.copier else { return Duration::ZERO };
        let ticks = state.ticks_begun;
        self.soundness = self.soundness.after(ticks, None);
        let into_tick = state.steps.blend(state.clock.now());
        let beyond = into_tick + lead.share - 1.0;
        // A tick that pauses the game may be its last for good.
        let is_within_tick = !state.is_paused() || into_tick > ROUNDING;
        let mut partial = match lead.reaches_ahead && beyond > ROUNDING && is_within_tick {
            true => 1 + u32::from(beyond > 1.0 + ROUNDING),
            false => 0,
        };
        let whole = if self.fits() && !state.is_paused() { state.pacing.run_ahead } else { 0 };
        if partial + whole == 0 || state.flow.stands_still() || state.owes_ticks() {
            return Duration::ZERO;
        }
        let guess = self.guess.get_or_insert_with(|| Box::new(Guess::new(real, copier)));
        if guess.has_leaked {
            return Duration::ZERO;
        }
        let cost = match guess.lacks(partial + whole) {
            true => {
                let account = meter.report.accounts.open("look ahead");
                meter.announce(account);
                guess.reach(partial + whole, real, copier, meter);
                // The first tick may be sound although the one after it is not.
                if partial == 2 && whole == 0 && !guess.is_sound() && !guess.has_leaked {
                    partial = 1;
                    guess.reach(partial, real, copier, meter);
                }
                self.cost = meter.charge(account);
                self.cost
            }
            false => Duration::ZERO,
        };
        let blend = (beyond + 1.0 - partial as f32).min(1.0);
        self.blend = guess.is_sound().then_some(blend);
        self.soundness = self.soundness.after(ticks, Some(guess.has_failed()));
        cost
    }

    /// A replay makes no guesses. But the run may have crashed in one, and its replay must then too.
    #[cold]
    pub fn repeat_last_guess(&self, real: &mut World<G>, meter: &mut Meter) {
        let pacing = real.cx.state.pacing;
        let ticks = pacing.run_ahead + if pacing.look_ahead { 2 } else { 0 };
        if let Some(copier) = real.cx.copier.filter(|_| ticks > 0 && !real.cx.state.owes_ticks()) {
            Guess::new(real, copier).reach(ticks, real, copier, meter);
        }
    }

    /// Hears how a frame went, in which guessing took `guessing` of its `cost`.
    pub fn note_frame(
        &mut self,
        overran: bool,
        cost: Duration,
        guessing: Duration,
        period: Duration,
    ) {
        self.health = match self.health {
            // A guess that costs next to nothing is not what made the frame late.
            Health::Fits { strain } if overran && guessing > period / 16 => {
                match strain + STRAIN_OF_LATE_FRAME {
                    MAX_STRAIN.. => Health::TooCostly { frames_with_room: 0 },
                    strain => Health::Fits { strain },
                }
            }
            Health::Fits { strain } => Health::Fits { strain: strain.saturating_sub(1) },
            Health::TooCostly { frames_with_room: FRAMES_TO_RECOVER.. } => {
                Health::Fits { strain: 0 }
            }
            Health::TooCostly { frames_with_room } => {
                // The game may have become cheaper to guess, which only another try can tell.
                self.cost -= self.cost / FORGETTING_FRAMES;
                let has_room = cost.saturating_sub(guessing) + self.cost < period - period / 8;
                Health::TooCostly {
                    frames_with_room: if has_room { frames_with_room + 1 } else { 0 },
                }
            }
        };
    }
}
