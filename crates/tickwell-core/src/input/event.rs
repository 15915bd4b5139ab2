//! What a player or the window can do, as platform-neutral data.
//!
//! Variants are serialised by their index: add new ones at the end.

use alloc::string::String;
use core::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Button, Key, Label, MouseButton, Pad, PadAxis, PadInfo, Vec2};

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Event {
    /// A button went down. It is never sent for one that is already down.
    Pressed(Button),
    /// A button came up, or focus was lost while it was down.
    Released(Button),
    /// The pointer moved to here.
    MouseMoved(Position),
    /// The pointer left the window.
    MouseExited,
    /// The wheel turned, or fingers scrolled on a touchpad.
    Wheel(Scroll),
    /// Text entry began or ended.
    TextEntry(bool),
    /// A character was typed, or repeated, during text entry. It is never a control character.
    Text(char),
    /// The system repeated a held key during text entry.
    Repeated(Key),
    /// The window gained or lost the keyboard's focus.
    Focused(bool),
    /// The window became visible or hidden.
    Visible(bool),
    /// The window opened, or its size or scale changed.
    Resized(Viewport),
    /// The player asked to close the window. Unless the game claims this, the loop ends.
    CloseRequested,
    /// The press just before was the second, third or later of a quick run of clicks in one place.
    MultiClick(MouseButton, u8),
    /// The program put the pointer here. This is not motion.
    MouseWarped(Position),
    /// In a relative mouse mode, the mouse moved by this much.
    MouseMotion(Vec2),
    /// A finger touched the window, moved or left it.
    Touch(TouchPhase, Touch),
    /// The input method's unfinished text changed.
    Preedit(Preedit),
    /// The keyboard layout gave a key this label. This only changes [`Input::label`](super::Input::label), and
    /// is not listed among the events.
    Label(Key, Label),
    /// A gamepad was found.
    PadConnected(Pad),
    /// A gamepad has gone. Its buttons have been released and its axes centred.
    PadDisconnected(Pad),
    /// A stick or a trigger moved to here. No dead zone has been taken out.
    PadMoved(Pad, PadAxis, f32),
    /// Whether the window is now fullscreen, after a change by the game or by the player. If the
    /// system refuses the game's request, this arrives with the unchanged state.
    Fullscreen(bool),
    /// A button was found to be down, as when focus comes back. It is held from now on and will be
    /// released, but this is not a press.
    Held(Button),
    /// The player dropped the file or folder with this path on the window. Read it inside
    /// [`recorded`](crate::Context::recorded), so that a replay does not need the file.
    FileDropped(String),
    /// The keys, text, pointer and touches that follow are this window's. This only changes
    /// [`Timed::window`](super::Timed::window), and is not listed among the events.
    FromWindow(WindowId),
    /// A window other than the main one opened, or its size or scale changed.
    WindowResized(WindowId, Viewport),
    /// The player asked to close a window other than the main one. Unless the game claims this, it
    /// closes.
    WindowCloseRequested(WindowId),
    /// It has no effect, and no host sends it. Older recordings contain it.
    #[doc(hidden)]
    CanvasScale(Vec2),
    /// This device is about to be connected as this pad. This only changes
    /// [`Input::pad_info`](super::Input::pad_info), and is not listed among the events.
    PadIdentified(Pad, PadInfo),
    /// A host of your own gives this number its meaning. The loop only records it and passes it on, in
    /// its place among the keys and the mouse's events. One that comes in a pause reaches no tick.
    Custom(u32),
}

impl Event {
    /// A press of a key or a button.
    pub fn press(button: impl Into<Button>) -> Self {
        Self::Pressed(button.into())
    }

    /// A release of a key or a button.
    pub fn release(button: impl Into<Button>) -> Self {
        Self::Released(button.into())
    }

    /// Whether it is safe to give to a game: numbers are finite, a typed character is not a control
    /// character, and a cursor lies within its text.
    pub(crate) fn is_well_formed(&self) -> bool {
        match self {
            Self::MouseMoved(position)
            | Self::MouseWarped(position)
            | Self::Touch(_, Touch { position, .. }) => {
                position.window.is_finite() && position.canvas.is_finite()
            }
            Self::MouseMotion(amount)
            | Self::CanvasScale(amount)
            | Self::Wheel(Scroll::Notches(amount) | Scroll::Pixels(amount)) => amount.is_finite(),
            Self::PadMoved(.., value) => value.is_finite(),
            Self::Text(character) => !character.is_control(),
            Self::Preedit(Preedit { text, cursor }) => {
                cursor.clone().is_none_or(|range| text.get(range).is_some())
            }
            _ => true,
        }
    }

    /// Whether it ends or changes a state. A view that missed such an event would stay wrong.
    pub(crate) fn must_arrive(&self) -> bool {
        match self {
            Self::Released(_)
            | Self::MouseExited
            | Self::TextEntry(_)
            | Self::Focused(_)
            | Self::Visible(_)
            | Self::Resized(_)
            | Self::Fullscreen(_)
            | Self::CloseRequested
            | Self::FromWindow(_)
            | Self::WindowResized(..)
            | Self::WindowCloseRequested(_)
            | Self::CanvasScale(_)
            | Self::MouseWarped(_)
            | Self::Preedit(_)
            | Self::Label(..)
            | Self::PadIdentified(..)
            | Self::PadConnected(_)
            | Self::PadDisconnected(_) => true,
            Self::Touch(phase, _) => matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled),
            Self::PadMoved(.., value) => *value == 0.0,
            Self::Pressed(_)
            | Self::Held(_)
            | Self::Custom(_)
            | Self::FileDropped(_)
            | Self::MouseMoved(_)
            | Self::MouseMotion(_)
            | Self::MultiClick(..)
            | Self::Wheel(_)
            | Self::Text(_)
            | Self::Repeated(_) => false,
        }
    }

    /// Whether it only gives the new position of a pointer, an axis or a finger. Ticks need that
    /// position even when the event itself is withheld from them.
    pub(crate) fn is_position(&self) -> bool {
        matches!(self, Self::MouseMoved(_) | Self::PadMoved(..) | Self::Touch(TouchPhase::Moved, _))
    }

    /// Whether it is continuous motion, which a full queue may merge.
    pub(crate) fn is_motion(&self) -> bool {
        self.is_position() || matches!(self, Self::MouseMotion(_))
    }

    /// Merges this event into a full queue, and says whether it could. Motion joins the latest
    /// motion of the same pointer, axis or finger, unless another kind of event lies in between.
    /// Dropping it instead could leave a stick reading as pushed after it has been let go.
    pub(crate) fn fold_into<'a>(&self, newest_first: impl Iterator<Item = &'a mut Self>) -> bool {
        for (age, earlier) in newest_first.enumerate() {
            if (age == 0 || self.is_motion()) && earlier.merge(self) {
                return true;
            } else if !self.is_motion() || !earlier.is_motion() {
                break;
            } else if earlier.is_outdated_by(self) {
                earlier.clone_from(self);
                return true;
            }
        }
        false
    }

    /// Whether `later` overwrites all the state that this event set.
    pub(crate) fn is_outdated_by(&self, later: &Self) -> bool {
        match (self, later) {
            (Self::PadMoved(pad, axis, _), Self::PadMoved(its_pad, its_axis, _)) => {
                (pad, axis) == (its_pad, its_axis)
            }
            (Self::Touch(phase, touch), Self::Touch(_, other)) => {
                *phase == TouchPhase::Moved && touch.id == other.id
            }
            (Self::Label(key, _), Self::Label(other, _)) => key == other,
            (Self::WindowResized(window, _), Self::WindowResized(other, _)) => window == other,
            (Self::FromWindow(_) | Self::Custom(_), _) => false,
            (Self::PadIdentified(pad, _), Self::PadIdentified(other, _))
            | (Self::PadConnected(pad), Self::PadConnected(other))
            | (Self::PadDisconnected(pad), Self::PadDisconnected(other)) => pad == other,
            (Self::Pressed(_) | Self::Held(_) | Self::Released(_) | Self::FileDropped(_), _) => {
                false
            }
            _ => core::mem::discriminant(self) == core::mem::discriminant(later),
        }
    }

    /// Folds `next` into this event if one can stand for both, and says whether it did.
    pub(crate) fn merge(&mut self, next: &Self) -> bool {
        match (self, next) {
            (Self::MouseMoved(position), Self::MouseMoved(later)) => *position = *later,
            (Self::Resized(viewport), Self::Resized(later)) => *viewport = *later,
            (Self::WindowResized(window, viewport), Self::WindowResized(other, later))
                if window == other =>
            {
                *viewport = *later
            }
            (Self::MouseMotion(sum), Self::MouseMotion(more)) => *sum += *more,
            (Self::Touch(TouchPhase::Moved, touch), Self::Touch(TouchPhase::Moved, later))
                if touch.id == later.id =>
            {
                *touch = *later
            }
            _ => return false,
        }
        true
    }
}

/// Which of a game's windows. The game chooses the numbers.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct WindowId(pub u8);

impl WindowId {
    /// The window that a game starts with, and ends with.
    pub const MAIN: Self = Self(0);
}

/// A place in the window, in two units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    /// Physical pixels from the window's top left corner.
    pub window: Vec2,
    /// The units that the game draws in. They equal `window` unless the renderer scales.
    pub canvas: Vec2,
}

impl Position {
    /// A place in a window that is drawn to without scaling.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { window: Vec2::new(x, y), canvas: Vec2::new(x, y) }
    }
}

/// A finger on the window.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Touch {
    /// The same for as long as the finger stays down. It may be used again afterwards.
    pub id: u64,
    /// Where it is.
    pub position: Position,
}

/// What a finger did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TouchPhase {
    /// It came down.
    Started,
    /// It moved.
    Moved,
    /// It was lifted.
    Ended,
    /// The system took it for a gesture, or focus was lost. Do not take this for a tap.
    Cancelled,
}

/// Text that an input method is still composing. Show it at the cursor, but do not keep it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preedit {
    /// Empty when nothing is being composed.
    pub text: String,
    /// The bytes of `text` that the cursor or the selection covers, if it is to be shown.
    pub cursor: Option<Range<usize>>,
}

/// An amount of scrolling. `y` is positive away from the player, `x` to the right.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scroll {
    /// From a wheel: one click is 1, and a fine wheel sends fractions.
    Notches(Vec2),
    /// From a touchpad, in physical pixels.
    Pixels(Vec2),
}

/// The size of a window's inside.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    /// In physical pixels.
    pub width: u32,
    /// In physical pixels.
    pub height: u32,
    /// Physical pixels for each of the desktop's points: 2 on a typical high-density screen.
    pub scale: f32,
}
