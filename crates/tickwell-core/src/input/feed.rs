//! Normalises the system's raw events, before anything else sees them.
//!
//! After this, presses and releases of a button alternate, touches begin before they move, and
//! losing focus or a gamepad lets go of all that it held.

use alloc::vec::Vec;
use core::time::Duration;

use super::pad::{Axes, is_pushed};
use super::state::DeviceState;
use super::{
    Button, Event, Input, MouseButton, Pad, PadAxis, PadButton, Position, Preedit, TouchPhase,
    Vec2, Viewport, WindowId,
};
use crate::time::RealInstant;

/// More buttons or fingers than any players can hold. It bounds the searches in each view.
const MAX_HELD: usize = 256;
/// Clicks this close in time, and in desktop points, make a double click, as on most desktops.
const CLICK_TIME: Duration = Duration::from_millis(500);
const CLICK_DISTANCE: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
struct Click {
    button: MouseButton,
    window: WindowId,
    at: RealInstant,
    position: Vec2,
    count: u8,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Feed {
    /// The state after the events that have been emitted.
    state: DeviceState,
    /// Where the axes really are. Gamepads keep sending events while the window has no focus.
    axes: Axes,
    /// The gamepad buttons that are really down, for the same reason.
    pad_buttons: Vec<Button>,
    hidden: bool,
    click: Option<Click>,
}

impl Feed {
    pub fn is_focused(&self) -> bool {
        !self.state.unfocused
    }

    pub fn is_visible(&self) -> bool {
        !self.hidden
    }

    pub fn is_typing(&self) -> bool {
        self.state.text_entry
    }

    pub fn pointer(&self) -> Option<Position> {
        self.state.pointer_in(WindowId::MAIN)
    }

    pub fn viewport(&self) -> Option<Viewport> {
        self.state.viewport
    }

    /// The events that bring a view which was fed from elsewhere to the state of this feed.
    pub fn changes_from(&self, view: &Input) -> Vec<Event> {
        let mut events = view.state().changes_to(&self.state);
        // Sticks that are found pushed come just after the focus, which tells that they are no presses.
        let is_pushed = |it: &Event| matches!(it, Event::PadMoved(.., value) if *value != 0.0);
        if let Some(place) = events.iter().position(is_pushed) {
            events.insert(place, Event::Focused(true));
        }
        events.push(Event::Visible(self.is_visible()));
        events
    }

    /// Normalises `event`, and emits the result, which may be no events or several.
    pub fn take(&mut self, at: RealInstant, event: Event, emit: &mut impl FnMut(Event)) {
        let event = self.repair(event);
        self.note_pad_button(&event);
        if !event.is_well_formed() || !self.state.follows(&event) || !self.is_relevant(&event) {
            return;
        }
        match event {
            Event::Pressed(Button::Pad(pad, _)) | Event::Held(Button::Pad(pad, _)) => {
                self.take(at, Event::PadConnected(pad), emit);
                if self.is_focused() {
                    self.apply_and_emit(event, emit);
                }
            }
            Event::Pressed(Button::Mouse(button)) => {
                self.apply_and_emit(event, emit);
                if let count @ 2.. = self.count_click(at, button) {
                    self.apply_and_emit(Event::MultiClick(button, count), emit);
                }
            }
            Event::Released(Button::Mouse(_)) => {
                self.apply_and_emit(event, emit);
                self.end_drag(at, emit);
            }
            Event::PadMoved(pad, axis, value) => {
                self.take(at, Event::PadConnected(pad), emit);
                let is_trigger = matches!(axis, PadAxis::LeftTrigger | PadAxis::RightTrigger);
                let value = value.clamp(if is_trigger { 0.0 } else { -1.0 }, 1.0);
                self.axes.set(pad, axis, value);
                if self.is_focused() {
                    self.move_axis(pad, axis, value, true, emit);
                }
            }
            Event::PadDisconnected(pad) => {
                self.axes.0.retain(|axis| axis.0 != pad);
                self.release_all(Some(pad), emit);
                self.apply_and_emit(event, emit);
            }
            Event::Focused(false) => {
                self.release_all(None, emit);
                self.end_drag(at, emit);
                self.take(at, Event::Preedit(Preedit::default()), emit);
                self.apply_and_emit(event, emit);
            }
            Event::Focused(true) => {
                self.apply_and_emit(event, emit);
                for (pad, axis, value) in self.axes.0.clone() {
                    self.move_axis(pad, axis, value, false, emit);
                }
                for button in self.pad_buttons.clone() {
                    self.take(at, Event::Held(button), emit);
                }
            }
            Event::Visible(visible) => {
                self.hidden = !visible;
                emit(event);
            }
            _ => self.apply_and_emit(event, emit),
        }
    }

    fn note_pad_button(&mut self, event: &Event) {
        let down = &mut self.pad_buttons;
        match *event {
            Event::Pressed(button @ Button::Pad(..)) | Event::Held(button @ Button::Pad(..))
                if !down.contains(&button) && down.len() < MAX_HELD =>
            {
                down.push(button);
            }
            Event::Released(button) => down.retain(|it| *it != button),
            Event::PadDisconnected(pad) => {
                down.retain(|it| !matches!(it, Button::Pad(its, _) if *its == pad));
            }
            _ => {}
        }
    }

    /// Repairs malformed events that must not be dropped. A touch that ends at a non-finite position
    /// ends where it last was, and a preedit cursor that lies outside its text is hidden.
    fn repair(&self, event: Event) -> Event {
        match event {
            Event::Touch(phase, touch) if event.must_arrive() && !event.is_well_formed() => {
                let last = self.state.touches.iter().find(|it| it.id == touch.id);
                Event::Touch(phase, *last.unwrap_or(&touch))
            }
            Event::Preedit(Preedit { ref text, .. }) if !event.is_well_formed() => {
                Event::Preedit(Preedit { text: text.clone(), cursor: None })
            }
            _ => event,
        }
    }

    /// A pointer that was dragged out of the window leaves it once no button is down.
    fn end_drag(&mut self, at: RealInstant, emit: &mut impl FnMut(Event)) {
        if self.state.pointer.is_some_and(|pointer| self.is_outside(pointer)) {
            self.take(at, Event::MouseExited, emit);
        }
    }

    /// Whether an event is wanted in the present mode, and changes something.
    fn is_relevant(&self, event: &Event) -> bool {
        let state = &self.state;
        match event {
            Event::Pressed(_) => state.held.len() < MAX_HELD,
            Event::Held(_) => self.is_focused() && state.held.len() < MAX_HELD,
            Event::Touch(phase, _) => {
                *phase != TouchPhase::Started || state.touches.len() < MAX_HELD
            }
            // The pointer does not exit during a drag, which continues outside the window.
            Event::MouseExited => {
                state.pointer.is_some()
                    && !state.held.iter().any(|it| matches!(it, Button::Mouse(_)))
            }
            Event::PadIdentified(pad, info) => state.pad_infos.get(pad) != Some(info),
            Event::PadConnected(pad) => !state.pads.contains(pad),
            Event::PadDisconnected(pad) => state.pads.contains(pad),
            Event::Text(_) | Event::Repeated(_) => state.text_entry,
            Event::Preedit(preedit) => state.text_entry && *preedit != state.preedit,
            Event::TextEntry(on) => *on != state.text_entry,
            Event::Label(key, label) => state.label(*key) != *label,
            Event::Focused(focused) => *focused != self.is_focused(),
            Event::Visible(visible) => *visible != self.is_visible(),
            Event::FromWindow(window) => *window != state.window,
            Event::CanvasScale(_) => false,
            // Clicks are counted here, so that all hosts agree.
            Event::MultiClick(..) => false,
            // An unchanged state is still passed on: it tells the game that its request was refused.
            Event::Fullscreen(_) => true,
            Event::Released(_)
            | Event::Resized(_)
            | Event::CloseRequested
            | Event::WindowResized(..)
            | Event::WindowCloseRequested(_)
            | Event::Custom(_)
            | Event::FileDropped(_)
            | Event::MouseMoved(_)
            | Event::MouseWarped(_)
            | Event::MouseMotion(_)
            | Event::Wheel(_)
            | Event::PadMoved(..) => true,
        }
    }

    fn apply_and_emit(&mut self, event: Event, emit: &mut impl FnMut(Event)) {
        self.state.apply(&event);
        emit(event);
    }

    /// Moves an axis, and with it the button of a trigger.
    fn move_axis(
        &mut self,
        pad: Pad,
        axis: PadAxis,
        value: f32,
        may_press: bool,
        emit: &mut impl FnMut(Event),
    ) {
        let before = self.state.axes.get(pad, axis);
        if before != value {
            self.apply_and_emit(Event::PadMoved(pad, axis, value), emit);
        }
        if let Some(trigger) = PadButton::ALL.iter().find(|button| button.axis() == Some(axis)) {
            let button = pad.button(*trigger);
            let is_held = self.state.held.contains(&button);
            if is_held && !is_pushed(value, true) {
                self.apply_and_emit(Event::Released(button), emit);
            } else if may_press && !is_held && is_pushed(value, false) && !is_pushed(before, false)
            {
                self.apply_and_emit(Event::Pressed(button), emit);
            } else if !may_press && !is_held && is_pushed(value, false) {
                self.apply_and_emit(Event::Held(button), emit);
            }
        }
    }

    /// Releases and centres all of one pad, or everything.
    fn release_all(&mut self, only: Option<Pad>, emit: &mut impl FnMut(Event)) {
        let is_selected = |button: &&Button| {
            only.is_none_or(|pad| matches!(button, Button::Pad(it, _) if *it == pad))
        };
        while let Some(&button) = self.state.held.iter().find(is_selected) {
            self.apply_and_emit(Event::Released(button), emit);
        }
        while let Some(&(pad, axis, _)) =
            self.state.axes.0.iter().find(|it| only.is_none_or(|pad| pad == it.0))
        {
            self.apply_and_emit(Event::PadMoved(pad, axis, 0.0), emit);
        }
        while let (None, Some(&touch)) = (only, self.state.touches.first()) {
            self.apply_and_emit(Event::Touch(TouchPhase::Cancelled, touch), emit);
        }
    }

    fn count_click(&mut self, at: RealInstant, button: MouseButton) -> u8 {
        let position = self.state.pointer.unwrap_or_default().window;
        let max_distance =
            CLICK_DISTANCE * self.state.viewport.map_or(1.0, |viewport| viewport.scale);
        let continues = |last: &Click| {
            (last.button, last.window) == (button, self.state.window)
                && at - last.at <= CLICK_TIME
                && (position - last.position).length() <= max_distance
        };
        let count = self.click.filter(continues).map_or(1, |last| last.count.saturating_add(1));
        self.click = Some(Click { button, window: self.state.window, at, position, count });
        count
    }

    fn is_outside(&self, pointer: Position) -> bool {
        let Vec2 { x, y } = pointer.window;
        let is_within = |at: f32, side: u32| (0.0..side as f32).contains(&at);
        self.state
            .viewport_in(self.state.pointer_window)
            .is_some_and(|size| !is_within(x, size.width) || !is_within(y, size.height))
    }
}
