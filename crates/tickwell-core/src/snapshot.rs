//! A copy of a running game between two ticks, to go back to.

use alloc::boxed::Box;

use crate::world::{Context, Extent, InputViews, Moment, SnapshotError, State};

/// A copy of a game's state `G`, with all that the loop holds for it: game time and the tick
/// number, timers, scripts, frame tasks, the random numbers, its own messages, hit-stop and slow
/// motion.
///
/// It comes from [`Context::snapshot`], or from [`Simulation::snapshot`](crate::Simulation::snapshot).
#[derive(Clone)]
pub struct Snapshot<G> {
    pub(crate) game: G,
    pub(crate) moment: Moment,
    /// A simulation also takes back what is held, its pause and its speed.
    pub(crate) of_simulation: Option<Box<(State, InputViews)>>,
}

/// Snapshots. They work in any hook or task but a tick, and
/// [`Game::before_tick`](crate::Game::before_tick) is the usual place.
impl<G> Context<G> {
    /// Copies `state`, together with all that the loop holds for the game.
    ///
    /// `state` is the part of the game that is to go back: all of it, or all but such things as its
    /// speaker and its snapshots. Keep [`States`](crate::States) and the handles of tasks in it.
    ///
    /// It is refused while a task holds a closure that captures a value. Jobs and workers are left out.
    ///
    /// ```
    /// # use tickwell_core::*;
    /// # #[derive(Clone)] struct Level;
    /// struct Climb {
    ///     level: Level,
    ///     checkpoint: Option<Snapshot<Level>>,
    /// }
    ///
    /// impl Game for Climb {
    ///     fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
    ///         match &self.checkpoint {
    ///             Some(checkpoint) if input.pressed(Key::KeyR) => self.level = cx.restore(checkpoint)?,
    ///             _ if input.pressed(Key::KeyC) => self.checkpoint = Some(cx.snapshot(&self.level)?),
    ///             _ => {}
    ///         }
    ///         Ok(())
    ///     }
    /// }
    /// ```
    pub fn snapshot<T: Clone>(&self, state: &T) -> Result<Snapshot<T>, SnapshotError> {
        self.expect_no_tick()?;
        let moment = self.moment(Extent::TicksAndFrames)?;
        Ok(Snapshot { game: state.clone(), moment, of_simulation: None })
    }

    /// Takes the loop back to a snapshot, and returns its state to put in place of the present one.
    ///
    /// What is the player's stays as it is: the keys that are down, waiting input and messages from
    /// outside, the pause, the speed and the requests to the host. Jobs and workers go on, but those
    /// in a group are cancelled. Nothing is drawn gliding across the jump, and the run still replays.
    pub fn restore<T: Clone>(&mut self, snapshot: &Snapshot<T>) -> Result<T, SnapshotError> {
        self.expect_no_tick()?;
        self.jump_to(snapshot.moment.clone())?;
        Ok(snapshot.game.clone())
    }
}
