//! Look-ahead's prediction: a copy of the world, on which the coming ticks have been run with the
//! input so far. It is only drawn.

use core::mem::swap;

use super::context::Copier;
use super::{Context, Game, InputViews, Phase, Picture, Tick, World};
use crate::state::{Encoded, EncodedGame, SaveError};
use crate::stats::Meter;

pub(crate) struct Guess<G> {
    game: GuessedGame<G>,
    pub cx: Context<G>,
    input: InputViews,
    /// How many ticks it is ahead, or `None` once the real world has changed.
    ticks: Option<u32>,
}

enum GuessedGame<G> {
    Cloned(G),
    /// A game that cannot be cloned is given this state for as long as it is needed.
    Encoded(EncodedGame, Encoded),
}

impl<G: Game> Guess<G> {
    pub fn new(real: &World<G>, copier: Copier<G>) -> Self {
        let game = match copier {
            Copier::Cloner(cloner) => GuessedGame::Cloned((cloner.clone)(&real.game)),
            Copier::Declaration => GuessedGame::Encoded(Default::default(), Default::default()),
        };
        Self { game, cx: real.cx.for_guesses(), input: real.input.clone(), ticks: None }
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
        };
        match &mut self.game {
            GuessedGame::Cloned(game) => {
                if let (None, Copier::Cloner(cloner)) = (done, copier) {
                    (cloner.clone_from)(game, &real.game);
                }
                swap(&mut real.game, game);
                run(real);
                swap(&mut real.game, game);
            }
            GuessedGame::Encoded(guessed, buffer) => {
                let guessing = real.and_put_back(buffer, |real, buffer| {
                    run(real);
                    *guessed = G::STATE.encode_all(&mut real.game, buffer)?;
                    Ok(())
                });
                guessing.unwrap_or_else(|error| self.cx.fail(error));
            }
        }
    }

    /// Whether it can be drawn. A failure, a load or a rewind is left for the real tick.
    pub fn is_sound(&self) -> bool {
        self.cx.failure.is_none() && self.cx.requests.is_empty()
    }

    /// Lends `draw` the real world, the guessed game and the guess's context.
    pub fn show(&mut self, real: &mut World<G>, draw: impl FnOnce(&World<G>, &G, &Context<G>)) {
        match &mut self.game {
            GuessedGame::Cloned(game) => draw(real, game, &self.cx),
            GuessedGame::Encoded(guessed, buffer) => {
                let shown = real.and_put_back(buffer, |real, _| {
                    G::STATE.decode_all(&mut real.game, guessed)?;
                    draw(real, &real.game, &self.cx);
                    Ok(())
                });
                shown.unwrap_or_else(|error| real.cx.fail(error));
            }
        }
    }
}

impl<G: Game> World<G> {
    /// Lets `work` change the game, and then gives the game its state and its session back.
    pub(super) fn and_put_back(
        &mut self,
        buffer: &mut Encoded,
        work: impl FnOnce(&mut Self, &mut Encoded) -> Result<(), SaveError>,
    ) -> Result<(), SaveError> {
        let before = G::STATE.encode_all(&mut self.game, buffer)?;
        let outcome = work(self, buffer);
        if let Err(error) = G::STATE.decode_all(&mut self.game, &before) {
            self.cx.fail(alloc::format!("the game's state cannot be put back: {error}"));
        }
        outcome
    }

    fn guess_tick(&mut self, meter: &mut Meter) {
        let state = &mut self.cx.state;
        if state.has_ended() || state.phase == (Phase::Tick { has_paused: true }) {
            state.flow.picture = Picture::Still;
            return;
        }
        let span = self.begin_tick(|input, span| input.deliver(span, false), meter);
        let Some(span) = span else { return };
        let World { game, cx, input, .. } = self;
        cx.state.enter(Phase::Tick { has_paused: false }, span.end);
        let mut tick = Tick { cx, input: &input.tick, span };
        tick.fire_stateless_timers(game);
        game.tick(&mut tick);
    }
}
