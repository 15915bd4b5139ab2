//! How a game lets its replays go back.

use alloc::boxed::Box;
use core::fmt;

/// The memory that the copies may take, unless they are given another bound.
const DEFAULT_BYTES: usize = 60 << 20;

/// How a replay gets to an earlier tick of a game. [`Game::seeking`](crate::Game::seeking) gives it.
///
/// ```
/// # use tickwell_core::*;
/// #[derive(Clone)]
/// struct Pong;
///
/// impl Game for Pong {
///     fn seeking(&self) -> Option<Seeking<Self>> {
///         Some(Seeking::by_cloning(self))
///     }
/// }
/// ```
#[must_use]
pub struct Seeking<G> {
    pub(crate) new_game: Box<dyn FnMut() -> G>,
    pub(crate) copies: Option<Copies<G>>,
}

/// How to copy a game, and how many copies to keep.
pub(crate) struct Copies<G> {
    pub clone: fn(&G) -> G,
    pub max_bytes: usize,
    pub heap_bytes_of: fn(&G) -> usize,
}

impl<G: 'static> Seeking<G> {
    /// For any game. Each step back starts a new one, and plays the recording from its beginning.
    /// The old game is dropped without its exit hook.
    pub fn from_start(new_game: impl FnMut() -> G + 'static) -> Self {
        Self { new_game: Box::new(new_game), copies: None }
    }

    /// Keeps up to 592 copies of the game, and plays on from the nearest. A clone must share nothing
    /// that the game changes, as through an `Rc`. What it has on the heap cannot be seen from here, so
    /// a game with more than some 100 kB of that should call [`within`](Self::within).
    ///
    /// No copy is made while a job is under way, or a task's closure captures a value. Those parts
    /// of a recording take longer to reach.
    pub fn by_cloning(game: &G) -> Self
    where
        G: Clone,
    {
        let unstarted = game.clone();
        let copies = Copies { clone: G::clone, max_bytes: DEFAULT_BYTES, heap_bytes_of: |_| 0 };
        Self { new_game: Box::new(move || unstarted.clone()), copies: Some(copies) }
    }

    /// Bounds the memory of the copies, which is otherwise 60 MiB. `heap_bytes_of` says what a game
    /// has in its vectors and boxes, since that cannot be seen from outside.
    pub fn within(self, bytes: usize, heap_bytes_of: fn(&G) -> usize) -> Self {
        let copies = self.copies.map(|copies| Copies { max_bytes: bytes, heap_bytes_of, ..copies });
        Self { copies, ..self }
    }
}

impl<G> fmt::Debug for Seeking<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Seeking").field("clones", &self.copies.is_some()).finish_non_exhaustive()
    }
}
