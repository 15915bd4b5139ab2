//! Writes the game's checksum after each tick to its recording, or compares it in a replay.

use super::{Game, Outside, World};
use crate::replay::{Derived, Diverged, End, Scheme, Task, TickSum};
use crate::state::{Fields, Spacing, StateSum, checksum};

/// Checking may take half the share of the time that the history may.
const COST_FACTOR: u32 = 2;

impl<G: Game> World<G> {
    /// The game's own checksum, or else that of its declared state.
    pub fn checksum(&mut self) -> Option<u64> {
        self.game.checksum().or_else(|| Some(self.sum_state()?.total))
    }

    pub fn fields(&mut self) -> Option<Fields> {
        G::STATE.fields(&mut self.game)
    }

    /// The end of a run that finishes here, with a checksum in each scheme that the game has.
    pub fn end(&mut self) -> End {
        let state = self.sum_state().map(|sum| sum.total);
        let derived = Derived { state, random: Some(self.random_checksum()) };
        End::Finished { ticks: self.cx.state.ticks(), checksum: self.game.checksum(), derived }
    }

    /// Runs after the frame's `nth` tick.
    #[inline]
    pub(super) fn check_tick(&mut self, nth: usize, outside: &mut Outside) {
        if let Some(task) =
            outside.door.checksum_task(nth).filter(|_| !self.store.gaps.was_missed())
        {
            self.do_checksum_task(task, nth, outside);
        }
    }

    fn do_checksum_task(
        &mut self,
        task: Task,
        nth: usize,
        Outside { door, meter, .. }: &mut Outside,
    ) {
        match task {
            Task::Log => {
                let sum = meter.charge_checksum(|| self.checksum());
                door.log_checksum(sum, || self.fields());
            }
            Task::Write => {
                let sum = meter.charge_checksum(|| {
                    self.tick_sum(Scheme::Own).or_else(|| self.state_sum_if_due())
                });
                sum.or_else(|| self.new_random_sum())
                    .into_iter()
                    .for_each(|sum| door.write_checksum(nth, sum));
            }
            Task::Compare(recorded) => {
                let is_of_game = recorded.scheme != Scheme::Random;
                let mut sum = || self.tick_sum(recorded.scheme);
                let Some(sum) = (if is_of_game { meter.charge_checksum(sum) } else { sum() })
                else {
                    return;
                };
                meter.report.compared_ticks += u64::from(is_of_game);
                // A new recording of the replay gets the checksums of the game as it is now.
                door.write_checksum(nth, sum);
                if sum.sum != recorded.sum && door.minds_divergence() {
                    let state =
                        (recorded.scheme == Scheme::State).then(|| self.sum_state()).flatten();
                    let field = state.and_then(|state| state.differing_field(recorded.digest));
                    let diverged = Diverged { tick: self.cx.state.ticks(), field };
                    door.note_divergence(diverged).into_iter().for_each(|it| self.cx.fail(it));
                }
            }
        }
    }

    /// It is `None` if the game has no checksum in this scheme.
    fn tick_sum(&mut self, scheme: Scheme) -> Option<TickSum> {
        let (checksum, digest) = match scheme {
            Scheme::Own => (self.game.checksum()?, 0),
            Scheme::State => self.sum_state().map(|sum| (sum.total, sum.digest()))?,
            Scheme::Random => (self.random_checksum(), 0),
        };
        Some(TickSum::new(scheme, checksum, digest))
    }

    /// A large state is summed only every few ticks.
    fn state_sum_if_due(&mut self) -> Option<TickSum> {
        if !Self::HAS_STATE || !self.store.sums.is_due() {
            return None;
        }
        let sum = self.tick_sum(Scheme::State);
        let period = self.cx.tick_rate().period();
        self.store.sums = Spacing::after(self.store.buffer.cost() * COST_FACTOR, period);
        sum
    }

    /// For a game with no state, the checksum of its random numbers, if it has drawn any since the last.
    fn new_random_sum(&mut self) -> Option<TickSum> {
        let sum = (!Self::HAS_STATE).then(|| self.tick_sum(Scheme::Random))??;
        (self.last_random_sum.replace(sum) != Some(sum)).then_some(sum)
    }

    fn random_checksum(&self) -> u64 {
        checksum(&self.cx.state.randoms).unwrap_or_default()
    }

    fn sum_state(&mut self) -> Option<StateSum<'_>> {
        G::STATE.declared(&self.game).ok()?.encode(&mut self.game, &mut self.store.buffer).ok()?;
        StateSum::of(&self.store.buffer.bytes).ok()
    }
}
