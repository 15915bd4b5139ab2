//! Gives leafwing-input-manager the input of each step.

use std::marker::PhantomData;

use bevy_app::prelude::*;
use bevy_app::{RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleCleanupPolicy, ScheduleConfigs};
use bevy_ecs::system::ScheduleSystem;
use bevy_input::prelude::*;
use leafwing_input_manager::buttonlike::ButtonValue;
use leafwing_input_manager::prelude::{Actionlike, MouseMove, MouseScroll};
use leafwing_input_manager::systems::update_action_state;
use leafwing_input_manager::user_input::updating::{
    CentralInputStore, EnabledInput, UpdatableInput,
};

/// Makes the actions of the type `A` see every tap in `FixedUpdate`. Add it beside the `InputManagerPlugin`.
///
/// leafwing-input-manager reads the input once a frame, and misses a tap that begins and ends between
/// two frames. With this it reads the input in each step, where a tap is held for one step. It then
/// counts taps that come at up to half the rate of the steps.
pub struct LeafwingPlugin<A>(PhantomData<fn() -> A>);

impl<A> Default for LeafwingPlugin<A> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Reading;

impl<A: Actionlike> Plugin for LeafwingPlugin<A> {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<StorePlugin>() {
            app.add_plugins(StorePlugin);
        }
        app.add_systems(First, stop_reading_frames::<A>.run_if(run_once).ambiguous_with_all())
            .add_systems(FixedFirst, update_action_state::<A>.after(Reading).ambiguous_with_all());
    }
}

/// Has leafwing's store of input hold the step's while one runs, and otherwise the frame's.
struct StorePlugin;

impl Plugin for StorePlugin {
    fn build(&self, app: &mut App) {
        use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop};
        app.add_systems(RunFixedMainLoop, release_all.in_set(BeforeFixedMainLoop))
            .add_systems(FixedFirst, read_all().in_set(Reading))
            .add_systems(FixedLast, release_all)
            .add_systems(RunFixedMainLoop, read_all().in_set(AfterFixedMainLoop));
    }
}

fn read_all() -> ScheduleConfigs<ScheduleSystem> {
    fn read<I: UpdatableInput>() -> ScheduleConfigs<ScheduleSystem> {
        I::compute.run_if(|it: Option<Res<EnabledInput<I>>>| it.is_some_and(|it| it.is_enabled))
    }
    let buttons = (read::<KeyCode>(), read::<MouseButton>(), read::<GamepadButton>()).chain();
    (buttons, read::<MouseMove>(), read::<MouseScroll>()).chain()
}

/// The store is told only of keys that are down or have just come up, so it must forget those first.
fn release_all(
    mut store: ResMut<CentralInputStore>,
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
) {
    let up = ButtonValue::from_pressed(false);
    keys.get_pressed().for_each(|key| store.update_buttonlike(*key, up));
    mouse.get_pressed().for_each(|button| store.update_buttonlike(*button, up));
}

/// Removing a system initialises its schedule, which must not happen before `Startup`.
fn stop_reading_frames<A: Actionlike>(world: &mut World) -> Result {
    world.schedule_scope(RunFixedMainLoop, |world, schedule| {
        let policy = ScheduleCleanupPolicy::RemoveSystemsOnly;
        schedule.remove_systems_in_set(update_action_state::<A>, world, policy)
    })?;
    Ok(())
}
