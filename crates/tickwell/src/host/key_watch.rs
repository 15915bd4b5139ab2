//! Watches for a key that the host itself acts on. The game sees that key too.

use std::cell::Cell;
use std::rc::Rc;

use tickwell_core::host::{Loop, Tracer};
use tickwell_core::{Event, Game, Key, RealInstant};

pub(super) struct KeyWatch {
    is_pressed: Rc<Cell<bool>>,
    /// Whether the game was live when it was last asked.
    was_live: bool,
}

struct Listener(Event, Rc<Cell<bool>>);

impl Tracer for Listener {
    fn input(&mut self, event: &Event, _: RealInstant) {
        self.1.set(self.1.get() || *event == self.0);
    }
}

impl KeyWatch {
    pub fn new<G: Game>(key: Key, game: &mut Loop<G>) -> Self {
        let is_pressed = Rc::default();
        game.trace(Listener(Event::press(key), Rc::clone(&is_pressed)));
        Self { is_pressed, was_live: game.playback().is_none() }
    }

    /// Whether the player has pressed it since the last call. A replayed press does not count.
    pub fn take_press<G: Game>(&mut self, game: &Loop<G>) -> bool {
        let was_live = std::mem::replace(&mut self.was_live, game.playback().is_none());
        self.is_pressed.take() && was_live
    }
}
