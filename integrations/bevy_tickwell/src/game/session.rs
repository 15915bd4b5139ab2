//! What goes back in a seek: the declared state, and the plugin's own.

use std::time::Duration;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use tickwell::Failure;

use super::format_2::Format2;
use super::{BevyGame, LoopStatus, OptionalSystems};
use crate::clocks::SavedClocks;
use crate::devices::{Playback, SavedPads, WindowFacts, primary_window};
use crate::state::Snapshot;
use crate::steps::Feed;

#[derive(Default, Serialize, Deserialize)]
pub struct Session {
    pub feed: Feed,
    /// Whether the last step ran no system that reads the buttons, though it has some.
    pub ignores_buttons: bool,
    pub playback: Playback,
    pub dropped: Duration,
    /// It is there in the replay of a recording of that format.
    pub format_2: Option<Format2>,
    /// It is filled in only when the loop asks for the session.
    in_world: InWorld,
    /// Whether the loop has just decoded this, so that the world has yet to be given its part.
    #[serde(skip, default = "yes")]
    is_loaded: bool,
}

fn yes() -> bool {
    true
}

/// The part of the session that Bevy keeps.
#[derive(Clone, Default, Serialize, Deserialize)]
struct InWorld {
    clocks: Option<SavedClocks>,
    pads: SavedPads,
    window: Option<WindowFacts>,
    optional_runs: Vec<Duration>,
}

impl InWorld {
    fn of(world: &mut World) -> Self {
        let window = primary_window(world).map(|it| WindowFacts::of(&it));
        let optional_runs =
            world.get_resource().map(OptionalSystems::last_runs).unwrap_or_default();
        Self { clocks: SavedClocks::of(world), pads: SavedPads::of(world), window, optional_runs }
    }

    fn put(&self, world: &mut World) {
        self.clocks.iter().for_each(|clocks| clocks.put(world));
        self.pads.put(world);
        if let Some(mut optional) = world.get_resource_mut::<OptionalSystems>() {
            optional.set_last_runs(&self.optional_runs);
        }
        if let Some((facts, mut window)) = self.window.zip(primary_window(world)) {
            facts.put(&mut window);
        }
    }
}

/// `Startup` runs only once, and cannot be undone.
pub enum Startup {
    /// A crash recording that begins in the middle of a run has a state to go to after it.
    ToCome(Option<Snapshot>),
    /// A replay keeps how things stood after it, and goes back to that for its beginning.
    Done { first: Option<Box<First>>, is_gone_back_to: bool },
}

pub struct First(Snapshot, InWorld);

impl Default for Startup {
    fn default() -> Self {
        Self::ToCome(None)
    }
}

impl Startup {
    pub fn has_run(&self) -> bool {
        matches!(self, Self::Done { .. })
    }

    pub fn end(&mut self, world: &mut World) {
        let is_replaying = world.resource::<LoopStatus>().is_replaying;
        let first = is_replaying.then(|| Box::new(First(Snapshot::of(world), InWorld::of(world))));
        let done = Self::Done { first, is_gone_back_to: false };
        if let Self::ToCome(Some(snapshot)) = std::mem::replace(self, done) {
            snapshot.put(world);
        }
    }
}

impl BevyGame {
    pub(super) fn take_snapshot(&self) -> Snapshot {
        if self.startup.has_run() { Snapshot::of(&self.world) } else { Snapshot::default() }
    }

    pub(super) fn put_snapshot(&mut self, snapshot: Snapshot) -> Result<(), Failure> {
        match &mut self.startup {
            Startup::ToCome(waiting) => *waiting = Some(snapshot),
            Startup::Done { first, is_gone_back_to } => {
                *is_gone_back_to = snapshot.is_before_startup();
                let first = first.as_ref().filter(|_| *is_gone_back_to).map(|it| &it.0);
                first.unwrap_or(&snapshot).put(&mut self.world);
                self.frame.has_jumped = true;
            }
        }
        Ok(())
    }

    /// The loop both reads and replaces the session through this.
    pub(super) fn session(&mut self) -> &mut Session {
        if !self.session.is_loaded {
            self.session.in_world = InWorld::of(&mut self.world);
        }
        &mut self.session
    }

    /// Gives the world its part of a session that has been loaded.
    pub(super) fn put_session(&mut self) {
        let Self { world, session, startup, frame, .. } = self;
        if !std::mem::take(&mut session.is_loaded) {
            return;
        }
        match startup {
            Startup::Done { first: Some(first), is_gone_back_to: true } => first.1.put(world),
            _ => session.in_world.put(world),
        }
        session.feed.put(world);
        session.playback.put(world);
        frame.forget(world);
    }
}
