//! What the engine and the program's calls share, and how the engine hands over to the program.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;
use std::time::Duration;

use corosensei::Yielder;
use tickwell::host::Overlay;
use tickwell::{Command, Event, Failure, Rate, RealInstant};

use crate::held_saves::HeldSaves;
use crate::overlay::Bitmap;
use crate::program::{Parting, Program};
use crate::request::Request;
use crate::turn::{Job, Turn};

/// Why the engine has handed over.
#[derive(Clone, Copy)]
pub enum Pause {
    /// The host should pass on its events, and may wait this long for one.
    Poll(Duration),
    /// A frame is due.
    Due,
    /// The program is to take the [turn](Link::turn).
    Turn,
    /// The frame is over, and the turn's world is the real one.
    FrameEnded,
    /// The game has ended, and has failed or not. Its files are completed at `tw_end`.
    Over { has_failed: bool },
}

/// What the program has given the loop outside the ticks.
pub enum Arrival {
    Event(RealInstant, Event),
    Display(Option<Rate>),
    Command(Command),
    Presented(RealInstant),
}

/// What the latest frame has said of the whole run.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub frames: u64,
    pub late_frames: u64,
    pub dropped: Duration,
    pub is_replaying: bool,
    pub wants_text: bool,
}

pub struct Link {
    pub turn: RefCell<Turn>,
    pub arrivals: RefCell<Vec<Arrival>>,
    /// Those that were made outside the ticks. They wait here until a frame is sure to take them.
    pub requests: RefCell<Vec<Request>>,
    pub held_saves: RefCell<HeldSaves>,
    /// Whether the program has called `tw_quit` outside the ticks, or has sent an event that ends the game.
    pub is_quitting: Cell<bool>,
    /// Whether the program may have had typed text since the requests were last taken.
    pub has_had_text: Cell<bool>,
    pub overlay: RefCell<Overlay<Bitmap>>,
    pub progress: Cell<Progress>,
    /// Whether the host has waited by itself, when it was last asked to poll.
    pub has_host_waited: Cell<bool>,
    /// Whether the program has left its loop, and takes no more turns.
    pub is_ending: Cell<bool>,
    /// It is set while the engine's coroutine exists.
    yielder: Cell<Option<NonNull<Yielder<(), Pause>>>>,
}

impl Link {
    pub fn new(turn: Turn) -> Self {
        Self {
            turn: RefCell::new(turn),
            arrivals: RefCell::default(),
            requests: RefCell::default(),
            held_saves: RefCell::default(),
            is_quitting: Cell::default(),
            has_had_text: Cell::default(),
            overlay: RefCell::default(),
            progress: Cell::default(),
            has_host_waited: Cell::default(),
            is_ending: Cell::default(),
            yielder: Cell::default(),
        }
    }

    /// Runs the engine's work, within which it can [pause](Self::pause).
    pub(super) fn lend<T>(&self, yielder: &Yielder<(), Pause>, work: impl FnOnce() -> T) -> T {
        self.yielder.set(Some(yielder.into()));
        let result = work();
        self.yielder.set(None);
        result
    }

    /// Lets the program run until it resumes the engine.
    pub(super) fn pause(&self, pause: Pause) {
        if let Some(yielder) = self.yielder.get().filter(|_| !self.is_ending.get()) {
            // SAFETY: only the engine and its game call this. Both live within `lend`, on the coroutine.
            unsafe { yielder.as_ref() }.suspend(pause);
        }
    }
}

impl Program for Link {
    fn take_turn(&self, turn: &mut Turn) -> Result<(), Failure> {
        let is_real = turn.view.counts;
        std::mem::swap(turn, &mut self.turn.borrow_mut());
        self.pause(Pause::Turn);
        std::mem::swap(turn, &mut self.turn.borrow_mut());
        if self.is_ending.get() {
            turn.requests = vec![Request::Quit];
        } else if is_real {
            self.note_real_tick(turn.view.tick);
        } else if turn.job == Job::Tick {
            self.held_saves.borrow_mut().end_unreal_tick(turn.view.tick, &turn.world);
        }
        Ok(())
    }

    fn has_left(&self) -> bool {
        self.is_ending.get()
    }

    fn note_real_tick(&self, tick: u64) {
        if !self.is_ending.get() {
            self.held_saves.borrow_mut().catch_up(tick);
        }
    }

    fn parting(&self) -> Parting {
        if self.progress.get().is_replaying {
            return Parting::default();
        }
        let (mut held, mut requests) = (self.held_saves.borrow_mut(), self.requests.take());
        // A save from drawing is both held and among the requests.
        requests.retain(|it| !matches!(it, Request::Save(name) if held.holds(name)));
        Parting { saves: held.take(), requests: requests.into() }
    }
}
