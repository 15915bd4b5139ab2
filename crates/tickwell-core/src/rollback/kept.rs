//! The game after one tick of a match, to go back to or to compare.

use alloc::vec::Vec;

use crate::message::Envelope;
use crate::replay::{Scheme, TickSum};
use crate::state::{Encoded, Fields, Rest, SaveError, StateSum};
use crate::time::Rate;
use crate::world::{Closure, Extent, Game, Lifecycle, Moment, Picture, Provenance, World};

pub(super) struct Kept<G> {
    pub tick: u64,
    /// What that tick was given, until it is recorded.
    pub input: Option<Envelope>,
    game: KeptGame<G>,
    moment: Moment<Closure<G>>,
    picture: Picture,
    lifecycle: Lifecycle,
    pub rate: Rate,
}

enum KeptGame<G> {
    Cloned(G),
    /// The state of a game that is not `Clone`, and the game's own checksum if it has one.
    Encoded(Vec<u8>, Option<u64>),
}

impl<G: Game> Kept<G> {
    /// Copies the world, into the memory of `spare`.
    #[inline]
    pub fn of(
        world: &mut World<G>,
        input: Option<Envelope>,
        spare: Option<Self>,
        buffer: &mut Encoded,
    ) -> Result<Self, SaveError> {
        let World { game, cx, .. } = world;
        let (old, room) = spare.map(|it| (it.game, it.moment.into_room())).unzip();
        let game = match (G::STATE.cloner, old) {
            (Some(cloner), Some(KeptGame::Cloned(mut copy))) => {
                (cloner.clone_from)(&mut copy, game);
                KeptGame::Cloned(copy)
            }
            (Some(cloner), _) => KeptGame::Cloned((cloner.clone)(game)),
            (None, old) => {
                G::STATE.declared(game)?.encode(game, buffer)?;
                let room = if let Some(KeptGame::Encoded(it, _)) = old { it } else { Vec::new() };
                KeptGame::Encoded(core::mem::replace(&mut buffer.bytes, room), game.checksum())
            }
        };
        Ok(Self {
            tick: cx.state.ticks(),
            input,
            game,
            moment: cx.moment(Extent::TicksAndFrames, room),
            picture: cx.state.flow.picture,
            lifecycle: cx.state.lifecycle,
            rate: cx.tick_rate(),
        })
    }

    /// Takes the world back to it. What lies outside the game's state stays as it is.
    pub fn restore(&self, World { game, cx, .. }: &mut World<G>) -> Result<(), SaveError> {
        let destination = cx.prepare_jump(self.moment.clone())?;
        let form = G::STATE.declared(game)?;
        match (&self.game, G::STATE.cloner) {
            (KeptGame::Encoded(state, _), _) => form.decode(game, state, None)?,
            (KeptGame::Cloned(copy), Some(cloner)) if G::STATE.rest == Rest::Nothing => {
                (cloner.clone_from)(game, copy);
            }
            (KeptGame::Cloned(copy), cloner) => {
                form.take_from(game, (cloner.ok_or(SaveError::NoState)?.clone)(copy));
            }
        }
        cx.jump_to(destination, Provenance::ThisRun);
        let state = &mut cx.state;
        (state.ticks_begun, state.lifecycle) = (self.tick, self.lifecycle);
        (state.flow.picture, state.flow.shift) = (self.picture, None);
        Ok(())
    }

    /// The game's own checksum or else that of its state, and the same as a recording holds it.
    pub fn sum(&mut self) -> Result<(u64, TickSum), SaveError> {
        let own = |checksum| Ok((checksum, TickSum::new(Scheme::Own, checksum, 0)));
        let sum = match &mut self.game {
            KeptGame::Encoded(_, Some(checksum)) => return own(*checksum),
            KeptGame::Encoded(state, None) => StateSum::of(state).map_err(SaveError::state)?,
            KeptGame::Cloned(game) => match game.checksum() {
                Some(checksum) => return own(checksum),
                None => G::STATE.declared(game)?.sum(game)?,
            },
        };
        Ok((sum.total, TickSum::new(Scheme::State, sum.total, sum.digest())))
    }

    /// An encoded state can be read only by putting it in the `present` game for a moment.
    pub fn fields(&mut self, present: &mut G, buffer: &mut Encoded) -> Option<Fields> {
        match &mut self.game {
            KeptGame::Cloned(game) => G::STATE.fields(game),
            KeptGame::Encoded(state, _) => {
                let form = G::STATE.form?;
                form.encode(present, buffer).ok()?;
                let fields = form.decode(present, state, None).ok().and(form.fields(present));
                form.decode(present, &buffer.bytes, None).ok().and(fields)
            }
        }
    }
}
