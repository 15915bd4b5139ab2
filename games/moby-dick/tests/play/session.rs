//! Moby Dick on a `Harness`, with the openings and moves that many tests share.

use std::path::Path;
use std::time::Duration;

use moby_dick::rules::{Cell, Voyage};
use moby_dick::{Choice, MobyDick, Screen, Storage, Weather};
use tickwell::{Button, GameInstant, Harness, Key, MouseButton, Random, Settings, Vec2};

pub struct Session {
    pub game: Harness<MobyDick>,
}

/// A game whose ship lies next to the whale.
pub fn about_to_win() -> MobyDick {
    let ship = Cell::new(5, 5);
    let whale = Cell::new(6, 5);
    MobyDick::for_player().starting_with(Voyage::between(
        ship,
        whale,
        GameInstant::ZERO,
        &mut Random::new(1),
    ))
}

impl Session {
    pub fn new(game: MobyDick, settings: Settings) -> Self {
        Self { game: Harness::with_settings(game, settings) }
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

    /// At the title, once what `folder` holds has been loaded.
    pub fn keeping_files_in(folder: &Path) -> Self {
        let game = MobyDick::for_player().with_storage(Storage::at(folder));
        let mut play = Self::new(game, MobyDick::settings());
        play.wait(200);
        play
    }

    /// At the title, in a later run that finds this quick-save.
    pub fn with_quick_save(save: &[u8]) -> Self {
        let saves = [("quick.save".into(), save.into())];
        let game = Harness::with_saves(MobyDick::for_player(), MobyDick::settings(), saves);
        let mut play = Self { game };
        play.wait(200);
        play
    }

    /// A voyage that has just been won, with the left arrow still down.
    pub fn just_won() -> Self {
        let mut play = Self::new(about_to_win(), MobyDick::settings());
        play.win();
        play
    }

    /// Wins the voyage of [`about_to_win`].
    pub fn win(&mut self) {
        self.tap(Key::ArrowRight);
        self.tap(Key::ArrowRight);
        self.wait(300);
        self.press(Key::ArrowLeft);
        self.wait(200);
        assert!(self.voyage().outcome().is_some_and(|outcome| outcome.won));
    }

    /// Taps each, and lets a few frames pass after it.
    pub fn keys(&mut self, buttons: &[impl Into<Button> + Copy]) {
        for &button in buttons {
            self.game.tap(button);
            self.wait(100);
        }
    }

    pub fn point(&mut self, at: Vec2) {
        self.game.move_mouse(at.x, at.y);
    }

    /// Clicks on a button of the screen on top.
    pub fn choose(&mut self, choice: Choice) {
        let button = self.game.game().buttons().into_iter().find(|it| it.choice == choice);
        self.point(
            button.unwrap_or_else(|| panic!("no {choice:?} on {:?}", self.screen())).area.centre(),
        );
        self.keys(&[MouseButton::Left]);
    }

    pub fn write(&mut self, text: &str) {
        self.game.type_text(text);
        self.wait(50);
    }

    pub fn screen(&self) -> Screen {
        self.game.game().screen()
    }

    pub fn notices(&self) -> String {
        self.game.game().notices().join("\n")
    }

    pub fn wait(&mut self, millis: u64) {
        self.game.advance(Duration::from_millis(millis));
    }

    /// Lets real time pass, and shows `look` the voyage before and after each frame.
    pub fn watch(&mut self, millis: u64, mut look: impl FnMut(&Voyage, &Voyage)) {
        let mut before = self.game.game().voyage().cloned();
        for _ in 0..millis {
            let frames = self.game.report().frames;
            self.wait(1);
            if self.game.report().frames > frames {
                let after = self.game.game().voyage().cloned();
                before.iter().zip(&after).for_each(|(before, after)| look(before, after));
                before = after;
            }
        }
    }

    /// Sends a message, as the cloud's thread would.
    pub fn send(&mut self, weather: Weather) {
        self.game.send(&weather);
    }

    /// Ends the run, and checks that `fresh` replays it tick for tick.
    pub fn assert_replays_on(self, fresh: MobyDick) {
        let (played, recording) = self.game.finish();
        let replayed = Harness::replay(fresh, &recording).unwrap();
        assert_eq!(replayed.voyage(), played.voyage());
        let menus = |game: &MobyDick| {
            let kept = (game.bindings().clone(), game.best_times().clone(), game.priorities());
            (game.screen(), game.notices().to_vec(), kept)
        };
        assert_eq!(menus(&replayed), menus(&played));
    }

    pub fn press(&mut self, key: Key) {
        self.game.press(key);
    }

    pub fn release(&mut self, key: Key) {
        self.game.release(key);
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
        self.game.has_ended()
    }
}
