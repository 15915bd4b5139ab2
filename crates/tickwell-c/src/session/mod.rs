//! One loop as the program sees it: what it has declared, and where it stands in its frame.

mod frames;
mod outside;

use std::cell::{Cell, Ref, RefCell};
use std::ffi::{CString, c_void};
use std::rc::Rc;
use std::sync::Arc;

use tickwell::{Bindings, Command, Event, FrameTask, Random};

use self::outside::Typing;
use crate::buttons::Action;
use crate::engine::{Arrival, Engine, Link};
use crate::error::{Error, Result, report};
use crate::memory::Memory;
use crate::os::Pump;
use crate::plan::{Options, Plan};
use crate::request::Request;
use crate::search::{Parent, Search};
use crate::turn::{Job, Turn, World};
use crate::view::View;

pub type TaskFn = unsafe extern "C" fn(*mut c_void, f64);
pub type GoalFn = unsafe extern "C" fn(*mut c_void) -> bool;
pub type WaitFn = unsafe extern "C" fn(*mut c_void, f64) -> bool;
pub type CallFn = unsafe extern "C" fn(*mut c_void);

/// A function of the program's, with the pointer that it is to be given.
#[derive(Clone, Copy)]
pub struct Callback<F> {
    pub function: F,
    pub user: *mut c_void,
}

pub struct Task {
    pub name: &'static str,
    pub plan: FrameTask,
    pub callback: Callback<TaskFn>,
}

#[derive(Clone, Copy)]
pub struct Host {
    pub wait: Option<WaitFn>,
    pub end: Option<CallFn>,
    pub user: *mut c_void,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// Before the first `tw_frame`.
    Setup,
    /// `tw_frame` has returned true.
    Due,
    Tick,
    /// `tw_tick` is running one of the program's tasks.
    Task,
    /// `tw_tick` has returned false.
    Drawing,
    Presenting,
    /// Tickwell is at work, and may be calling the host or the state's callbacks.
    Busy,
    Over,
}

/// Where the turns come from.
enum Source {
    None,
    Engine(Engine),
    /// This process is a search's worker.
    Search(Box<dyn Parent>),
}

pub struct Session {
    pub options: Arc<Options>,
    pub link: Rc<Link>,
    pub stage: Cell<Stage>,
    pub memory: RefCell<Memory>,
    pub tasks: RefCell<Vec<Task>>,
    pub goal: Cell<Option<Callback<GoalFn>>>,
    /// Only `tw_allow_search` names the search, so that the linker can leave it out of other programs.
    pub search: Cell<Option<Search>>,
    pub host: Cell<Option<Host>>,
    pub pump: Pump,
    pub bindings: RefCell<Bindings<Action>>,
    pub action_names: RefCell<Vec<(Action, String)>>,
    /// The text that `tw_button_name` has last given.
    pub button_name: RefCell<CString>,
    pub has_failed: Cell<bool>,
    /// The random numbers for all that is no tick.
    outside_random: RefCell<Random>,
    has_stopped_look_ahead: Cell<bool>,
    typing: Cell<Typing>,
    /// Whether `tw_next_char` has been called outside the ticks in this frame.
    pub reads_text_outside: Cell<bool>,
    pub has_refused_state: Cell<bool>,
    source: RefCell<Source>,
}

impl Session {
    pub fn new(options: Options) -> Self {
        let view =
            View { tick_length: options.tick_length, speed: 1.0, counts: true, ..View::default() };
        Self {
            link: Rc::new(Link::new(Turn::new(Job::Draw, World::new(options.seed), view))),
            stage: Cell::new(Stage::Setup),
            memory: RefCell::default(),
            tasks: RefCell::default(),
            goal: Cell::default(),
            search: Cell::default(),
            host: Cell::default(),
            pump: Pump::default(),
            bindings: RefCell::default(),
            action_names: RefCell::default(),
            button_name: RefCell::default(),
            has_failed: Cell::default(),
            outside_random: RefCell::new(Random::new(!options.seed)),
            has_stopped_look_ahead: Cell::default(),
            typing: Cell::default(),
            reads_text_outside: Cell::default(),
            has_refused_state: Cell::default(),
            source: RefCell::new(Source::None),
            options: Arc::new(options),
        }
    }

    pub fn expect_setup(&self) -> Result<()> {
        match self.stage.get() {
            Stage::Setup => Ok(()),
            _ => Err(Error::Order("call this before the first tw_frame")),
        }
    }

    pub fn expect_state(&self) -> Result<()> {
        let is_empty = self.memory.try_borrow().is_ok_and(|it| it.mirror().parts.is_empty());
        if is_empty { Err(Error::NoState) } else { Ok(()) }
    }

    pub fn view(&self) -> Ref<'_, View> {
        Ref::map(self.link.turn.borrow(), |turn| &turn.view)
    }

    /// Whether the program is running a tick or a task, which a replay will run again.
    pub fn is_in_turn(&self) -> bool {
        matches!(self.stage.get(), Stage::Tick | Stage::Task)
    }

    /// Whether this run may write the player's files.
    pub fn is_live(&self) -> bool {
        let arguments = &self.options.arguments;
        arguments.options.replay.is_none() && arguments.search.is_none()
    }

    pub fn ask(&self, request: Request) {
        let mut turn = self.link.turn.borrow_mut();
        match request {
            Request::SetTimer(id, timing)
                if self.is_in_turn() || self.stage.get() == Stage::Setup =>
            {
                turn.world.timers.set(id, timing);
            }
            request if self.is_in_turn() => {
                // A tick that rewinds is itself taken back.
                turn.view.counts &= !matches!(request, Request::Rewind);
                turn.requests.push(request);
            }
            // A replay ignores requests from outside its ticks, but must not ignore this one.
            Request::Fail(reason) => {
                report(reason);
                self.has_failed.set(true);
                self.send(Arrival::Command(Command::Exit));
            }
            Request::Quit => self.send(Arrival::Command(Command::Exit)),
            request => self.post(request),
        }
    }

    /// Leaves something for the loop. A search has input of its own, and an ended loop needs none.
    pub fn send(&self, arrival: Arrival) {
        let ends_game = match arrival {
            Arrival::Command(Command::Exit) => true,
            Arrival::Event(_, Event::CloseRequested) => !self.options.own_closing,
            _ => false,
        };
        self.link.is_quitting.update(|it| it || ends_game);
        if self.options.arguments.search.is_none() && self.stage.get() != Stage::Over {
            self.link.arrivals.borrow_mut().push(arrival);
        }
    }

    /// Leaves a request for the next frame. Once the game has ended, only a save and what it will hold still matter.
    fn post(&self, request: Request) {
        let matters = self.stage.get() != Stage::Over
            || matches!(request, Request::Patch(_))
            || request.is_about_saves();
        if matters && self.options.arguments.search.is_none() {
            self.link.requests.borrow_mut().push(request);
        }
    }

    pub fn random<T>(&self, draw: impl FnOnce(&mut Random) -> T) -> T {
        match self.is_in_turn() || self.stage.get() == Stage::Setup {
            true => draw(&mut self.link.turn.borrow_mut().world.random),
            false => draw(&mut self.outside_random.borrow_mut()),
        }
    }

    /// Tells the game of new bindings. They are the player's, so even a tick changes them from outside.
    pub fn rebind(&self, bindings: Bindings<Action>) {
        if self.stage.get() != Stage::Setup && bindings != *self.bindings.borrow() {
            self.post(Request::Bind(bindings.clone()));
        }
        self.bindings.replace(bindings);
    }

    fn plan(&self) -> Result<Plan> {
        let mut memory = self.memory.borrow_mut();
        let image = memory.begin()?;
        Ok(Plan {
            options: Arc::clone(&self.options),
            shapes: memory.shapes(),
            tasks: self.tasks.borrow().iter().map(|task| task.plan).collect(),
            bindings: self.bindings.borrow().clone(),
            world: World { image, ..self.link.turn.borrow().world.clone() },
        })
    }
}
