//! One frame: Bevy's schedules, with the loop's phases in their places.

use std::mem::swap;
use std::time::Duration;

use bevy_app::{
    First, FixedMain, Main, MainScheduleOrder, PreUpdate, RunFixedMainLoop, RunFixedMainLoopSystems,
};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleCleanupPolicy, ScheduleLabel};
use bevy_input::InputSystems;
use bevy_input::gamepad::gamepad_connection_system;
use bevy_state::state::StateTransition;
use bevy_time::{Fixed, Time, Virtual, run_fixed_main_schedule};
use scoped_tls_hkt::scoped_thread_local;
use tickwell::host::{Phases, TickOutcome};
use tickwell::{Context, Event, GameInstant, Input};

use super::{BevyGame, LoopStatus, Wishes};
use crate::clocks::{self, FrameTime};
use crate::devices::{PadChange, Pads, play_pads};
use crate::schedules;
use crate::steps::{FeedCursors, Moments, StepView};

scoped_thread_local!(static mut PHASES: for<'a> &'a mut (dyn Phases<BevyGame> + 'a));

/// What the game keeps for the length of a frame.
#[derive(Default)]
pub struct FrameState {
    number: u64,
    heard: Vec<(Event, GameInstant)>,
    moments: Moments,
    cursors: FeedCursors,
    time: FrameTime,
    /// What stands in for the world while Bevy has that.
    spare: Option<World>,
    before_states: Tick,
    steps: u64,
    /// Whether a system before the steps has asked to rewind.
    pub rewinds: bool,
    /// Whether the steps' time has gone back, or has stood still for a rewind.
    pub has_jumped: bool,
    progress: Progress,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    BeforeSteps,
    AmidSteps,
    /// A replay has stopped between two steps, and the rest of the frame waits.
    HeldBack,
}

impl FrameState {
    pub fn hear(&mut self, event: &Event, at: GameInstant) {
        self.heard.push((event.clone(), at));
    }

    /// After a seek, no frame goes on and no message is left to read.
    pub fn forget(&mut self, world: &World) {
        (self.number, self.progress, self.has_jumped) = (0, Progress::BeforeSteps, false);
        self.cursors.skip(world);
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
enum Hook {
    AfterStartup,
    AfterFirst,
    BeforeStates,
    AfterStates,
}

/// Puts the loop's phases among the schedules of an app that is about to run.
pub fn install(world: &mut World, plays_pads: bool) {
    let mut order = world.resource_mut::<MainScheduleOrder>();
    order.startup_labels.push(Hook::AfterStartup.intern());
    order.insert_after(First, Hook::AfterFirst);
    if order.labels.contains(&StateTransition.intern()) {
        order.insert_before(StateTransition, Hook::BeforeStates);
        order.insert_after(StateTransition, Hook::AfterStates);
    }
    let hooks: [(Hook, fn(&mut dyn Phases<BevyGame>, &mut World)); 4] = [
        (Hook::AfterStartup, after_startup),
        (Hook::AfterFirst, after_first),
        (Hook::BeforeStates, |phases, world| {
            phases.game_mut().frame.before_states = world.increment_change_tick();
        }),
        (Hook::AfterStates, after_states),
    ];
    hooks.into_iter().for_each(|(label, hook)| schedules::add(world, label, system(hook)));
    let mut all = world.resource_mut::<Schedules>();
    all.add_systems(
        RunFixedMainLoop,
        system(run_steps)
            .in_set(RunFixedMainLoopSystems::FixedMainLoop)
            .after(run_fixed_main_schedule),
    );
    if plays_pads {
        all.add_systems(
            PreUpdate,
            play_pads.in_set(InputSystems).before(gamepad_connection_system),
        );
    }
}

/// A system that does nothing unless it runs in one of the loop's frames.
fn system(hook: fn(&mut dyn Phases<BevyGame>, &mut World)) -> impl FnMut(&mut World) {
    move |world| {
        if PHASES.is_set() {
            PHASES.with(|phases| hook(phases, world));
        }
    }
}

pub fn run(phases: &mut dyn Phases<BevyGame>) {
    if !phases.begin_frame() {
        return;
    }
    let number = phases.frame_number();
    let game = phases.game_mut();
    game.put_session();
    let is_new = std::mem::replace(&mut game.frame.number, number) != number;
    if game.lender.is_none() && game.startup.has_run() {
        game.world.clear_trackers();
    }
    if is_new || game.session.format_2.is_some() {
        begin(phases, is_new);
    }
    let game = phases.game_mut();
    let can_stop = game.world.resource::<LoopStatus>().is_replaying && game.startup.has_run();
    let goes_on = game.frame.progress == Progress::HeldBack;
    let mut world = std::mem::replace(&mut game.world, game.frame.spare.take().unwrap_or_default());
    PHASES.set(&mut *phases, || match can_stop {
        true => run_main_in_parts(&mut world, goes_on),
        false => world.run_schedule(Main),
    });
    let game = phases.game_mut();
    game.frame.spare = Some(std::mem::replace(&mut game.world, world));
}

/// Brings the world's input and status up to the frame that has begun.
fn begin(phases: &mut dyn Phases<BevyGame>, is_new: bool) {
    let real = if is_new { phases.smoothed_delta() } else { Duration::ZERO };
    let now = phases.game_time();
    let played = match &mut phases.game_mut().session.format_2 {
        Some(old) => old.begin_frame(now),
        None => phases.take_time(),
    };
    let start = phases.game_time();
    phases.run_hook(&mut |game, cx| {
        let mut status = game.world.resource_mut::<LoopStatus>();
        (status.dropped, status.is_replaying) = (game.session.dropped, cx.is_replaying());
        let mut pads = game.world.resource_mut::<Pads>();
        pads.is_muted = cx.is_replaying();
        if cx.is_replaying() && game.session.format_2.is_none() {
            // A frame in which no gamepad has spoken has recorded nothing.
            pads.to_play = cx.recorded(Vec::new).unwrap_or_default();
        }
    });

    let BevyGame { world, frame, session, writes_messages, .. } = phases.game_mut();
    frame.time = FrameTime::offer(real, played, world);
    (frame.steps, frame.rewinds, frame.progress) = (0, false, Progress::BeforeSteps);
    let share = |at: GameInstant| match played.is_zero() {
        true => 0.0,
        false => (at - start).div_duration_f64(played).min(1.0),
    };
    let moments = frame.heard.iter().filter_map(|(event, at)| match *event {
        Event::Pressed(button) => Some((button, true, share(*at))),
        Event::Released(button) => Some((button, false, share(*at))),
        _ => None,
    });
    frame.moments = Moments(moments.collect());
    let events: Vec<Event> = frame.heard.drain(..).map(|(event, _)| event).collect();
    match *writes_messages {
        true => session.playback.play(&events, world),
        false => session.playback.follow(&events),
    }
    for change in events.iter().filter_map(PadChange::of) {
        world.resource_mut::<Pads>().to_play.push(change);
    }
}

/// Does what `Main` does, but stops where a replay stops between two steps, and `goes_on` from there.
fn run_main_in_parts(world: &mut World, goes_on: bool) {
    let labels = world.resource::<MainScheduleOrder>().labels.clone();
    for label in labels.into_iter().skip_while(|it| goes_on && *it != RunFixedMainLoop.intern()) {
        let _ = world.try_run_schedule(label);
        if PHASES.with(|phases| phases.game_mut().frame.progress == Progress::HeldBack) {
            return;
        }
    }
}

/// Removing a system initialises its schedule, which must not happen before `Startup`.
fn after_startup(phases: &mut dyn Phases<BevyGame>, world: &mut World) {
    let removed = world.schedule_scope(RunFixedMainLoop, |world, schedule| {
        let policy = ScheduleCleanupPolicy::RemoveSystemsOnly;
        schedule.remove_systems_in_set(run_fixed_main_schedule, world, policy)
    });
    if let Err(error) = removed {
        let message = format!("cannot take over Bevy's fixed steps: {error}");
        phases.run_hook(&mut |_, cx| cx.fail(message.clone()));
    }
    phases.game_mut().startup.end(world);
}

fn after_first(phases: &mut dyn Phases<BevyGame>, world: &mut World) {
    let BevyGame { frame, session, .. } = phases.game_mut();
    let Some(mut clock) = frame.time.withdraw(world) else { return };
    if session.format_2.is_some() {
        clock.advance_by(frame.time.played);
        return clocks::set_virtual(world, clock);
    }
    let dropped = frame.time.apply(clock, world);
    phases.note_dropped(dropped);
}

/// A press that still waits when a state changes has been used, as when it has closed a menu.
fn after_states(phases: &mut dyn Phases<BevyGame>, world: &mut World) {
    let BevyGame { frame, session, .. } = phases.game_mut();
    if !session.feed.has_waiting_press() {
        return;
    }
    // The types of a game's states are not known here. But no other resource changes in that schedule.
    let (schedules, now) = (world.component_id::<Schedules>(), world.read_change_tick());
    let resources = world.resource_entities().iter().filter(|(id, _)| Some(*id) != schedules);
    let mut ticks = resources.filter_map(|(id, _)| world.get_resource_change_ticks_by_id(id));
    if ticks.any(|it| it.is_changed(frame.before_states, now)) {
        session.feed.drop_presses();
    }
}

/// Takes the place of Bevy's `run_fixed_main_schedule`, and keeps its arithmetic.
fn run_steps(phases: &mut dyn Phases<BevyGame>, world: &mut World) {
    swap(world, &mut phases.game_mut().world);
    if phases.game_mut().session.format_2.is_some() {
        super::format_2::run_steps(phases);
    } else {
        if phases.game_mut().frame.progress == Progress::BeforeSteps {
            phases.run_hook(&mut BevyGame::record_pads);
            phases.game_mut().begin_steps();
        }
        let progress = run_due_steps(phases);
        let game = phases.game_mut();
        game.frame.progress = progress;
        if std::mem::take(&mut game.frame.has_jumped) {
            clocks::follow_steps(&mut game.world);
        }
    }
    swap(world, &mut phases.game_mut().world);
    clocks::end_steps(world);
}

fn run_due_steps(phases: &mut dyn Phases<BevyGame>) -> Progress {
    loop {
        let game = phases.game_mut();
        let (fixed, steps) = (game.world.resource::<Time<Fixed>>(), game.frame.steps);
        if fixed.overstep() < fixed.timestep() {
            return Progress::AmidSteps;
        }
        match phases.force_tick() {
            TickOutcome::NoneLeft => return Progress::AmidSteps,
            TickOutcome::HeldBack => return Progress::HeldBack,
            TickOutcome::Ran => {}
        }
        // A rewind has taken the step's place, and takes its time and its input too.
        let game = phases.game_mut();
        if game.frame.steps == steps {
            game.take_step();
            game.frame.has_jumped = true;
        }
    }
}

impl BevyGame {
    fn record_pads(&mut self, cx: &mut Context<Self>) {
        let heard = Pads::take_heard(&mut self.world);
        if !heard.is_empty() && !cx.is_replaying() {
            cx.recorded(|| heard).err().into_iter().for_each(|error| cx.fail(error));
        }
    }

    /// A game may pause its steps with a run condition. What is pressed meanwhile reaches none.
    pub(super) fn make_up_for_steps(&mut self, cx: &mut Context<Self>) {
        if self.frame.progress == Progress::BeforeSteps && self.session.format_2.is_none() {
            self.record_pads(cx);
            let Self { world, frame, session, .. } = self;
            let (moments, zero) = (Moments::default(), Duration::ZERO);
            session.feed.take_frame(world, &mut frame.cursors, moments, zero, zero);
            session.feed.drop_presses();
        }
    }

    fn begin_steps(&mut self) {
        let Self { world, frame, session, .. } = self;
        frame.rewinds = std::mem::take(&mut world.resource_mut::<Wishes>().rewinds);
        let clock = *world.resource::<Time<Virtual>>();
        let mut fixed = world.resource_mut::<Time<Fixed>>();
        let start = fixed.overstep();
        fixed.accumulate_overstep(clock.delta());
        let moments = std::mem::take(&mut frame.moments);
        session.feed.take_frame(world, &mut frame.cursors, moments, start, clock.delta());
        let is_suspended = frame.time.played.is_zero() && !frame.time.real.is_zero();
        if clock.was_paused() || is_suspended {
            session.feed.drop_presses();
        }
    }

    /// Takes one step's time, and its input.
    fn take_step(&mut self) -> StepView {
        self.frame.steps += 1;
        let mut fixed = self.world.resource_mut::<Time<Fixed>>();
        let timestep = fixed.timestep();
        fixed.discard_overstep(timestep);
        self.session.feed.next_step(timestep, fixed.overstep() < timestep)
    }

    pub(super) fn run_step(&mut self, input: &Input) {
        let mut view = match &mut self.session.format_2 {
            Some(old) => old.next_step(input, &mut self.world),
            None => self.take_step(),
        };
        self.step_log.iter_mut().for_each(|log| log.pass(&mut view, &mut self.world));
        let given = view.clone();
        let world = &mut self.world;
        clocks::begin_step(world);
        view.lend(world, |world| _ = world.try_run_schedule(FixedMain));
        if self.session.format_2.is_none() {
            self.session.feed.end_step(&given, &view, world);
        }
    }
}
