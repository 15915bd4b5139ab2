//! Writes Bevy's input messages from the loop's events, in a replay and on a harness.

use bevy_ecs::prelude::*;
use bevy_input::ButtonState;
use bevy_input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
    RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy_input::keyboard::{Key as LogicalKey, KeyCode, KeyboardInput, NativeKey, NativeKeyCode};
use bevy_input::mouse::{MouseButtonInput, MouseMotion, MouseWheel};
use bevy_input::touch::TouchPhase;
use bevy_math::Vec2;
use bevy_window::{CursorLeft, CursorMoved, PrimaryWindow, Window, WindowEvent, WindowFocused};
use tickwell::{Button, Event, Input, Key};

use crate::buttons::{self, STICKS, TRIGGERS};
use crate::gamepads::Gamepads;
use crate::step_view::{bevy_scroll, primary_entity, replace_cursor};

#[derive(Default)]
pub struct Playback {
    heard: Vec<Event>,
    /// For the keys' labels.
    input: Input,
    cursor: Option<Vec2>,
}

impl Playback {
    pub fn hear(&mut self, event: &Event) {
        self.heard.push(event.clone());
    }

    /// Writes the frame's messages.
    pub fn write(&mut self, world: &mut World, gamepads: &mut Gamepads) {
        let window = primary_entity(world).unwrap_or(Entity::PLACEHOLDER);
        let (mut messages, mut pad_messages) = (Vec::new(), Vec::new());
        self.input.begin(Default::default());
        for event in std::mem::take(&mut self.heard) {
            self.translate(&event, window, &mut messages);
            pad_messages.extend(pad_message(&event, |pad| gamepads.entity_or_spawn(pad, world)));
            if matches!(event, Event::Label(..)) {
                self.input.apply(Default::default(), event);
            }
        }
        for message in messages {
            match message.clone() {
                WindowEvent::KeyboardInput(it) => write(world, it),
                WindowEvent::MouseButtonInput(it) => write(world, it),
                WindowEvent::MouseMotion(it) => write(world, it),
                WindowEvent::MouseWheel(it) => write(world, it),
                WindowEvent::CursorMoved(it) => write(world, it),
                WindowEvent::CursorLeft(it) => write(world, it),
                WindowEvent::WindowFocused(it) => write(world, it),
                _ => {}
            }
            write(world, message);
        }
        let real = replace_cursor(world, self.cursor);
        world.insert_resource(RealCursor(real));
        world.insert_resource(PadMessages(Some(pad_messages)));
    }

    fn translate(&mut self, event: &Event, window: Entity, messages: &mut Vec<WindowEvent>) {
        let state = match event {
            Event::Released(_) => ButtonState::Released,
            _ => ButtonState::Pressed,
        };
        let key_message = |key: Option<Key>, repeat| KeyboardInput {
            key_code: key
                .and_then(buttons::key_code)
                .unwrap_or(KeyCode::Unidentified(NativeKeyCode::Unidentified)),
            logical_key: key
                .and_then(|key| buttons::logical_key(self.input.label(key)))
                .unwrap_or(LogicalKey::Unidentified(NativeKey::Unidentified)),
            state,
            text: None,
            repeat,
            window,
        };
        match *event {
            Event::Pressed(Button::Key(key)) | Event::Released(Button::Key(key)) => {
                messages.push(key_message(Some(key), false).into());
            }
            Event::Repeated(key) => messages.push(key_message(Some(key), true).into()),
            Event::Text(character) => {
                let text = character.to_string();
                match messages.last_mut() {
                    Some(WindowEvent::KeyboardInput(last)) if last.state.is_pressed() => {
                        last.text =
                            Some([last.text.as_deref().unwrap_or(""), &text].concat().into());
                    }
                    _ => {
                        let logical_key = LogicalKey::Character(text.as_str().into());
                        let up = KeyboardInput {
                            logical_key,
                            state: ButtonState::Released,
                            ..key_message(None, false)
                        };
                        let down = KeyboardInput { state, text: Some(text.into()), ..up.clone() };
                        messages.extend([down.into(), up.into()]);
                    }
                }
            }
            Event::Pressed(Button::Mouse(button)) | Event::Released(Button::Mouse(button)) => {
                let message =
                    |button| WindowEvent::from(MouseButtonInput { button, state, window });
                messages.extend(buttons::bevy_mouse_button(button).map(message));
            }
            Event::MouseMoved(to) => {
                let position = Vec2::new(to.canvas.x, to.canvas.y);
                let delta = self.cursor.replace(position).map(|from| position - from);
                messages.push(CursorMoved { window, position, delta }.into());
            }
            Event::Focused(focused) => messages.push(WindowFocused { window, focused }.into()),
            Event::MouseExited => {
                self.cursor = None;
                messages.push(CursorLeft { window }.into());
            }
            Event::MouseMotion(by) => {
                messages.push(MouseMotion { delta: Vec2::new(by.x, by.y) }.into())
            }
            Event::Wheel(scroll) => {
                let (unit, Vec2 { x, y }) = bevy_scroll(scroll);
                messages.push(MouseWheel { unit, x, y, window, phase: TouchPhase::Moved }.into());
            }
            _ => {}
        }
    }
}

fn pad_message(
    event: &Event,
    entity: impl FnOnce(tickwell::Pad) -> Entity,
) -> Option<RawGamepadEvent> {
    Some(match *event {
        Event::PadConnected(pad) => {
            let name = format!("Recorded gamepad {}", pad.0);
            let connection =
                GamepadConnection::Connected { name, vendor_id: None, product_id: None };
            GamepadConnectionEvent::new(entity(pad), connection).into()
        }
        Event::PadDisconnected(pad) => {
            GamepadConnectionEvent::new(entity(pad), GamepadConnection::Disconnected).into()
        }
        Event::Pressed(Button::Pad(pad, button))
        | Event::Held(Button::Pad(pad, button))
        | Event::Released(Button::Pad(pad, button)) => {
            let value = f32::from(!matches!(event, Event::Released(_)));
            RawGamepadButtonChangedEvent::new(entity(pad), buttons::gamepad_button(button)?, value)
                .into()
        }
        Event::PadMoved(pad, axis, value) => match STICKS.iter().find(|it| it.1 == axis) {
            Some(&(axis, _, sign)) => {
                RawGamepadAxisChangedEvent::new(entity(pad), axis, value * sign).into()
            }
            None => {
                let trigger = TRIGGERS.iter().find(|it| it.1 == axis)?.0;
                RawGamepadButtonChangedEvent::new(entity(pad), trigger, value).into()
            }
        },
        _ => return None,
    })
}

/// Where the real pointer is, in physical pixels, while the window has the recorded one.
#[derive(Resource)]
pub struct RealCursor(Option<Vec2>);

/// In `Last`, Bevy would move the real pointer to wherever a window that has changed says it is.
pub fn restore_cursor(
    real: If<Res<RealCursor>>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    window.bypass_change_detection().set_physical_cursor_position(real.0.0.map(Into::into));
}

/// The frame's messages of gamepads, unless they come from real ones.
#[derive(Resource, Default)]
pub struct PadMessages(Option<Vec<RawGamepadEvent>>);

/// This runs between Bevy's reading of real gamepads and its processing of what they said.
pub fn replace_pad_messages(
    mut recorded: ResMut<PadMessages>,
    raw: Option<ResMut<Messages<RawGamepadEvent>>>,
    connections: Option<ResMut<Messages<GamepadConnectionEvent>>>,
) {
    let (Some(recorded), Some(mut raw), Some(mut connections)) =
        (recorded.0.take(), raw, connections)
    else {
        return;
    };
    raw.clear();
    connections.clear();
    for message in recorded {
        if let RawGamepadEvent::Connection(connection) = &message {
            connections.write(connection.clone());
        }
        raw.write(message);
    }
}

fn write<M: Message>(world: &mut World, message: M) {
    if let Some(mut messages) = world.get_resource_mut::<Messages<M>>() {
        messages.write(message);
    }
}
