//! A window's keyboard, mouse and touch screen. It hands each of winit's events to the part that
//! translates it, and applies what the game asks of those devices.

mod input_method;
mod key_input;
mod layout;
mod mouse_buttons;
mod pointer;
mod raw_motion;
mod text_entry;

use std::sync::Arc;
use std::time::Duration;

use tickwell_core::host::{Loop, Wishes};
use tickwell_core::{
    Button, Event, Game, MouseMode, Position, RealInstant, Touch, TouchPhase, Vec2,
};
use winit::dpi::PhysicalPosition;
use winit::event::{DeviceEvent, WindowEvent};
use winit::window::Window;

use self::key_input::KeyInput;
use self::mouse_buttons::MouseButtons;
use self::pointer::Pointer;
use self::text_entry::TextEntry;
use super::fast_mouse::FastMouse;
use crate::host::screen_saver::ScreenSaver;
use crate::os::desktop::{self, Quirks, Services};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Focus {
    Away,
    /// Focus came in this batch of events.
    New,
    Settled,
}

pub(super) struct Devices {
    services: Box<dyn Services>,
    quirks: Quirks,
    focus: Focus,
    keys: KeyInput,
    text: TextEntry,
    buttons: MouseButtons,
    pointer: Pointer,
    fast_mouse: FastMouse,
    screen_saver: ScreenSaver,
}

impl Devices {
    pub fn new(window: Arc<Window>, quirks: Quirks) -> Self {
        Self {
            services: desktop::services(&window),
            quirks,
            focus: Focus::Away,
            keys: KeyInput::new(quirks),
            text: TextEntry::new(window.clone()),
            buttons: MouseButtons::new(quirks),
            pointer: Pointer::new(window, quirks),
            fast_mouse: FastMouse::default(),
            screen_saver: ScreenSaver::default(),
        }
    }

    pub fn has_focus(&self) -> bool {
        self.focus != Focus::Away
    }

    pub fn device_event(&mut self, event: &DeviceEvent, emit: &mut impl FnMut(Event)) {
        match *event {
            // Some systems send these without focus too. They are then meant for another window.
            _ if !self.has_focus() => {}
            DeviceEvent::Button { button, state } => self.buttons.raw_button(button, state),
            DeviceEvent::MouseMotion { delta: (x, y) } => {
                let is_new = self.pointer.device_moved(Vec2::new(x as f32, y as f32), emit);
                self.fast_mouse.raw_moves += u32::from(is_new);
            }
            _ => {}
        }
    }

    /// `locate` turns window units into the game's.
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
            // This key was pressed after focus came, so its real press is still to come.
            WindowEvent::KeyboardInput { ref event, is_synthetic: true, .. }
                if self.services.was_up_at_focus(event.physical_key) => {}
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                self.keys.key(event, is_synthetic, &mut self.text, &mut *self.services, emit)
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.keys.set_modifiers(modifiers.state(), emit)
            }
            WindowEvent::Ime(ref event) => self.text.input_method.event(event, emit),
            WindowEvent::Focused(true) => self.gain_focus(emit),
            WindowEvent::Focused(false) => self.lose_focus(emit),
            WindowEvent::Resized(size) => self.pointer.window_resized(size),
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.pointer.mark_stale();
            }
            WindowEvent::DroppedFile(ref path) => {
                // During the drag, the pointer's moves went to the program that it began in.
                self.pointer.mark_stale();
                self.pointer.update_if_stale(&mut *self.services, &locate, emit);
                emit(Event::FileDropped(path.to_string_lossy().into_owned()));
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.fast_mouse.cursor_moves += 1;
                self.pointer.cursor_moved(place(position), emit);
            }
            WindowEvent::CursorLeft { .. } => {
                self.buttons.pointer_left();
                self.pointer.cursor_left(emit);
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let Some(button) = self.buttons.named(button) else { return };
                self.pointer.update_if_stale(&mut *self.services, &locate, emit);
                self.keys.release_lost_modifiers(&mut *self.services, emit);
                self.buttons.button(button, state, emit);
            }
            WindowEvent::MouseWheel { delta, .. } => {
                self.buttons.wheel(delta, now, self.has_focus(), emit);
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

    /// The system's timestamp for an event that winit delivers `now`. Call it once for each event.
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

    /// Sleeps while a fast mouse's events pile up. It sleeps for no more than `longest`, and no more
    /// than `left`, which is the time until the next frame.
    pub fn await_batch(&mut self, now: RealInstant, left: Duration, longest: Duration) {
        let has_stamps = self.quirks.has_exact_stamps;
        let Some(delay) = self.fast_mouse.batching_delay(now, left, longest, has_stamps) else {
            return;
        };
        std::thread::sleep(delay);
        if !self.pointer.needs_each_move() {
            self.fast_mouse.cursor_moves += self.services.drop_superseded_moves();
        }
    }

    pub fn needs_raw_motion(&self, mode: MouseMode) -> bool {
        self.pointer.needs_raw_motion(mode)
    }

    /// Notes that a renderer has kept an event from the game.
    pub fn note_taken(&mut self, event: &Event) {
        match *event {
            Event::Pressed(Button::Mouse(button)) => self.buttons.forget(button),
            Event::Pressed(Button::Key(_)) | Event::Repeated(_) => self.text.cancel_late_paste(),
            _ => {}
        }
    }

    /// Ends a batch of events. `locate` turns window units into the game's.
    pub fn flush(&mut self, locate: impl Fn(Vec2) -> Vec2, emit: &mut impl FnMut(Event)) {
        self.services.dispatch();
        self.keys.layout.check_after_batch(&mut *self.services, emit);
        if self.has_focus() {
            self.keys.hold_keys_found_down(&mut *self.services, emit);
            if std::mem::replace(&mut self.focus, Focus::Settled) == Focus::New {
                self.buttons.hold_again(emit);
            }
        }
        self.text.finish_late_paste(emit);
        self.pointer.update_if_stale(&mut *self.services, &locate, emit);
        self.keys.flush(emit);
        self.keys.release_lost_modifiers(&mut *self.services, emit);
        self.buttons.flush(emit);
        self.pointer.flush();
    }

    /// Does what the game has asked for. `locate` turns window units into the game's, and `emit`
    /// passes an event on.
    pub fn grant<G: Game>(
        &mut self,
        game: &mut Loop<G>,
        locate: impl Fn(Vec2) -> Vec2,
        mut emit: impl FnMut(&mut Loop<G>, Event),
    ) {
        let (wanted, hides_cursor) = (game.wishes().mouse, game.wishes().hides_cursor);
        let mode = if self.has_focus() { wanted } else { MouseMode::Pointer };
        self.pointer.set_mode(mode, hides_cursor, &mut |event| emit(game, event));
        self.buttons.set_grab(wanted != MouseMode::Pointer, self.pointer.is_grabbed());
        if !self.has_focus() {
            let now = game.now();
            self.keys.layout.poll(now, &mut *self.services, &mut |event| emit(game, event));
        }
        if let Some(text) = &game.wishes().copied_text {
            self.text.copy(text, game.report().frames);
        }
        self.grant_text_entry(game.wishes(), locate);
    }

    /// Turns text entry on or off. Unlike the game's other requests, it applies to all of its windows.
    pub fn grant_text_entry(&mut self, wishes: &Wishes, locate: impl Fn(Vec2) -> Vec2) {
        let cursor = wishes.text_entry.then_some(wishes.text_cursor);
        self.text.set_cursor(cursor, self.pointer.window_size(), locate, &mut *self.services);
    }

    /// Notes that other code has winit's window, and may turn its input method on and off.
    pub fn share_input_method(&mut self) {
        self.text.input_method.share(&mut *self.services);
    }

    /// Asks the system what the keys are in the present layout, where it will say.
    pub fn read_layout(&mut self, emit: &mut impl FnMut(Event)) {
        self.keys.layout.labels.read(&mut *self.services, emit);
    }

    /// Keeps the screen on while the game is being played, and no longer.
    pub fn keep_screen_on<G: Game>(&mut self, game: &Loop<G>, is_in_front: bool) {
        if let Some(on) = self.screen_saver.update(game, is_in_front) {
            self.services.keep_screen_on(on);
        }
    }

    fn gain_focus(&mut self, emit: &mut impl FnMut(Event)) {
        self.focus = Focus::New;
        self.buttons.set_focused(true);
        self.read_layout(emit);
    }

    fn lose_focus(&mut self, emit: &mut impl FnMut(Event)) {
        self.focus = Focus::Away;
        self.buttons.set_focused(false);
        self.keys.lose_focus();
        self.pointer.let_go(emit);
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
