//! Asking for look-ahead, and the copy of a context that a guess runs on.

use super::effects::Effects;
use super::{Context, RecordedValues};

/// The most ticks of run-ahead.
const MAX_RUN_AHEAD: u32 = 16;

/// How to copy a game. The loop itself asks for no `Clone`.
pub(crate) struct Copier<G> {
    pub clone: fn(&G) -> G,
    pub clone_from: fn(&mut G, &G),
}

/// Look-ahead and run-ahead draw a guess: a copy of the game, on which the coming ticks have been run
/// with the input so far.
///
/// In a guess, [effects](Self::emit) are dropped and [`counts`](Self::counts) is false.
/// [`before_tick`](crate::Game::before_tick) does not run, nor do timers whose closures capture a
/// value. Guessing stops while it does not fit the frames, and the [`Report`](crate::Report) says so.
impl<G: Clone> Context<G> {
    /// Draws the present moment, and not the one a tick ago, at any frame rate.
    ///
    /// So that movement which has been shown is not taken back, the release of a key or of a
    /// gamepad's button then reaches the tick after its own. That is recorded, so a recording replays
    /// alike with this on or off. Where every frame has whole ticks, nothing is guessed or delayed.
    pub fn set_look_ahead(&mut self, on: bool) {
        self.state.pacing.look_ahead = on;
        self.allow_copies();
    }

    /// Draws this many ticks further ahead, up to 16, as if what is held stayed held. An emulator hides
    /// the emulated game's own delay that way. More than that delay shows moves that are then taken back.
    pub fn set_run_ahead(&mut self, ticks: u32) {
        self.state.pacing.run_ahead = ticks.min(MAX_RUN_AHEAD);
        self.allow_copies();
    }

    fn allow_copies(&mut self) {
        self.copier = Some(Copier { clone: G::clone, clone_from: G::clone_from });
    }
}

impl<G> Context<G> {
    /// A context for guesses. Fill it with [`copy_from`](Self::copy_from).
    pub(crate) fn for_guesses(&self) -> Self {
        let mut copy = Self::new(&self.game_name, self.state.clone(), RecordedValues::LIVE);
        copy.effects = Effects::of_guess();
        copy
    }

    /// Takes over all that the ticks of `real` depend on.
    pub(crate) fn copy_from(&mut self, real: &Self) {
        self.state.clone_from(&real.state);
        self.scheduler.copy_from(&real.scheduler);
        self.began_as_replay = real.began_as_replay;
        self.values = RecordedValues::LIVE;
        self.failure = None;
    }
}
