//! `tw_frame`, `tw_tick` and `tw_end`: each resumes the engine until the program has something to do.

use std::rc::Rc;
use std::sync::Arc;

use corosensei::CoroutineResult;
use tickwell::{Clock, SystemClock};

use super::{Callback, Host, Session, Source, Stage};
use crate::engine::{self, Arrival, Pause};
use crate::error::{Error, Result};
use crate::request::Request;
use crate::search::Role;
use crate::turn::{Job, World};

const IN_CALLBACK: Error = Error::Order("a callback may not call this");
const TICKS_LEFT: Error = Error::Order("call tw_tick until it returns false first");

impl Session {
    pub fn frame(&self) -> Result<bool> {
        let stage = self.stage.get();
        match stage {
            Stage::Over => Ok(false),
            Stage::Task | Stage::Busy => Err(IN_CALLBACK),
            Stage::Due | Stage::Tick => self.work(|| Err(TICKS_LEFT)),
            Stage::Setup => self.work(|| self.begin()),
            Stage::Drawing => self.work(|| self.go_on()),
            Stage::Presenting => self.work(|| {
                self.send(Arrival::Presented(SystemClock::new().now()));
                self.go_on()
            }),
        }
    }

    pub fn tick(&self) -> Result<bool> {
        match self.stage.get() {
            Stage::Over => return Ok(false),
            Stage::Task | Stage::Busy => return Err(IN_CALLBACK),
            Stage::Setup | Stage::Drawing | Stage::Presenting => {
                return Err(Error::Order("this frame has no more ticks: call tw_frame first"));
            }
            Stage::Due => self.work(|| self.note_changes().and_then(|()| self.go_on()))?,
            Stage::Tick => self.work(|| self.end_turn().and_then(|()| self.go_on()))?,
        };
        Ok(self.stage.get() == Stage::Tick)
    }

    /// Ends the frame before its present, so that the wait for the display does not count as work.
    pub fn presenting(&self) -> Result<()> {
        match self.stage.get() {
            Stage::Setup | Stage::Over => Ok(()),
            Stage::Drawing => self
                .work(|| match self.resume()? {
                    Some(_) => self.put_real_state().map(|()| Stage::Presenting),
                    None => Ok(Stage::Over),
                })
                .map(drop),
            _ => Err(Error::Order("call this once in a frame, after its ticks and its drawing")),
        }
    }

    /// A save must hold what the program has changed so far, even if no further turn ends.
    pub fn prepare_save(&self, name: &str) -> Result<()> {
        let is_running =
            matches!(self.source.try_borrow().as_deref(), Ok(Source::Engine(it)) if !it.done());
        let is_held = match self.stage.get() {
            Stage::Over if !is_running => {
                return Err(Error::Order("the game is not running, so it cannot be saved"));
            }
            Stage::Due | Stage::Presenting | Stage::Over => self.note_changes().map(|()| false)?,
            // This is the host's wait between two frames. In a state callback the memory is already borrowed.
            Stage::Busy if is_running && self.memory.try_borrow_mut().is_ok() => {
                self.note_changes().map(|()| false)?
            }
            Stage::Tick | Stage::Task | Stage::Drawing if is_running => true,
            _ => return Ok(()),
        };
        let mut memory = self.memory.try_borrow_mut().map_err(|_| IN_CALLBACK)?;
        let image = memory.read()?;
        memory.warn_of_stray_pointer(&image);
        let (turn, mut held) = (self.link.turn.borrow(), self.link.held_saves.borrow_mut());
        let outside = self.link.requests.borrow();
        let earlier = if self.is_in_turn() { &turn.requests } else { &*outside };
        let world = World { image, ..turn.world.clone() };
        match is_held {
            true => held.hold(name, world, turn.job, turn.view.tick, earlier),
            false => held.forget(name),
        }
        Ok(())
    }

    pub fn expect_no_callback(&self) -> Result<()> {
        if matches!(self.stage.get(), Stage::Task | Stage::Busy) {
            Err(IN_CALLBACK)
        } else {
            Ok(())
        }
    }

    /// Completes the run's files. The program's memory and callbacks may be gone already.
    pub fn finish(&self) -> Result<()> {
        let has_begun = self.stage.replace(Stage::Over) != Stage::Setup;
        let is_save = |request: &Request| matches!(request, Request::Save(_));
        if !has_begun && self.link.requests.borrow().iter().any(is_save) {
            return Err(Error::Order("the game ended before its first frame, so it was not saved"));
        }
        self.link.is_ending.set(true);
        match self.source.replace(Source::None) {
            Source::Engine(mut engine) if !engine.done() => {
                engine.resume(()).as_return().unwrap_or(Ok(()))
            }
            Source::Search(parent) => parent.leave(),
            _ => Ok(()),
        }
    }

    /// Does some work, which gives the next stage, and says whether the game goes on. An error ends it.
    fn work(&self, work: impl FnOnce() -> Result<Stage>) -> Result<bool> {
        self.stage.set(Stage::Busy);
        let next = work();
        self.stage.set(*next.as_ref().unwrap_or(&Stage::Over));
        self.has_failed.set(self.has_failed.get() || next.is_err());
        next.map(|stage| stage != Stage::Over)
    }

    fn begin(&self) -> Result<Stage> {
        if self.has_refused_state.get() {
            return Err(Error::Order(
                "the game cannot start, since a part of its state was refused",
            ));
        }
        let plan = Arc::new(self.plan()?);
        self.link.turn.borrow_mut().world.clone_from(&plan.world);
        let Some(limit) = self.options.arguments.search else {
            self.source.replace(Source::Engine(engine::start(plan, Rc::clone(&self.link))?));
            return self.go_on();
        };
        let search = self.search.get().ok_or(Error::NoSearch)?;
        match search(plan, self.goal.get().is_some(), limit)? {
            Role::Done => Ok(Stage::Over),
            Role::Worker(parent) => {
                self.source.replace(Source::Search(parent));
                Ok(Stage::Due)
            }
        }
    }

    /// Serves the engine until the program has something to do in its own loop.
    fn go_on(&self) -> Result<Stage> {
        while let Some(pause) = self.resume()? {
            match pause {
                Pause::Poll(span) => {
                    if let Some(Host { wait: Some(wait), user, .. }) = self.host.get() {
                        // SAFETY: the program has given this callback, with its pointer.
                        self.link.has_host_waited.set(unsafe { wait(user, span.as_secs_f64()) });
                    }
                }
                Pause::Over { has_failed } => {
                    self.has_failed.set(self.has_failed.get() || has_failed);
                    break;
                }
                Pause::Due => return Ok(Stage::Due),
                Pause::FrameEnded => self.put_real_state()?,
                Pause::Turn => {
                    if let Some(stage) = self.begin_turn()? {
                        return Ok(stage);
                    }
                }
            }
        }
        Ok(Stage::Over)
    }

    /// Gives `None` once the run has ended.
    fn resume(&self) -> Result<Option<Pause>> {
        match &mut *self.source.borrow_mut() {
            Source::None => Ok(None),
            Source::Engine(engine) => match engine.resume(()) {
                CoroutineResult::Yield(pause) => Ok(Some(pause)),
                CoroutineResult::Return(outcome) => outcome.map(|()| None),
            },
            Source::Search(parent) => {
                parent.trade(&mut self.link.turn.borrow_mut());
                Ok(Some(Pause::Turn))
            }
        }
    }

    /// Puts the turn's state in the memory. Gives the stage in which the program takes the turn, unless it
    /// has been taken here.
    fn begin_turn(&self) -> Result<Option<Stage>> {
        let turn = self.link.turn.borrow();
        let (job, image, elapsed) = (turn.job, turn.world.image.clone(), turn.view.elapsed);
        drop(turn);
        let outcome = self.memory.borrow_mut().put(&image);
        match (job, outcome) {
            (Job::Draw, outcome) => return outcome.map(|()| Some(Stage::Drawing)),
            (_, Err(error)) => self.link.turn.borrow_mut().refusal = Some(error.to_string()),
            (Job::Load, Ok(())) => {}
            (Job::Tick, Ok(())) => return Ok(Some(Stage::Tick)),
            (Job::Task(place), Ok(())) => {
                let Callback { function, user } = self.tasks.borrow()[place].callback;
                self.stage.set(Stage::Task);
                // SAFETY: the program has given this callback, with its pointer.
                unsafe { function(user, elapsed.as_secs_f64()) };
                self.stage.set(Stage::Busy);
                self.end_turn()?;
            }
        }
        Ok(None)
    }

    fn end_turn(&self) -> Result<()> {
        let image = self.memory.borrow_mut().take()?;
        let goal = self.goal.get().filter(|_| self.options.arguments.search.is_some());
        // SAFETY: the program has given this callback, with its pointer.
        let is_at_goal = goal.is_some_and(|Callback { function, user }| unsafe { function(user) });
        let mut turn = self.link.turn.borrow_mut();
        (turn.world.image, turn.is_at_goal) = (image, is_at_goal);
        Ok(())
    }
}
