//! The random game's hooks: every way in which it saves, loads, goes back and rewinds.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{Harness, History, SaveFile, Seeking, Snapshot};

use super::world::{Gift, World, bindings};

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
    folder: PathBuf,
    history: History<World>,
    checkpoint: Option<Snapshot<World>>,
}

impl RandomGame {
    pub fn new(seed: u64) -> Self {
        Self {
            world: World::new(),
            session: Session::default(),
            seed,
            folder: PathBuf::new(),
            history: History::new(Duration::from_secs(2)),
            checkpoint: None,
        }
    }

    /// Starts a new run that finds `save` as its quick-save. It may use the empty `folder` for that.
    pub fn with_save(seed: u64, settings: Settings, save: &[u8], folder: &Path) -> Harness<Self> {
        fs::write(folder.join(QUICK_SAVE), save).unwrap();
        Harness::with_settings(Self { folder: folder.into(), ..Self::new(seed) }, settings)
    }

    fn save(&mut self, cx: &mut Context<Self>) {
        match SaveFile::new(self.folder.join(QUICK_SAVE), 1).save(cx, &self.world) {
            Ok(()) => self.session.saves += 1,
            Err(_) => self.session.failures += 1,
        }
    }

    fn load(&mut self, name: &str, cx: &mut Context<Self>) {
        match SaveFile::new(self.folder.join(name), 1).load(cx).map(|world| self.world = world) {
            Ok(()) => self.after_load(cx),
            Err(_) => self.session.failures += 1,
        }
    }

    fn after_load(&mut self, cx: &mut Context<Self>) {
        // Only a load puts the player's bindings back. In the recorded runs, a restore or a rewind
        // brought along the bindings of its own moment.
        self.world.actions.bindings = bindings(self.session.is_rebound);
        self.session.loads += 1;
        self.session.loaded_world = tickwell::checksum(&self.world);
        cx.post(&Gift(self.session.loads)).unwrap();
        if self.seed.is_multiple_of(5) {
            self.history.clear();
        }
    }

    fn snapshot(&mut self, cx: &mut Context<Self>) {
        match cx.snapshot(&self.world).map(|snapshot| self.checkpoint = Some(snapshot)) {
            Ok(()) => self.session.snapshots += 1,
            Err(_) => self.session.failures += 1,
        }
    }

    /// Having no checkpoint counts as a failure.
    fn restore(&mut self, cx: &mut Context<Self>) {
        let world = self.checkpoint.as_ref().and_then(|checkpoint| cx.restore(checkpoint).ok());
        match world.map(|world| self.world = world) {
            Some(()) => self.session.restores += 1,
            None => self.session.failures += 1,
        }
    }

    fn rebind(&mut self) {
        self.session.is_rebound ^= true;
        self.world.actions.bindings = bindings(self.session.is_rebound);
    }
}

impl Game for RandomGame {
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
            self.history.clear();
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
        match rewinds {
            true => self.history.rewind(&mut self.world, cx)?,
            false => self.history.record(&self.world, cx)?,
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

    fn seeking(&self) -> Option<Seeking<Self>> {
        Some(Seeking::by_cloning(self))
    }

    fn save_state(&self) -> Option<Vec<u8>> {
        serde_json::to_vec(&(&self.world, &self.session)).ok()
    }

    fn load_state(&mut self, state: &[u8]) -> Result<(), Failure> {
        (self.world, self.session) = serde_json::from_slice(state)?;
        Ok(())
    }

    fn name(&self) -> &str {
        "Random game"
    }
}
