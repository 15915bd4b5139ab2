//! A window's keyboard, mouse and touch screen: winit's events in, ours out, and the game's wishes.

use std::collections::BTreeMap;
use std::sync::Arc;

use tickwell_core::host::Loop;
use tickwell_core::{
    Event, Game, Key, Label, MouseButton, MouseMode, Position, Preedit, RealInstant, Scroll, Touch,
    TouchPhase, Vec2,
};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{DeviceEvent, ElementState, Ime, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key as Logical, ModifiersState, NamedKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::Window;

use super::absolute_motion::AbsoluteMotion;
use super::keyboard::{KeyAction, Keyboard};
use super::keys;
use super::mouse::{DoubledMotion, FastMouse, LostCapture, WheelButtons};
use super::relative::RelativeMouse;
use crate::os::desktop::{self, Quirks};

pub(super) struct Devices {
    window: Arc<Window>,
    quirks: Quirks,
    focused: bool,
    size: Vec2,
    keyboard: Keyboard,
    modifiers: ModifiersState,
    labels: BTreeMap<Key, Label>,
    /// The text cursor that the input method has been told of, while text entry is on.
    text_cursor: Option<Vec2>,
    wheel: WheelButtons,
    capture: LostCapture,
    doubled_motion: DoubledMotion,
    absolute_motion: AbsoluteMotion,
    relative: RelativeMouse,
    pub fast_mouse: FastMouse,
}

impl Devices {
    pub fn new(window: Arc<Window>, quirks: Quirks) -> Self {
        let size = window.inner_size();
        Self {
            window,
            quirks,
            focused: false,
            size: Vec2::new(size.width as f32, size.height as f32),
            keyboard: Keyboard::new(quirks),
            modifiers: ModifiersState::default(),
            labels: BTreeMap::new(),
            text_cursor: None,
            wheel: WheelButtons::default(),
            capture: LostCapture::default(),
            doubled_motion: DoubledMotion::default(),
            absolute_motion: AbsoluteMotion::default(),
            relative: RelativeMouse::new(quirks),
            fast_mouse: FastMouse::default(),
        }
    }

    /// Some systems send these without focus too. They are then meant for another window.
    pub fn device_event(&mut self, event: &DeviceEvent, emit: &mut impl FnMut(Event)) {
        match *event {
            _ if !self.focused => {}
            DeviceEvent::Button { button: 4..=7, state } if self.quirks.wheel_may_be_buttons => {
                self.wheel.announced = Some(state);
            }
            DeviceEvent::Button { button, state } => self.capture.raw_button(button, state),
            DeviceEvent::MouseMotion { delta: (x, y) } => {
                let motion = Vec2::new(x as f32, y as f32);
                if !(self.quirks.grab_doubles_raw_motion && self.relative.is_grabbed()) {
                    self.doubled_motion = DoubledMotion::default();
                } else if self.doubled_motion.is_duplicate(motion) {
                    return;
                }
                self.fast_mouse.reports += 1;
                let motion = match self.quirks.raw_motion_may_be_absolute {
                    true => self.absolute_motion.motion(motion),
                    false => Some(motion),
                };
                if let Some(motion) = motion.filter(|_| self.relative.wants_device_motion()) {
                    emit(Event::MouseMotion(motion));
                }
            }
            _ => {}
        }
    }

    pub fn window_event(
        &mut self,
        event: &WindowEvent,
        now: RealInstant,
        locate: impl FnOnce(Vec2) -> Vec2,
        emit: &mut impl FnMut(Event),
    ) {
        let place = |at: PhysicalPosition<f64>| {
            let window = Vec2::new(at.x as f32, at.y as f32);
            Position { window, canvas: locate(window) }
        };
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                self.key(event, is_synthetic, emit)
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Ime(Ime::Commit(ref text)) => text.chars().map(Event::Text).for_each(emit),
            WindowEvent::Ime(Ime::Preedit(ref text, cursor)) => {
                let cursor = cursor
                    .map(|(from, to)| from..to)
                    .filter(|range| text.get(range.clone()).is_some());
                emit(Event::Preedit(Preedit { text: text.clone(), cursor }));
            }
            WindowEvent::Ime(Ime::Disabled) => emit(Event::Preedit(Preedit::default())),
            WindowEvent::Focused(focused) => self.focus(focused, emit),
            WindowEvent::Resized(size) => {
                self.size = Vec2::new(size.width as f32, size.height as f32)
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.relative.cursor_moved(place(position)).into_iter().for_each(emit);
            }
            WindowEvent::CursorLeft { .. } => {
                self.relative.cursor_left().into_iter().for_each(emit)
            }
            WindowEvent::MouseInput { state, button, .. } => {
                if let Some(button) = mouse_button(button) {
                    self.capture.button(button, state);
                    emit(if state.is_pressed() {
                        Event::press(button)
                    } else {
                        Event::release(button)
                    });
                }
            }
            // winit's x says which way the content moves, which is the opposite of ours.
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(x, y), .. } => {
                let turn = Vec2::new(0.0 - x, y);
                if !(self.quirks.wheel_may_be_buttons
                    && self.wheel.is_echo(turn, now, self.focused))
                {
                    emit(Event::Wheel(Scroll::Notches(turn)));
                }
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
                emit(Event::Wheel(Scroll::Pixels(Vec2::new(0.0 - by.x as f32, by.y as f32))));
            }
            WindowEvent::Touch(touch) => {
                emit(Event::Touch(
                    touch_phase(touch.phase),
                    Touch { id: touch.id, position: place(touch.location) },
                ));
            }
            WindowEvent::CloseRequested => emit(Event::CloseRequested),
            _ => {}
        }
    }

    /// Ends a batch of events.
    pub fn flush(&mut self, emit: &mut impl FnMut(Event)) {
        self.keyboard.flush(emit);
        self.capture.flush(emit);
        self.relative.recentre(&*self.window, self.size);
    }

    /// Does what the game has asked for. `locate` turns window units into the game's.
    pub fn grant<G: Game>(&mut self, game: &mut Loop<G>, locate: impl Fn(Vec2) -> Vec2) {
        let window = &self.window;
        let mouse = if self.focused { game.wishes().mouse } else { MouseMode::Pointer };
        self.relative.set(mouse, &**window, &mut |event| game.event(event));
        let wishes = game.wishes();
        let cursor = wishes.text_entry.then(|| {
            // The mapping is a scale and a shift, so two points are enough to undo it.
            let origin = locate(Vec2::ZERO);
            let offset = wishes.text_cursor - origin;
            let extent = locate(self.size) - origin;
            let along =
                |offset: f32, extent: f32, side: f32| ((offset / extent * side) as i32) as f32;
            Vec2::new(
                along(offset.x, extent.x, self.size.x),
                along(offset.y, extent.y, self.size.y),
            )
        });
        let before = std::mem::replace(&mut self.text_cursor, cursor);
        if before.is_some() != cursor.is_some() {
            window.set_ime_allowed(cursor.is_some());
        }
        if let Some(place) = cursor.filter(|_| before != cursor) {
            window.set_ime_cursor_area(
                PhysicalPosition::new(place.x, place.y),
                PhysicalSize::new(1, 16),
            );
        }
    }

    /// Asks the system what the keys are in the present layout, where it will say.
    pub fn read_layout(&mut self, emit: &mut impl FnMut(Event)) {
        for (code, label) in desktop::layout(&self.window) {
            if let Some(key) = keys::key(code) {
                self.label(key, label, emit);
            }
        }
    }

    fn focus(&mut self, focused: bool, emit: &mut impl FnMut(Event)) {
        self.focused = focused;
        self.wheel.announced = None;
        if focused {
            self.read_layout(emit);
        } else {
            self.capture = LostCapture::default();
            self.keyboard.lose_focus();
            self.relative.set(MouseMode::Pointer, &*self.window, emit);
        }
    }

    fn key(&mut self, event: &KeyEvent, is_synthetic: bool, emit: &mut impl FnMut(Event)) {
        let action = match event.state {
            ElementState::Released => KeyAction::Up,
            _ if is_synthetic => KeyAction::Inherited,
            _ if event.repeat => KeyAction::Repeat,
            _ => KeyAction::Down,
        };
        let mut types = matches!(action, KeyAction::Down | KeyAction::Repeat);
        if let Some(key) = keys::key(event.physical_key) {
            if types && self.is_system_shortcut(key) {
                return;
            }
            if action == KeyAction::Down {
                self.check_layout(key, event, emit);
            }
            types = self.keyboard.key_event(key, action, emit);
        }
        // Ctrl with Alt is how Windows spells AltGr, which does type.
        let is_shortcut = self.modifiers.super_key()
            || (self.modifiers.control_key() && !self.modifiers.alt_key());
        if types && !is_shortcut {
            event.text.iter().flat_map(|text| text.chars()).map(Event::Text).for_each(emit);
        }
    }

    fn is_system_shortcut(&self, key: Key) -> bool {
        self.quirks.passes_on_alt_shortcuts
            && self.modifiers.alt_key()
            && !self.modifiers.control_key()
            && matches!(key, Key::Space | Key::F4 | Key::Tab | Key::Escape)
    }

    /// No event tells of a new layout, so it is read again when a key's label has changed.
    fn check_layout(&mut self, key: Key, event: &KeyEvent, emit: &mut impl FnMut(Event)) {
        let label = match (&event.logical_key, event.key_without_modifiers()) {
            (Logical::Named(NamedKey::AltGraph), _) => Some(Label::AltGraph),
            (_, Logical::Character(text)) => text.chars().next().map(Label::Character),
            _ => None,
        };
        if self.labels.get(&key) != Some(&printed(key, label)) {
            self.read_layout(emit);
            self.label(key, label, emit);
        }
    }

    fn label(&mut self, key: Key, label: Option<Label>, emit: &mut impl FnMut(Event)) {
        let label = printed(key, label);
        if self.labels.insert(key, label) != Some(label) {
            emit(Event::Label(key, label));
        }
    }
}

/// Windows would otherwise keep the cursor hidden for the thread's next window.
impl Drop for Devices {
    fn drop(&mut self) {
        if self.quirks.locks_cursor_in_place {
            self.relative.set(MouseMode::Pointer, &*self.window, &mut drop);
        }
    }
}

/// Whether a renderer can keep this from the game. It cannot keep releases, positions or
/// changes of state. The loop drops the release of a press that it never heard of.
pub(super) fn can_be_taken(event: &Event) -> bool {
    match event {
        Event::Pressed(_) | Event::Repeated(_) | Event::Text(_) | Event::Wheel(_) => true,
        Event::Touch(phase, _) => *phase == TouchPhase::Started,
        Event::Preedit(preedit) => !preedit.text.is_empty(),
        _ => false,
    }
}

/// Space and the keypad type characters too, but are better known by their names.
fn printed(key: Key, label: Option<Label>) -> Label {
    let is_on_keypad = (Key::Numpad0..=Key::NumpadEnter).contains(&key);
    let is_unseen =
        matches!(label, Some(Label::Character(it)) if it.is_whitespace() || it.is_control());
    label.filter(|_| !is_on_keypad && !is_unseen).unwrap_or(Label::Named(key))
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

fn touch_phase(phase: winit::event::TouchPhase) -> TouchPhase {
    use winit::event::TouchPhase as Winit;
    match phase {
        Winit::Started => TouchPhase::Started,
        Winit::Moved => TouchPhase::Moved,
        Winit::Ended => TouchPhase::Ended,
        Winit::Cancelled => TouchPhase::Cancelled,
    }
}
