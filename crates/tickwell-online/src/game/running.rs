//! The game of a match, with the way to its players.

use tickwell::host::{Envelope, Rollback};
use tickwell::{Failure, Fields, Game};

use crate::controls::{Controls, MatchInput};
use crate::play::Ticks;
use crate::players::Players;

pub(super) type PlayersOf<G, A> = fn(&mut G) -> &mut Players<A>;

pub(super) struct Running<G: Game, A> {
    pub rollback: Rollback<G>,
    pub players_of: PlayersOf<G, A>,
    /// After the last confirmed tick.
    pub checksum: u64,
}

impl<G: Game, A> Running<G, A> {
    pub fn players(&mut self) -> &mut Players<A> {
        (self.players_of)(self.rollback.game_mut())
    }

    /// Whether the state changes when the players do.
    pub fn has_players_in_state(&mut self) -> bool {
        let mut flip = || {
            self.players().is_in_match ^= true;
            self.rollback.state_checksum()
        };
        flip() != flip()
    }

    /// Calls `act` while the game lacks what is this machine's own. No tick can then depend on that, and
    /// no rollback undoes a change to it.
    pub fn without_local<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let local = std::mem::take(&mut self.players().local);
        let outcome = act(self);
        self.players().local = local;
        outcome
    }
}

impl<G: Game, A> Ticks for Running<G, A> {
    fn ticks(&self) -> u64 {
        self.rollback.ticks()
    }

    fn confirmed_ticks(&self) -> u64 {
        self.rollback.confirmed_ticks()
    }

    fn has_exited(&self) -> bool {
        self.rollback.has_exited()
    }

    fn tick(&mut self, input: Option<&[Controls]>) -> Result<(), Failure> {
        let input = input.map(|it| Envelope::new(&MatchInput(it.into()))).transpose()?;
        self.rollback.tick(input)
    }

    fn wait(&mut self) {
        self.rollback.wait();
    }

    fn roll_back(&mut self, tick: u64) -> Result<(), Failure> {
        self.rollback.roll_back(tick)?;
        // The copy of the start was made with this machine's own part in it.
        self.players().local = Default::default();
        Ok(())
    }

    fn confirm(&mut self) -> Result<u64, Failure> {
        self.checksum = self.rollback.confirm()?;
        Ok(self.checksum)
    }

    fn fields_after(&mut self, tick: u64) -> Option<Fields> {
        self.rollback.fields_after(tick)
    }

    fn forget_before(&mut self, tick: u64) {
        self.rollback.forget_before(tick);
    }
}
