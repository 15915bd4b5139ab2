//! Listens to gamepads, which Bevy reads only in `PreUpdate`, when the loop's frame has already begun.
//!
//! So their events go straight to the steps. Only a run that is recorded passes them through the
//! loop, which takes them in its next frame.

use std::time::Duration;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_input::gamepad::{Gamepad, GamepadEvent, GamepadInput};
use tickwell::{Event, Pad};

use crate::buttons::{self, STICKS, TRIGGERS};
use crate::gamepads::Gamepads;
use crate::step_view::{Change, StepView};

pub struct PadListener {
    cursor: MessageCursor<GamepadEvent>,
    /// What waits for the loop, if the run is recorded.
    pub for_the_loop: Option<Vec<Event>>,
}

impl PadListener {
    pub fn new(is_recorded: bool) -> Self {
        Self { cursor: MessageCursor::default(), for_the_loop: is_recorded.then(Vec::new) }
    }

    pub fn listen(&mut self, world: &World, gamepads: &mut Gamepads, view: &mut StepView) {
        let Some(messages) = world.get_resource::<Messages<GamepadEvent>>() else { return };
        for event in self.cursor.read(messages) {
            let (entity, input) = match event {
                GamepadEvent::Connection(it) => (it.gamepad, None),
                GamepadEvent::Button(it) => (it.entity, Some(it.button.into())),
                GamepadEvent::Axis(it) => (it.entity, Some(it.axis.into())),
            };
            // The message has a scaled value, which is not what the game reads from the component.
            let moved = input
                .and_then(|it: GamepadInput| Some((it, world.get::<Gamepad>(entity)?.get(it)?)));
            match (&mut self.for_the_loop, gamepads.pad(entity)) {
                (Some(events), Some(pad)) => translate(pad, event, moved, events),
                _ => view.take_pad_event(entity, event, moved),
            }
        }
    }
}

impl StepView {
    fn take_pad_event(
        &mut self,
        entity: Entity,
        event: &GamepadEvent,
        moved: Option<(GamepadInput, f32)>,
    ) {
        match event {
            GamepadEvent::Connection(it) if it.disconnected() => return self.remove_pad(entity),
            GamepadEvent::Button(it)
                if it.state.is_pressed() != self.pad_holds(entity, it.button) =>
            {
                let press = Change::Press(Duration::ZERO);
                self.change_pad(
                    entity,
                    it.button,
                    if it.state.is_pressed() { press } else { Change::Release },
                );
            }
            _ => {}
        }
        moved.into_iter().for_each(|(input, value)| self.move_pad(entity, input, value));
    }
}

fn translate(
    pad: Pad,
    event: &GamepadEvent,
    moved: Option<(GamepadInput, f32)>,
    events: &mut Vec<Event>,
) {
    match event {
        GamepadEvent::Connection(it) if it.connected() => events.push(Event::PadConnected(pad)),
        GamepadEvent::Connection(_) => events.push(Event::PadDisconnected(pad)),
        // The loop works out a trigger's presses from its value.
        GamepadEvent::Button(it) if TRIGGERS.iter().all(|trigger| trigger.0 != it.button) => {
            let change = if it.state.is_pressed() { Event::Pressed } else { Event::Released };
            events.extend(buttons::pad_button(it.button).map(|button| change(pad.button(button))));
        }
        _ => {}
    }
    let sticks = STICKS.into_iter().map(|(axis, ours, sign)| (axis.into(), ours, sign));
    let mut axes = sticks.chain(TRIGGERS.map(|(trigger, ours)| (trigger.into(), ours, 1.0)));
    if let Some((input, value)) = moved
        && let Some((_, axis, sign)) = axes.find(|it: &(GamepadInput, _, _)| it.0 == input)
    {
        events.push(Event::PadMoved(pad, axis, value * sign));
    }
}
