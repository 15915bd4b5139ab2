//! A Bevy world as a game of the loop's.
//!
//! Bevy's `Main` schedule runs as it always does, inside one of the loop's frames. Where it would run
//! its fixed steps, it asks the loop for ticks, and each of those runs `FixedMain`. So the world is
//! lent back and forth: it is with Bevy while a schedule runs, and with the game while the loop does.

use std::mem::swap;
use std::time::Duration;

use bevy_app::{AppExit, FixedMain, Main};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, Virtual};
use scoped_tls_hkt::scoped_thread_local;
use tickwell::host::Phases;
use tickwell::{
    Context, Event, Failure, Fields, FrameContext, FrameTask, Game, GameInstant, Settings, State,
    Tick,
};

use crate::app_ext::{OptionalSystem, Registry};
use crate::config::Config;
use crate::gamepads::Gamepads;
use crate::pad_listener::PadListener;
use crate::playback::Playback;
use crate::step_view::StepView;
use crate::time::{self, Controls};

scoped_thread_local!(static mut PHASES: for<'a> &'a mut (dyn Phases<BevyGame> + 'a));

/// What the loop tells a game.
#[derive(Resource, Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct LoopStatus {
    /// The seed for the game's random numbers. A replay has that of the recorded run.
    pub seed: u64,
    /// The game time that has been dropped so far, in stalls and where steps could not keep up.
    pub dropped: Duration,
    /// Whether this is a replay, which should write no saves.
    pub is_replaying: bool,
}

/// An app as a [`Game`], for Tickwell's [`Harness`](tickwell::Harness) and its
/// [search for bugs](tickwell::Search).
pub struct BevyGame {
    pub(crate) world: World,
    /// What stands in for the world while that is lent.
    spare: Option<World>,
    /// Whether no `App` owns the world, and ends its frames.
    owns_world: bool,
    pub(crate) settings: Settings,
    registry: Registry,
    /// What the report says of a world that has gone back to its `App`.
    final_state: Option<(Option<u64>, Option<Fields>)>,
    has_clocks: bool,
    timestep: Duration,
    controls: Controls,
    status: LoopStatus,
    frame_number: u64,
    /// Where `Time<Virtual>` stands, and where the last step ended.
    frame_end: GameInstant,
    step_end: GameInstant,
    view: StepView,
    gamepads: Gamepads,
    /// Writes Bevy's input messages, where no window does.
    playback: Option<Playback>,
    pub(crate) pad_listener: Option<PadListener>,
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
        let mut game = Self::beside(world, None);
        swap(&mut game.world, world);
        Self { owns_world: true, ..game }
    }

    /// A game that is to be lent `world` for each frame. A live one has a listener.
    pub(crate) fn beside(world: &mut World, pad_listener: Option<PadListener>) -> Self {
        let config = world.resource::<Config>();
        let fixed = world.get_resource::<Time<Fixed>>().map(Time::timestep);
        Self {
            settings: config.settings_for(world),
            has_clocks: fixed.is_some() && world.contains_resource::<Time<Virtual>>(),
            timestep: config.options.tick_rate.map(|it| it.period()).or(fixed).unwrap_or_default(),
            registry: world.remove_resource().unwrap_or_default(),
            world: World::new(),
            spare: None,
            final_state: None,
            owns_world: false,
            controls: Controls::new(),
            status: LoopStatus::default(),
            frame_number: 0,
            frame_end: GameInstant::ZERO,
            step_end: GameInstant::ZERO,
            view: StepView::default(),
            gamepads: Gamepads::default(),
            playback: pad_listener.is_none().then(Playback::default),
            pad_listener,
        }
    }

    pub(crate) fn keep_final_state(&mut self, world: &World) {
        self.final_state =
            Some((self.registry.state.checksum(world), self.registry.state.fields(world)));
    }

    /// Takes the world out, with its clocks and its input brought up to the frame that has begun.
    fn lend_world(phases: &mut dyn Phases<Self>) -> World {
        let (number, now) = (phases.frame_number(), phases.game_time());
        let smoothed_delta = phases.smoothed_delta();
        let game = phases.game_mut();
        let mut world = std::mem::replace(&mut game.world, game.spare.take().unwrap_or_default());
        if game.frame_number == 0 {
            world.resource_mut::<Time<Fixed>>().set_timestep(game.controls.timestep());
        } else if game.owns_world {
            world.clear_trackers();
        }
        let is_new = std::mem::replace(&mut game.frame_number, number) != number;
        let real = if is_new { smoothed_delta } else { Duration::ZERO };
        time::begin_frame(&mut world, real, now - game.frame_end);
        game.frame_end = now;
        *world.resource_mut() = game.status;
        if let Some(playback) = &mut game.playback {
            playback.write(&mut world, &mut game.gamepads);
        }
        world
    }

    fn fields(&self) -> Option<Fields> {
        self.final_state
            .as_ref()
            .map_or_else(|| self.registry.state.fields(&self.world), |it| it.1.clone())
    }
}

pub fn has_exited(world: &World) -> bool {
    world.get_resource::<Messages<AppExit>>().is_some_and(|it| !it.is_empty())
}

/// Takes the place of Bevy's `run_fixed_main_schedule`.
pub fn run_steps(world: &mut World) {
    if !PHASES.is_set() {
        return;
    }
    PHASES.with(|phases| {
        let game = phases.game_mut();
        if let Some(listener) = &mut game.pad_listener {
            listener.listen(world, &mut game.gamepads, &mut game.view);
        }
        swap(world, &mut phases.game_mut().world);
        while phases.run_tick() {}
        let now = phases.game_time();
        let game = phases.game_mut();
        swap(world, &mut game.world);
        // Game time goes back where steps are dropped.
        game.frame_end = game.frame_end.min(now);
        time::end_steps(world, now - game.step_end);
    });
}

impl Game for BevyGame {
    const STATE: State<Self> = State::read_only(Self::fields);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        if !self.has_clocks {
            return Err(
                "the app has no `TimePlugin`: add `DefaultPlugins` or `MinimalPlugins`".into()
            );
        }
        let timestep = cx.recorded(|| self.timestep)?;
        self.controls.set_timestep(timestep, cx)?;
        // Bevy's key messages always have their text.
        cx.set_text_entry(true);
        self.status =
            LoopStatus { seed: cx.seed(), is_replaying: cx.is_replaying(), ..self.status };
        for &OptionalSystem { name, id, priority, longest_wait } in &self.registry.optional {
            let task = FrameTask::named(name).optional(priority, longest_wait);
            cx.each_frame(task, move |game, frame| {
                let ran = time::with_delta(&mut game.world, frame.delta(), |it| it.run_system(id));
                match ran {
                    Ok(()) | Err(bevy_ecs::system::RegisteredSystemError::Skipped(_)) => {}
                    Err(error) => frame.fail(format!("{name}: {error}")),
                }
            });
        }
        Ok(())
    }

    fn run_phases(phases: &mut dyn Phases<Self>) {
        if phases.begin_frame() {
            let mut world = Self::lend_world(phases);
            PHASES.set(&mut *phases, || world.run_schedule(Main));
            let game = phases.game_mut();
            game.spare = Some(std::mem::replace(&mut game.world, world));
        }
    }

    fn claim(&mut self, event: &Event, _: &mut Context<Self>) -> bool {
        self.playback.iter_mut().for_each(|playback| playback.hear(event));
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let world = &mut self.world;
        time::begin_step(world);
        self.view.take_input(tick.input(), &self.gamepads);
        self.view.lend(world, |world| _ = world.try_run_schedule(FixedMain));
        self.step_end = tick.now();
        let timestep = world.resource::<Time<Fixed>>().timestep();
        self.controls.set_timestep(timestep, tick).unwrap_or_else(|error| tick.fail(error));
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.status.dropped += frame.dropped();
        if !frame.is_running() {
            self.view.forget_changes();
        }
        self.controls.follow(&self.world, frame).unwrap_or_else(|error| frame.fail(error));
        if has_exited(&self.world) {
            frame.exit();
        }
    }

    fn checksum(&self) -> Option<u64> {
        self.final_state
            .as_ref()
            .map_or_else(|| self.registry.state.checksum(&self.world), |it| it.0)
    }
}
