//! A Bevy world as a game of the loop's.
//!
//! Bevy's `Main` schedule runs as it always does, inside one of the loop's frames. Each of its fixed
//! steps is one of the loop's ticks. So the world is lent back and forth: it is with Bevy while a
//! schedule runs, and with the game while the loop does.

mod format_2;
mod frame;
mod frame_state;
mod optional;
mod session;
mod step_log;
mod stepping;

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use bevy_app::{App, AppExit};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, Virtual};
use bevy_window::WindowCloseRequested;
use tickwell::host::Phases;
use tickwell::{
    Context, Event, Failure, FrameContext, FrameRate, Game, Settings, State, Tick, Viewport,
};

use self::format_2::Format2;
use self::frame_state::FrameState;
pub use self::optional::OptionalSystems;
use self::session::{Session, Startup};
pub use self::step_log::StepLog;
use crate::clocks;
use crate::config::Config;
use crate::devices::{Pads, WindowFacts, primary_window, viewport_of};
use crate::messages::tell;
use crate::state::{Numbers, Parts};
use crate::steps::StepInput;
use crate::typing::Typing;

/// What the loop tells a game.
#[derive(Resource, Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct LoopStatus {
    /// The seed for the game's random numbers. A replay has that of the recorded run.
    pub seed: u64,
    /// The game time that the `max_delta` of `Time<Virtual>` has cut off so far.
    pub dropped: Duration,
    /// Whether this is a replay, which should write no saves.
    pub is_replaying: bool,
}

/// A system that runs the game backwards for as long as it runs, through the last ten seconds of its
/// [declared](crate::TickwellAppExt::declare_component) state. `Time<Fixed>` and `Time<Virtual>` go back too.
///
/// In `Update`, it takes the place of the coming steps. In `FixedUpdate`, it takes back that step and
/// the one before it. A paused game has no steps, and does not go back.
///
/// ```
/// # use bevy_app::prelude::*;
/// # use bevy_ecs::prelude::*;
/// # use bevy_input::{common_conditions::input_pressed, prelude::*};
/// # let mut app = App::new();
/// app.add_systems(Update, bevy_tickwell::rewind.run_if(input_pressed(KeyCode::KeyR)));
/// ```
pub fn rewind(world: &mut World, mut has_warned: Local<bool>) {
    if can_go_back(world) {
        world.resource_mut::<Wishes>().rewinds = true;
    } else if !std::mem::replace(&mut *has_warned, true) {
        tell("warning: the game cannot rewind: call `declare_component` or `declare_resource`");
    }
}

/// What has been asked of the loop, until its next hook.
#[derive(Resource, Default)]
pub struct Wishes {
    rewinds: bool,
    /// The game has asked to end, and a replay's host has kept that from Bevy.
    pub exits: bool,
}

/// Where a game leaves the world that it was lent, when it is dropped.
pub type WorldReturn = Rc<Cell<Option<World>>>;

/// An app as a [`Game`], for Tickwell's [`Harness`](tickwell::Harness) and its
/// [search for bugs](tickwell::Search).
pub struct BevyGame {
    pub(crate) world: World,
    /// There is none if the game owns the world, and must end its frames as an `App` does.
    lender: Option<WorldReturn>,
    pub(crate) settings: Settings,
    /// Whether the loop's events become Bevy's messages. A real window writes those itself.
    pub(crate) writes_messages: bool,
    /// The frame rate that suits Bevy's settings, unless the game has chosen one.
    pub(crate) frame_rate: Option<FrameRate>,
    pub(crate) step_log: Option<StepLog>,
    /// It is there if the run has a crash recording.
    typing: Option<Typing>,
    session: Session,
    startup: Startup,
    frame: FrameState,
}

pub fn build(app: &mut App) {
    app.init_resource::<LoopStatus>()
        .init_resource::<StepInput>()
        .init_resource::<Pads>()
        .init_resource::<Wishes>();
}

pub fn has_exited(world: &World) -> bool {
    world.get_resource::<Messages<AppExit>>().is_some_and(|it| !it.is_empty())
}

fn can_go_back(world: &World) -> bool {
    world.get_resource::<Parts>().is_some_and(Parts::can_go_back)
}

impl BevyGame {
    /// The app's world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The app's world, to arrange a test.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// A game that takes `world` for good, and leaves an empty one.
    pub(crate) fn owning(world: &mut World) -> Self {
        Self::take(world, None)
    }

    /// A game that is lent `world` now, and again for each frame.
    pub(crate) fn borrowing(world: &mut World, lender: WorldReturn) -> Self {
        let masks_text = world.resource::<Config>().crash_recording.is_some();
        let typing = masks_text.then(|| Typing::new(world));
        let mut game = Self::take(world, Some(lender));
        game.typing = typing;
        game
    }

    fn take(world: &mut World, lender: Option<WorldReturn>) -> Self {
        Self {
            settings: world.resource::<Config>().loop_settings(),
            world: std::mem::take(world),
            writes_messages: lender.is_none(),
            lender,
            frame_rate: None,
            step_log: None,
            typing: None,
            session: Session::default(),
            startup: Startup::default(),
            frame: FrameState::default(),
        }
    }

    fn follow_timestep(&self, cx: &mut Context<Self>) {
        match clocks::rate_of(self.world.resource::<Time<Fixed>>().timestep()) {
            Ok(rate) if rate == cx.tick_rate() => {}
            Ok(rate) => cx.set_tick_rate(rate),
            Err(error) => cx.fail(error),
        }
    }

    fn take_rewind(&mut self) -> bool {
        std::mem::take(&mut self.world.resource_mut::<Wishes>().rewinds)
    }
}

impl Drop for BevyGame {
    fn drop(&mut self) {
        if let Some(lender) = &self.lender {
            lender.set(Some(std::mem::take(&mut self.world)));
        }
    }
}

impl Game for BevyGame {
    const STATE: State<Self> = State::pair(&(Self::take_snapshot, Self::put_snapshot))
        .session(&Self::session)
        .only_if(|game| can_go_back(&game.world));

    /// A replay that goes back to its beginning runs this again, but not `Startup`.
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        let world = &mut self.world;
        let fixed = world.get_resource::<Time<Fixed>>().map(Time::timestep);
        let Some(timestep) = fixed.filter(|_| world.contains_resource::<Time<Virtual>>()) else {
            return Err(
                "the app has no `TimePlugin`: add `DefaultPlugins` or `MinimalPlugins`".into()
            );
        };
        let chosen = world.resource::<Config>().options.as_ref().and_then(|it| it.tick_rate);
        let timestep = cx.recorded(|| chosen.map_or(timestep, |rate| rate.period()))?;
        cx.set_tick_rate(clocks::rate_of(timestep)?);
        let viewport: Result<Option<Viewport>, _> =
            cx.recorded(|| primary_window(world).map(|it| viewport_of(&it)));
        self.session.format_2 = viewport.is_err().then(Format2::default);
        if !self.startup.has_run() {
            self.writes_messages |= cx.is_replaying();
            frame::install(world, self.writes_messages);
            world.resource_mut::<Time<Fixed>>().set_timestep(timestep);
            if let (Ok(Some(viewport)), Some(mut window)) = (viewport, primary_window(world)) {
                let window = window.bypass_change_detection();
                WindowFacts { viewport, ..WindowFacts::of(window) }.put(window);
            }
        }
        // Bevy's key messages always have their text. A crash recording turns this off in play.
        cx.set_text_entry(true);
        world.resource_mut::<LoopStatus>().seed = cx.seed();
        world.get_resource::<OptionalSystems>().into_iter().for_each(|systems| systems.start(cx));
        Ok(())
    }

    fn run_phases(phases: &mut dyn Phases<Self>) {
        frame::run(phases);
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        self.frame.hear(event, cx.now());
        // Bevy decides whether the window closes.
        *event == Event::CloseRequested
            && self.world.contains_resource::<Messages<WindowCloseRequested>>()
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.run_step(tick.input());
        self.session.format_2.iter_mut().for_each(|old| old.step_end = tick.now());
        Numbers::end_moment(&mut self.world);
        self.follow_timestep(tick);
        if self.take_rewind() {
            tick.rewind();
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        Numbers::end_moment(&mut self.world);
        self.make_up_for_steps(frame);
        self.session.feed.follow(&self.world, Duration::ZERO);
        self.session.dropped += frame.dropped();
        if let Some(old) = &mut self.session.format_2 {
            old.follow_clock(&self.world, frame);
        }
        self.follow_timestep(frame);
        self.frame_rate.into_iter().for_each(|rate| frame.set_frame_rate(rate));
        if let Some(typing) = &mut self.typing {
            frame.set_text_entry(typing.is_on(&self.world));
        }
        if self.take_rewind() | self.frame.rewinds {
            frame.rewind();
        }
        if std::mem::take(&mut self.world.resource_mut::<Wishes>().exits) || has_exited(&self.world)
        {
            frame.exit();
        }
    }

    /// A game that can go back is summed by its state, in which a replay can name what differs.
    fn checksum(&self) -> Option<u64> {
        let parts = self.world.get_resource::<Parts>()?;
        let has_own = !parts.can_go_back() || self.session.format_2.is_some();
        has_own.then(|| parts.checksum(&self.world))?
    }
}
