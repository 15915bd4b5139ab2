//! What a game can ask of its loop from any hook: the clock, messages, the host, the end.

mod closures;
mod control;
mod effects;
mod frame_context;
mod frame_task;
mod frame_tasks;
mod guess;
mod host;
mod job_timeline;
mod jobs;
mod loop_state;
mod moment;
mod owner;
mod phase_tally;
mod recorded;
mod requests;
mod roster;
mod scheduler;
mod scripts;
mod sides;
mod spawn;
mod start_tasks;
mod task_id;
mod tick;
mod timers;
mod wishes;

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;
use core::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::closures::Closures;
pub(crate) use self::closures::{Closure, ClosureId};
use self::effects::Effects;
pub(crate) use self::effects::Played;
pub use self::frame_context::FrameContext;
pub use self::frame_task::FrameTask;
pub(crate) use self::frame_tasks::{Budget, Spent};
pub(crate) use self::guess::Copier;
pub use self::job_timeline::LostJob;
pub(crate) use self::job_timeline::Provenance;
pub(crate) use self::jobs::{Jobs, WorkerResult, describe_result};
pub(crate) use self::loop_state::{Lifecycle, LoopState, Phase, Picture};
pub(crate) use self::moment::{
    Extent, Found, Moment, Room, StoredMoment, compact_values_in, mask_save,
};
pub(crate) use self::recorded::RecordedValues;
pub use self::recorded::Unrecorded;
pub(crate) use self::requests::Action;
pub use self::requests::Request;
use self::requests::Requests;
pub(crate) use self::roster::Kinship;
use self::scheduler::Scheduler;
use self::sides::OtherSide;
use self::start_tasks::{StartTask, StartTasks};
pub(crate) use self::task_id::JobId;
pub use self::task_id::{Due, TaskId};
pub use self::tick::Tick;

pub use self::wishes::{MouseMode, Rumble, Wishes};
use crate::failure::Failure;
use crate::input::Input;
use crate::message::{Envelope, Message, Origin, SendError};
use crate::pace::FrameRate;
use crate::random::Random;
use crate::replay::{Door, RollingJournal};
use crate::state::{Fields, Legend, SaveError};
use crate::stats::NetworkReport;
use crate::tasks::Load;
use crate::time::{GameInstant, Rate, Speed, SpeedLayer, nanos};

/// A host that takes no warnings is left with the first few.
const MAX_WARNINGS: usize = 16;

/// The loop, as a game sees it. [`Tick`] and [`FrameContext`] both dereference to this,
/// so all of this can be called on them.
///
/// Everything that it tells is the same in a replay.
pub struct Context<G> {
    pub(crate) state: LoopState,
    pub(crate) scheduler: Scheduler<G>,
    pub(crate) closures: Closures<G>,
    pub(crate) legend: Legend,
    /// While the start hook of a game with a state runs, the tasks that it has started so far.
    start_hook: Option<Vec<StartTask>>,
    /// Those tasks, once that hook has ended.
    start_tasks: Option<Rc<StartTasks>>,
    pub(crate) effects: Effects,
    pub(crate) values: RecordedValues,
    /// Whether a tick has called `recorded`.
    pub(crate) reads_in_ticks: bool,
    /// What recordings and saves call the game.
    pub(crate) game_name: String,
    began_as_replay: bool,
    /// There once the game has asked to be looked ahead of.
    pub(crate) copier: Option<Copier<G>>,
    /// Whether the game has turned look-ahead on or off. Its run must then be the same either way.
    pub(crate) switches_look_ahead: bool,
    pub(crate) failure: Option<Failure>,
    pub(crate) requests: Requests<G>,
    /// The memory of the last snapshot's name, for a game that takes one in every tick.
    pub(crate) room_for_name: String,
    /// The saves whose outcomes have yet to arrive, the oldest first.
    pub(crate) saves_under_way: Requests<G>,
    /// It is told of text entry at once, since a panic can have it written in the same hook.
    pub(crate) crash_journal: Option<RollingJournal>,
    /// The numbers of the presses on which the running hook may be acting.
    pub(super) fresh_presses: Range<u64>,
    /// What has gone wrong without ending the game, until the host takes it.
    pub(crate) warnings: Vec<String>,
    /// The frame's input is lent here while `Game::claim` runs.
    pub(crate) event_input: Box<Input>,
    /// There in the ticks of an online match, and in its replay.
    other_side: Option<Box<OtherSide<G>>>,
    /// There in a game that [is online](crate::Game::IS_ONLINE).
    pub(crate) online: Option<Box<OnlineRun>>,
}

/// What the loop of an online game and the match in it pass to each other.
#[derive(Default)]
pub(crate) struct OnlineRun {
    /// What would have recorded the run. The match takes it when it begins.
    pub door: Door,
    pub network: NetworkReport,
    pub confirmed_ticks: u64,
    /// The state after those ticks, once the run has ended.
    pub fields: Option<Fields>,
}

impl<G> Context<G> {
    pub(super) fn new(game_name: &str, state: LoopState, values: RecordedValues) -> Self {
        Self {
            state,
            scheduler: Scheduler::default(),
            closures: Closures::default(),
            legend: Legend::default(),
            start_hook: None,
            start_tasks: None,
            effects: Effects::default(),
            began_as_replay: values.are_replayed(),
            values,
            reads_in_ticks: false,
            game_name: game_name.into(),
            copier: None,
            switches_look_ahead: false,
            failure: None,
            requests: Requests::new(),
            room_for_name: String::new(),
            saves_under_way: Requests::new(),
            crash_journal: None,
            fresh_presses: 0..0,
            warnings: Vec::new(),
            event_input: Box::default(),
            other_side: None,
            online: None,
        }
    }

    /// A copy of all but the waiting effects, unless a task has state of its own.
    pub(super) fn try_clone(&self) -> Option<Self> {
        let is_settled =
            self.failure.is_none() && self.requests.is_empty() && self.saves_under_way.is_empty();
        Some(Self {
            scheduler: self.scheduler.try_clone().filter(|_| is_settled)?,
            state: self.state.clone(),
            closures: self.closures.clone(),
            legend: self.legend.clone(),
            start_hook: None,
            start_tasks: self.start_tasks.clone(),
            effects: Effects::default(),
            values: self.values.clone(),
            reads_in_ticks: self.reads_in_ticks,
            game_name: self.game_name.clone(),
            began_as_replay: self.began_as_replay,
            copier: self.copier,
            switches_look_ahead: self.switches_look_ahead,
            failure: None,
            requests: Requests::new(),
            room_for_name: String::new(),
            saves_under_way: Requests::new(),
            crash_journal: None,
            fresh_presses: 0..0,
            warnings: Vec::new(),
            event_input: Box::default(),
            other_side: match &self.other_side {
                Some(other) => Some(other.try_clone()?),
                None => None,
            },
            online: None,
        })
    }

    /// Leaves a warning for the host. A replay's would be about another run, and is dropped.
    pub(crate) fn warn(&mut self, warning: String) {
        if !self.is_replaying() {
            self.warn_in_replay(warning);
        }
    }

    /// The same, for a warning that is about the replay itself.
    pub(super) fn warn_in_replay(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// In [`Game::claim`](crate::Game::claim), the input as it is just after the event: where the
    /// [pointer](Input::pointer) is, which [window](Input::window) the event is from, and what is
    /// held for a [chord](crate::Bindings::chord_pressed_by). In any other hook it is empty.
    pub fn event_input(&self) -> &Input {
        &self.event_input
    }

    /// Game time. In a tick, this is the tick's end, and in a claim, the event's moment.
    pub fn now(&self) -> GameInstant {
        self.state.now
    }

    /// Stops game time. Called in a tick, it makes that tick the last.
    ///
    /// A paused loop rests: it runs a frame after input, a message or a real-time timer, and while
    /// a button is held. To animate a pause screen, call [`request_frame`](Self::request_frame).
    ///
    /// Ticks that are overdue are dropped, so none are owed after the pause. `Speed::ZERO` is
    /// different: frames keep coming, and presses wait for the next tick.
    pub fn pause(&mut self) {
        self.state.set_paused(true);
    }

    /// Undoes [`pause`](Self::pause). No ticks are owed for the time in between.
    pub fn resume(&mut self) {
        self.state.set_paused(false);
    }

    /// Whether [`pause`](Self::pause) is in force. A pause by the window's policy is apart from it.
    pub fn is_paused(&self) -> bool {
        self.state.clock.paused
    }

    /// Whether game time is moving: not paused, by the game or by the window's policy, nor at speed 0.
    pub fn is_running(&self) -> bool {
        self.state.clock.is_running()
    }

    /// The speed that has been [set](Self::set_speed). Slow motion and the overlay's keys multiply it.
    pub fn speed(&self) -> Speed {
        self.state.clock.speed_of(SpeedLayer::Base)
    }

    /// Sets how fast game time runs. Ticks keep their length, and come more or less often.
    /// Called in a tick, it counts from that tick's end.
    pub fn set_speed(&mut self, speed: Speed) {
        if !self.state.is_match {
            self.state.clock.set_speed(SpeedLayer::Base, speed);
        }
    }

    /// Runs `count` more ticks, even while paused, from the next frame on. None is ever dropped.
    /// They get the presses made since the pause or the last step.
    pub fn step_ticks(&mut self, count: u32) {
        if !self.state.is_match {
            self.state.stepping.add_ticks(count);
        }
    }

    /// Lets `span` of game time pass in the next frame, even while paused, and beyond the stall
    /// limit.
    pub fn step(&mut self, span: Duration) {
        if !self.state.is_match {
            self.state.stepping.add_time(span);
        }
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> Rate {
        self.state.steps.rate()
    }

    /// Changes the length of the ticks, from the next one on.
    pub fn set_tick_rate(&mut self, rate: Rate) {
        if self.state.may_steer_ticks() {
            self.state.steps.set_rate(rate);
        }
    }

    /// Brings the ticks `span` earlier, by running up to 5% fast until it is made up. This is for
    /// keeping in step with a server. It replaces what is left of an earlier nudge.
    pub fn nudge_ahead(&mut self, span: Duration) {
        self.state.clock.nudge = i64::try_from(nanos(span)).unwrap_or(i64::MAX);
        self.state.pacing.has_nudged = true;
    }

    /// Puts the ticks `span` later, by running up to 5% slow. The time is not counted as dropped.
    pub fn nudge_behind(&mut self, span: Duration) {
        self.nudge_ahead(span);
        self.state.clock.nudge = -self.state.clock.nudge;
    }

    /// Says how complex the coming frames are, as any count that their cost grows with, such as the
    /// sprites in view. The loop learns what one unit costs, and sees a slow frame coming.
    pub fn hint_complexity(&mut self, complexity: u32) {
        self.state.pacing.complexity = complexity as f32;
    }

    /// Turns [low latency](crate::Settings::low_latency) on or off.
    pub fn set_low_latency(&mut self, on: bool) {
        self.state.pacing.low_latency = on;
    }

    /// How many seconds of game time pass in a real one while ticks are
    /// [locked](crate::TickSync::Locked) to the display, and `None` while they are not. Play the game's
    /// samples that much faster, and the sound card is kept neither waiting nor behind.
    pub fn lock_ratio(&self) -> Option<f64> {
        self.state.lock_ratio
    }

    /// Changes how often frames come.
    pub fn set_frame_rate(&mut self, rate: impl Into<FrameRate>) {
        self.state.pacing.frame_rate = rate.into();
    }

    /// How full the frames have lately been.
    pub fn load(&self) -> Load {
        self.state.load
    }

    /// Asks for one more frame, where the loop is paused or on demand and would otherwise rest.
    pub fn request_frame(&mut self) {
        self.state.pacing.frame_requested = true;
    }

    /// The game's random numbers. Frames draw from a sequence of their own, so that what ticks get
    /// does not depend on the frame rate.
    pub fn random(&mut self) -> &mut Random {
        self.state.randoms.of(self.state.phase)
    }

    /// The seed of this run.
    pub fn seed(&self) -> u64 {
        self.state.randoms.seed
    }

    /// Leaves a message for the next tick. This is how a frame should change the simulation.
    ///
    /// From [`Game::claim`](crate::Game::claim) it goes to the tick that holds the event's moment.
    pub fn post<M: Message>(&mut self, message: &M) -> Result<(), SendError> {
        if self.state.messages.len() >= Envelope::MAX_WAITING {
            return Err(SendError::Full);
        }
        let at = match self.state.phase {
            Phase::Claim { at } => at,
            _ => self.state.steps.last_end(),
        };
        let origin = Origin::Game(self.legend.note_type::<M>(M::NAME));
        self.state.messages.push(at, origin, Envelope::new(message)?);
        Ok(())
    }

    /// Takes the oldest waiting message of one type.
    ///
    /// A message waits until a tick or a frame takes it. Take it in frames if it must get through
    /// while the game is paused, and otherwise in ticks.
    pub fn receive<M: Message>(&mut self) -> Option<M> {
        self.state.messages.receive()?.map_err(|error| self.fail(error)).ok()
    }

    /// Calls `read` and records what it returns. A replay does not call it, and gets the recorded
    /// value. This is the way in for settings, saved games, the date and the command line.
    ///
    /// Values are kept by their order in each frame, without their types. A
    /// [guess](Self::set_look_ahead) gets an error in place of a value, and is not drawn.
    ///
    /// An online match records only what its start hook reads. Its ticks get an error, and its other
    /// hooks call `read` in a replay too.
    ///
    /// ```
    /// # use tickwell_core::*;
    /// # struct Farm { saved: Option<String> }
    /// # impl Game for Farm {
    /// fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
    ///     self.saved = cx.recorded(|| std::fs::read_to_string("farm.toml").ok())?;
    ///     Ok(())
    /// }
    /// # }
    /// ```
    pub fn recorded<T: Serialize + DeserializeOwned>(
        &mut self,
        read: impl FnOnce() -> T,
    ) -> Result<T, Unrecorded> {
        if self.effects.is_guess {
            self.fail(Unrecorded::Missing);
            return Err(Unrecorded::Missing);
        }
        if self.state.is_match {
            return if self.state.is_in_tick() { Err(Unrecorded::Online) } else { Ok(read()) };
        }
        self.reads_in_ticks |= matches!(self.state.phase, Phase::Tick { .. });
        self.values.next(read)
    }

    /// Whether this run is a replay, which it stops being if the player takes over.
    /// Use it to skip sending and the like, never to change the game. In a tick, ask
    /// [`counts`](Self::counts) too.
    pub fn is_replaying(&self) -> bool {
        self.values.are_replayed()
    }

    /// Whether this run is a replay, or was one until the player took over. Its state then comes
    /// from a recording, so do not write it to the player's own files. [`save`](Self::save) sees to that
    /// by itself.
    pub fn began_as_replay(&self) -> bool {
        self.began_as_replay
    }

    /// Ends the loop with this frame. No more ticks run.
    pub fn exit(&mut self) {
        self.state.end(Lifecycle::Exiting);
    }

    /// Ends the loop with an error, which the host's `run` returns. The first one counts.
    pub fn fail(&mut self, error: impl Into<Failure>) {
        let error = error.into();
        // A tick that only tries a save out is run for just this error.
        if self.effects.is_guess && matches!(error.downcast_ref(), Some(SaveError::Changed(_))) {
            self.failure = None;
        }
        self.failure.get_or_insert(error);
        self.exit();
    }
}
