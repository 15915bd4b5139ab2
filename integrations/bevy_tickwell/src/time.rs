//! Keeps Bevy's three clocks and the loop's in step.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimeUpdateStrategy, Virtual};
use tickwell::{Context, Failure, Rate, Speed};

const NANOS: u32 = 1_000_000_000;

/// `Time<Virtual>` as it was before the frame, and the game time that the frame adds.
#[derive(Resource, Default)]
pub struct GameDelta(Time<Virtual>, Duration);

pub fn max_delta(world: &World) -> Duration {
    world.get_resource::<Time<Virtual>>().copied().unwrap_or_default().max_delta()
}

pub fn begin_frame(world: &mut World, real: Duration, game: Duration) {
    world.insert_resource(TimeUpdateStrategy::ManualDuration(real));
    world.insert_resource(GameDelta(*world.resource(), game));
}

/// Bevy has worked out a delta from real time. The loop's also knows of stalls, and of a hidden window.
pub fn advance_virtual(
    delta: Res<GameDelta>,
    mut clock: ResMut<Time<Virtual>>,
    mut time: ResMut<Time>,
) {
    let GameDelta(mut before, delta) = *delta;
    *before.context_mut() = *clock.context();
    before.set_wrap_period(clock.wrap_period());
    before.advance_by(delta);
    (*clock, *time) = (before, before.as_generic());
}

pub fn begin_step(world: &mut World) {
    let mut fixed = world.resource_mut::<Time<Fixed>>();
    let timestep = fixed.timestep();
    fixed.advance_by(timestep);
    *world.resource_mut::<Time>() = fixed.as_generic();
}

pub fn end_steps(world: &mut World, overstep: Duration) {
    let mut fixed = world.resource_mut::<Time<Fixed>>();
    let overstep = overstep.min(fixed.timestep());
    fixed.discard_overstep(Duration::MAX);
    fixed.accumulate_overstep(overstep);
    *world.resource_mut::<Time>() = world.resource::<Time<Virtual>>().as_generic();
}

/// Runs `work` while `Time` has another delta.
pub fn with_delta<T>(world: &mut World, delta: Duration, work: impl FnOnce(&mut World) -> T) -> T {
    let usual = *world.resource::<Time>();
    let mut time = Time::<()>::default();
    time.advance_to(usual.elapsed().saturating_sub(delta));
    time.advance_by(delta);
    *world.resource_mut::<Time>() = time;
    let outcome = work(world);
    *world.resource_mut::<Time>() = usual;
    outcome
}

/// What the loop was last told, so that it is told only of changes, and `--speed` stands until one.
#[derive(Clone, Copy)]
pub struct Controls {
    timestep: Duration,
    speed: f64,
    is_paused: bool,
}

impl Controls {
    pub fn new() -> Self {
        Self { timestep: Duration::ZERO, speed: 1.0, is_paused: false }
    }

    pub fn set_timestep<G>(
        &mut self,
        timestep: Duration,
        cx: &mut Context<G>,
    ) -> Result<(), Failure> {
        if std::mem::replace(&mut self.timestep, timestep) != timestep {
            cx.set_tick_rate(rate_of(timestep)?);
        }
        Ok(())
    }

    pub fn timestep(&self) -> Duration {
        self.timestep
    }

    /// Passes on what the game has asked of its clocks. As in Bevy, it counts from the next frame.
    pub fn follow<G>(&mut self, world: &World, cx: &mut Context<G>) -> Result<(), Failure> {
        let clock = world.resource::<Time<Virtual>>();
        if std::mem::replace(&mut self.speed, clock.relative_speed_f64()) != self.speed {
            cx.set_speed(Speed::new(self.speed)?);
        }
        match (std::mem::replace(&mut self.is_paused, clock.is_paused()), self.is_paused) {
            (false, true) => cx.pause(),
            (true, false) => cx.resume(),
            _ => {}
        }
        // A paused loop would rest, but `Update` goes on in a pause.
        if self.is_paused {
            cx.request_frame();
        }
        self.set_timestep(world.resource::<Time<Fixed>>().timestep(), cx)
    }
}

/// A timestep that was rounded from a whole rate, as by `from_hz(60.0)`, gives just that rate.
fn rate_of(timestep: Duration) -> Result<Rate, Failure> {
    let whole = Rate::new((1.0 / timestep.as_secs_f64()).round() as u32, 1).ok();
    if let Some(rate) = whole.filter(|it| it.period().abs_diff(timestep).as_nanos() <= 1) {
        return Ok(rate);
    }
    Ok(match u32::try_from(timestep.as_nanos()) {
        Ok(nanos) => Rate::new(NANOS, nanos)?,
        Err(_) => Rate::new(1000, timestep.as_millis().try_into().unwrap_or(u32::MAX))?,
    })
}
