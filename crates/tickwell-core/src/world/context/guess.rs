//! Asking for look-ahead, and the copy of a context that a guess runs on.

use super::effects::Effects;
use super::{Action, Context, RecordedValues};
use crate::settings::MAX_RUN_AHEAD;
use crate::state::Cloner;

/// How look-ahead copies a game.
pub(crate) enum Copier<G> {
    Cloner(Cloner<G>),
    /// The one game is given the guessed state, and then its own again.
    Declaration,
}

impl<G> Clone for Copier<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Copier<G> {}

/// Look-ahead and run-ahead draw a guess: a copy of the game, on which the coming ticks have been run
/// with the input so far.
///
/// In a guess, [effects](Self::emit) are dropped and [`counts`](Self::counts) is false.
/// [`before_tick`](crate::Game::before_tick) does not run, nor do timers with a closure
/// that captures a value. A clone must share nothing that ticks change, as through an
/// `Rc` or a channel. If a guess is seen to change the real game's declared state, the loop undoes that,
/// warns, and guesses no more. It also warns and stops if the game's own
/// [`checksum`](crate::Game::checksum) has changed. A debug build checks every guess. So does a release build,
/// unless the game has its own checksum or over 64 KiB of state. It then checks the first guesses, and later only some.
/// Guessing also stops while it makes frames late, and the [`Report`](crate::Report) says so.
impl<G: Clone> Context<G> {
    /// Draws the present moment, and not the one a tick ago, at any frame rate. It is
    /// [on by default](crate::Settings::look_ahead) in a game that has declared its state. The run is
    /// the same with it on and with it off, unless the [delivery](crate::Settings::delivery) is `NextTick`.
    ///
    /// A release would take back movement that has been shown, so it
    /// [waits for the next tick](crate::Settings::prompt_releases), also while look-ahead is off. In a
    /// game that declares no state, that rule begins with the first call of this.
    ///
    /// A press can still correct the picture by up to one tick's movement, as when it turns the
    /// player round. A prediction that calls `recorded` or fails is not drawn, and after a few
    /// such ticks in a row look-ahead rests for 600 ticks. A replay is drawn with none.
    pub fn set_look_ahead(&mut self, on: bool) {
        self.state.pacing.look_ahead = on;
        self.switches_look_ahead = true;
        self.allow_copies();
    }

    /// Draws this many ticks further ahead, up to 16, as if what is held stayed held. An emulator hides
    /// the emulated game's own delay that way. More than that delay shows moves that are then taken back.
    /// A pause shows the real state.
    pub fn set_run_ahead(&mut self, ticks: u32) {
        self.state.pacing.run_ahead = ticks.min(MAX_RUN_AHEAD);
        self.allow_copies();
    }

    fn allow_copies(&mut self) {
        self.copier = Some(Copier::Cloner(Cloner::new()));
    }
}

impl<G> Context<G> {
    /// A context for guesses. Fill it with [`copy_from`](Self::copy_from).
    pub(crate) fn for_guesses(&self) -> Self {
        let mut copy = Self::new(&self.game_name, self.state.clone(), RecordedValues::LIVE);
        copy.effects = Effects::of_guess();
        copy
    }

    /// Whether a hook has asked to go to another moment.
    pub(crate) fn asks_for_jump(&self) -> bool {
        let jumps = |action: &Action| {
            matches!(action, Action::Load(_) | Action::Restore(_) | Action::Rewind)
        };
        self.requests.iter().any(|request| jumps(&request.action))
    }

    /// Takes over all that the ticks of `real` depend on.
    pub(crate) fn copy_from(&mut self, real: &Self) {
        self.state.clone_from(&real.state);
        self.scheduler.copy_from(&real.scheduler);
        self.began_as_replay = real.began_as_replay;
        self.crash_journal.clone_from(&real.crash_journal);
        self.failure = None;
        self.requests.clear();
    }
}
