//! Turns what Bevy has heard from its windows into the loop's events. Bevy's own messages stay as they are.

use std::time::Duration;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_input::keyboard::KeyboardInput;
use bevy_input::mouse::{MouseButtonInput, MouseScrollUnit};
use bevy_window::{PrimaryWindow, Window, WindowEvent};
use bevy_winit::WINIT_WINDOWS;
use tickwell::host::WindowPolicy;
use tickwell::{Event, Position, Rate, RealInstant, Scroll, Vec2};

use crate::buttons;

/// Asking whether a window is minimised is a round trip to the X server.
const MINIMISED_CHECK_PERIOD: Duration = Duration::from_millis(250);

pub struct Listener {
    cursor: MessageCursor<WindowEvent>,
    /// These two are read apart, since a game may write its own, as for controls on the screen.
    keys: MessageCursor<KeyboardInput>,
    clicks: MessageCursor<MouseButtonInput>,
    windows: QueryState<(Entity, &'static Window, Has<PrimaryWindow>)>,
    policy: WindowPolicy,
    is_focused: bool,
    occluded: Vec<Entity>,
    is_hidden: bool,
    minimised_check_at: RealInstant,
    /// Whether the primary window may be on another display than when that was last asked.
    has_moved: bool,
}

impl Listener {
    pub fn new(world: &mut World) -> Self {
        Self {
            cursor: MessageCursor::default(),
            keys: MessageCursor::default(),
            clicks: MessageCursor::default(),
            windows: world.query(),
            policy: WindowPolicy::new(),
            is_focused: true,
            occluded: Vec::new(),
            is_hidden: false,
            minimised_check_at: RealInstant::ZERO,
            has_moved: true,
        }
    }

    /// Passes on all that is new.
    pub fn listen(&mut self, world: &World, now: RealInstant, mut emit: impl FnMut(Event)) {
        let has_windows = self.windows.iter(world).next().is_some();
        let is_focused = !has_windows || self.windows.iter(world).any(|it| it.1.focused);
        let was_focused = std::mem::replace(&mut self.is_focused, is_focused);
        if is_focused && !was_focused {
            self.policy.set_focused(true, &mut emit);
        }
        let primary =
            self.windows.iter(world).find(|it| it.2).map(|it| (it.0, it.1.scale_factor()));
        for event in unread(&mut self.cursor, world) {
            match event {
                WindowEvent::WindowOccluded(it) => {
                    self.occluded.retain(|window| *window != it.window);
                    self.occluded.extend(it.occluded.then_some(it.window));
                }
                WindowEvent::WindowMoved(_) | WindowEvent::WindowResized(_) => {
                    self.has_moved = true
                }
                _ => translate(event, primary, &mut emit),
            }
        }
        unread(&mut self.keys, world).for_each(|input| translate_key(input, &mut emit));
        for input in unread(&mut self.clicks, world) {
            let change = if input.state.is_pressed() { Event::Pressed } else { Event::Released };
            buttons::mouse_button(input.button).into_iter().for_each(|it| emit(change(it.into())));
        }
        if was_focused && !is_focused {
            self.policy.set_focused(false, &mut emit);
        }
        // While hidden, ask every time: the game rests, so no later call may follow the event that
        // restores it.
        let asks = !is_focused && (was_focused || self.is_hidden || now >= self.minimised_check_at);
        if asks {
            self.minimised_check_at = now + MINIMISED_CHECK_PERIOD;
        }
        let is_hidden = |(entity, window, _): (Entity, &Window, bool)| {
            self.occluded.contains(&entity)
                || window.physical_size().min_element() == 0
                || (asks && is_minimised(entity))
        };
        self.is_hidden = has_windows && self.windows.iter(world).all(is_hidden);
        self.policy.set_occluded(self.is_hidden, emit);
    }

    /// The rate that the primary window's display claims, if that may have changed.
    pub fn new_display(&mut self, world: &World) -> Option<Option<Rate>> {
        let (entity, ..) = self.windows.iter(world).find(|it| it.2).filter(|_| self.has_moved)?;
        WINIT_WINDOWS.with_borrow(|windows| {
            let monitor = windows.get_window(entity)?.current_monitor();
            self.has_moved = false;
            Some(monitor.and_then(|it| Rate::new(it.refresh_rate_millihertz()?, 1000).ok()))
        })
    }
}

fn unread<'a, M: Message>(
    cursor: &'a mut MessageCursor<M>,
    world: &'a World,
) -> impl Iterator<Item = &'a M> {
    world.get_resource().map(|messages| cursor.read(messages)).into_iter().flatten()
}

/// On X11 no event tells of this.
fn is_minimised(window: Entity) -> bool {
    WINIT_WINDOWS.with_borrow(|it| it.get_window(window)?.is_minimized()) == Some(true)
}

fn translate(event: &WindowEvent, primary: Option<(Entity, f32)>, emit: &mut impl FnMut(Event)) {
    let scale_of = |window| primary.filter(|it| it.0 == window).map(|it| it.1);
    match event {
        WindowEvent::CursorMoved(moved) => {
            if let Some(scale) = scale_of(moved.window) {
                let canvas = Vec2::new(moved.position.x, moved.position.y);
                emit(Event::MouseMoved(Position { window: canvas * scale, canvas }));
            }
        }
        WindowEvent::CursorLeft(left) if scale_of(left.window).is_some() => {
            emit(Event::MouseExited)
        }
        WindowEvent::MouseMotion(it) => emit(Event::MouseMotion(Vec2::new(it.delta.x, it.delta.y))),
        WindowEvent::MouseWheel(wheel) => {
            let by = Vec2::new(0.0 - wheel.x, wheel.y);
            emit(Event::Wheel(match wheel.unit {
                MouseScrollUnit::Line => Scroll::Notches(by),
                MouseScrollUnit::Pixel => Scroll::Pixels(by),
            }));
        }
        _ => {}
    }
}

fn translate_key(input: &KeyboardInput, emit: &mut impl FnMut(Event)) {
    let is_down = input.state.is_pressed();
    if let Some(key) = buttons::key(input.key_code) {
        if is_down {
            emit(Event::Label(key, buttons::label(key, &input.logical_key)));
        }
        match (is_down, input.repeat) {
            (true, false) => emit(Event::press(key)),
            // Bevy tells of a key that was down when focus came only by its repeats.
            (true, true) => {
                [Event::Held(key.into()), Event::Repeated(key)].into_iter().for_each(&mut *emit)
            }
            (false, _) => emit(Event::release(key)),
        }
    }
    input
        .text
        .iter()
        .filter(|_| is_down)
        .flat_map(|text| text.chars())
        .map(Event::Text)
        .for_each(emit);
}
