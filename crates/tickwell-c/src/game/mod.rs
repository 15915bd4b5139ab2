//! The game that Tickwell's loop runs. It hands each tick and each task to the C program.

mod granting;
mod stored;

use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickwell::host::build_number;
use tickwell::{
    Actions, Context, Event, Failure, Frame, FrameContext, Game, Input, Report, State, Tick, Vec2,
};

use self::stored::{Beginning, Layout, Own, Stored};
use crate::buttons::Action;
use crate::error::{c_string, tell};
use crate::memory::{Image, StrayPointer};
use crate::plan::Plan;
use crate::program::Program;
use crate::turn::{Job, Turn, World};
use crate::view::{InputView, View};

pub const MAX_TASKS: usize = 16;

#[derive(Clone)]
pub struct CGame {
    plan: Arc<Plan>,
    program: Rc<dyn Program>,
    layout: Layout,
    pub world: World,
    pub actions: Actions<Action>,
    /// The number of the last tick.
    tick: u64,
    /// Where the pointer last was.
    pointer: Vec2,
    /// Whether the last tick asked for typed text.
    wants_text: bool,
    session: Session,
    pub is_at_goal: bool,
}

/// What does not go back with a load or a rewind. This is stored data.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Session {
    is_typing_outside_ticks: bool,
    /// Why the latest save or load failed. It is empty if that went well.
    save_outcome: Option<String>,
}

impl CGame {
    pub fn new(plan: Arc<Plan>, program: Rc<dyn Program>) -> Self {
        let layout = match plan.options.state_version {
            0 if plan.has_state() => Layout::OfBuild(build_number()),
            version => Layout::Version(version),
        };
        Self {
            layout,
            world: plan.world.clone(),
            actions: Actions::new(plan.bindings.clone()),
            tick: 0,
            pointer: Vec2::default(),
            wants_text: false,
            session: Session::default(),
            is_at_goal: false,
            plan,
            program,
        }
    }

    /// The turn in which the program draws this game. `input` is the frame's.
    pub fn picture(&self, frame: &Frame, input: InputView) -> Turn {
        let view = View {
            tick: frame.ticks(),
            time: frame.now().since_start(),
            blend: frame.blend(),
            speed: frame.speed().factor(),
            is_paused: frame.is_paused(),
            counts: true,
            save_outcome: self.session.save_outcome.as_deref().map(c_string),
            input,
            ..View::default()
        };
        Turn::new(Job::Draw, self.world.clone(), view)
    }

    fn view(&self, cx: &Context<Self>) -> View {
        View {
            tick: self.tick,
            time: cx.now().since_start(),
            tick_length: cx.tick_rate().period(),
            blend: 1.0,
            speed: cx.speed().factor(),
            is_paused: cx.is_paused(),
            counts: cx.counts(),
            save_outcome: self.session.save_outcome.as_deref().map(c_string),
            ..View::default()
        }
    }

    fn run(&mut self, job: Job, view: View, cx: &mut Context<Self>) {
        let world = std::mem::replace(&mut self.world, World::new(0));
        let mut turn = Turn::new(job, world, view);
        let outcome = self.program.take_turn(&mut turn);
        self.world = turn.world;
        if let Some(failure) = outcome.err().or(turn.refusal.map(Failure::from)) {
            return cx.fail(failure);
        }
        self.is_at_goal = turn.is_at_goal;
        if job == Job::Tick {
            self.wants_text = turn.wants_text;
            self.update_text_entry(cx);
        }
        turn.requests.into_iter().for_each(|request| self.grant(request, cx));
    }

    /// Gives the state that a tick would leave, in a run of it that does not count.
    fn try_tick(&mut self, view: View) -> Option<Image> {
        let mut turn = Turn::new(Job::Tick, self.world.clone(), View { counts: false, ..view });
        self.program.take_turn(&mut turn).ok()?;
        if self.program.has_left() {
            // There will be no second run, and a replay will end as this one has.
            self.world = turn.world;
            return None;
        }
        Some(turn.world.image)
    }

    /// A task's function may capture nothing, or the game could not be saved. So each has its own.
    fn run_task<const PLACE: usize>(&mut self, frame: &mut FrameContext<Self>) {
        let view = View { elapsed: frame.delta(), ..self.view(frame) };
        self.run(Job::Task(PLACE), view, frame);
    }

    fn start_tasks(&self, cx: &mut Context<Self>) {
        macro_rules! start {
            ($($place:literal)*) => {$(
                const { assert!($place < MAX_TASKS) };
                if let Some(task) = self.plan.tasks.get($place) {
                    cx.each_frame(*task, Self::run_task::<$place>);
                }
            )*};
        }
        start!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    }

    fn save(&self) -> Stored {
        let World { image: Image { parts, literals }, random, timers } = self.world.clone();
        let own = Own {
            layout: self.layout,
            actions: self.actions.bindings.iter().next().map(|_| self.actions.clone()),
            pointer: self.pointer,
            wants_text: self.wants_text,
            tick: self.tick,
            literals,
            random,
            timers,
        };
        Stored { parts: self.plan.shapes.iter().map(|it| it.name.into()).zip(parts).collect(), own }
    }

    fn check_pointers(&self) -> Result<(), Failure> {
        // A search's pointers are those of another process, and its saves stay in memory.
        let is_ours = self.plan.options.arguments.search.is_none();
        let stray = is_ours.then(|| StrayPointer::certain(&self.plan.shapes, &self.world.image));
        stray.flatten().map_or(Ok(()), |it| Err(it.into()))
    }

    fn load(&mut self, Stored { parts, own }: Stored) -> Result<(), Failure> {
        let Own { layout, literals, tick, random, timers, actions, pointer, wants_text } = own;
        let parts = stored::fit(parts, &self.plan.shapes)?;
        match (layout, self.layout) {
            (its, ours) if its == ours => {}
            (Layout::Version(its), Layout::Version(ours)) => {
                return Err(
                    format!("its `state_version` is {its}, and the game's is {ours}").into()
                );
            }
            _ => return Err(OTHER_BUILD.into()),
        }
        let world = World { image: Image { parts, literals }, random, timers };
        let mut turn = Turn::new(Job::Load, world, View::default());
        self.program.take_turn(&mut turn)?;
        turn.refusal.map_or(Ok(()), Err)?;
        (self.world, self.tick, self.pointer, self.wants_text) =
            (turn.world, tick, pointer, wants_text);
        // The next tick asks about the goal again.
        self.is_at_goal = false;
        if let Some(actions) = actions {
            self.actions = actions;
        }
        Ok(())
    }

    /// Gives a replay the state and the bindings with which its run began.
    fn begin_as_recorded(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        let Plan { options, shapes, bindings, .. } = &*self.plan;
        let beginning =
            cx.recorded(|| Beginning::new(self.layout, bindings.clone(), shapes, &self.world))?;
        // A game that has been changed on purpose keeps its own first state.
        if cx.is_replaying() && !options.arguments.options.ignore_checksums {
            match beginning.world(shapes) {
                Some(world) => self.world = world,
                None if beginning.has_world() => tell(OTHER_STATE),
                None => {}
            }
        }
        (self.layout, self.actions.bindings) = (beginning.layout, beginning.bindings);
        Ok(())
    }
}

const OTHER_BUILD: &str = "another build wrote it, whose memory may be laid out differently: set \
    `state_version` in the options, and raise it when the layout changes";
const OTHER_STATE: &str =
    "warning: the recorded game declared another state, so the replay begins with this game's own";

impl Game for CGame {
    const STATE: State<Self> = State::<Self>::pair(&(Self::save, Self::load))
        .session(&|game| &mut game.session)
        .save_if(Self::check_pointers)
        .only_if(|game| game.plan.has_state());

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.begin_as_recorded(cx)?;
        self.start_tasks(cx);
        if self.plan.has_state() && self.plan.options.looks_ahead {
            // Look-ahead then clones the game, which copies none of the state's bytes.
            cx.set_look_ahead(true);
        }
        Ok(())
    }

    fn claim(&mut self, event: &Event, _: &mut Context<Self>) -> bool {
        self.plan.options.own_closing && *event == Event::CloseRequested
    }

    fn before_tick(&mut self, _: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.grant_messages(cx);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.actions.update(tick.input());
        let input = InputView::of(tick.input(), &self.actions, self.pointer);
        (self.tick, self.pointer) = (tick.number(), input.pointer);
        let fired = self.world.timers.advance_to(tick.now());
        let view = View { fired, input, ..self.view(tick) };
        let is_checked = self.plan.options.arguments.check_state && self.plan.has_state();
        let trial = is_checked.then(|| self.try_tick(view.clone())).flatten();
        self.run(Job::Tick, view, tick);
        let trial = trial.filter(|_| !self.program.has_left());
        if let Some((part, byte)) = trial.and_then(|it| it.first_difference(&self.world.image)) {
            let (name, number) = (self.plan.shapes[part].name, self.tick);
            tick.fail(format!(
                "two runs of tick {number} differ at byte {byte} of {name:?}: the tick depends on something \
                 that is not declared, such as a static or `rand`, or leaves padding unset"
            ));
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        if !self.grant_messages(frame) {
            frame.keep_prediction();
        }
    }

    fn exit(&mut self, cx: &mut Context<Self>, _: &Report) -> Result<(), Failure> {
        self.grant_parting(self.program.parting(), cx);
        Ok(())
    }

    fn name(&self) -> &str {
        &self.plan.options.name
    }

    fn version(&self) -> Option<&str> {
        self.plan.options.version.as_deref()
    }
}
