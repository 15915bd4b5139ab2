//! A copy of the world, on which the coming ticks are run with the input so far. It is only drawn.

use super::{Copier, Game, Phase, Picture, Tick, World};

pub(crate) struct Guess<G> {
    pub world: World<G>,
    /// How many ticks it is ahead, or `None` once the real world has changed.
    ticks: Option<u32>,
}

impl<G: Game> Guess<G> {
    pub fn new(real: &World<G>, copier: &Copier<G>) -> Self {
        let game = (copier.clone)(&real.game);
        let (cx, input) = (real.cx.for_guesses(), real.input.clone());
        Self { world: World { game, cx, input, is_behind: false, was_stepped: false }, ticks: None }
    }

    pub fn outdate(&mut self) {
        self.ticks = None;
    }

    /// Whether it is anything but an up-to-date guess of `ticks` ticks.
    pub fn lacks(&self, ticks: u32) -> bool {
        self.ticks != Some(ticks)
    }

    /// Makes it such a guess, and goes on from the last one if it can.
    pub fn reach(&mut self, ticks: u32, real: &World<G>, copier: &Copier<G>) {
        let done = self.ticks.replace(ticks).filter(|done| *done <= ticks);
        if done.is_none() {
            (copier.clone_from)(&mut self.world.game, &real.game);
            self.world.cx.copy_from(&real.cx);
            self.world.input.clone_from(&real.input);
        }
        (done.unwrap_or(0)..ticks).for_each(|_| self.tick());
    }

    /// Whether it can be drawn. A failure is left for the real tick to meet.
    pub fn is_sound(&self) -> bool {
        self.world.cx.failure.is_none()
    }

    fn tick(&mut self) {
        let state = &mut self.world.cx.state;
        if state.has_ended() || state.phase == (Phase::Tick { has_paused: true }) {
            state.picture = Picture::Still;
            return;
        }
        let span = self.world.begin_tick(|input, span| input.deliver(span, false));
        let Some(span) = span else { return };
        let World { game, cx, input, .. } = &mut self.world;
        cx.state.enter(Phase::Tick { has_paused: false }, span.end);
        let mut tick = Tick { cx, input: &input.tick, span };
        tick.fire_stateless_timers(game);
        game.tick(&mut tick);
    }
}
