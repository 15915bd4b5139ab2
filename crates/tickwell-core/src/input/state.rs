//! The part of the input that outlasts a tick: what is held, and where things are.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::notches::Notches;
use super::pad::Axes;
use super::{
    Button, Event, Key, Label, Pad, PadInfo, Position, Preedit, Touch, TouchPhase, Viewport,
    WindowId,
};
use crate::reuse::clone_in_place;

#[derive(Debug, Default, PartialEq)]
pub(super) struct DeviceState {
    pub held: Vec<Button>,
    pub pointer: Option<Position>,
    /// The window that `pointer` is a place in.
    pub pointer_window: WindowId,
    /// The window that events now come from.
    pub window: WindowId,
    pub touches: Vec<Touch>,
    pub pads: Vec<Pad>,
    /// The device that last had each number, whether it is still connected or not.
    pub pad_infos: BTreeMap<Pad, PadInfo>,
    pub axes: Axes,
    pub notches: Notches,
    pub labels: BTreeMap<Key, Label>,
    pub preedit: Preedit,
    pub viewport: Option<Viewport>,
    /// The sizes of the windows other than the main one.
    pub other_viewports: BTreeMap<WindowId, Viewport>,
    pub unfocused: bool,
    pub text_entry: bool,
}

clone_in_place!(DeviceState: held, touches, pads, axes, preedit; pad_infos, labels, other_viewports);

impl DeviceState {
    /// Whether an event is consistent with this state. For example, a release is not if its press
    /// was withheld.
    pub fn follows(&self, event: &Event) -> bool {
        let has_touch = |id| self.touches.iter().any(|touch| touch.id == id);
        match *event {
            Event::Pressed(button) | Event::Held(button) => !self.held.contains(&button),
            Event::Released(button) => self.held.contains(&button),
            Event::MultiClick(button, _) => self.held.contains(&button.into()),
            Event::Touch(phase, touch) => has_touch(touch.id) != (phase == TouchPhase::Started),
            Event::MouseExited => self.pointer.is_none() || self.pointer_window == self.window,
            _ => true,
        }
    }

    /// Updates the state for an event that [`follows`](Self::follows) it.
    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::Pressed(button) | Event::Held(button) => self.held.push(button),
            Event::Released(button) => self.held.retain(|held| *held != button),
            Event::MouseMoved(position) | Event::MouseWarped(position) => {
                self.pointer = Some(position);
                self.pointer_window = self.window;
            }
            Event::FromWindow(window) => self.window = window,
            Event::MouseExited => self.pointer = None,
            Event::Touch(TouchPhase::Started, touch) => self.touches.push(touch),
            Event::Touch(TouchPhase::Moved, touch) => {
                self.touches.iter_mut().filter(|it| it.id == touch.id).for_each(|it| *it = touch);
            }
            Event::Touch(_, touch) => self.touches.retain(|it| it.id != touch.id),
            Event::PadIdentified(pad, ref info) => _ = self.pad_infos.insert(pad, info.clone()),
            Event::PadConnected(pad) => {
                if let Err(index) = self.pads.binary_search(&pad) {
                    self.pads.insert(index, pad);
                }
            }
            Event::PadDisconnected(pad) => self.pads.retain(|it| *it != pad),
            Event::PadMoved(pad, axis, value) => self.axes.set(pad, axis, value),
            Event::Label(key, label) => _ = self.labels.insert(key, label),
            Event::Preedit(ref preedit) => self.preedit.clone_from(preedit),
            Event::TextEntry(on) => {
                self.text_entry = on;
                self.preedit = Preedit::default();
            }
            Event::Focused(focused) => self.unfocused = !focused,
            Event::Resized(viewport) => self.viewport = Some(viewport),
            Event::WindowResized(window, size) => _ = self.other_viewports.insert(window, size),
            _ => {}
        }
    }

    /// The events that lead from this state to `other`. Every held button is released. Those that
    /// `other` holds are held but not pressed, because a game would act on such an invented press.
    pub fn changes_to(&self, other: &Self) -> Vec<Event> {
        let mut events: Vec<Event> = self.held.iter().map(|it| Event::Released(*it)).collect();
        events.extend(self.touches.iter().map(|it| Event::Touch(TouchPhase::Cancelled, *it)));
        events.extend(self.axes.0.iter().map(|&(pad, axis, _)| Event::PadMoved(pad, axis, 0.0)));
        let only_in = |one: &Self, not_in: &Self| -> Vec<Pad> {
            one.pads.iter().copied().filter(|pad| !not_in.pads.contains(pad)).collect()
        };
        events.extend(only_in(self, other).into_iter().map(Event::PadDisconnected));
        for (&pad, info) in new_entries(&self.pad_infos, &other.pad_infos) {
            events.push(Event::PadIdentified(pad, info.clone()));
        }
        events.extend(only_in(other, self).into_iter().map(Event::PadConnected));
        events.extend(other.axes.0.iter().map(|&(pad, axis, to)| Event::PadMoved(pad, axis, to)));
        let keys = self.labels.keys().chain(other.labels.keys());
        let relabelled = keys.filter(|key| self.label(**key) != other.label(**key));
        events.extend(relabelled.map(|key| Event::Label(*key, other.label(*key))));
        let mut window = self.window;
        let mut go_to =
            |to| (core::mem::replace(&mut window, to) != to).then_some(Event::FromWindow(to));
        if self.pointer != other.pointer_in(self.pointer_window) || self.pointer != other.pointer {
            events.extend(go_to(other.pointer.map_or(self, |_| other).pointer_window));
            events.push(other.pointer.map_or(Event::MouseExited, Event::MouseWarped));
        }
        events.extend(go_to(other.window));
        events.extend(other.viewport.filter(|it| self.viewport != Some(*it)).map(Event::Resized));
        for (&window, &size) in new_entries(&self.other_viewports, &other.other_viewports) {
            events.push(Event::WindowResized(window, size));
        }
        if self.text_entry != other.text_entry {
            events.push(Event::TextEntry(other.text_entry));
        }
        if self.unfocused != other.unfocused {
            events.push(Event::Focused(!other.unfocused));
        }
        events.extend(other.held.iter().map(|it| Event::Held(*it)));
        events
    }

    /// As `clone_from`, but it keeps its buffers, which the derived one does not.
    pub fn copy_from(&mut self, other: &Self) {
        let Self {
            held,
            pointer,
            pointer_window,
            window,
            touches,
            pads,
            pad_infos,
            axes,
            notches,
            labels,
            preedit,
            viewport,
            other_viewports,
            unfocused,
            text_entry,
        } = other;
        self.held.clone_from(held);
        self.touches.clone_from(touches);
        self.pads.clone_from(pads);
        self.axes.0.clone_from(&axes.0);
        self.preedit.text.clone_from(&preedit.text);
        self.preedit.cursor.clone_from(&preedit.cursor);
        if self.labels != *labels {
            self.labels.clone_from(labels);
        }
        if self.pad_infos != *pad_infos {
            self.pad_infos.clone_from(pad_infos);
        }
        if self.other_viewports != *other_viewports {
            self.other_viewports.clone_from(other_viewports);
        }
        self.pointer = *pointer;
        self.pointer_window = *pointer_window;
        self.window = *window;
        self.notches = *notches;
        self.viewport = *viewport;
        self.unfocused = *unfocused;
        self.text_entry = *text_entry;
    }

    pub fn pointer_in(&self, window: WindowId) -> Option<Position> {
        self.pointer.filter(|_| self.pointer_window == window)
    }

    pub fn viewport_in(&self, window: WindowId) -> Option<Viewport> {
        match window {
            WindowId::MAIN => self.viewport,
            other => self.other_viewports.get(&other).copied(),
        }
    }

    pub fn label(&self, key: Key) -> Label {
        self.labels.get(&key).copied().unwrap_or(Label::Named(key))
    }

    /// The modifiers among `held`, which need not be what is held now.
    pub fn modifiers(&self, held: &[Button]) -> super::Modifiers {
        super::Modifiers::of(held.iter().filter_map(|button| match *button {
            Button::Key(key) if self.label(key) != Label::AltGraph => Some(key),
            _ => None,
        }))
    }
}

/// The entries of `new` that `old` lacks, or has with another value.
fn new_entries<'a, K: Ord, V: PartialEq>(
    old: &'a BTreeMap<K, V>,
    new: &'a BTreeMap<K, V>,
) -> impl Iterator<Item = (&'a K, &'a V)> {
    new.iter().filter(|(key, value)| old.get(key) != Some(value))
}
