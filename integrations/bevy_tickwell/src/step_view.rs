//! The input as fixed steps see it, in Bevy's own types. It takes the place of the frame's for each step.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::mem::swap;
use std::time::Duration;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_input::gamepad::{Gamepad, GamepadButton, GamepadInput};
use bevy_input::keyboard::{Key as LogicalKey, KeyCode};
use bevy_input::mouse::{
    AccumulatedMouseMotion, AccumulatedMouseScroll, MouseButton, MouseScrollUnit,
};
use bevy_input::{Axis, ButtonInput};
use bevy_math::Vec2;
use bevy_window::{PrimaryWindow, Window};
use tickwell::{Button, Event, Input, Key, Scroll};

use crate::buttons::{self, STICKS, TRIGGERS};
use crate::gamepads::Gamepads;
use crate::{AnyButton, StepInput};

#[derive(Default)]
pub struct StepView {
    keys: ButtonInput<KeyCode>,
    logical_keys: ButtonInput<LogicalKey>,
    mouse: ButtonInput<MouseButton>,
    motion: AccumulatedMouseMotion,
    scroll: AccumulatedMouseScroll,
    cursor: Option<Vec2>,
    pads: BTreeMap<Entity, PadView>,
    presses: StepInput,
    /// What the last tick's input held.
    held: Vec<Button>,
    /// What each key that is down meant when it was pressed.
    meanings: Vec<(Key, LogicalKey)>,
    has_changed: bool,
}

struct PadView {
    digital: ButtonInput<GamepadButton>,
    analog: Axis<GamepadInput>,
}

impl Default for PadView {
    fn default() -> Self {
        let analog = std::mem::take(Gamepad::default().analog_mut());
        Self { digital: ButtonInput::default(), analog }
    }
}

impl StepView {
    pub fn take_input(&mut self, input: &Input, gamepads: &Gamepads) {
        for timed in input.events() {
            match timed.event {
                Event::Pressed(button) => {
                    self.change(button, Change::Press(timed.at), input, gamepads)
                }
                Event::Released(button) => self.change(button, Change::Release, input, gamepads),
                Event::MouseMotion(by) => self.motion.delta += Vec2::new(by.x, by.y),
                Event::Wheel(scroll) => {
                    let (unit, by) = bevy_scroll(scroll);
                    self.scroll = AccumulatedMouseScroll { unit, delta: self.scroll.delta + by };
                }
                _ => {}
            }
        }
        // What changed during a pause is not among the events.
        while let Some(&gone) = self.held.iter().find(|it| !input.all_held().contains(it)) {
            self.change(gone, Change::Release, input, gamepads);
        }
        for &button in input.all_held() {
            if !self.held.contains(&button) {
                self.change(button, Change::Hold, input, gamepads);
            }
        }
        self.cursor = input.pointer().map(|it| Vec2::new(it.canvas.x, it.canvas.y));
        for &pad in input.pads() {
            let Some(entity) = gamepads.entity(pad) else { continue };
            for (axis, ours, sign) in STICKS {
                self.move_pad(entity, axis.into(), input.pad_axis(pad, ours) * sign + 0.0);
            }
            for (trigger, ours) in TRIGGERS {
                self.move_pad(entity, trigger.into(), input.pad_axis(pad, ours));
            }
        }
    }

    pub fn move_pad(&mut self, gamepad: Entity, input: GamepadInput, value: f32) {
        self.pads.entry(gamepad).or_default().analog.set(input, value);
    }

    pub fn change_pad(&mut self, gamepad: Entity, button: GamepadButton, change: Change) {
        change.apply(&mut self.pads.entry(gamepad).or_default().digital, button);
        self.note((gamepad, button).into(), change);
    }

    pub fn pad_holds(&self, gamepad: Entity, button: GamepadButton) -> bool {
        self.pads.get(&gamepad).is_some_and(|pad| pad.digital.pressed(button))
    }

    pub fn remove_pad(&mut self, gamepad: Entity) {
        self.pads.remove(&gamepad);
    }

    /// Runs a step with this view in the world.
    pub fn lend(&mut self, world: &mut World, step: impl FnOnce(&mut World)) {
        let frames_cursor = replace_cursor(world, self.cursor);
        let steps_cursor = primary_window(world).and_then(|it| it.cursor_position());
        self.swap(world);
        step(world);
        self.swap(world);
        // A step that has moved the cursor wants it there.
        if let Some(mut window) =
            primary_window(world).filter(|it| it.cursor_position() == steps_cursor)
        {
            window
                .bypass_change_detection()
                .set_physical_cursor_position(frames_cursor.map(Into::into));
        }
        self.forget_changes();
    }

    /// Keeps only what is held.
    pub fn forget_changes(&mut self) {
        self.keys.clear();
        self.logical_keys.clear();
        self.mouse.clear();
        self.pads.values_mut().for_each(|pad| pad.digital.clear());
        (self.motion.delta, self.scroll.delta) = (Vec2::ZERO, Vec2::ZERO);
        self.presses.0.clear();
        self.has_changed = false;
    }

    fn change(&mut self, button: Button, change: Change, input: &Input, gamepads: &Gamepads) {
        self.held.retain(|it| *it != button);
        self.held.extend((change != Change::Release).then_some(button));
        match button {
            Button::Key(key) => {
                let earlier = self.meanings.extract_if(.., |it| it.0 == key).next().map(|it| it.1);
                if let Some(meaning) = earlier.or_else(|| buttons::logical_key(input.label(key))) {
                    self.meanings
                        .extend((change != Change::Release).then(|| (key, meaning.clone())));
                    change.apply(&mut self.logical_keys, meaning);
                }
                if let Some(code) = buttons::key_code(key) {
                    change.apply(&mut self.keys, code);
                    self.note(code.into(), change);
                }
            }
            Button::Mouse(button) => {
                if let Some(button) = buttons::bevy_mouse_button(button) {
                    change.apply(&mut self.mouse, button);
                    self.note(button.into(), change);
                }
            }
            Button::Pad(pad, button) => {
                if let Some((entity, button)) =
                    gamepads.entity(pad).zip(buttons::gamepad_button(button))
                {
                    self.move_pad(entity, button.into(), f32::from(change != Change::Release));
                    self.change_pad(entity, button, change);
                }
            }
            _ => {}
        }
    }

    fn note(&mut self, button: AnyButton, change: Change) {
        self.has_changed = true;
        if let Change::Press(at) = change {
            self.presses.0.push((button, at));
        }
    }

    fn swap(&mut self, world: &mut World) {
        let has_changed = self.has_changed;
        swap_resource(world, &mut self.keys, has_changed);
        swap_resource(world, &mut self.logical_keys, has_changed);
        swap_resource(world, &mut self.mouse, has_changed);
        swap_resource(world, &mut self.presses, has_changed);
        swap_resource(world, &mut self.motion, true);
        swap_resource(world, &mut self.scroll, true);
        for (&entity, view) in &mut self.pads {
            if let Some(mut gamepad) = world.get_mut::<Gamepad>(entity) {
                if has_changed {
                    gamepad.set_changed();
                }
                let gamepad = gamepad.bypass_change_detection();
                swap(gamepad.digital_mut(), &mut view.digital);
                swap(gamepad.analog_mut(), &mut view.analog);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// At this time from the start of the step.
    Press(Duration),
    /// It is found down, with no press.
    Hold,
    Release,
}

impl Change {
    fn apply<T: Clone + Eq + Hash + Send + Sync>(self, buttons: &mut ButtonInput<T>, button: T) {
        match self {
            Self::Press(_) => buttons.press(button),
            Self::Hold => {
                buttons.press(button.clone());
                buttons.clear_just_pressed(button);
            }
            Self::Release => buttons.release(button),
        }
    }
}

/// Bevy's `x` says which way the content moves, which is the opposite of Tickwell's.
pub fn bevy_scroll(scroll: Scroll) -> (MouseScrollUnit, Vec2) {
    match scroll {
        Scroll::Pixels(by) => (MouseScrollUnit::Pixel, Vec2::new(0.0 - by.x, by.y)),
        Scroll::Notches(by) => (MouseScrollUnit::Line, Vec2::new(0.0 - by.x, by.y)),
    }
}

/// Sets where the primary window has the cursor, in a way that does not move the real one. Returns
/// where it had it, in physical pixels.
pub fn replace_cursor(world: &mut World, cursor: Option<Vec2>) -> Option<Vec2> {
    let mut window = primary_window(world)?;
    let before = window.physical_cursor_position();
    window.bypass_change_detection().set_cursor_position(cursor);
    before
}

pub fn primary_entity(world: &mut World) -> Option<Entity> {
    let find = |window: Option<Single<Entity, With<PrimaryWindow>>>| window.map(|it| *it);
    world.run_system_cached(find).ok().flatten()
}

fn primary_window(world: &mut World) -> Option<Mut<'_, Window>> {
    let entity = primary_entity(world)?;
    world.get_mut(entity)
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
