//! Records and replays gamepads.
//!
//! Bevy reads them only in `PreUpdate`, when the loop's frame has begun and takes no more events. So
//! what they have said is kept among the frame's recorded values, and nothing has to wait for a frame.

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_input::gamepad::{
    Gamepad, GamepadAxis, GamepadButton, GamepadConnection, GamepadConnectionEvent, GamepadInput,
    RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use serde::{Deserialize, Serialize};
use tickwell::{Button, Event};

use super::names::{self, STICKS, TRIGGERS};
use crate::messages::{clear, skip, unread, write};

/// What one gamepad has said. Recordings hold this: add new variants at the end.
#[derive(Clone, Serialize, Deserialize)]
pub enum PadChange {
    Connected { name: String, vendor_id: Option<u16>, product_id: Option<u16> },
    Disconnected,
    Button(GamepadButton, f32),
    Axis(GamepadAxis, f32),
}

impl PadChange {
    /// What an event of a harness means, with its gamepad's number.
    pub fn of(event: &Event) -> Option<(usize, Self)> {
        let (pad, change) = match *event {
            Event::PadConnected(pad) => {
                let name = format!("Recorded gamepad {}", pad.0);
                (pad, Self::Connected { name, vendor_id: None, product_id: None })
            }
            Event::PadDisconnected(pad) => (pad, Self::Disconnected),
            Event::Pressed(Button::Pad(pad, button)) | Event::Held(Button::Pad(pad, button)) => {
                (pad, Self::Button(names::gamepad_button(button)?, 1.0))
            }
            Event::Released(Button::Pad(pad, button)) => {
                (pad, Self::Button(names::gamepad_button(button)?, 0.0))
            }
            Event::PadMoved(pad, axis, value) => match STICKS.iter().find(|it| it.1 == axis) {
                Some(&(axis, _, sign)) => (pad, Self::Axis(axis, value * sign + 0.0)),
                None => (pad, Self::Button(TRIGGERS.iter().find(|it| it.1 == axis)?.0, value)),
            },
            _ => return None,
        };
        Some((pad.0.into(), change))
    }

    fn of_message(message: RawGamepadEvent) -> (Entity, Self) {
        match message {
            RawGamepadEvent::Button(it) => (it.gamepad, Self::Button(it.button, it.value)),
            RawGamepadEvent::Axis(it) => (it.gamepad, Self::Axis(it.axis, it.value)),
            RawGamepadEvent::Connection(it) => match it.connection {
                GamepadConnection::Disconnected => (it.gamepad, Self::Disconnected),
                GamepadConnection::Connected { name, vendor_id, product_id } => {
                    (it.gamepad, Self::Connected { name, vendor_id, product_id })
                }
            },
        }
    }

    /// Writes the messages that a gamepad's backend would.
    fn write(self, gamepad: Entity, world: &mut World) {
        let connection = |it| RawGamepadEvent::from(GamepadConnectionEvent::new(gamepad, it));
        let message = match self {
            Self::Connected { name, vendor_id, product_id } => {
                connection(GamepadConnection::Connected { name, vendor_id, product_id })
            }
            Self::Disconnected => connection(GamepadConnection::Disconnected),
            Self::Button(it, value) => RawGamepadButtonChangedEvent::new(gamepad, it, value).into(),
            Self::Axis(it, value) => RawGamepadAxisChangedEvent::new(gamepad, it, value).into(),
        };
        match &message {
            RawGamepadEvent::Connection(it) => write(world, it.clone()),
            RawGamepadEvent::Button(it) => write(world, *it),
            RawGamepadEvent::Axis(it) => write(world, *it),
        }
        write(world, message);
    }
}

#[derive(Resource, Default)]
pub struct Pads {
    /// Each gamepad that there has been, by its number.
    entities: Vec<Entity>,
    cursor: MessageCursor<RawGamepadEvent>,
    heard: Vec<(usize, PadChange)>,
    /// What a replay or a harness has for this frame.
    pub to_play: Vec<(usize, PadChange)>,
    /// Whether real gamepads are kept from the game.
    pub is_muted: bool,
    /// The real gamepads that have come and gone meanwhile, for a take-over.
    missed: Option<Vec<(Entity, PadChange)>>,
}

impl Pads {
    pub fn number(&self, entity: Entity) -> Option<usize> {
        self.entities.iter().position(|it| *it == entity)
    }

    /// The entity of the gamepad with this number, which is spawned if there is none.
    pub fn entity(number: usize, world: &mut World) -> Entity {
        world.resource_scope(|world, mut pads: Mut<Self>| pads.entity_in(number, world))
    }

    /// A recording cannot make the game spawn more gamepads than the loop can number.
    fn entity_in(&mut self, number: usize, world: &mut World) -> Entity {
        let number = number.min(u8::MAX.into());
        while self.entities.len() <= number {
            self.entities.push(world.spawn_empty().id());
        }
        self.entities[number]
    }

    /// What the gamepads have said since the last call.
    pub fn take_heard(world: &mut World) -> Vec<(usize, PadChange)> {
        let (pads, messages) = (world.resource::<Self>(), world.get_resource());
        if pads.heard.is_empty() && messages.is_none_or(|it| pads.cursor.is_empty(it)) {
            return Vec::new();
        }
        world.resource_scope(|world, mut pads: Mut<Self>| {
            pads.listen(world);
            std::mem::take(&mut pads.heard)
        })
    }

    fn listen(&mut self, world: &World) {
        let messages: Vec<_> = unread(&mut self.cursor, world).cloned().collect();
        for (entity, change) in messages.into_iter().map(PadChange::of_message) {
            let number = self.number(entity).unwrap_or_else(|| {
                self.entities.push(entity);
                self.entities.len() - 1
            });
            self.heard.push((number, change));
        }
    }

    fn play(&mut self, world: &mut World) {
        if self.is_muted {
            let real = unread(&mut self.cursor, world).cloned();
            let connections = real.filter(|it| matches!(it, RawGamepadEvent::Connection(_)));
            self.missed.get_or_insert_default().extend(connections.map(PadChange::of_message));
            clear::<RawGamepadEvent>(world);
            clear::<GamepadConnectionEvent>(world);
            clear::<RawGamepadButtonChangedEvent>(world);
            clear::<RawGamepadAxisChangedEvent>(world);
        } else {
            if let Some(missed) = self.missed.take() {
                let played = self.entities.iter().filter(|it| world.get::<Gamepad>(**it).is_some());
                let gone: Vec<_> = played.map(|it| (*it, PadChange::Disconnected)).collect();
                gone.into_iter().chain(missed).for_each(|(entity, it)| it.write(entity, world));
            }
            self.listen(world);
        }
        for (number, change) in std::mem::take(&mut self.to_play) {
            change.write(self.entity_in(number, world), world);
        }
        skip(&mut self.cursor, world);
    }
}

/// This runs between Bevy's reading of real gamepads and its processing of what they said.
pub fn play_pads(world: &mut World) {
    world.resource_scope(|world, mut pads: Mut<Pads>| pads.play(world));
}

/// The gamepads as a seek puts them back. Each that is connected has the values of its sticks and buttons.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SavedPads(Vec<Option<Vec<PadChange>>>);

impl SavedPads {
    pub fn of(world: &World) -> Self {
        let values = |gamepad: &Gamepad| {
            let all = gamepad.analog().all_axes_and_values();
            let change = |(input, value): (&GamepadInput, f32)| match *input {
                GamepadInput::Axis(axis) => PadChange::Axis(axis, value),
                GamepadInput::Button(button) => PadChange::Button(button, value),
            };
            all.filter(|(_, value)| *value != 0.0).map(change).collect()
        };
        let entities = world.get_resource::<Pads>().into_iter().flat_map(|it| &it.entities);
        Self(entities.map(|entity| world.get(*entity).map(values)).collect())
    }

    pub fn put(&self, world: &mut World) {
        world.resource_scope(|world, mut pads: Mut<Pads>| {
            for number in 0..self.0.len().max(pads.entities.len()) {
                let entity = pads.entity_in(number, world);
                let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
                let Some(Some(values)) = self.0.get(number) else {
                    entity.remove::<Gamepad>();
                    continue;
                };
                let mut fresh = Gamepad::default();
                for value in values {
                    match *value {
                        PadChange::Axis(axis, value) => fresh.analog_mut().set(axis, value),
                        PadChange::Button(button, value) => fresh.analog_mut().set(button, value),
                        PadChange::Connected { .. } | PadChange::Disconnected => None,
                    };
                }
                match entity.get_mut::<Gamepad>() {
                    Some(mut gamepad) => std::mem::swap(gamepad.analog_mut(), fresh.analog_mut()),
                    None => _ = entity.insert(fresh),
                }
            }
        });
    }
}
