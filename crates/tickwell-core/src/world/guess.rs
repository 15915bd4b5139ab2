//! Look-ahead's prediction: a copy of the world, on which the coming ticks have been run with the
//! input so far. It is only drawn.

use core::mem::swap;

use super::context::Copier;
use super::{Context, Game, InputViews, Phase, Picture, Tick, World};
use crate::replay::RollingJournal;
use crate::state::{Encoded, EncodedGame, SaveError};
use crate::stats::Meter;

/// Each guess may spend this many bytes of encoding on checking that it has left the real game alone.
/// A larger state is checked each time that enough has been saved up.
const CHECKED_BYTES_PER_GUESS: usize = if cfg!(debug_assertions) { usize::MAX } else { 64 << 10 };
/// The first guesses are checked whatever their size, since what is shared shows in them as a rule.
const CHECKED_BYTES_AT_FIRST: usize = 256 << 20;
/// What the game's own checksum costs is not known, so it counts as a large state.
const BYTES_FOR_OWN_CHECKSUM: usize = 4 << 20;
const LEAKED: &str = "look-ahead is off, because a tick on a clone of the game changed the real game's \
    state: let clones share nothing that ticks change, as they do through an `Rc`";

pub(crate) struct Guess<G> {
    game: GuessedGame<G>,
    pub cx: Context<G>,
    input: InputViews,
    /// How many ticks it is ahead, or `None` once the real world has changed.
    ticks: Option<u32>,
    room: Scratch,
    /// The guessed state of a game that cannot be cloned, or else the real one after a guess.
    encoded: EncodedGame,
    /// Whether a guess has changed the real game, through something that the clone shares with it.
    pub has_leaked: bool,
    /// How many bytes may still be encoded to look for that.
    check_allowance: usize,
    has_own_checksum: bool,
    /// Whether the real game has the guessed state, to be drawn. A panic in drawing leaves this set.
    is_lent: bool,
}

enum GuessedGame<G> {
    Cloned(G),
    /// A game that cannot be cloned is given the guessed state for as long as it is needed.
    Encoded,
}

/// Memory that is used again each time that the real game is set aside.
#[derive(Default)]
pub(super) struct Scratch {
    buffer: Encoded,
    real: EncodedGame,
}

impl<G: Game> Guess<G> {
    pub fn new(real: &World<G>, copier: Copier<G>) -> Self {
        let game = match copier {
            Copier::Cloner(cloner) => GuessedGame::Cloned((cloner.clone)(&real.game)),
            Copier::Declaration => GuessedGame::Encoded,
        };
        let (cx, input) = (real.cx.for_guesses(), real.input.clone());
        let (room, encoded) = Default::default();
        let check_allowance = CHECKED_BYTES_AT_FIRST;
        Self {
            game,
            cx,
            input,
            ticks: None,
            room,
            encoded,
            has_leaked: false,
            check_allowance,
            has_own_checksum: false,
            is_lent: false,
        }
    }

    pub fn outdate(&mut self) {
        self.ticks = None;
    }

    /// Whether it is anything but an up-to-date guess of `ticks` ticks.
    pub fn lacks(&self, ticks: u32) -> bool {
        self.ticks != Some(ticks)
    }

    /// Makes it such a guess, and goes on from the last one if it can. The ticks run in the `real`
    /// world, whose parts are swapped for the guess's meanwhile.
    pub fn reach(&mut self, ticks: u32, real: &mut World<G>, copier: Copier<G>, meter: &mut Meter) {
        let is_cloned = matches!(self.game, GuessedGame::Cloned(_));
        let done = self.ticks.replace(ticks).filter(|done| *done <= ticks && is_cloned);
        if done.is_none() {
            self.cx.copy_from(&real.cx);
            self.input.clone_from(&real.input);
        }
        let mut run = |real: &mut World<G>| {
            swap(&mut real.cx, &mut self.cx);
            swap(&mut real.input, &mut self.input);
            (done.unwrap_or(0)..ticks).for_each(|_| real.guess_tick(meter));
            swap(&mut real.cx, &mut self.cx);
            swap(&mut real.input, &mut self.input);
            real.cx.crash_journal.iter().for_each(RollingJournal::end_guess);
        };
        match &mut self.game {
            GuessedGame::Cloned(game) => {
                if let (None, Copier::Cloner(cloner)) = (done, copier) {
                    (cloner.clone_from)(game, &real.game);
                }
                let Scratch { buffer, real: before } = &mut self.room;
                let allowance = self.check_allowance.saturating_add(CHECKED_BYTES_PER_GUESS);
                let sums = if self.has_own_checksum { BYTES_FOR_OWN_CHECKSUM } else { 0 };
                let left = allowance.checked_sub(before.len() + sums);
                self.check_allowance = left.unwrap_or(allowance);
                let checksum = left.and_then(|_| real.game.checksum());
                self.has_own_checksum |= checksum.is_some();
                let is_encoded = World::<G>::HAS_STATE
                    && left.is_some()
                    && G::STATE.encode_all(&mut real.game, buffer, before).is_ok();
                swap(&mut real.game, game);
                run(real);
                swap(&mut real.game, game);
                let has_changed = is_encoded
                    && G::STATE.encode_all(&mut real.game, buffer, &mut self.encoded).is_ok()
                    && self.encoded != *before;
                if has_changed || checksum.is_some_and(|sum| real.game.checksum() != Some(sum)) {
                    self.has_leaked = true;
                    real.cx.warn(LEAKED.into());
                }
                if has_changed {
                    real.put_back(before);
                }
            }
            GuessedGame::Encoded => {
                let guessing = real.and_put_back(&mut self.room, |real, buffer| {
                    run(real);
                    G::STATE.encode_all(&mut real.game, buffer, &mut self.encoded)
                });
                guessing.unwrap_or_else(|error| self.cx.fail(error));
            }
        }
    }

    /// Whether it can be drawn. A failure, a load or a rewind is left for the real tick.
    pub fn is_sound(&self) -> bool {
        !self.has_failed() && !self.has_leaked && !self.cx.asks_for_jump()
    }

    /// Whether its tick has failed, as one does that calls `recorded`.
    pub fn has_failed(&self) -> bool {
        self.cx.failure.is_some()
    }

    /// Lends `draw` the real world, the guessed game and the guess's context.
    pub fn show(&mut self, real: &mut World<G>, draw: impl FnOnce(&World<G>, &G, &Context<G>)) {
        match &mut self.game {
            GuessedGame::Cloned(game) => draw(real, game, &self.cx),
            GuessedGame::Encoded => {
                let shown = real.and_put_back(&mut self.room, |real, _| {
                    G::STATE.decode_all(&mut real.game, &self.encoded)?;
                    self.is_lent = true;
                    draw(real, &real.game, &self.cx);
                    Ok(())
                });
                self.is_lent = false;
                shown.unwrap_or_else(|error| real.cx.fail(error));
            }
        }
    }

    /// Gives the real game its state back, if a panic in drawing has kept `show` from doing so.
    pub fn take_back(&self, real: &mut World<G>) {
        if self.is_lent {
            real.put_back(&self.room.real);
        }
    }
}

impl<G: Game> World<G> {
    /// Lets `work` change the game, and then gives the game its state and its session back.
    pub(super) fn and_put_back(
        &mut self,
        Scratch { buffer, real }: &mut Scratch,
        work: impl FnOnce(&mut Self, &mut Encoded) -> Result<(), SaveError>,
    ) -> Result<(), SaveError> {
        G::STATE.encode_all(&mut self.game, buffer, real)?;
        let outcome = work(self, buffer);
        self.put_back(real);
        outcome
    }

    fn put_back(&mut self, real: &EncodedGame) {
        if let Err(error) = G::STATE.decode_all(&mut self.game, real) {
            self.cx.fail(alloc::format!("the game's state cannot be put back: {error}"));
        }
    }

    fn guess_tick(&mut self, meter: &mut Meter) {
        let state = &mut self.cx.state;
        if state.has_ended() || state.phase == (Phase::Tick { has_paused: true }) {
            state.flow.picture = Picture::Still;
            return;
        }
        let rules = state.rules;
        let span = self.begin_tick(|input, span| input.deliver(span, false, rules), meter);
        let Some(span) = span else { return };
        let World { game, cx, input, .. } = self;
        cx.state.enter(Phase::Tick { has_paused: false }, span.end);
        let mut tick = Tick { cx, input: &input.tick, span };
        tick.fire_stateless_timers(game);
        game.tick(&mut tick);
    }
}
