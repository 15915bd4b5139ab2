//! Turns winit's keyboard and mouse events into ours, and irons out its quirks.

use tickwell_core::{Event, Key, MouseButton, Position, Scroll, Vec2};
use winit::event::{DeviceEvent, ElementState, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::ModifiersState;

use super::keys;

#[derive(Debug, Default)]
pub(super) struct Translator {
    /// Keys that were already down when focus came. Their presses were meant for another window,
    /// and X11 sends their repeats as new presses.
    inherited: Vec<Key>,
    modifiers: ModifiersState,
    wheel: ButtonWheel,
}

/// On X11, a wheel without smooth scrolling (and any remote or scripted one) is buttons 4 to 7, and
/// winit reports a notch for both the press and the release. Its raw events, which come just before
/// and only with focus, tell which is which. Without them the two are taken to alternate.
#[derive(Debug, Default)]
struct ButtonWheel {
    possible: bool,
    /// Whether the latest notch seen with focus was a button.
    in_use: bool,
    announced: Option<ElementState>,
    is_down: bool,
    unfocused: bool,
}

impl ButtonWheel {
    fn is_echo(&mut self) -> bool {
        let state = self.announced.take();
        self.in_use = state.is_some() || (self.in_use && self.unfocused);
        self.is_down = state.map_or(!self.is_down, ElementState::is_pressed);
        self.in_use && !self.is_down
    }
}

impl Translator {
    pub fn new(wheel_may_be_buttons: bool) -> Self {
        let wheel = ButtonWheel { possible: wheel_may_be_buttons, ..ButtonWheel::default() };
        Self { wheel, ..Self::default() }
    }

    pub fn device_event(&mut self, event: &DeviceEvent) {
        if let (true, DeviceEvent::Button { button: 4..=7, state }) = (self.wheel.possible, event) {
            self.wheel.announced = Some(*state);
        }
    }

    pub fn window_event(
        &mut self,
        event: &WindowEvent,
        locate: impl FnOnce(Vec2) -> Vec2,
        mut emit: impl FnMut(Event),
    ) {
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                self.key(event, is_synthetic, emit);
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(focused) => {
                if !focused {
                    self.inherited.clear();
                }
                (self.wheel.unfocused, self.wheel.announced) = (!focused, None);
                emit(Event::Focused(focused));
            }
            WindowEvent::CursorMoved { position, .. } => {
                let window = Vec2::new(position.x as f32, position.y as f32);
                emit(Event::MouseMoved(Position { window, canvas: locate(window) }));
            }
            WindowEvent::CursorLeft { .. } => emit(Event::MouseLeft),
            WindowEvent::MouseInput { state, button, .. } => {
                let edge = if state.is_pressed() { Event::press } else { Event::release };
                mouse_button(button).map(edge).into_iter().for_each(emit);
            }
            WindowEvent::MouseWheel { delta, .. } if !self.wheel.is_echo() => {
                // winit's x says which way the content moves, which is the opposite of ours.
                emit(Event::Wheel(match delta {
                    MouseScrollDelta::LineDelta(x, y) => Scroll::Notches(Vec2::new(0.0 - x, y)),
                    MouseScrollDelta::PixelDelta(by) => {
                        Scroll::Pixels(Vec2::new(0.0 - by.x as f32, by.y as f32))
                    }
                }));
            }
            WindowEvent::CloseRequested => emit(Event::CloseRequested),
            _ => {}
        }
    }

    fn key(&mut self, event: &KeyEvent, is_synthetic: bool, mut emit: impl FnMut(Event)) {
        if let Some(key) = keys::key(event.physical_key) {
            match event.state {
                ElementState::Released => {
                    self.inherited.retain(|inherited| *inherited != key);
                    return emit(Event::release(key));
                }
                _ if self.inherited.contains(&key) => return,
                _ if is_synthetic => return self.inherited.push(key),
                _ if event.repeat => emit(Event::Repeated(key)),
                _ => emit(Event::press(key)),
            }
        }
        // Ctrl with Alt is how Windows spells AltGr, which does type.
        let is_shortcut = self.modifiers.super_key()
            || (self.modifiers.control_key() && !self.modifiers.alt_key());
        if event.state.is_pressed() && !is_synthetic && !is_shortcut {
            event.text.iter().flat_map(|text| text.chars()).map(Event::Text).for_each(emit);
        }
    }
}

fn mouse_button(button: winit::event::MouseButton) -> Option<MouseButton> {
    use winit::event::MouseButton as Winit;
    match button {
        Winit::Left => Some(MouseButton::Left),
        Winit::Right => Some(MouseButton::Right),
        Winit::Middle => Some(MouseButton::Middle),
        Winit::Back => Some(MouseButton::Back),
        Winit::Forward => Some(MouseButton::Forward),
        Winit::Other(_) => None,
    }
}
