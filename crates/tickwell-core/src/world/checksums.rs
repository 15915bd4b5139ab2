//! Writes the game's checksum after each tick to its recording, or compares it in a replay.

use alloc::string::String;

use super::{Game, Outside, World};
use crate::replay::{Diverged, Scheme, Task, TickSum};
use crate::state::{Fields, Spacing, StateSum, checksum};

/// Checking may take half the share of the time that the history may.
const COST_FACTOR: u32 = 2;

impl Scheme {
    /// The scheme for a new recording of a game that has not started yet.
    pub(crate) fn of<G: Game>(game: &G) -> Self {
        match (game.checksum(), G::STATE.form) {
            (Some(_), _) => Self::Own,
            (None, Some(_)) => Self::State,
            (None, None) => Self::Random,
        }
    }
}

impl<G: Game> World<G> {
    /// The game's own checksum, or else that of its declared state.
    pub fn checksum(&mut self) -> Option<u64> {
        self.game.checksum().or_else(|| Some(self.sum_state()?.total))
    }

    pub fn fields(&mut self) -> Option<Fields> {
        G::STATE.fields(&mut self.game)
    }

    /// The checksum with which a recording in this `scheme` ends.
    pub fn last_checksum(&mut self, scheme: Scheme) -> Option<u64> {
        match scheme {
            Scheme::State => self.own_checksum(scheme).or_else(|| Some(self.sum_state()?.total)),
            Scheme::Own | Scheme::Random => self.own_checksum(scheme),
        }
    }

    /// A checksum of where the random numbers stand.
    pub fn random_checksum(&self) -> u64 {
        checksum(&self.cx.state.randoms).unwrap_or_default()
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
        let scheme = door.scheme();
        match task {
            Task::Log => {
                let sum = meter.charge_checksum(|| self.checksum());
                door.log_checksum(sum, || self.fields());
            }
            Task::Write => {
                let sum = meter.charge_checksum(|| self.tick_sum(scheme, true));
                let sum = sum.or_else(|| {
                    let sum = self.random_sum(scheme)?;
                    (self.last_random_sum.replace(sum) != Some(sum)).then_some(sum)
                });
                sum.into_iter().for_each(|sum| door.write_checksum(nth, sum));
            }
            Task::Compare(recorded) => {
                let sum = meter.charge_checksum(|| self.tick_sum(scheme, false));
                meter.report.compared_ticks += u64::from(sum.is_some());
                let Some(sum) = sum.or_else(|| self.random_sum(scheme)) else { return };
                // A new recording of the replay gets the checksums of the game as it is now.
                door.write_checksum(nth, sum);
                if sum.sum != recorded.sum && door.minds_divergence() {
                    let field = self.differing_field(scheme, recorded);
                    let diverged = Diverged { tick: self.cx.state.ticks(), field };
                    door.note_divergence(diverged).into_iter().for_each(|it| self.cx.fail(it));
                }
            }
        }
    }

    /// The checksum of the game's state. That of a large one `may_wait` for a later tick.
    fn tick_sum(&mut self, scheme: Scheme, may_wait: bool) -> Option<TickSum> {
        if let Some(own) = self.own_checksum(scheme) {
            return Some(TickSum::new(own, 0));
        }
        if scheme != Scheme::State || (may_wait && !self.store.sums.is_due()) {
            return None;
        }
        let sum = self.sum_state().map(|it| TickSum::new(it.total, it.digest()));
        let period = self.cx.tick_rate().period();
        self.store.sums = Spacing::after(self.store.buffer.cost() * COST_FACTOR, period);
        sum
    }

    /// A checksum that the game has gained since the recording was made does not count.
    fn own_checksum(&self, scheme: Scheme) -> Option<u64> {
        (scheme == Scheme::Own || self.scheme != Scheme::Own).then(|| self.game.checksum())?
    }

    fn random_sum(&self, scheme: Scheme) -> Option<TickSum> {
        (scheme == Scheme::Random).then(|| TickSum::new(self.random_checksum(), 0))
    }

    fn sum_state(&mut self) -> Option<StateSum<'_>> {
        G::STATE.form?.encode(&mut self.game, &mut self.store.buffer).ok()?;
        StateSum::of(&self.store.buffer.bytes).ok()
    }

    fn differing_field(&mut self, scheme: Scheme, recorded: TickSum) -> Option<String> {
        (scheme == Scheme::State).then(|| self.sum_state()?.differing_field(recorded.digest))?
    }
}
