//! Copies of a whole running game, from which a replay seeks and a search branches.

use alloc::vec::Vec;

use super::{Context, Game, InputViews, Store, World};
use crate::failure::Failure;
use crate::state::{Encoded, EncodedGame, Rest, SaveError};

/// What a world's input and messages usually have on the heap.
const OTHER_BYTES: usize = 1024;

/// A game with its session, but without the loop's part.
pub(crate) enum GameCopy<G> {
    Cloned(G),
    /// Its state and its session, each compressed.
    Packed([Vec<u8>; 2]),
}

impl<G: Game> GameCopy<G> {
    /// It is an error if the game has not declared its state, or if that does not encode.
    pub fn of(game: &mut G) -> Result<Self, SaveError> {
        // What lies outside a state and a session may be large, and needs no copy.
        if let Some(cloner) = G::STATE.cloner.filter(|_| G::STATE.rest != Rest::Local) {
            return Ok(Self::Cloned((cloner.clone)(game)));
        }
        let mut all = EncodedGame::default();
        G::STATE.encode_all(game, &mut Encoded::default(), &mut all)?;
        Ok(Self::Packed([all.state, all.session].map(|bytes| {
            let mut packed = lz4_flex::block::compress_prepend_size(&bytes);
            packed.shrink_to_fit();
            packed
        })))
    }

    pub fn put_into(&self, game: &mut G) -> Result<(), SaveError> {
        match self {
            Self::Cloned(copy) => G::STATE.cloner.iter().for_each(|it| (it.clone_from)(game, copy)),
            Self::Packed(parts) => {
                let unpack = |it: &Vec<u8>| {
                    lz4_flex::block::decompress_size_prepended(it).unwrap_or_default()
                };
                let [state, session] = parts.each_ref().map(unpack);
                G::STATE.decode_all(game, &EncodedGame { state, session })?;
            }
        }
        Ok(())
    }

    /// About how much memory it has on the heap. Only what has been declared can be seen.
    fn heap_bytes(&mut self, buffer: &mut Encoded) -> usize {
        match self {
            Self::Cloned(game) => (G::STATE.form.into_iter().chain(G::STATE.session))
                .filter_map(|form| {
                    form.encode(game, buffer).ok().and_then(|()| form.heap_bytes(&buffer.bytes))
                })
                .sum(),
            Self::Packed(parts) => parts.iter().map(Vec::len).sum(),
        }
    }
}

/// A [`World`] between two frames.
pub(crate) struct WorldCopy<G> {
    game: GameCopy<G>,
    cx: Context<G>,
    input: InputViews,
    store: Store<G>,
    is_behind: bool,
    was_stepped: bool,
}

impl<G: Game> WorldCopy<G> {
    pub fn ticks(&self) -> u64 {
        self.cx.state.ticks()
    }

    /// Whether it comes from a seek that added nothing to the history.
    pub fn has_skipped_history(&self) -> bool {
        self.store.gaps.has_skipped
    }
}

impl<G: Game> World<G> {
    /// An exact copy between two frames. There is none while a job is under way, or while a task's
    /// closure may have a state of its own.
    pub fn copy(&mut self, with_history: bool) -> Option<WorldCopy<G>> {
        if !Self::HAS_STATE {
            return None;
        }
        let in_history = self.store.history.extras().filter(|_| with_history).flat_map(|it| &**it);
        let in_snapshots = self.store.snapshots.values().flat_map(|it| it.moment.closures());
        let can_share = in_history.chain(in_snapshots).all(|closure| closure.can_be_shared());
        Some(WorldCopy {
            cx: self.cx.try_clone().filter(|_| can_share)?,
            game: GameCopy::of(&mut self.game).ok()?,
            input: self.input.clone(),
            store: self.store.copy(with_history),
            is_behind: self.is_behind,
            was_stepped: self.was_stepped,
        })
    }

    /// About how much memory a copy of this world takes.
    pub fn bytes_of(&mut self, copy: &mut WorldCopy<G>) -> usize {
        let kept = copy.store.bytes() + copy.store.history.bytes();
        let own = size_of::<WorldCopy<G>>() + OTHER_BYTES + copy.cx.scheduler.heap_bytes();
        own + kept + copy.game.heap_bytes(&mut self.store.buffer)
    }

    /// Becomes the world that was copied. The effects that wait to be taken stay.
    pub fn go_to_copy(&mut self, copy: &WorldCopy<G>) -> Result<(), Failure> {
        let mut cx = copy.cx.try_clone().ok_or("a copy of the game cannot be copied again")?;
        copy.game.put_into(&mut self.game)?;
        cx.effects = core::mem::take(&mut self.cx.effects);
        self.cx = cx;
        self.input.clone_from(&copy.input);
        let buffer = core::mem::take(&mut self.store.buffer);
        self.store = Store { buffer, ..copy.store.copy(true) };
        (self.is_behind, self.was_stepped) = (copy.is_behind, copy.was_stepped);
        Ok(())
    }
}
