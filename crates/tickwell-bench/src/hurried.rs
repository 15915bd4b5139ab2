//! A clock for timing the loop's own work, on which nothing waits.

use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;

use tickwell::host::{Loop, Wake};
use tickwell::{Clock, Game, RealInstant, SystemClock};

/// Reads the real clock, to pay what that costs, but tells a time that jumps to each deadline. So
/// every frame is an ordinary one, with its one tick.
#[derive(Clone, Default)]
pub struct Hurried {
    clock: SystemClock,
    time: Rc<Cell<RealInstant>>,
}

impl Hurried {
    pub fn run_next_frame<G: Game>(&self, game: &mut Loop<G>) {
        if let Wake::At(deadline) = game.next_frame() {
            self.time.set(deadline);
        }
        game.frame(|game, frame| _ = black_box((game, frame)));
    }
}

impl Clock for Hurried {
    fn now(&self) -> RealInstant {
        black_box(self.clock.now());
        self.time.replace(self.time.get() + std::time::Duration::from_nanos(30))
    }
}
