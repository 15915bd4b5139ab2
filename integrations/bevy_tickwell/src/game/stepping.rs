//! The fixed steps of one frame.

use std::mem::swap;
use std::time::Duration;

use bevy_app::FixedMain;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, Virtual};
use tickwell::host::{Phases, TickOutcome};
use tickwell::{Context, Input};

use super::frame_state::Progress;
use super::{BevyGame, Wishes};
use crate::clocks;
use crate::devices::Pads;
use crate::steps::{Moments, StepView, has_skipped_all_readers};

/// Takes the place of Bevy's `run_fixed_main_schedule`, and keeps its arithmetic.
pub fn run_steps(phases: &mut dyn Phases<BevyGame>, world: &mut World) {
    swap(world, &mut phases.game_mut().world);
    if phases.game_mut().session.format_2.is_some() {
        super::format_2::run_steps(phases);
    } else {
        if phases.game_mut().frame.progress == Progress::BeforeSteps {
            phases.run_hook(&mut BevyGame::record_pads);
            phases.game_mut().begin_steps();
        }
        let reach = clocks::reach_of_steps(&phases.game_mut().world);
        let progress = run_due_steps(phases);
        let game = phases.game_mut();
        game.frame.progress = progress;
        if std::mem::take(&mut game.frame.has_jumped) {
            clocks::follow_steps(&mut game.world, reach);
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
            session.feed.drop_presses_and_motion();
        }
    }

    fn begin_steps(&mut self) {
        let Self { world, frame, session, .. } = self;
        frame.rewinds = std::mem::take(&mut world.resource_mut::<Wishes>().rewinds);
        let clock = *world.resource::<Time<Virtual>>();
        let mut fixed = world.resource_mut::<Time<Fixed>>();
        let start = fixed.overstep();
        fixed.accumulate_overstep(clock.delta());
        // A press that has changed a state reaches a step of its own frame, as in Bevy, but no later one.
        let must_wait = fixed.overstep() < fixed.timestep();
        let is_used = must_wait && frame.has_state_changed;
        let moments = std::mem::take(&mut frame.moments);
        session.feed.take_frame(world, &mut frame.cursors, moments, start, clock.delta());
        let is_suspended = frame.time.played.is_zero() && !frame.time.real.is_zero();
        if clock.was_paused() || is_suspended || is_used {
            session.feed.drop_presses_and_motion();
        } else if must_wait && session.ignores_buttons {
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
        let began = world.increment_change_tick();
        view.lend(world, |world| _ = world.try_run_schedule(FixedMain));
        self.session.ignores_buttons = has_skipped_all_readers(world, began);
        if self.session.format_2.is_none() {
            self.session.feed.end_step(&given, &view, world);
        }
    }
}
