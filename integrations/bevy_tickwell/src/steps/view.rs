//! The input of one step, in Bevy's own types. It takes the place of the frame's while the step runs.

use std::mem::swap;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_input::ButtonInput;
use bevy_input::gamepad::{Gamepad, GamepadButton};
use bevy_input::keyboard::{Key, KeyCode};
use bevy_input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseButton};

use super::StepInput;
use super::buttons::Button;

#[derive(Clone, Default)]
pub struct StepView {
    pub keys: ButtonInput<KeyCode>,
    pub meanings: ButtonInput<Key>,
    pub mouse: ButtonInput<MouseButton>,
    pub pads: Vec<(Entity, ButtonInput<GamepadButton>)>,
    pub motion: AccumulatedMouseMotion,
    pub scroll: AccumulatedMouseScroll,
    pub presses: StepInput,
}

impl StepView {
    /// Runs a step with this in the world, and keeps what the step has made of it.
    pub fn lend(&mut self, world: &mut World, step: impl FnOnce(&mut World)) {
        // A gamepad's button also has a value, which must agree with whether it is down.
        let mut values = Vec::new();
        for (entity, buttons) in &self.pads {
            let Some(mut gamepad) = world.get_mut::<Gamepad>(*entity) else { continue };
            let gamepad = gamepad.bypass_change_detection();
            for button in GamepadButton::all() {
                if gamepad.pressed(button) != buttons.pressed(button) {
                    let frames = gamepad.analog_mut().set(button, buttons.pressed(button).into());
                    values.push((*entity, button, frames.unwrap_or(0.0)));
                }
            }
        }
        self.swap(world);
        step(world);
        self.swap(world);
        for (entity, button, value) in values {
            if let Some(mut gamepad) = world.get_mut::<Gamepad>(entity) {
                gamepad.bypass_change_detection().analog_mut().set(button, value);
            }
        }
    }

    fn swap(&mut self, world: &mut World) {
        let [keys, meanings, mouse] =
            [has_news(&self.keys), has_news(&self.meanings), has_news(&self.mouse)];
        let has_presses = !self.presses.0.is_empty();
        swap_resource(world, &mut self.keys, keys);
        swap_resource(world, &mut self.meanings, meanings);
        swap_resource(world, &mut self.mouse, mouse);
        swap_resource(world, &mut self.presses, has_presses);
        swap_resource(world, &mut self.motion, true);
        swap_resource(world, &mut self.scroll, true);
        for (entity, buttons) in &mut self.pads {
            if let Some(mut gamepad) = world.get_mut::<Gamepad>(*entity) {
                if has_news(buttons) {
                    gamepad.set_changed();
                }
                swap(gamepad.bypass_change_detection().digital_mut(), buttons);
            }
        }
    }
}

fn has_news<T: Button>(input: &ButtonInput<T>) -> bool {
    input.get_just_pressed().len() + input.get_just_released().len() > 0
}

fn swap_resource<T: Resource<Mutability = Mutable>>(
    world: &mut World,
    other: &mut T,
    has_changed: bool,
) {
    if let Some(mut resource) = world.get_resource_mut::<T>() {
        swap(resource.bypass_change_detection(), other);
        if has_changed {
            resource.set_changed();
        }
    }
}
