//! One frame: Bevy's schedules, with the loop's phases in their places.

use std::time::Duration;

use bevy_app::RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop, FixedMainLoop};
use bevy_app::{First, Main, MainScheduleOrder, PreUpdate, RunFixedMainLoop};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleCleanupPolicy, ScheduleLabel, SystemWithAccess};
use bevy_input::InputSystems;
use bevy_input::gamepad::gamepad_connection_system;
use bevy_state::state::StateTransition;
use bevy_time::run_fixed_main_schedule;
use scoped_tls_hkt::scoped_thread_local;
use tickwell::host::Phases;
use tickwell::{Event, GameInstant};

use super::frame_state::Progress;
use super::stepping::run_steps;
use super::{BevyGame, LoopStatus};
use crate::clocks::{self, FrameTime};
use crate::devices::{PadChange, Pads, play_pads};
use crate::schedules;
use crate::steps::{self, Moments};

/// What a system does with the loop's frame.
type Work = fn(&mut dyn Phases<BevyGame>, &mut World);

scoped_thread_local!(static mut PHASES: for<'a> &'a mut (dyn Phases<BevyGame> + 'a));

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
enum Hook {
    AfterStartup,
    AfterFirst,
    BeforeStates,
    AfterStates,
}

/// Puts the loop's phases among the schedules of an app that is about to run. It `is_played` if its
/// input comes from a recording or a harness.
pub fn install(world: &mut World, is_played: bool) {
    replace_fixed_main_loop(world);
    steps::find_readers(world);
    let mut order = world.resource_mut::<MainScheduleOrder>();
    order.startup_labels.push(Hook::AfterStartup.intern());
    order.insert_after(First, Hook::AfterFirst);
    if order.labels.contains(&StateTransition.intern()) {
        order.insert_before(StateTransition, Hook::BeforeStates);
        order.insert_after(StateTransition, Hook::AfterStates);
    }
    let hooks: [(Hook, Work); 4] = [
        (Hook::AfterStartup, |phases, world| phases.game_mut().startup.end(world)),
        (Hook::AfterFirst, after_first),
        (Hook::BeforeStates, |phases, world| {
            phases.game_mut().frame.before_states = world.increment_change_tick();
        }),
        (Hook::AfterStates, after_states),
    ];
    hooks.into_iter().for_each(|(label, hook)| schedules::add(world, label, system(hook)));
    if is_played {
        let mut all = world.resource_mut::<Schedules>();
        all.add_systems(
            PreUpdate,
            play_pads.in_set(InputSystems).before(gamepad_connection_system),
        );
        // If a replay stops between two steps, this schedule runs again when it goes on.
        let is_going = || {
            !PHASES.is_set() || PHASES.with(|it| it.game_mut().frame.progress != Progress::HeldBack)
        };
        let around_steps =
            (BeforeFixedMainLoop.run_if(is_going), AfterFixedMainLoop.run_if(is_going));
        all.configure_sets(RunFixedMainLoop, around_steps);
    }
}

/// Our system takes the very place of Bevy's, so that a game's `after(run_fixed_main_schedule)` holds.
fn replace_fixed_main_loop(world: &mut World) {
    let _ = world.try_schedule_scope(RunFixedMainLoop, |world, schedule| {
        let ours = IntoSystem::into_system(system(run_steps));
        let bevys = IntoSystem::into_system(run_fixed_main_schedule).system_type();
        let systems = &mut schedule.graph_mut().systems;
        let key = systems.iter().find(|(_, it, _)| it.system_type() == bevys).map(|it| it.0);
        match key.and_then(|key| systems.get_mut(key)) {
            Some(place) => *place = SystemWithAccess::new(Box::new(ours)),
            // A schedule that has been built no longer lends its systems.
            None => {
                let policy = ScheduleCleanupPolicy::RemoveSystemsOnly;
                let _ = schedule.remove_systems_in_set(run_fixed_main_schedule, world, policy);
                schedule.add_systems(ours.in_set(FixedMainLoop));
            }
        }
    });
}

/// A system that does nothing unless it runs in one of the loop's frames.
fn system(hook: Work) -> impl FnMut(&mut World) {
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

    let BevyGame { world, frame, session, writes_messages, typing, .. } = phases.game_mut();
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
    if *writes_messages {
        session.playback.play(&events, world);
    } else if typing.is_some() {
        session.playback.follow(&events);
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
    frame.has_state_changed = false;
    if !session.feed.has_waiting_press() && !session.feed.has_new_press(world) {
        return;
    }
    // The types of a game's states are not known here. But no other resource changes in that schedule.
    let (schedules, now) = (world.component_id::<Schedules>(), world.read_change_tick());
    let resources = world.resource_entities().iter().filter(|(id, _)| Some(*id) != schedules);
    let mut ticks = resources.filter_map(|(id, _)| world.get_resource_change_ticks_by_id(id));
    frame.has_state_changed = ticks.any(|it| it.is_changed(frame.before_states, now));
    if frame.has_state_changed {
        session.feed.drop_presses_and_motion();
    }
}
