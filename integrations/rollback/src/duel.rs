//! The game: two players on a line drop bombs. Its timers are data, so a snapshot holds them.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::{Context, Failure, Game, Pad, Schedule, State, Tick, Timers};

use crate::BUTTONS;

const FUSE: Duration = Duration::from_millis(100);

/// The state of a duel. A clone shares nothing with the original, so it can serve as a snapshot.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Duel {
    positions: [i32; 2],
    /// Each player's damage, less what has healed.
    pub wounds: [i32; 2],
    /// How many bombs have gone off.
    pub blasts: u32,
    timers: Timers<TimerEvent>,
}

#[derive(Clone, Serialize, Deserialize)]
enum TimerEvent {
    Blast { position: i32 },
    Healing,
}

impl Game for Duel {
    /// The checksums that GGRS compares follow from this.
    const STATE: State<Self> = State::whole();

    fn start(&mut self, _: &mut Context<Self>) -> Result<(), Failure> {
        self.timers.add(Schedule::every(Duration::from_millis(250))?, TimerEvent::Healing);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.timers.advance_to(tick.now());
        while let Some(firing) = self.timers.pop() {
            match firing.payload {
                TimerEvent::Blast { position } => self.blast(position, tick.random().range(1..=6)),
                TimerEvent::Healing => self.wounds = self.wounds.map(|wounds| (wounds - 1).max(0)),
            }
        }
        for (position, player) in self.positions.iter_mut().zip(0..) {
            let [left, right, bomb] = BUTTONS.map(|button| Pad(player).button(button));
            *position = (*position + tick.input().axis(left, right) as i32).clamp(-20, 20);
            if tick.input().pressed(bomb) {
                self.timers.add(Schedule::after(FUSE), TimerEvent::Blast { position: *position });
            }
        }
    }
}

impl Duel {
    fn blast(&mut self, position: i32, force: i32) {
        self.blasts += 1;
        for (player, wounds) in self.positions.iter().zip(&mut self.wounds) {
            *wounds += (force - (player - position).abs()).max(0);
        }
    }
}
