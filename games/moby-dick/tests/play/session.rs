//! A game on a manual clock, with a keyboard to press.

use std::time::Duration;

use moby_dick::rules::{Cell, Voyage};
use moby_dick::{MobyDick, Weather};
use tickwell::{
    Clock, Envelope, Event, GameInstant, Key, Loop, ManualClock, Random, Settings, Wake,
};

pub struct Session {
    pub game: Loop<MobyDick>,
    clock: ManualClock,
}

impl Session {
    pub fn new(game: MobyDick, settings: Settings) -> Self {
        let clock = ManualClock::new();
        let mut game = Loop::record(game, clock.clone(), settings).unwrap();
        game.frame(|_, _| {});
        Self { game, clock }
    }

    pub fn at_title() -> Self {
        Self::new(MobyDick::for_player(), MobyDick::settings())
    }

    /// A voyage that has just begun. The whale's first move comes after 500 ms.
    pub fn between(ship: Cell, whale: Cell, settings: Settings) -> Self {
        let voyage = Voyage::between(ship, whale, GameInstant::ZERO, &mut Random::new(1));
        Self::new(MobyDick::for_player().starting_with(voyage), settings)
    }

    /// The ship in column 5 and row 5, with the whale far away.
    pub fn in_open_water() -> Self {
        Self::between(Cell::new(5, 5), Cell::new(17, 0), MobyDick::settings())
    }

    pub fn wait(&mut self, millis: u64) {
        self.watch(millis, |_, _| {});
    }

    /// Lets real time pass, and shows `look` the voyage before and after each frame.
    pub fn watch(&mut self, millis: u64, mut look: impl FnMut(&Voyage, &Voyage)) {
        let end = self.clock.now() + Duration::from_millis(millis);
        while let Wake::At(deadline) = self.game.next_frame()
            && deadline <= end
        {
            let before = self.game.game().voyage().cloned();
            while self.game.run_slice() {}
            self.clock.set(deadline.max(self.clock.now()));
            self.game.frame(|_, _| {});
            if let (Some(before), Some(after)) = (before, self.game.game().voyage()) {
                look(&before, after);
            }
        }
        self.clock.set(end);
    }

    /// Does what the cloud's thread would.
    pub fn send(&mut self, weather: Weather) {
        self.game.message_at(self.clock.now(), Envelope::new(&weather).unwrap()).unwrap();
    }

    /// Ends the run, and checks that `fresh` replays it tick for tick.
    pub fn assert_replays_on(self, fresh: MobyDick) {
        let played = self.game.finish();
        let mut replay = Loop::replay(fresh, ManualClock::new(), played.journal.unwrap()).unwrap();
        while replay.next_frame() != Wake::Never {
            replay.frame(|_, _| {});
        }
        let replayed = replay.finish();
        assert!(replayed.failure.is_none(), "{:?}", replayed.failure);
        assert_eq!(replayed.game.voyage(), played.game.voyage());
    }

    pub fn press(&mut self, key: Key) {
        self.game.event(Event::press(key));
    }

    pub fn release(&mut self, key: Key) {
        self.game.event(Event::release(key));
    }

    /// A press that lasts for a millisecond.
    pub fn tap(&mut self, key: Key) {
        self.press(key);
        self.wait(1);
        self.release(key);
    }

    pub fn voyage(&self) -> &Voyage {
        self.game.game().voyage().expect("the ship has sailed")
    }

    /// The ship's column and row.
    pub fn ship(&self) -> (i32, i32) {
        let Cell { column, row } = self.voyage().ship().cell;
        (column, row)
    }

    pub fn has_ended(&self) -> bool {
        self.game.next_frame() == Wake::Never
    }
}
