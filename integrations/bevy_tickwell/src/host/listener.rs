//! Turns what Bevy has heard from its windows into the loop's events. It adds to Bevy's messages only at a
//! loss of the focus, when it releases the mouse's buttons and the fingers.
//!
//! Only what is written between two frames counts. What a system writes is the game's own doing, and
//! it does that again in a replay.

use std::time::Duration;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_input::ButtonState;
use bevy_input::keyboard::KeyboardInput;
use bevy_input::mouse::MouseButtonInput;
use bevy_input::touch::{TouchInput, TouchPhase};
use bevy_window::{FileDragAndDrop, Ime, PrimaryWindow, Window, WindowEvent};
use bevy_winit::WINIT_WINDOWS;
use tickwell::host::{Loop, WindowPolicy};
use tickwell::{Event, Position, Preedit, Rate, RealInstant, Touch, Vec2};

use super::stamps::Stamps;
use crate::devices::{KEY_REPEATS, KEYS_COME_UP_LATER, names, send, viewport_of};
use crate::game::BevyGame;
use crate::messages::{skip, unread};

/// Asking whether a window is minimised is a round trip to the X server.
const MINIMISED_CHECK_PERIOD: Duration = Duration::from_millis(250);

pub struct Listener {
    cursor: MessageCursor<WindowEvent>,
    /// A test may write to these two queues alone.
    keys: MessageCursor<KeyboardInput>,
    clicks: MessageCursor<MouseButtonInput>,
    windows: QueryState<(Entity, &'static Window, Has<PrimaryWindow>)>,
    stamps: Stamps,
    /// The message that would release each button and finger that is down.
    endings: Vec<WindowEvent>,
    policy: WindowPolicy,
    is_focused: bool,
    occluded: Vec<Entity>,
    is_hidden: bool,
    minimised_check_at: RealInstant,
    /// Whether the primary window may be on another display than when that was last asked.
    has_moved: bool,
    decides_on_closing: bool,
}

impl Listener {
    pub fn new(world: &mut World, decides_on_closing: bool) -> Self {
        Self {
            cursor: MessageCursor::default(),
            keys: MessageCursor::default(),
            clicks: MessageCursor::default(),
            windows: world.query(),
            stamps: Stamps::default(),
            endings: Vec::new(),
            policy: WindowPolicy::new(),
            is_focused: true,
            occluded: Vec::new(),
            is_hidden: false,
            minimised_check_at: RealInstant::ZERO,
            has_moved: true,
            decides_on_closing,
        }
    }

    /// Passes on all that is new.
    pub fn listen(&mut self, world: &mut World, game: &mut Loop<BevyGame>) {
        let has_windows = self.windows.iter(world).next().is_some();
        let is_focused = !has_windows || self.windows.iter(world).any(|it| it.1.focused);
        let was_focused = std::mem::replace(&mut self.is_focused, is_focused);
        let primary = self.windows.iter(world).find(|it| it.2).map(|it| it.0);
        if is_focused && !was_focused {
            let now = game.now();
            self.policy.set_focused(true, |event| game.event_at(now, event));
        }
        self.stamps.read(world, primary, game.now());
        for message in self.take_messages(world) {
            self.note_ending(&message);
            self.translate_button(&message, game);
            self.translate(&message, primary, world, game);
        }
        if was_focused && !is_focused {
            // The loop lets go of everything now. Bevy does so only for keys, and in the next frame.
            game.event(KEYS_COME_UP_LATER);
            std::mem::take(&mut self.endings).into_iter().for_each(|it| send(it, world));
            self.policy.set_focused(false, |event| game.event(event));
        }
        self.follow_visibility(world, was_focused, game);
        if self.has_moved
            && let Some(rate) = primary.and_then(claimed_rate)
        {
            self.has_moved = false;
            game.set_display(rate);
        }
    }

    /// Passes over what the frame's systems have written.
    pub fn skip(&mut self, world: &World) {
        skip(&mut self.cursor, world);
        skip(&mut self.keys, world);
        skip(&mut self.clicks, world);
    }

    fn take_messages(&mut self, world: &World) -> Vec<WindowEvent> {
        let mut all: Vec<_> = unread(&mut self.cursor, world).cloned().collect();
        let keys = unread(&mut self.keys, world).cloned().map(WindowEvent::from);
        let clicks = unread(&mut self.clicks, world).copied().map(WindowEvent::from);
        let is_button = |it: &&WindowEvent| {
            matches!(it, WindowEvent::KeyboardInput(_) | WindowEvent::MouseButtonInput(_))
        };
        let mut in_both: Vec<_> = all.iter().filter(is_button).cloned().collect();
        for message in keys.chain(clicks) {
            match in_both.iter().position(|it| *it == message) {
                Some(place) => _ = in_both.remove(place),
                None => all.push(message),
            }
        }
        all
    }

    fn note_ending(&mut self, message: &WindowEvent) {
        use WindowEvent::{MouseButtonInput as Click, TouchInput as Finger};
        let state = ButtonState::Released;
        let (ending, is_down): (WindowEvent, _) = match message {
            Click(it) => (MouseButtonInput { state, ..*it }.into(), it.state.is_pressed()),
            Finger(it) => {
                let is_down = matches!(it.phase, TouchPhase::Started | TouchPhase::Moved);
                (TouchInput { phase: TouchPhase::Canceled, ..*it }.into(), is_down)
            }
            _ => return,
        };
        self.endings.retain(|earlier| match (earlier, &ending) {
            (Click(one), Click(other)) => one.button != other.button,
            (Finger(one), Finger(other)) => one.id != other.id,
            _ => true,
        });
        self.endings.extend(is_down.then_some(ending));
    }

    fn translate_button(&mut self, message: &WindowEvent, game: &mut Loop<BevyGame>) {
        match message {
            WindowEvent::MouseButtonInput(input) => {
                let is_down = input.state.is_pressed();
                let at = self.stamps.take(input.button, is_down);
                let change = if is_down { Event::Pressed } else { Event::Released };
                if let Some(button) = names::mouse_button(input.button) {
                    pass_on(game, at, change(button.into()));
                }
            }
            WindowEvent::KeyboardInput(input) => {
                let is_down = input.state.is_pressed();
                let at =
                    (!input.repeat).then(|| self.stamps.take(input.key_code, is_down)).flatten();
                let is_live = game.playback().is_none();
                let mut emit = |event| pass_on(game, at, event);
                match names::key(input.key_code) {
                    Some(key) if is_down => {
                        emit(Event::Label(key, names::label(key, &input.logical_key)));
                        match (input.repeat, is_live) {
                            (false, _) => emit(Event::press(key)),
                            (true, false) => emit(Event::Repeated(key)),
                            (true, true) => [KEY_REPEATS, Event::release(key), Event::press(key)]
                                .into_iter()
                                .for_each(&mut emit),
                        }
                    }
                    Some(key) => emit(Event::release(key)),
                    None => {}
                }
                let text = input.text.iter().filter(|_| is_down).flat_map(|text| text.chars());
                text.map(Event::Text).for_each(emit);
            }
            _ => {}
        }
    }

    fn translate(
        &mut self,
        message: &WindowEvent,
        primary: Option<Entity>,
        world: &World,
        game: &mut Loop<BevyGame>,
    ) {
        let if_primary = |window| world.get::<Window>(window).filter(|_| Some(window) == primary);
        let is_replay = game.playback().is_some();
        let mut emit = |event| pass_on(game, None, event);
        match message {
            WindowEvent::CursorMoved(it) => {
                let position = if_primary(it.window).map(|window| place(window, it.position));
                position.map(Event::MouseMoved).into_iter().for_each(emit);
            }
            WindowEvent::CursorLeft(it) if Some(it.window) == primary => emit(Event::MouseExited),
            WindowEvent::MouseMotion(it) => {
                emit(Event::MouseMotion(Vec2::new(it.delta.x, it.delta.y)))
            }
            WindowEvent::MouseWheel(it) => emit(Event::Wheel(names::scroll(it))),
            WindowEvent::TouchInput(it) => {
                if let Some(window) = if_primary(it.window) {
                    let touch = Touch { id: it.id, position: place(window, it.position) };
                    emit(Event::Touch(names::touch_phase(it.phase), touch));
                }
            }
            WindowEvent::Ime(Ime::Preedit { value, cursor, .. }) => {
                let cursor = cursor.map(|(start, end)| start..end);
                emit(Event::Preedit(Preedit { text: value.clone(), cursor }));
            }
            WindowEvent::Ime(Ime::Commit { value, .. }) => {
                value.chars().map(Event::Text).for_each(emit)
            }
            WindowEvent::FileDragAndDrop(FileDragAndDrop::DroppedFile { path_buf, .. }) => {
                emit(Event::FileDropped(path_buf.to_string_lossy().into()));
            }
            WindowEvent::WindowResized(bevy_window::WindowResized { window, .. })
            | WindowEvent::WindowScaleFactorChanged(bevy_window::WindowScaleFactorChanged {
                window,
                ..
            }) => {
                self.has_moved = true;
                if_primary(*window).map(viewport_of).map(Event::Resized).into_iter().for_each(emit);
            }
            WindowEvent::WindowMoved(_) => self.has_moved = true,
            WindowEvent::WindowOccluded(it) => {
                self.occluded.retain(|window| *window != it.window);
                self.occluded.extend(it.occluded.then_some(it.window));
            }
            // A request that just closes the window is not recorded, so that a replay keeps its own.
            WindowEvent::WindowCloseRequested(it)
                if is_replay || (self.decides_on_closing && Some(it.window) == primary) =>
            {
                emit(Event::CloseRequested);
            }
            _ => {}
        }
    }

    fn follow_visibility(&mut self, world: &World, was_focused: bool, game: &mut Loop<BevyGame>) {
        // While hidden, ask every time: the game may rest, so that no later call follows the event that
        // restores it.
        let now = game.now();
        let is_due = was_focused || self.is_hidden || now >= self.minimised_check_at;
        let asks = !self.is_focused && is_due;
        if asks {
            self.minimised_check_at = now + MINIMISED_CHECK_PERIOD;
        }
        let is_hidden = |(entity, window, _): (Entity, &Window, bool)| {
            self.occluded.contains(&entity)
                || window.physical_size().min_element() == 0
                || (asks && is_minimised(entity))
        };
        let mut hidden = self.windows.iter(world).map(is_hidden).peekable();
        let is_hidden = hidden.peek().is_some() && hidden.all(|it| it);
        self.is_hidden = is_hidden;
        self.policy.set_occluded(is_hidden, |event| game.event(event));
    }
}

/// An event with no time of its own is placed just after the one before it, as early as it can have been.
fn pass_on(game: &mut Loop<BevyGame>, at: Option<RealInstant>, event: Event) {
    game.event_at(at.unwrap_or(RealInstant::ZERO), event);
}

/// The pointer's last place is known to the pixel, and any other is worked out.
fn place(window: &Window, at: bevy_math::Vec2) -> Position {
    let scaled = at * window.scale_factor();
    let pixel = window.physical_cursor_position().filter(|it| it.distance(scaled) < 0.01);
    let pixel = pixel.unwrap_or(scaled);
    Position { window: Vec2::new(pixel.x, pixel.y), canvas: Vec2::new(at.x, at.y) }
}

/// The rate that a window's display claims. It is `None` until the window is on a display.
fn claimed_rate(window: Entity) -> Option<Option<Rate>> {
    let monitor = WINIT_WINDOWS.with_borrow(|it| it.get_window(window)?.current_monitor())?;
    Some(monitor.refresh_rate_millihertz().and_then(|it| Rate::new(it, 1000).ok()))
}

/// On X11 no event tells of this.
fn is_minimised(window: Entity) -> bool {
    WINIT_WINDOWS.with_borrow(|it| it.get_window(window)?.is_minimized()) == Some(true)
}
