//! The systems that run only in the frames that have time for them.

use std::any::{TypeId, type_name};
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{RegisteredSystemError, SystemId};
use bevy_time::{Time, Virtual};
use tickwell::{Context, Failure, FrameTask};

use super::BevyGame;
use crate::clocks;

#[derive(Resource, Default)]
pub struct OptionalSystems(Vec<OptionalSystem>);

struct OptionalSystem {
    kind: TypeId,
    /// A system that was added twice runs twice.
    ids: Vec<SystemId>,
    task: FrameTask,
    start: fn(&mut Context<BevyGame>, FrameTask),
    /// Where `Time<Virtual>` stood when it last ran.
    ran_at: Duration,
}

impl OptionalSystems {
    pub fn add<S: 'static>(&mut self, id: SystemId, priority: i32, longest_wait: Duration) {
        let kind = TypeId::of::<S>();
        if let Some(same) = self.0.iter_mut().find(|it| it.kind == kind) {
            return same.ids.push(id);
        }
        let task = FrameTask::named(type_name::<S>()).optional(priority, longest_wait);
        // The closure captures nothing, so that a replay can copy the game for seeking.
        let start = |cx: &mut Context<BevyGame>, task| {
            cx.each_frame(task, |game, frame| {
                run::<S>(game.world_mut()).unwrap_or_else(|error| frame.fail(error));
            });
        };
        self.0.push(OptionalSystem { kind, ids: vec![id], task, start, ran_at: Duration::ZERO });
    }

    /// When each last ran, for a seek to put back.
    pub fn last_runs(&self) -> Vec<Duration> {
        self.0.iter().map(|system| system.ran_at).collect()
    }

    pub fn set_last_runs(&mut self, times: &[Duration]) {
        self.0.iter_mut().zip(times).for_each(|(system, time)| system.ran_at = *time);
    }

    pub fn start(&self, cx: &mut Context<BevyGame>) {
        self.0.iter().for_each(|system| (system.start)(cx, system.task));
    }
}

fn run<S: 'static>(world: &mut World) -> Result<(), Failure> {
    let now = world.resource::<Time<Virtual>>().elapsed();
    let all = &mut world.resource_mut::<OptionalSystems>().into_inner().0;
    let Some(system) = all.iter_mut().find(|it| it.kind == TypeId::of::<S>()) else {
        return Ok(());
    };
    let delta = now.saturating_sub(std::mem::replace(&mut system.ran_at, now));
    system.ids.clone().into_iter().try_for_each(|id| {
        match clocks::with_delta(world, delta, |world| world.run_system(id)) {
            Ok(()) | Err(RegisteredSystemError::Skipped(_)) => Ok(()),
            Err(error) => Err(format!("{}: {error}", type_name::<S>()).into()),
        }
    })
}
