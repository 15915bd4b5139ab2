//! Gathers the input of frames, and deals it out to the steps.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_input::ButtonInput;
use bevy_input::gamepad::{Gamepad, GamepadButton, GamepadButtonStateChangedEvent};
use bevy_input::keyboard::{Key, KeyCode, KeyboardInput};
use bevy_input::mouse::{
    AccumulatedMouseMotion, AccumulatedMouseScroll, MouseButton, MouseButtonInput,
};
use serde::{Deserialize, Serialize};

use super::buttons::{Button, Buttons, is_idle};
use super::view::StepView;
use crate::devices::names;
use crate::messages::{skip, unread};

/// Each of the frame's presses and releases, with how far through the frame it was made.
#[derive(Default)]
pub struct Moments(pub Vec<(tickwell::Button, bool, f64)>);

impl Moments {
    fn take(&mut self, button: Option<tickwell::Button>, is_down: bool) -> f64 {
        let place = self.0.iter().position(|it| (Some(it.0), it.1) == (button, is_down));
        place.map_or(0.0, |place| self.0.remove(place).2)
    }
}

#[derive(Default)]
pub struct FeedCursors {
    keys: MessageCursor<KeyboardInput>,
    mouse: MessageCursor<MouseButtonInput>,
    pads: MessageCursor<GamepadButtonStateChangedEvent>,
    gamepads: Option<QueryState<Entity, With<Gamepad>>>,
}

impl FeedCursors {
    pub fn skip(&mut self, world: &World) {
        skip(&mut self.keys, world);
        skip(&mut self.mouse, world);
        skip(&mut self.pads, world);
    }
}

/// All that waits for a step.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Feed {
    keys: Buttons<KeyCode>,
    meanings: Buttons<Key>,
    mouse: Buttons<MouseButton>,
    pads: BTreeMap<Entity, Buttons<GamepadButton>>,
    motion: AccumulatedMouseMotion,
    scroll: AccumulatedMouseScroll,
}

impl Feed {
    /// Takes the frame's input, just before its steps. The frame begins `start` after the last step
    /// ended, and has this `length`.
    pub fn take_frame(
        &mut self,
        world: &mut World,
        cursors: &mut FeedCursors,
        mut moments: Moments,
        start: Duration,
        length: Duration,
    ) {
        let mut pads = std::mem::take(&mut self.pads);
        let with_buttons = |pad| (pad, pads.remove(&pad).unwrap_or_default());
        let gamepads = cursors.gamepads.get_or_insert_with(|| world.query_filtered());
        self.pads.extend(gamepads.iter(world).map(with_buttons));
        self.keys.begin_frame();
        self.meanings.begin_frame();
        self.mouse.begin_frame();
        self.pads.values_mut().for_each(Buttons::begin_frame);

        let mut due = |button, is_down| start + length.mul_f64(moments.take(button, is_down));
        for input in unread(&mut cursors.keys, world) {
            let (is_down, mut at) = (input.state.is_pressed(), start);
            self.keys.hear(input.key_code, is_down, || {
                at = due(names::key(input.key_code).map(Into::into), is_down);
                at
            });
            self.meanings.hear(input.logical_key.clone(), is_down, || at);
        }
        for input in unread(&mut cursors.mouse, world) {
            let (is_down, button) = (input.state.is_pressed(), names::mouse_button(input.button));
            self.mouse.hear(input.button, is_down, || due(button.map(Into::into), is_down));
        }
        for input in unread(&mut cursors.pads, world) {
            if let Some(pad) = self.pads.get_mut(&input.entity) {
                pad.hear(input.button, input.state.is_pressed(), || start);
            }
        }
        self.follow(world, start);

        let motion = world.get_resource::<AccumulatedMouseMotion>();
        motion.into_iter().for_each(|it| self.motion.delta += it.delta);
        let scroll = world.get_resource::<AccumulatedMouseScroll>();
        if let Some(scroll) = scroll.filter(|it| it.delta != bevy_math::Vec2::ZERO) {
            self.scroll =
                AccumulatedMouseScroll { delta: self.scroll.delta + scroll.delta, ..*scroll };
        }
    }

    /// Follows what the game has done to its `ButtonInput`s.
    pub fn follow(&mut self, world: &World, due: Duration) {
        fn follow<T: Button>(buttons: &mut Buttons<T>, world: &World, due: Duration) {
            world.get_resource().into_iter().for_each(|frame| buttons.follow(frame, due));
        }
        follow(&mut self.keys, world, due);
        follow(&mut self.meanings, world, due);
        follow(&mut self.mouse, world, due);
        for (entity, buttons) in &mut self.pads {
            let gamepad = world.get::<Gamepad>(*entity);
            gamepad.into_iter().for_each(|it| buttons.follow(it.digital(), due));
        }
    }

    pub fn has_waiting_press(&self) -> bool {
        self.keys.has_waiting_press()
            || self.meanings.has_waiting_press()
            || self.mouse.has_waiting_press()
            || self.pads.values().any(Buttons::has_waiting_press)
    }

    /// Whether the frame has a press that has not been taken yet.
    pub fn has_new_press(&self, world: &World) -> bool {
        fn has_press<T: Button>(input: Option<&ButtonInput<T>>) -> bool {
            input.is_some_and(|it| it.get_just_pressed().len() > 0)
        }
        let mut pads = self.pads.keys().map(|it| world.get(*it).map(Gamepad::digital));
        has_press::<KeyCode>(world.get_resource())
            || has_press::<MouseButton>(world.get_resource())
            || pads.any(has_press)
    }

    /// Keeps only which buttons are down, for a pause or a change of state.
    pub fn drop_presses_and_motion(&mut self) {
        self.drop_presses();
        (self.motion.delta, self.scroll.delta) = Default::default();
    }

    pub fn drop_presses(&mut self) {
        self.keys.drop_presses();
        self.meanings.drop_presses();
        self.mouse.drop_presses();
        self.pads.values_mut().for_each(Buttons::drop_presses);
    }

    /// The input of the next step. A frame's last step takes all that is left, so that nothing comes
    /// later than in Bevy alone.
    pub fn next_step(&mut self, timestep: Duration, is_last: bool) -> StepView {
        let before = if is_last { Duration::MAX } else { timestep };
        let mut view = StepView { motion: self.motion, scroll: self.scroll, ..StepView::default() };
        (self.motion.delta, self.scroll.delta) = Default::default();
        let presses = &mut view.presses.0;
        view.keys =
            self.keys.next_step(timestep, before, |it, at| presses.push(((*it).into(), at)));
        view.meanings = self.meanings.next_step(timestep, before, |_, _| {});
        view.mouse =
            self.mouse.next_step(timestep, before, |it, at| presses.push(((*it).into(), at)));
        for (&entity, buttons) in &mut self.pads {
            let count = |it: &GamepadButton, at| presses.push(((entity, *it).into(), at));
            view.pads.push((entity, buttons.next_step(timestep, before, count)));
        }
        presses.sort_by_key(|(_, at)| *at);
        view
    }

    /// Passes on to the frame what a step has done to its input, which it was `given` and has `left`.
    pub fn end_step(&mut self, given: &StepView, left: &StepView, world: &mut World) {
        fn end<T: Button>(buttons: &mut Buttons<T>, step: [&ButtonInput<T>; 2], world: &mut World) {
            if !step.into_iter().all(is_idle)
                && let Some(mut frame) = world.get_resource_mut::<ButtonInput<T>>()
            {
                buttons.end_step(step[0], step[1], frame.bypass_change_detection());
            }
        }
        end(&mut self.keys, [&given.keys, &left.keys], world);
        end(&mut self.meanings, [&given.meanings, &left.meanings], world);
        end(&mut self.mouse, [&given.mouse, &left.mouse], world);
        for ((entity, given), (_, left)) in given.pads.iter().zip(&left.pads) {
            if let Some((buttons, mut gamepad)) =
                self.pads.get_mut(entity).zip(world.get_mut::<Gamepad>(*entity))
            {
                buttons.end_step(given, left, gamepad.bypass_change_detection().digital_mut());
            }
        }
    }

    /// After a seek, makes the frame's buttons what they were then.
    pub fn put(&mut self, world: &mut World) {
        fn put<T: Button>(buttons: &mut Buttons<T>, world: &mut World) {
            world
                .get_resource_mut::<ButtonInput<T>>()
                .into_iter()
                .for_each(|it| buttons.put(it.into_inner()));
        }
        put(&mut self.keys, world);
        put(&mut self.meanings, world);
        put(&mut self.mouse, world);
        for (entity, buttons) in &mut self.pads {
            let gamepad = world.get_mut::<Gamepad>(*entity);
            gamepad.into_iter().for_each(|mut it| buttons.put(it.digital_mut()));
        }
    }
}
