//! Steers game time after an outside clock, such as a sound card's.

use alloc::boxed::Box;

use crate::time::{Clock, GameInstant};

/// The largest difference that is made up, in nanoseconds. A larger one means that one of the two
/// clocks has stalled.
const MAX_DRIFT: i64 = 250_000_000;

pub(crate) struct ClockFollower {
    clock: Box<dyn Clock>,
    /// The difference between the clocks that is to be kept.
    offset: Option<i64>,
    /// How far game time has lately been behind. Averaging hides the jumps of the outside clock.
    behind: i64,
}

impl ClockFollower {
    pub fn new(clock: Box<dyn Clock>) -> Self {
        Self { clock, offset: None, behind: 0 }
    }

    /// The nanoseconds for game time to gain in the next frame. `game` is `None` while it is paused
    /// or scaled, after which the clocks are compared afresh.
    pub fn steer(&mut self, game: Option<GameInstant>) -> Option<i64> {
        let Some(game) = game else {
            self.offset = None;
            return None;
        };
        let difference = self.clock.now().as_nanos().wrapping_sub(game.as_nanos()) as i64;
        match self.offset.map(|offset| difference.wrapping_sub(offset)) {
            Some(behind) if (-MAX_DRIFT..MAX_DRIFT).contains(&behind) => {
                self.behind += (behind - self.behind) / 16
            }
            _ => {
                self.offset = Some(difference);
                self.behind = 0;
            }
        }
        Some(self.behind / 64)
    }
}
