//! Bevy's three clocks. The loop says how much real time a frame has, and Bevy's own rules turn that
//! into virtual time and steps.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, TimeUpdateStrategy, Virtual, update_virtual_time};
use serde::{Deserialize, Serialize};
use tickwell::{Failure, Rate};

const NANOS: u32 = 1_000_000_000;

/// What the loop adds to the clocks in one frame.
#[derive(Clone, Copy, Default)]
pub struct FrameTime {
    pub real: Duration,
    /// The same, but at the speed of `--speed`, and without the time for which a policy has paused the game.
    pub played: Duration,
    /// `Time<Virtual>` before `First`, if the frame takes its time from the loop.
    before: Option<Time<Virtual>>,
}

impl FrameTime {
    /// Runs before `First`. In the first frame Bevy only notes the time.
    pub fn offer(real: Duration, played: Duration, world: &mut World) -> Self {
        let mut before = None;
        if !is_manual(world) && world.resource::<Time<Real>>().last_update().is_some() {
            before = Some(*world.resource());
            set_strategy(world, TimeUpdateStrategy::ManualDuration(real));
        }
        Self { real, played, before }
    }

    /// Runs after `First`, and returns `Time<Virtual>` as it was before, with its settings of now.
    pub fn withdraw(&mut self, world: &mut World) -> Option<Time<Virtual>> {
        let mut before = self.before.take()?;
        if matches!(world.resource(), TimeUpdateStrategy::ManualDuration(it) if *it == self.real) {
            set_strategy(world, TimeUpdateStrategy::Automatic);
        }
        *before.context_mut() = *world.resource::<Time<Virtual>>().context();
        Some(before)
    }

    /// Advances `Time<Virtual>` by the time that was played, and returns what `max_delta` has cut off.
    pub fn apply(&self, mut before: Time<Virtual>, world: &mut World) -> Duration {
        if self.played != self.real {
            let mut played = Time::<Real>::default();
            played.advance_by(self.played);
            update_virtual_time(&mut Time::default(), &mut before, &played);
            set_virtual(world, before);
        }
        let clock = world.resource::<Time<Virtual>>();
        if clock.delta() < clock.max_delta() {
            return Duration::ZERO;
        }
        self.played.mul_f64(clock.relative_speed_f64()).saturating_sub(clock.delta())
    }
}

/// Whether the game says itself how much time each frame has.
pub fn is_manual(world: &World) -> bool {
    !matches!(world.get_resource(), None | Some(TimeUpdateStrategy::Automatic))
}

fn set_strategy(world: &mut World, strategy: TimeUpdateStrategy) {
    *world.resource_mut::<TimeUpdateStrategy>().bypass_change_detection() = strategy;
}

pub fn set_virtual(world: &mut World, clock: Time<Virtual>) {
    *world.resource_mut() = clock;
    end_steps(world);
}

pub fn begin_step(world: &mut World) {
    let mut fixed = world.resource_mut::<Time<Fixed>>();
    let timestep = fixed.timestep();
    fixed.advance_by(timestep);
    *world.resource_mut::<Time>() = fixed.as_generic();
}

pub fn end_steps(world: &mut World) {
    *world.resource_mut::<Time>() = world.resource::<Time<Virtual>>().as_generic();
}

pub fn set_overstep(world: &mut World, overstep: Duration) {
    let mut fixed = world.resource_mut::<Time<Fixed>>();
    fixed.discard_overstep(Duration::MAX);
    fixed.accumulate_overstep(overstep);
}

/// Puts a clock at any moment, also an earlier one.
pub fn set_elapsed<T>(world: &mut World, elapsed: Duration)
where
    T: Copy + Default + Send + Sync + 'static,
{
    let mut clock = world.resource_mut::<Time<T>>();
    let mut moved = Time::new_with(*clock.context());
    moved.set_wrap_period(clock.wrap_period());
    moved.advance_to(elapsed.saturating_sub(clock.delta()));
    moved.advance_to(elapsed);
    *clock = moved;
}

/// How far the steps have come, with the time that they have yet to take.
pub fn reach_of_steps(world: &World) -> Duration {
    let fixed = world.resource::<Time<Fixed>>();
    fixed.elapsed() + fixed.overstep()
}

/// After a rewind, takes `Time<Virtual>` back as far as the steps have gone from their `reach` before it.
pub fn follow_steps(world: &mut World, reach: Duration) {
    let elapsed = world.resource::<Time<Virtual>>().elapsed();
    set_elapsed::<Virtual>(world, (elapsed + reach_of_steps(world)).saturating_sub(reach));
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

/// A timestep that was rounded from a whole rate, as by `from_hz(60.0)`, gives just that rate.
pub fn rate_of(timestep: Duration) -> Result<Rate, Failure> {
    let whole = Rate::new((1.0 / timestep.as_secs_f64()).round() as u32, 1).ok();
    if let Some(rate) = whole.filter(|it| it.period().abs_diff(timestep).as_nanos() <= 1) {
        return Ok(rate);
    }
    Ok(match u32::try_from(timestep.as_nanos()) {
        Ok(nanos) => Rate::new(NANOS, nanos)?,
        Err(_) => Rate::new(1000, timestep.as_millis().try_into().unwrap_or(u32::MAX))?,
    })
}

/// What a seek puts back of the clocks. The time of the steps is in the game's state.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SavedClocks {
    real: Duration,
    virtual_time: Duration,
    overstep: Duration,
    max_delta: Duration,
    speed: f64,
    is_paused: bool,
}

impl SavedClocks {
    pub fn of(world: &World) -> Option<Self> {
        let clock = world.get_resource::<Time<Virtual>>()?;
        Some(Self {
            real: world.get_resource::<Time<Real>>()?.elapsed(),
            virtual_time: clock.elapsed(),
            overstep: world.get_resource::<Time<Fixed>>()?.overstep(),
            max_delta: clock.max_delta(),
            speed: clock.relative_speed_f64(),
            is_paused: clock.is_paused(),
        })
    }

    pub fn put(&self, world: &mut World) {
        set_elapsed::<Real>(world, self.real);
        set_elapsed::<Virtual>(world, self.virtual_time);
        set_overstep(world, self.overstep);
        // A crash recording may begin here, before the first frame has started the clock.
        let mut real = world.resource_mut::<Time<Real>>();
        if real.last_update().is_none() && !self.real.is_zero() {
            real.update();
        }
        let mut clock = world.resource_mut::<Time<Virtual>>();
        clock.set_max_delta(self.max_delta.max(Duration::from_nanos(1)));
        clock.set_relative_speed_f64(if self.speed.is_finite() { self.speed.abs() } else { 1.0 });
        if self.is_paused { clock.pause() } else { clock.unpause() }
    }
}
