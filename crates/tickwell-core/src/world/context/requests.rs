//! The calls with which a game asks the loop to save, load and rewind it.

use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::string::String;
use core::fmt;

use super::{Context, Phase};
use crate::state::SaveError;

type Then<G> = Box<dyn FnOnce(&mut G, &mut Context<G>, Result<(), SaveError>)>;

pub(crate) enum Action {
    Save(String),
    Load(String),
    Snapshot(String),
    Restore(String),
    Rewind,
    ClearHistory,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Save(name) => write!(f, "save {name:?}"),
            Self::Load(name) => write!(f, "load {name:?}"),
            Self::Snapshot(name) => write!(f, "take the snapshot {name:?}"),
            Self::Restore(name) => write!(f, "restore {name:?}"),
            Self::Rewind => f.write_str("rewind"),
            Self::ClearHistory => f.write_str("clear the history"),
        }
    }
}

/// Something that the loop will do with the game's state as soon as the running hook has returned.
///
/// If it fails and the game has not asked for the outcome, the host prints a warning.
pub struct Request<G> {
    pub(crate) action: Action,
    pub(crate) then: Option<Then<G>>,
}

impl<G> Request<G> {
    /// Has the loop call `then` with the outcome, before any other hook runs. After a load, the game
    /// that it is given has the loaded state.
    ///
    /// A save that goes to the disk is written while the game goes on, and its `then` runs in a later
    /// frame, as a `claim` would. The end of the run waits for it.
    ///
    /// ```
    /// # use tickwell_core::*;
    /// # struct Quest { notice: String }
    /// # fn tick(tick: &mut Tick<Quest>) {
    /// tick.load_save("quick").then(|quest, _, outcome| {
    ///     quest.notice = outcome.map_or_else(|error| error.to_string(), |()| "Loaded".into());
    /// });
    /// # }
    /// ```
    pub fn then(
        &mut self,
        then: impl FnOnce(&mut G, &mut Context<G>, Result<(), SaveError>) + 'static,
    ) {
        self.then = Some(Box::new(then));
    }
}

pub(crate) type Requests<G> = VecDeque<Request<G>>;

/// Saving, loading and rewinding, for a game that has declared its [`State`](crate::State).
///
/// Each of these calls only asks. The loop does it as soon as the hook has returned, also in a pause.
/// For a timer, that is after its tick or after the frame's tasks. The run still replays exactly.
///
/// What is the player's does not go back: the keys that are down, the bindings of an
/// [`Actions`](crate::Actions), messages from other threads, the pause, the speed and the requests to
/// the host. The next tick gets a release for each button that was down then and is up now. A job
/// that began later is cancelled, and one that was under way then and is gone becomes a
/// [`LostJob`](crate::LostJob). What a task's closure has captured is no part of the state.
impl<G> Context<G> {
    /// Saves the game under a name, such as `"quick"`, for this run or a later one to load.
    ///
    /// Only the player's live game writes to the disk. A test, a search and a replay, also one that
    /// has been taken over, save to memory. The frame pays only for a copy of the state.
    ///
    /// A newer version's save is not replaced: that is an error. A file that this game cannot load is
    /// first copied to a name that ends in `.bak`.
    ///
    /// A save cannot contain code. So the closure of each timer and frame task must capture nothing,
    /// and the start hook must have started or [declared](Self::declare) it.
    #[doc(alias("quicksave", "SaveFile"))]
    pub fn save(&mut self, name: impl AsRef<str>) -> &mut Request<G> {
        self.request(Action::Save(name.as_ref().into()))
    }

    /// Loads the save of this name. The game then goes on tick for tick as the saved one would have.
    ///
    /// A save that is missing, damaged, another game's or newer changes nothing.
    ///
    /// # After an update
    ///
    /// The save keeps the game's progress, and the start hook keeps its changes. A task that it has
    /// gained begins at the load, unless its group has been cancelled, or the hook
    /// already started one with the same closure or the same kind of key. A new tick rate holds, and so
    /// does a new period, unless the saved game had changed that in play. A start hook that draws random
    /// numbers may draw its periods too, so those hold only with a new version. Timers are found by their
    /// [names](crate::Schedule::named), and scripts go on at their [named steps](crate::Script::named).
    /// What cannot be found is refused, with [`SaveError::Changed`] or [`SaveError::UnknownTask`].
    ///
    /// To check another build's scripts and messages, the loop first runs one tick from the save on a
    /// copy of the game, as [look-ahead](Self::set_look_ahead) does. For a game that is not `Clone` it
    /// does so only if the version differs, and never for one whose ticks call
    /// [`recorded`](Self::recorded). What that tick does not reach is checked when the game
    /// does, and the same error then ends the run.
    pub fn load_save(&mut self, name: impl AsRef<str>) -> &mut Request<G> {
        self.request(Action::Load(name.as_ref().into()))
    }

    /// Keeps the state in memory under a name, as for a checkpoint. It can hold any timer, and lasts
    /// until the run ends or the name is used again.
    #[doc(alias = "checkpoint")]
    pub fn snapshot(&mut self, name: impl AsRef<str>) -> &mut Request<G> {
        let mut own = core::mem::take(&mut self.room_for_name);
        name.as_ref().clone_into(&mut own);
        self.request(Action::Snapshot(own))
    }

    /// Goes to the [snapshot](Self::snapshot) of this name.
    pub fn restore(&mut self, name: impl AsRef<str>) -> &mut Request<G> {
        self.request(Action::Restore(name.as_ref().into()))
    }

    /// Runs the game backwards at its true speed, for as long as you keep calling this. At the end of
    /// the [history](crate::State::history) the game stands still.
    ///
    /// Called in a tick, it takes that tick back, with its effects, and the one before it. Called in
    /// `before_tick`, it takes the place of the tick. From any other hook it takes the place of the
    /// coming ticks, and in a pause it goes back at once.
    #[doc(alias = "History")]
    pub fn rewind(&mut self) {
        if matches!(self.state.phase, Phase::Tick { .. }) && !self.state.is_match {
            self.effects.take_back_tick();
        }
        if !self.requests.iter().any(|request| matches!(request.action, Action::Rewind)) {
            self.request(Action::Rewind);
        }
    }

    /// Forgets the history, so that no rewind goes back beyond this moment, as for a new level.
    pub fn clear_history(&mut self) {
        self.request(Action::ClearHistory);
    }

    fn request(&mut self, action: Action) -> &mut Request<G> {
        let place = self.requests.len();
        self.requests.push_back(Request { action, then: None });
        &mut self.requests[place]
    }
}
