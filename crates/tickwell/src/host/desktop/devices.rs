//! A window's keyboard, mouse and touch screen: winit's events in, ours out, and the game's wishes.

use std::sync::Arc;
use std::time::Duration;

use tickwell_core::host::{Loop, Wishes};
use tickwell_core::{
    Button, Event, Game, Key, MouseMode, Position, Preedit, RealInstant, Scroll, Touch, TouchPhase,
    Vec2,
};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{DeviceEvent, ElementState, Ime, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::ModifiersState;
use winit::window::Window;

use super::absolute_motion::AbsoluteMotion;
use super::buttons::{self, Buttons};
use super::clipboard::Clipboard;
use super::fast_mouse::FastMouse;
use super::keyboard::{KeyAction, Keyboard};
use super::labels::Labels;
use super::mouse::{DoubledMotion, LostCapture, WheelButtons};
use super::relative::RelativeMouse;
use super::{keys, paste};
use crate::host::canvas_scale::CanvasScale;
use crate::host::remapping::Remapping;
use crate::host::screen_saver::ScreenSaver;
use crate::os::desktop::{self, Quirks, Services};

/// A window without focus is told nothing of the layout, so a running game asks this often.
const LAYOUT_CHECKS: Duration = Duration::from_millis(250);

pub(super) struct Devices {
    window: Arc<Window>,
    quirks: Quirks,
    focused: bool,
    /// Whether focus came in this batch of events.
    has_regained_focus: bool,
    size: Vec2,
    keyboard: Keyboard,
    modifiers: ModifiersState,
    remapping: Remapping,
    labels: Labels,
    layout_may_have_changed: bool,
    layout_checked_at: RealInstant,
    services: Box<dyn Services>,
    clipboard: Clipboard,
    /// How many frames had run when the game's text was last copied.
    copied_after: Option<u64>,
    screen_saver: ScreenSaver,
    buttons: Buttons,
    /// Whether the window has changed since the system last said where the pointer is.
    pointer_is_stale: bool,
    /// Whether the cursor is hidden because the game asked for that.
    has_hidden_cursor: bool,
    /// The text cursor that the input method has been told of, while text entry is on.
    text_cursor: Option<Vec2>,
    wheel: WheelButtons,
    capture: LostCapture,
    doubled_motion: DoubledMotion,
    absolute_motion: AbsoluteMotion,
    relative: RelativeMouse,
    canvas_scale: CanvasScale,
    fast_mouse: FastMouse,
}

impl Devices {
    pub fn new(window: Arc<Window>, quirks: Quirks) -> Self {
        let size = window.inner_size();
        Self {
            services: desktop::services(&window),
            clipboard: Clipboard::new(&window),
            window,
            quirks,
            focused: false,
            has_regained_focus: false,
            size: Vec2::new(size.width as f32, size.height as f32),
            keyboard: Keyboard::new(quirks),
            modifiers: ModifiersState::default(),
            remapping: Remapping::default(),
            labels: Labels::default(),
            layout_may_have_changed: false,
            layout_checked_at: RealInstant::ZERO,
            copied_after: None,
            screen_saver: ScreenSaver::default(),
            buttons: Buttons::default(),
            pointer_is_stale: false,
            has_hidden_cursor: false,
            text_cursor: None,
            wheel: WheelButtons::default(),
            capture: LostCapture::default(),
            doubled_motion: DoubledMotion::default(),
            absolute_motion: AbsoluteMotion::default(),
            relative: RelativeMouse::new(quirks),
            canvas_scale: CanvasScale::default(),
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
                self.fast_mouse.raw_moves += 1;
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
        locate: impl Fn(Vec2) -> Vec2,
        emit: &mut impl FnMut(Event),
    ) {
        let place = |at: PhysicalPosition<f64>| {
            let window = Vec2::new(at.x as f32, at.y as f32);
            Position { window, canvas: locate(window) }
        };
        match *event {
            // winit makes these up as focus goes, when the loop releases everything anyway.
            WindowEvent::KeyboardInput { ref event, is_synthetic: true, .. }
                if !event.state.is_pressed() => {}
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                self.key(event, is_synthetic, emit)
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                // On X11 and Wayland winit also sends this for a new layout.
                self.layout_may_have_changed = true;
            }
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
                self.size = Vec2::new(size.width as f32, size.height as f32);
                self.pointer_is_stale = true;
            }
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.pointer_is_stale = true;
            }
            WindowEvent::DroppedFile(ref path) => {
                // During the drag, the pointer's moves went to the program that it began in.
                self.pointer_is_stale = true;
                self.follow_pointer(&locate, emit);
                emit(Event::FileDropped(path.to_string_lossy().into_owned()));
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.fast_mouse.cursor_moves += 1;
                // In a relative mode this does not move the pointer that the game knows.
                self.pointer_is_stale &= self.relative.is_on();
                self.relative.cursor_moved(place(position)).into_iter().for_each(emit);
            }
            WindowEvent::CursorLeft { .. } => {
                self.buttons.pointer_left();
                self.relative.cursor_left().into_iter().for_each(emit)
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let Some(button) = buttons::named(button, self.quirks.sixth_button) else { return };
                self.follow_pointer(&locate, emit);
                self.capture.button(button, state);
                match state {
                    ElementState::Pressed => self.buttons.press(button, emit),
                    ElementState::Released => self.buttons.release(button, emit),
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

    /// When an event that winit delivers `now` was made, if the system says. Call it once for each.
    pub fn made_at(&mut self, event: &WindowEvent, now: RealInstant) -> Option<RealInstant> {
        let made_at = self.services.made_at(event, now);
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. }
                if event.repeat || *is_synthetic => {}
            WindowEvent::KeyboardInput { .. } | WindowEvent::MouseInput { .. } => {
                self.fast_mouse.note_press(made_at.is_some());
            }
            _ => {}
        }
        made_at
    }

    /// Lets a fast mouse's events pile up, for some of a wait that has `left` to go, and `longest` at most.
    pub fn await_batch(&mut self, now: RealInstant, left: Duration, longest: Duration) {
        let has_stamps = self.quirks.has_exact_stamps;
        let Some(delay) = self.fast_mouse.batching_delay(now, left, longest, has_stamps) else {
            return;
        };
        std::thread::sleep(delay);
        if !self.relative.needs_each_move() {
            self.fast_mouse.cursor_moves += self.services.drop_superseded_moves();
        }
    }

    #[cfg(feature = "winit-0-30")]
    pub fn has_focus(&self) -> bool {
        self.focused
    }

    pub fn needs_raw_motion(&self, mode: MouseMode) -> bool {
        self.relative.takes_device_motion_in(mode)
    }

    /// Hears that a renderer has kept an event from the game.
    pub fn note_taken(&mut self, event: &Event) {
        if let Event::Pressed(Button::Mouse(button)) = *event {
            self.buttons.release(button, &mut drop);
        }
    }

    /// Ends a batch of events. `locate` turns window units into the game's.
    pub fn flush(&mut self, locate: impl Fn(Vec2) -> Vec2, emit: &mut impl FnMut(Event)) {
        self.services.dispatch();
        let may_have_changed = std::mem::take(&mut self.layout_may_have_changed);
        if may_have_changed || self.quirks.layout_changes_silently {
            self.check_layout(emit);
        }
        if self.focused {
            for place in self.services.take_keys_found_down().into_iter().filter_map(keys::key) {
                let key = self.remapping.press(place, None);
                self.keyboard.key_event(key, KeyAction::Inherited, emit);
            }
            self.keyboard.hold_found(emit);
            if std::mem::take(&mut self.has_regained_focus) {
                self.buttons.hold_again(emit);
            }
        }
        if let Some(text) = self.clipboard.take_late().filter(|_| self.text_cursor.is_some()) {
            paste::as_typed(&text).for_each(&mut *emit);
        }
        self.follow_pointer(&locate, emit);
        self.buttons.flush();
        self.doubled_motion.flush();
        self.keyboard.flush(emit);
        self.capture.flush(|button| self.buttons.release(button, emit));
        self.relative.recentre(&*self.window, self.size);
    }

    /// Does what the game has asked for. `locate` turns window units into the game's, and `emit`
    /// passes an event on.
    pub fn grant<G: Game>(
        &mut self,
        game: &mut Loop<G>,
        locate: impl Fn(Vec2) -> Vec2,
        mut emit: impl FnMut(&mut Loop<G>, Event),
    ) {
        let wanted = game.wishes().mouse;
        let mouse = if self.focused { wanted } else { MouseMode::Pointer };
        self.set_mouse(mouse, game.wishes().hides_cursor, &mut |event| emit(game, event));
        self.buttons.set_grab(wanted != MouseMode::Pointer, self.relative.is_grabbed());
        self.canvas_scale.update(wanted, self.size, &locate, |event| emit(game, event));
        if !self.focused && game.now() - self.layout_checked_at >= LAYOUT_CHECKS {
            self.layout_checked_at = game.now();
            self.check_layout(&mut |event| emit(game, event));
        }
        let wishes = game.wishes();
        let frames = game.report().frames;
        if let Some(text) = &wishes.copied_text
            && self.copied_after.replace(frames) != Some(frames)
        {
            self.clipboard.write(text.clone());
        }
        self.grant_text_entry(wishes, locate);
    }

    /// The one wish that applies to all of a game's windows.
    pub fn grant_text_entry(&mut self, wishes: &Wishes, locate: impl Fn(Vec2) -> Vec2) {
        let window = &self.window;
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
        self.labels.read(&mut *self.services, emit);
    }

    /// Keeps the screen on while the game is being played, and no longer.
    pub fn keep_screen_on<G: Game>(&mut self, game: &Loop<G>, is_in_front: bool) {
        if let Some(on) = self.screen_saver.update(game, is_in_front) {
            self.services.keep_screen_on(on);
        }
    }

    fn check_layout(&mut self, emit: &mut impl FnMut(Event)) {
        if self.services.layout_has_changed() {
            self.read_layout(emit);
        }
    }

    /// Tells the game where the pointer is, if the window has changed under it.
    fn follow_pointer(&mut self, locate: &impl Fn(Vec2) -> Vec2, emit: &mut impl FnMut(Event)) {
        if std::mem::take(&mut self.pointer_is_stale) {
            let found = self.services.pointer();
            let is_away = found.is_some_and(|(_, is_over)| !is_over) && !self.relative.is_on();
            let event = match is_away {
                true => self.relative.cursor_left(),
                false => self.relative.relocate(found.map(|(place, _)| place), locate),
            };
            event.into_iter().for_each(emit);
        }
    }

    /// A relative mode hides the cursor in its own way, and shows it at its end. So the game's wish
    /// to hide it is taken back before such a mode, and granted again after it.
    fn set_mouse(&mut self, mode: MouseMode, hides_cursor: bool, emit: &mut impl FnMut(Event)) {
        if self.has_hidden_cursor && (!hides_cursor || mode != MouseMode::Pointer) {
            self.has_hidden_cursor = false;
            self.window.set_cursor_visible(true);
        }
        let is_raw_grab = |it: &RelativeMouse| it.is_grabbed() && it.wants_device_motion();
        let was_raw_grab = is_raw_grab(&self.relative);
        self.relative.set(mode, &*self.window, emit);
        if is_raw_grab(&self.relative) && !was_raw_grab {
            self.doubled_motion = DoubledMotion::for_new_grab();
        }
        if hides_cursor && !self.has_hidden_cursor && !self.relative.is_on() {
            self.has_hidden_cursor = true;
            self.window.set_cursor_visible(false);
        }
    }

    fn focus(&mut self, focused: bool, emit: &mut impl FnMut(Event)) {
        self.focused = focused;
        self.wheel.announced = None;
        self.buttons.set_focused(focused);
        if focused {
            self.has_regained_focus = true;
            self.read_layout(emit);
        } else {
            self.capture = LostCapture::default();
            self.keyboard.lose_focus();
            self.remapping.lose_focus();
            self.set_mouse(MouseMode::Pointer, self.has_hidden_cursor, emit);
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
        if let Some(place) = keys::key(event.physical_key) {
            if types && self.is_system_shortcut(place) {
                return;
            }
            if action == KeyAction::Down {
                self.labels.learn(place, event, &mut *self.services, emit);
            }
            let meaning = self.quirks.remaps_by_layout.then(|| keys::meaning(event)).flatten();
            let key = match action {
                KeyAction::Up => self.remapping.release(place),
                _ => Some(self.remapping.press(place, meaning)),
            };
            let Some(key) = key else { return };
            types = self.keyboard.key_event(key, action, emit);
            let uses_command = self.quirks.shortcuts_use_command;
            // A replay asks for no text entry, and so never reads the clipboard.
            if types
                && self.text_cursor.is_some()
                && paste::is_shortcut(key, self.labels.of(key), self.modifiers, uses_command)
            {
                let text = self.clipboard.read(event.repeat).unwrap_or_default();
                return paste::as_typed(&text).for_each(emit);
            }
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
        Event::FileDropped(_) => true,
        Event::Touch(phase, _) => *phase == TouchPhase::Started,
        Event::Preedit(preedit) => !preedit.text.is_empty(),
        _ => false,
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

/// The public winit adapter holds the devices, and is `Send` and `Sync`.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Devices>();
};
