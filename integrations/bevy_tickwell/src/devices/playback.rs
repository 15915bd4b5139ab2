//! Does with the loop's events what Bevy's window does with the system's, in a replay and on a harness.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_input::ButtonState;
use bevy_input::keyboard::{Key as LogicalKey, KeyCode, KeyboardInput, NativeKey, NativeKeyCode};
use bevy_input::mouse::{MouseButtonInput, MouseMotion, MouseWheel};
use bevy_input::touch::{TouchInput, TouchPhase, Touches, touch_screen_input_system};
use bevy_math::Vec2;
use bevy_window::{
    CursorEntered, CursorLeft, CursorMoved, FileDragAndDrop, Ime, Window, WindowCloseRequested,
    WindowEvent, WindowFocused, WindowResized, WindowScaleFactorChanged,
};
use serde::{Deserialize, Serialize};
use tickwell::{Button, Event, Key, Label, Position};

use super::{WindowFacts, names, primary_entity};
use crate::messages::{clear, write};

// A live run records these two as notes on the events that follow. Their numbers are stored data.

/// The focus is about to go, and the keys that the loop then releases are released by Bevy a frame later.
pub const KEYS_COME_UP_LATER: Event = Event::Custom(0);
/// The next release and press are one repeat. The loop keeps its own repeats only during text entry.
pub const KEY_REPEATS: Event = Event::Custom(1);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Playback {
    late_releases: Vec<Key>,
    labels: Vec<(Key, Label)>,
    /// Whether the recording has the text of keys. Otherwise a key types its label.
    has_text: bool,
    has_pointer: bool,
    touches: BTreeMap<u64, [f32; 2]>,
}

/// The messages of one frame, and the window that they are from.
struct Batch {
    entity: Entity,
    window: Window,
    messages: Vec<WindowEvent>,
}

impl Playback {
    /// Writes a frame's messages, and brings the primary window up to date.
    pub fn play(&mut self, events: &[Event], world: &mut World) {
        if events.is_empty() && self.late_releases.is_empty() {
            return;
        }
        let entity = primary_entity(world).unwrap_or(Entity::PLACEHOLDER);
        let window = world.get::<Window>(entity).cloned().unwrap_or_default();
        let mut batch = Batch { entity, window, messages: Vec::new() };
        self.translate(events, &mut batch);
        let facts = WindowFacts::of(&batch.window);
        let window = world.get_mut::<Window>(entity);
        if let Some(mut window) = window.filter(|it| WindowFacts::of(it) != facts) {
            facts.put(&mut window);
        }
        batch.messages.into_iter().for_each(|message| send(message, world));
    }

    /// Keeps up with a live run, whose crash recording may come to begin in its middle. The labels
    /// are left out, since they would tell which keys have been typed on.
    pub fn follow(&mut self, events: &[Event]) {
        if !events.is_empty() || !self.late_releases.is_empty() {
            let (entity, window) = (Entity::PLACEHOLDER, Window::default());
            self.translate(events, &mut Batch { entity, window, messages: Vec::new() });
            self.labels.clear();
        }
    }

    fn translate(&mut self, events: &[Event], batch: &mut Batch) {
        for key in std::mem::take(&mut self.late_releases) {
            self.play_key(&Event::release(key), batch);
        }
        let (mut is_losing_focus, mut is_repeat) = (false, false);
        for event in events {
            match *event {
                _ if *event == KEYS_COME_UP_LATER => is_losing_focus = true,
                _ if *event == KEY_REPEATS => is_repeat = true,
                Event::Released(Button::Key(key)) if is_losing_focus => {
                    self.late_releases.push(key)
                }
                Event::Released(Button::Key(_)) if is_repeat => {}
                Event::Pressed(Button::Key(key)) if std::mem::take(&mut is_repeat) => {
                    self.play_key(&Event::Repeated(key), batch);
                }
                _ => {
                    is_losing_focus &= !matches!(event, Event::Focused(_));
                    // A crash recording has left out the keys of typed text.
                    is_repeat = false;
                    self.play_key(event, batch);
                    self.play_pointer(event, batch);
                    batch.play_window(event);
                }
            }
        }
    }

    /// After a seek, forgets the messages of another moment, and puts the fingers where they were.
    pub fn put(&self, world: &mut World) {
        clear::<TouchInput>(world);
        if let Some(mut touches) = world.get_resource_mut::<Touches>() {
            touches.reset_all();
            let window = primary_entity(world).unwrap_or(Entity::PLACEHOLDER);
            for (&id, &position) in &self.touches {
                let (phase, position) = (TouchPhase::Started, position.into());
                write(world, TouchInput { phase, position, window, force: None, id });
            }
            let _ = world.run_system_once(touch_screen_input_system);
        }
        clear::<TouchInput>(world);
        clear::<KeyboardInput>(world);
        clear::<MouseButtonInput>(world);
        clear::<MouseMotion>(world);
        clear::<MouseWheel>(world);
        clear::<WindowEvent>(world);
    }

    fn play_key(&mut self, event: &Event, batch: &mut Batch) {
        let (key, state, repeat) = match *event {
            Event::Pressed(Button::Key(key)) => (key, ButtonState::Pressed, false),
            Event::Held(Button::Key(key)) | Event::Repeated(key) => {
                (key, ButtonState::Pressed, true)
            }
            Event::Released(Button::Key(key)) => (key, ButtonState::Released, false),
            Event::Text(character) => return batch.type_character(character),
            Event::TextEntry(on) => return self.has_text = on,
            Event::Label(key, label) => {
                self.labels.retain(|it| it.0 != key);
                return self.labels.push((key, label));
            }
            _ => return,
        };
        let label = self.labels.iter().find(|it| it.0 == key).map(|it| it.1);
        let meaning = names::logical_key(label.unwrap_or(tickwell::Input::default().label(key)));
        let text = match &meaning {
            Some(LogicalKey::Character(text)) if !self.has_text => Some(text.as_str()),
            Some(LogicalKey::Space) if !self.has_text => Some(" "),
            meaning => meaning.as_ref().and_then(names::control_text),
        };
        let text = text.filter(|_| state.is_pressed()).map(Into::into);
        let unknown = batch.unknown_key(state);
        batch.send(KeyboardInput {
            key_code: names::key_code(key).unwrap_or(unknown.key_code),
            logical_key: meaning.unwrap_or(unknown.logical_key),
            text,
            repeat,
            ..unknown
        });
    }

    fn play_pointer(&mut self, event: &Event, batch: &mut Batch) {
        let window = batch.entity;
        match *event {
            Event::Pressed(Button::Mouse(button))
            | Event::Held(Button::Mouse(button))
            | Event::Released(Button::Mouse(button)) => {
                let is_up = matches!(event, Event::Released(_));
                let state = if is_up { ButtonState::Released } else { ButtonState::Pressed };
                if let Some(button) = names::bevy_mouse_button(button) {
                    batch.send(MouseButtonInput { button, state, window });
                }
            }
            Event::MouseMoved(to) => {
                if !std::mem::replace(&mut self.has_pointer, true) {
                    batch.send(CursorEntered { window });
                }
                batch.move_cursor(to);
            }
            Event::MouseExited => {
                self.has_pointer = false;
                batch.window.set_cursor_position(None);
                batch.send(CursorLeft { window });
            }
            Event::MouseMotion(by) => batch.send(MouseMotion { delta: Vec2::new(by.x, by.y) }),
            Event::Wheel(scroll) => {
                let (unit, Vec2 { x, y }) = names::bevy_scroll(scroll);
                batch.send(MouseWheel { unit, x, y, window, phase: TouchPhase::Moved });
            }
            Event::Touch(phase, tickwell::Touch { id, position: Position { canvas, .. } }) => {
                let (phase, position) = (names::bevy_touch_phase(phase), [canvas.x, canvas.y]);
                match phase {
                    TouchPhase::Started | TouchPhase::Moved => self.touches.insert(id, position),
                    TouchPhase::Ended | TouchPhase::Canceled => self.touches.remove(&id),
                };
                let position = position.into();
                batch.send(TouchInput { phase, position, window, force: None, id });
            }
            _ => {}
        }
    }
}

impl Batch {
    fn send(&mut self, message: impl Into<WindowEvent>) {
        self.messages.push(message.into());
    }

    fn unknown_key(&self, state: ButtonState) -> KeyboardInput {
        KeyboardInput {
            key_code: KeyCode::Unidentified(NativeKeyCode::Unidentified),
            logical_key: LogicalKey::Unidentified(NativeKey::Unidentified),
            state,
            text: None,
            repeat: false,
            window: self.entity,
        }
    }

    /// The character belongs to the key or the input method that has just spoken, if one has. A key
    /// with no meaning, as a harness's letters have, leaves it to a key of its own.
    fn type_character(&mut self, character: char) {
        let (text, window) = (character.to_string(), self.entity);
        match self.messages.last_mut() {
            Some(WindowEvent::KeyboardInput(last))
                if last.state.is_pressed()
                    && !matches!(last.logical_key, LogicalKey::Unidentified(_)) =>
            {
                last.text = Some([last.text.as_deref().unwrap_or(""), &text].concat().into());
            }
            Some(WindowEvent::Ime(Ime::Commit { value, .. })) => value.push(character),
            Some(WindowEvent::Ime(_)) => self.send(Ime::Commit { window, value: text }),
            _ => {
                let logical_key = LogicalKey::Character(text.as_str().into());
                let up = KeyboardInput { logical_key, ..self.unknown_key(ButtonState::Released) };
                let state = ButtonState::Pressed;
                self.send(KeyboardInput { state, text: Some(text.into()), ..up.clone() });
                self.send(up);
            }
        }
    }

    fn move_cursor(&mut self, to: Position) {
        let (position, scale) = (Vec2::new(to.canvas.x, to.canvas.y), self.window.scale_factor());
        // The exact pixel serves unless it was recorded at another scale, as a harness's always is.
        let pixel = Vec2::new(to.window.x, to.window.y);
        let pixel = if pixel.distance(position * scale) < 0.5 { pixel } else { position * scale };
        let delta = self.window.physical_cursor_position().map(|from| (pixel - from) / scale);
        self.window.set_physical_cursor_position(Some(pixel.into()));
        self.send(CursorMoved { window: self.entity, position, delta });
    }

    fn play_window(&mut self, event: &Event) {
        let window = self.entity;
        match event {
            Event::Focused(focused) => {
                self.window.focused = *focused;
                self.send(WindowFocused { window, focused: *focused });
            }
            Event::Resized(viewport) => {
                let before = WindowFacts::of(&self.window);
                WindowFacts { viewport: *viewport, ..before }.put(&mut self.window);
                if viewport.scale != before.viewport.scale {
                    self.send(WindowScaleFactorChanged {
                        window,
                        scale_factor: viewport.scale.into(),
                    });
                }
                let Vec2 { x: width, y: height } = self.window.size();
                self.send(WindowResized { window, width, height });
            }
            Event::Preedit(preedit) => {
                let cursor = preedit.cursor.as_ref().map(|it| (it.start, it.end));
                self.send(Ime::Preedit { window, value: preedit.text.clone(), cursor });
            }
            Event::FileDropped(path) => {
                self.send(FileDragAndDrop::DroppedFile { window, path_buf: path.into() });
            }
            Event::CloseRequested => self.send(WindowCloseRequested { window }),
            _ => {}
        }
    }
}

/// Writes a message as Bevy's window does: to the queue of its own type, and to that of all.
pub fn send(message: WindowEvent, world: &mut World) {
    match message.clone() {
        WindowEvent::KeyboardInput(it) => write(world, it),
        WindowEvent::MouseButtonInput(it) => write(world, it),
        WindowEvent::MouseMotion(it) => write(world, it),
        WindowEvent::MouseWheel(it) => write(world, it),
        WindowEvent::TouchInput(it) => write(world, it),
        WindowEvent::CursorMoved(it) => write(world, it),
        WindowEvent::CursorEntered(it) => write(world, it),
        WindowEvent::CursorLeft(it) => write(world, it),
        WindowEvent::Ime(it) => write(world, it),
        WindowEvent::FileDragAndDrop(it) => write(world, it),
        WindowEvent::WindowFocused(it) => write(world, it),
        WindowEvent::WindowResized(it) => write(world, it),
        WindowEvent::WindowScaleFactorChanged(it) => write(world, it),
        WindowEvent::WindowCloseRequested(it) => write(world, it),
        _ => {}
    }
    write(world, message);
}
