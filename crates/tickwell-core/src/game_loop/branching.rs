//! Lets a host go on from one moment of a run in many ways, and look at the state on the way.

use alloc::vec::Vec;
use core::time::Duration;

use super::Loop;
use super::devices::Devices;
use super::inbox::Inbox;
use super::lead::Lead;
use super::look_ahead::LookAhead;
use super::open_frame::FrameProgress;
use super::planner::Planner;
use super::source::Source;
use crate::failure::Failure;
use crate::state::SaveError;
use crate::state::encoding::Numbers;
use crate::time::RealInstant;
use crate::world::{Game, WorldCopy};

/// A live [`Loop`] between two frames: the game with all its tasks, the input and the pacing.
pub struct Branch<G> {
    world: WorldCopy<G>,
    inbox: Inbox,
    devices: Devices,
    planner: Planner,
    lead: Lead,
    frame_start: RealInstant,
    mark: RealInstant,
    elapsed: Duration,
    frames: u64,
}

/// For a host that plays many variations of one run on a manual clock, as the search for bugs does.
impl<G: Game> Loop<G> {
    /// Copies the present moment of a live run that is not recorded.
    ///
    /// There is no copy of a game that has declared no [`State`](crate::State), nor while a job is under
    /// way, a task's closure has a state of its own, or the loop follows another clock.
    pub fn branch(&mut self) -> Option<Branch<G>> {
        let Source::Live(inbox) = &self.source else { return None };
        if self.door.is_recording() || !matches!(self.progress, FrameProgress::BetweenFrames) {
            return None;
        }
        Some(Branch {
            planner: self.planner.try_clone()?,
            world: self.world.copy(true)?,
            inbox: inbox.clone(),
            devices: self.devices.clone(),
            lead: self.lead.clone(),
            frame_start: self.meter.frame_start,
            mark: self.meter.mark,
            elapsed: self.meter.report.elapsed,
            frames: self.meter.report.frames,
        })
    }

    /// Goes to a branch of this loop, or of another that was started alike. That works after a panic
    /// too. Set the clock to what it showed then, and the same input gives the same run.
    pub fn go_to(&mut self, branch: &Branch<G>) -> Result<(), Failure> {
        if self.door.is_recording() {
            return Err("a run that is being recorded cannot go to a branch".into());
        }
        self.world.go_to_copy(&branch.world)?;
        self.world.store.gaps.is_skipping = self.door.skips_history;
        self.planner.copy_from(&branch.planner);
        self.source = Source::Live(branch.inbox.clone());
        self.devices.clone_from(&branch.devices);
        self.lead.clone_from(&branch.lead);
        self.meter.frame_start = branch.frame_start;
        self.meter.mark = branch.mark;
        self.meter.report.elapsed = branch.elapsed;
        self.meter.report.frames = branch.frames;
        self.progress = FrameProgress::BetweenFrames;
        self.jobs.forget_all();
        // A panic in a guess leaves parts of the real world there.
        self.look_ahead = LookAhead::default();
        self.press_delays.forget_undrawn();
        Ok(())
    }

    /// About how much memory a branch takes. Finding that out costs as much as making one.
    pub fn bytes_of(&mut self, branch: &mut Branch<G>) -> usize {
        size_of::<Branch<G>>() + self.world.bytes_of(&mut branch.world)
    }

    /// Whether the game has rewound or drawn its past, although it was started
    /// [without a history](crate::host::Door::without_history).
    pub fn has_missed_history(&self) -> bool {
        self.world.store.gaps.was_missed()
    }

    /// Fills `numbers` with the game's state and session. A game that declares none has no numbers.
    pub fn read_numbers(&mut self, numbers: &mut Numbers) {
        let game = &mut self.world.game;
        let forms = [G::STATE.declared(game).ok(), G::STATE.session];
        numbers.fill(|part, to| forms[part].is_some_and(|form| form.encode(game, to).is_ok()));
    }

    /// The save that the game would write now. Nothing is stored, and the game is not told.
    pub fn save_bytes(&mut self) -> Result<Vec<u8>, SaveError> {
        self.world.save_bytes()
    }
}
