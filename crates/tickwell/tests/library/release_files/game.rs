//! The random game's hooks: every way in which it saves, loads, goes back and rewinds.

pub mod world;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::Harness;
use tickwell::prelude::*;

use self::world::{Gift, World, bindings};

const QUICK_SAVE: &str = "quick.save";

/// What the hooks change, but no load or rewind takes back. The stored files hold this type too.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Session {
    pub saves: u32,
    pub loads: u32,
    pub snapshots: u32,
    pub restores: u32,
    pub rewinds: u32,
    pub failures: u32,
    pub is_rebound: bool,
    /// The checksum of the world just after the latest load.
    pub loaded_world: Option<u64>,
}

#[derive(Clone)]
pub struct RandomGame {
    pub world: World,
    pub session: Session,
    /// The number of the sample, which chooses among the game's variants.
    seed: u64,
}

impl RandomGame {
    pub fn new(seed: u64) -> Self {
        Self { world: World::new(), session: Session::default(), seed }
    }

    /// Starts a new run that finds `save` as its quick-save.
    pub fn with_save(seed: u64, settings: Settings, save: &[u8]) -> Harness<Self> {
        Harness::with_saves(Self::new(seed), settings, [(QUICK_SAVE.into(), save.into())])
    }

    fn save(&mut self, cx: &mut Context<Self>) {
        cx.save(QUICK_SAVE).then(|game, _, outcome| match outcome {
            Ok(()) => game.session.saves += 1,
            Err(_) => game.session.failures += 1,
        });
    }

    fn load(&mut self, name: &str, cx: &mut Context<Self>) {
        cx.load_save(name).then(|game, cx, outcome| match outcome {
            Ok(()) => game.after_load(cx),
            Err(_) => game.session.failures += 1,
        });
    }

    fn after_load(&mut self, cx: &mut Context<Self>) {
        // Only a load puts the player's bindings back. In the recorded runs, a restore or a rewind
        // brought along the bindings of its own moment.
        self.world.actions.bindings = bindings(self.session.is_rebound);
        self.session.loads += 1;
        self.session.loaded_world = tickwell::checksum(&self.world);
        cx.post(&Gift(self.session.loads)).unwrap();
        if self.seed.is_multiple_of(5) {
            cx.clear_history();
        }
    }

    fn snapshot(&mut self, cx: &mut Context<Self>) {
        cx.snapshot("checkpoint").then(|game, _, outcome| match outcome {
            Ok(()) => game.session.snapshots += 1,
            Err(_) => game.session.failures += 1,
        });
    }

    fn restore(&mut self, cx: &mut Context<Self>) {
        cx.restore("checkpoint").then(|game, _, outcome| match outcome {
            Ok(()) => game.session.restores += 1,
            Err(_) => game.session.failures += 1,
        });
    }

    fn rebind(&mut self) {
        self.session.is_rebound ^= true;
        self.world.actions.bindings = bindings(self.session.is_rebound);
    }
}

impl Game for RandomGame {
    const STATE: State<Self> = State::part(&|game: &mut Self| &mut game.world)
        .session(&|game| &mut game.session)
        .history(Duration::from_secs(2))
        .upgrade(|game, old| {
            (game.world, game.session) = old.read()?;
            Ok(())
        });

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_look_ahead(self.seed % 2 == 1);
        cx.set_run_ahead(if self.seed % 7 == 6 { 2 } else { 0 });
        self.world.start(cx);
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        let is = |key| *event == Event::press(key);
        match () {
            () if is(Key::KeyP) && cx.is_paused() => cx.resume(),
            () if is(Key::KeyP) => cx.pause(),
            () if is(Key::Escape) => self.world.toggle_menu(cx),
            () if is(Key::Tab) => self.rebind(),
            () if is(Key::Digit1) => self.load(QUICK_SAVE, cx),
            () if is(Key::Digit2) => self.snapshot(cx),
            () if is(Key::Digit3) => self.restore(cx),
            () => return false,
        }
        true
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        let rewinds = input.held(Key::KeyR);
        self.session.rewinds += u32::from(rewinds);
        if input.pressed(Key::KeyX) {
            cx.clear_history();
        }
        if input.pressed(Key::KeyS) {
            self.save(cx);
        }
        if input.pressed(Key::KeyL) {
            self.load(QUICK_SAVE, cx);
        }
        if input.pressed(Key::KeyM) {
            self.load("missing.save", cx);
        }
        if input.pressed(Key::KeyC) {
            self.snapshot(cx);
        }
        if input.pressed(Key::KeyV) {
            self.restore(cx);
        }
        if rewinds {
            cx.rewind();
        }
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.world.tick(tick);
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        let input = frame.input();
        if input.pressed(Key::Digit4) {
            self.load(QUICK_SAVE, frame);
        } else if input.pressed(Key::Digit5) {
            self.snapshot(frame);
        } else if input.pressed(Key::Digit6) {
            self.restore(frame);
        }
    }

    fn checksum(&self) -> Option<u64> {
        let Self { world, session, .. } = self;
        match self.seed % 4 {
            0 | 1 => tickwell::checksum(&(world, session)),
            // Outside the world these two have no `with` mark, so they are summed in their short form.
            _ => tickwell::checksum(&(world, session, &world.fuses, &world.screens)),
        }
    }

    fn name(&self) -> &str {
        "Random game"
    }
}
