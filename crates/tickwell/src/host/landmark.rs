//! Tells whether a new build under `tickwell watch` has come back to where the last one was.

use serde::{Deserialize, Serialize};
use tickwell_core::Game;
use tickwell_core::host::Loop;

/// Where a game stands.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Landmark {
    /// How many ticks the run has had.
    ticks: u64,
    /// The game's own number for the last of them.
    number: u64,
    /// The run's tick by which a load or a rewind last took the game to another moment.
    last_jump: Option<u64>,
    checksum: Option<u64>,
}

impl Landmark {
    pub fn of<G: Game>(game: &Loop<G>) -> Self {
        Self { ticks: game.report().ticks, number: game.tick_number(), ..Self::default() }
    }

    /// Takes the game's checksum too, which costs too much for every frame.
    pub fn with_checksum<G: Game>(self, game: &mut Loop<G>) -> Self {
        Self { checksum: game.checksum(), ..self }
    }

    /// Moves on to where a live game stands after one more frame.
    pub fn follow(&mut self, now: Self) {
        // The game's number stands still in a hit-stop, but only a jump takes it back or ahead.
        let steady = self.number..=self.number.saturating_add(now.ticks.saturating_sub(self.ticks));
        let last_jump = if steady.contains(&now.number) { self.last_jump } else { Some(now.ticks) };
        *self = Self { last_jump, ..now };
    }

    /// Says where a build has landed, given where the last one `was`, if that is known.
    pub fn arrive(&mut self, was: Option<Self>) -> String {
        let Self { ticks, number, .. } = *self;
        let back = format!("Back at tick {ticks}.");
        let Some(was) = was.filter(|was| was.ticks == ticks) else { return back };
        if was.number == number {
            self.last_jump = was.last_jump;
            let differs = self.checksum.zip(was.checksum).is_some_and(|(now, then)| now != then);
            let note = "\nThe game's state is not the same as before: this build has other fields, \
                        or plays the same input differently.";
            return if differs { back + note } else { back };
        }
        let cause = match was.last_jump {
            Some(tick) => format!(
                "The likely cause is the load or rewind at tick {tick} of the run: a build may be \
                 unable to load a save that an earlier one wrote, as after a change to the state's \
                 fields."
            ),
            None => "A load, a rewind or a hit-stop has not gone as before.".into(),
        };
        format!(
            "This build has landed somewhere else: after all {ticks} ticks of your input, the game \
             is at its tick {number}, and it was at {}. {cause}",
            was.number
        )
    }
}
