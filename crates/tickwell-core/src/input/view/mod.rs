//! What one tick, or one frame, sees of the input.

mod filling;

use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

pub(crate) use self::filling::SavedInput;
use super::state::DeviceState;
use super::{
    Button, DeadZone, Event, Key, Label, Modifiers, MouseButton, Pad, PadAxis, PadInfo, Position,
    Preedit, Stick, Touch, Vec2, Viewport, WindowId,
};
use crate::reuse::clone_in_place;

/// An event, with its moment and where the pointer was.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timed {
    /// What happened.
    pub event: Event,
    /// How far into the tick (in game time) or the frame's interval (in real time) it happened.
    pub at: Duration,
    /// Where the pointer was just then: for a click, the place that was clicked.
    pub pointer: Option<Position>,
    /// The window that it came from, and that `pointer` is a place in. For a gamepad's event, that of
    /// the event before.
    pub window: WindowId,
}

/// A move of an axis that is not listed, because it was claimed or made during a pause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct UnlistedAxisMove {
    /// How many listed events came before it.
    pub after: usize,
    pub pad: Pad,
    pub axis: PadAxis,
    pub value: f32,
}

/// The input of one tick or one frame: ask it questions, or read its events in order.
///
/// Each event reaches exactly one tick and one frame, so a tap between two ticks is never lost and
/// never counted twice. It also works alone, under a loop of your own:
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::{Event, Input, Key};
///
/// let mut input = Input::default();
/// input.begin(Duration::from_millis(16));
/// input.apply(Duration::from_millis(1), Event::press(Key::Space));
/// input.apply(Duration::from_millis(3), Event::release(Key::Space));
/// assert!(input.pressed(Key::Space) && !input.held(Key::Space));
/// ```
///
/// # Menus, pauses and focus
///
/// After any interruption, what is down is held, and that is no press.
///
/// | case | the frame | the ticks |
/// |---|---|---|
/// | a press that `claim` took | sees it, but not in `unclaimed_input` | see neither it nor its release |
/// | a press under a menu that [claims every event](crate::Game::claim), and is still down when it closes | sees it | find it held, unless it closed the menu |
/// | a key that is down when text entry ends | sees it | find its action held, but for Enter, Escape and Tab |
/// | a tap in a pause | sees it | see it only in a single step |
/// | a key that is pressed in a pause, and is still down | sees it | find it held, with no press |
/// | a key that is released in a pause | sees it | get the release |
/// | focus is lost | sees all buttons released, sticks centred and touches cancelled | see the same |
/// | a key is down when focus comes | sees `Event::Held` and later the release, with no press | see the same |
/// | that key may have brought the focus: Tab, Enter, Escape, or any that is down with Alt or Super | sees nothing of it | see nothing of it |
///
/// On macOS and the web, a key that is down when focus comes is held only from its next repeat, so
/// one that does not repeat is missed.
///
/// # Timestamps
///
/// These events have the system's own timestamps, which are right even after a slow frame. All
/// others are stamped when they are received, and so are those of a remote X server.
///
/// | system | events | precision |
/// |---|---|---|
/// | X11, Wayland | keys and mouse buttons | 1 ms |
/// | Windows | keys and the mouse, where they have waited for over 16 ms | 16 ms |
/// | macOS | keys and the mouse | 1 ms |
/// | the web, gamepads | all | |
#[derive(Debug, Default, PartialEq)]
pub struct Input {
    state: DeviceState,
    span: Duration,
    events: Vec<Timed>,
    unlisted_moves: Vec<UnlistedAxisMove>,
    text: String,
    motion: Vec2,
    wheel: Vec2,
    wheel_pixels: Vec2,
    notches: [i32; 2],
    /// By the rules of older recordings, a key that is down when text entry ends holds no action.
    pub(crate) needs_presses_after_typing: bool,
}

clone_in_place!(Input: state, events, unlisted_moves, text);

impl Input {
    /// Whether the button is down at the end of this tick or frame.
    pub fn held(&self, button: impl Into<Button>) -> bool {
        self.state.held.contains(&button.into())
    }

    /// All that is down, in the order in which it was pressed.
    pub fn all_held(&self) -> &[Button] {
        &self.state.held
    }

    /// Whether the button went down, however briefly.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.presses(button) > 0
    }

    /// Whether the button came up.
    pub fn released(&self, button: impl Into<Button>) -> bool {
        self.releases(button) > 0
    }

    /// How many times the button went down.
    pub fn presses(&self, button: impl Into<Button>) -> u32 {
        self.count(&Event::press(button))
    }

    /// How many times the button came up.
    pub fn releases(&self, button: impl Into<Button>) -> u32 {
        self.count(&Event::release(button))
    }

    /// Whether the button is held or was tapped. Use this for movement, so that no tap is too short.
    pub fn active(&self, button: impl Into<Button>) -> bool {
        let button = button.into();
        self.held(button) || self.pressed(button)
    }

    /// −1, 0 or 1, from two opposed buttons, each counted if it is [active](Self::active).
    pub fn axis(&self, negative: impl Into<Button>, positive: impl Into<Button>) -> f32 {
        f32::from(i8::from(self.active(positive)) - i8::from(self.active(negative)))
    }

    /// How far into this tick or frame the button first went down.
    pub fn pressed_at(&self, button: impl Into<Button>) -> Option<Duration> {
        let press = Event::press(button);
        self.events.iter().find(|timed| timed.event == press).map(|timed| timed.at)
    }

    /// For how much of this tick or frame the button was down, all its presses together.
    pub fn held_for(&self, button: impl Into<Button>) -> Duration {
        let button = button.into();
        let mut total = Duration::ZERO;
        let mut until = self.held(button).then_some(self.span);
        for Timed { event, at, .. } in self.events.iter().rev() {
            if *event == Event::Released(button) {
                // If it is down again with no press listed, that press was made during a pause.
                total += until.replace(*at).unwrap_or_default().saturating_sub(*at);
            } else if *event == Event::Pressed(button) || *event == Event::Held(button) {
                total += until.take().unwrap_or_default().saturating_sub(*at);
            }
        }
        total + until.unwrap_or_default()
    }

    /// The length of this tick, or of this frame's interval.
    pub fn span(&self) -> Duration {
        self.span
    }

    /// The modifiers that are down.
    pub fn modifiers(&self) -> Modifiers {
        self.state.modifiers(&self.state.held)
    }

    /// What to show the player for a key, in their layout.
    ///
    /// On X11, Wayland and Windows, labels follow a change of layout at once. On macOS and the web,
    /// a key's label is known only once it has been pressed.
    pub fn label(&self, key: Key) -> Label {
        self.state.label(key)
    }

    /// 0 if the button was not pressed, 1 for a click, 2 for a double click, and so on.
    ///
    /// Clicks count up while they lie within 500 ms and 4 points of each other.
    pub fn clicks(&self, button: MouseButton) -> u8 {
        let count = |timed: &Timed| match timed.event {
            Event::MultiClick(it, count) if it == button => count,
            _ => u8::from(timed.event == Event::press(button)),
        };
        self.events.iter().map(count).max().unwrap_or(0)
    }

    /// The fingers that are down, in the order in which they came.
    pub fn touches(&self) -> &[Touch] {
        &self.state.touches
    }

    /// The gamepads that are connected, lowest number first.
    pub fn pads(&self) -> &[Pad] {
        &self.state.pads
    }

    /// The name and the lasting id of the device that is this pad, or that was until it was unplugged.
    /// It is known by the time of [`Event::PadConnected`], and is the same in a replay.
    pub fn pad_info(&self, pad: Pad) -> Option<&PadInfo> {
        self.state.pad_infos.get(&pad)
    }

    /// Where a stick points, with the default [`DeadZone`] taken out.
    pub fn stick(&self, pad: Pad, stick: Stick) -> Vec2 {
        DeadZone::default().apply(self.raw_stick(pad, stick))
    }

    /// Where a stick points, for a dead zone of your own.
    pub fn raw_stick(&self, pad: Pad, stick: Stick) -> Vec2 {
        self.state.axes.stick(pad, stick)
    }

    /// Where a trigger, or one axis of a stick, stands.
    pub fn pad_axis(&self, pad: Pad, axis: PadAxis) -> f32 {
        self.state.axes.get(pad, axis)
    }

    /// What an input method is composing.
    pub fn preedit(&self) -> &Preedit {
        &self.state.preedit
    }

    /// The events, in order. Pointer motion with nothing in between is merged into one.
    pub fn events(&self) -> &[Timed] {
        &self.events
    }

    /// Where the pointer is, unless it is outside the main window.
    pub fn pointer(&self) -> Option<Position> {
        self.pointer_in(WindowId::MAIN)
    }

    /// Where the pointer is, if it is in this one of the game's windows.
    pub fn pointer_in(&self, window: WindowId) -> Option<Position> {
        self.state.pointer_in(window)
    }

    /// The window that the latest event came from.
    pub fn window(&self) -> WindowId {
        self.state.window
    }

    /// How far the mouse moved: in physical pixels, or in its own counts in the raw mode.
    ///
    /// Motion is merged, but never across another event or the end of a tick. A drag goes on
    /// outside the window. When the window moves under a still mouse, that is `Event::MouseWarped`,
    /// and not motion.
    ///
    /// A window takes the events of a fast mouse in batches, so the timestamps of motion and of the
    /// wheel may be late by one batch. That is 4 ms above 400 reports a second. Above 1,500 it is a
    /// refresh or a tick, whichever is shorter. On Windows there are only batches of 2 ms, above
    /// 1,500.
    pub fn motion(&self) -> Vec2 {
        self.motion
    }

    /// How far the wheel turned, in notches and exact fractions of them.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// The whole notches that the wheel completed, as `[x, y]`. Fractions carry over.
    pub fn wheel_notches(&self) -> [i32; 2] {
        self.notches
    }

    /// How far a touchpad scrolled, in physical pixels. It is not counted in the wheel's notches.
    pub fn wheel_pixels(&self) -> Vec2 {
        self.wheel_pixels
    }

    /// What was typed. It is empty unless text entry is on.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The paths of the files that were [dropped](Event::FileDropped) on the window, in order.
    ///
    /// The path is recorded but the file is not, so read it inside `Context::recorded`. A drop
    /// during a pause reaches the first tick after it. Wayland and the web take no drops. Bytes of
    /// a path that are not UTF-8 are replaced, so such a file cannot be opened.
    pub fn dropped_files(&self) -> impl Iterator<Item = &str> {
        self.events.iter().filter_map(|timed| match &timed.event {
            Event::FileDropped(path) => Some(path.as_str()),
            _ => None,
        })
    }

    /// Whether text entry is on.
    pub fn is_typing(&self) -> bool {
        self.state.text_entry
    }

    /// Whether the window has the keyboard's focus.
    pub fn is_focused(&self) -> bool {
        !self.state.unfocused
    }

    /// The window's size, if there is a window.
    pub fn viewport(&self) -> Option<Viewport> {
        self.state.viewport
    }

    /// The latest size of one of the game's windows, if that has been open.
    pub fn viewport_in(&self, window: WindowId) -> Option<Viewport> {
        self.state.viewport_in(window)
    }

    /// Whether the player is holding anything: a button, a finger or a stick.
    pub(crate) fn is_busy(&self) -> bool {
        let is_pushed = |&pad: &Pad| {
            [Stick::Left, Stick::Right].iter().any(|&it| self.stick(pad, it) != Vec2::ZERO)
        };
        !self.state.held.is_empty()
            || !self.state.touches.is_empty()
            || self.pads().iter().any(is_pushed)
    }

    /// How many presses there were, of any buttons.
    pub(crate) fn press_count(&self) -> usize {
        self.events.iter().filter(|timed| matches!(timed.event, Event::Pressed(_))).count()
    }

    pub(super) fn unlisted_moves(&self) -> &[UnlistedAxisMove] {
        &self.unlisted_moves
    }

    pub(super) fn state(&self) -> &DeviceState {
        &self.state
    }

    fn count(&self, event: &Event) -> u32 {
        self.events.iter().filter(|timed| timed.event == *event).count() as u32
    }
}
