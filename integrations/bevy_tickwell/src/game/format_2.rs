//! The rules by which recordings of format 2 were made, so that they replay to the same checksums.
//!
//! The loop's own clock then decided the steps, and each step had the input of the loop's tick,
//! whatever the game had done to its `ButtonInput`s.

use std::hash::Hash;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_input::ButtonInput;
use bevy_input::gamepad::Gamepad;
use bevy_input::mouse::AccumulatedMouseScroll;
use bevy_math::Vec2;
use bevy_time::{Fixed, Time, Virtual};
use serde::{Deserialize, Serialize};
use tickwell::host::Phases;
use tickwell::{Button, Context, Event, GameInstant, Input, Speed};

use super::BevyGame;
use crate::clocks;
use crate::devices::Pads;
use crate::devices::names::{self, STICKS, TRIGGERS};
use crate::steps::{AnyButton, StepView};

#[derive(Serialize, Deserialize)]
pub struct Format2 {
    /// What the loop was last told.
    speed: f64,
    is_paused: bool,
    /// Where `Time<Virtual>` stands, and where the last step ended.
    frame_end: GameInstant,
    pub step_end: GameInstant,
    /// What the last step held.
    held: Vec<Button>,
}

impl Default for Format2 {
    fn default() -> Self {
        let (frame_end, step_end) = (GameInstant::ZERO, GameInstant::ZERO);
        Self { speed: 1.0, is_paused: false, frame_end, step_end, held: Vec::new() }
    }
}

pub fn run_steps(phases: &mut dyn Phases<BevyGame>) {
    while phases.run_tick() {}
    let now = phases.game_time();
    let BevyGame { world, session, .. } = phases.game_mut();
    let Some(old) = &mut session.format_2 else { return };
    // Game time goes back where steps are dropped.
    old.frame_end = old.frame_end.min(now);
    let timestep = world.resource::<Time<Fixed>>().timestep();
    clocks::set_overstep(world, timestep.min(now - old.step_end));
}

impl Format2 {
    /// Returns the game time that the frame adds.
    pub fn begin_frame(&mut self, now: GameInstant) -> Duration {
        now - std::mem::replace(&mut self.frame_end, now)
    }

    /// Passes on what the game has asked of its clock.
    pub fn follow_clock(&mut self, world: &World, cx: &mut Context<BevyGame>) {
        let clock = world.resource::<Time<Virtual>>();
        if std::mem::replace(&mut self.speed, clock.relative_speed_f64()) != self.speed {
            Speed::new(self.speed).into_iter().for_each(|speed| cx.set_speed(speed));
        }
        match (std::mem::replace(&mut self.is_paused, clock.is_paused()), self.is_paused) {
            (false, true) => cx.pause(),
            (true, false) => cx.resume(),
            _ => {}
        }
    }

    pub fn next_step(&mut self, input: &Input, world: &mut World) -> StepView {
        let mut view = StepView::default();
        let mut buttons = ButtonInput::default();
        self.held.iter().for_each(|button| buttons.press(*button));
        buttons.clear();
        let mut presses = Vec::new();
        for timed in input.events() {
            match timed.event {
                Event::Pressed(button) => {
                    buttons.press(button);
                    presses.push((button, timed.at));
                }
                Event::Released(button) => buttons.release(button),
                Event::MouseMotion(by) => view.motion.delta += Vec2::new(by.x, by.y),
                Event::Wheel(scroll) => {
                    let (unit, by) = names::bevy_scroll(scroll);
                    view.scroll = AccumulatedMouseScroll { unit, delta: view.scroll.delta + by };
                }
                _ => {}
            }
        }
        // What changed during a pause is not among the events.
        let before = std::mem::replace(&mut self.held, input.all_held().to_vec());
        before.iter().filter(|it| !self.held.contains(it)).for_each(|it| buttons.release(*it));
        for &button in &self.held {
            if !buttons.pressed(button) {
                buttons.press(button);
                buttons.clear_just_pressed(button);
            }
        }

        let key = |button| if let Button::Key(key) = button { Some(key) } else { None };
        let mouse = |button| match button {
            Button::Mouse(button) => names::bevy_mouse_button(button),
            _ => None,
        };
        view.keys = renamed(&buttons, |it| names::key_code(key(it)?));
        view.meanings = renamed(&buttons, |it| names::logical_key(input.label(key(it)?)));
        view.mouse = renamed(&buttons, mouse);
        let mut pads = Vec::new();
        for &pad in input.pads() {
            let entity = Pads::entity(pad.0.into(), world);
            let of_pad = move |button| match button {
                Button::Pad(its, button) if its == pad => names::gamepad_button(button),
                _ => None,
            };
            view.pads.push((entity, renamed(&buttons, of_pad)));
            pads.push((entity, of_pad));
            let Some(mut gamepad) = world.get_mut::<Gamepad>(entity) else { continue };
            for (axis, ours, sign) in STICKS {
                gamepad.analog_mut().set(axis, input.pad_axis(pad, ours) * sign + 0.0);
            }
            for (trigger, ours) in TRIGGERS {
                gamepad.analog_mut().set(trigger, input.pad_axis(pad, ours));
            }
        }
        let any = |button| {
            let of_pad =
                || pads.iter().find_map(|(entity, of)| Some((*entity, of(button)?).into()));
            let of_key = key(button).and_then(names::key_code).map(AnyButton::from);
            of_key.or(mouse(button).map(AnyButton::from)).or_else(of_pad)
        };
        view.presses.0.extend(presses.into_iter().filter_map(|(it, at)| Some((any(it)?, at))));
        view
    }
}

fn renamed<T: Clone + Eq + Hash + Send + Sync>(
    buttons: &ButtonInput<Button>,
    name: impl Fn(Button) -> Option<T>,
) -> ButtonInput<T> {
    let mut input = ButtonInput::default();
    for button in buttons.get_just_released().filter_map(|it| name(*it)) {
        input.press(button.clone());
        input.release(button);
    }
    buttons.get_pressed().filter_map(|it| name(*it)).for_each(|it| input.press(it));
    let all = buttons.get_pressed().chain(buttons.get_just_released());
    for button in all.filter(|it| !buttons.just_pressed(**it)).filter_map(|it| name(*it)) {
        input.clear_just_pressed(button);
    }
    input
}
