//! Gamepads: their players, buttons, sticks and dead zones.
//!
//! Variants are serialised by their index: add new ones at the end.

use alloc::string::String;

use serde::{Deserialize, Serialize};

use super::Vec2;
use crate::reuse::clone_in_place;

/// A gamepad, by its player, counted from 0.
///
/// A pad that is plugged in again gets its number back, in whatever order the pads return. A pad
/// that is new in this run takes the lowest free number, so it can replace one whose battery has
/// run out. [`Input::pad_info`](super::Input::pad_info) says which device has a number.
///
/// Unplugging a pad releases its buttons and centres its axes. Sticks run from −1 to 1, with y
/// pointing down. A trigger is an axis from 0 to 1, and also a button that goes down at 50% and up
/// below 40%. The d-pad is always four buttons.
///
/// The hosts read pads through gilrs. If it cannot start, the game runs without pads. Players add or
/// correct a pad's layout as in SDL: with a line in the variable `SDL_GAMECONTROLLERCONFIG`, or with a
/// `gamecontrollerdb.txt` that `SDL_GAMECONTROLLERCONFIG_FILE` names.
///
/// - On Windows, gilrs reads pads only for a program that has a focused window, and polls them
///   every 8 ms. The feature `xinput` needs no window. It polls up to four Xbox-style pads every 4
///   ms, and has no Guide button.
/// - On Linux, pads that lie still cause no wake-ups, but a stick that trembles wakes the loop even
///   within its dead zone. Of two pads that are plugged in at the same instant, the second may wait
///   for the next event.
/// - The wait in gilrs cannot be cut short, so its threads outlive the loop until the next event
///   from a pad.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Pad(pub u8);

/// Which device a [`Pad`] is.
///
/// ```
/// # use std::collections::BTreeMap;
/// # use tickwell_core::*;
/// fn greet(input: &Input, pad: Pad, owners: &BTreeMap<u64, String>) -> Option<String> {
///     let info = input.pad_info(pad)?;
///     Some(format!("{} joins with {}", owners.get(&info.id)?, info.name))
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PadInfo {
    /// What to show the player, such as `PS5 Controller`.
    pub name: String,
    /// It is the same whenever this device is plugged into this computer, in later runs too, so a
    /// player's settings can be kept under it. It is a hash, and does not show a serial number.
    ///
    /// Only Linux gives a pad's serial number. Pads of one model that have none get their ids in the
    /// order in which a run first finds them. Within the run they are told apart by their USB port on
    /// Linux, by the system's own id on Windows, and by their slot in XInput. macOS tells nothing of
    /// such twins, so there the first that comes back gets the lower number.
    pub id: u64,
}

/// A button of a gamepad, by where it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PadButton {
    /// The lower face button: A on an Xbox pad, the cross on a PlayStation one.
    South,
    /// The right face button.
    East,
    /// The left face button.
    West,
    /// The upper face button.
    North,
    /// The left bumper.
    LeftShoulder,
    /// The right bumper.
    RightShoulder,
    /// The left trigger. It goes down past half of its travel, and up below 40%.
    LeftTrigger,
    /// The right trigger.
    RightTrigger,
    /// The left stick, pushed in.
    LeftStick,
    /// The right stick, pushed in.
    RightStick,
    /// Up on the D-pad.
    DpadUp,
    /// Down on the D-pad.
    DpadDown,
    /// Left on the D-pad.
    DpadLeft,
    /// Right on the D-pad.
    DpadRight,
    /// The small button on the right.
    Start,
    /// The small button on the left.
    Select,
    /// The button with the maker's logo.
    Guide,
}

impl PadButton {
    /// Every button.
    pub const ALL: &[Self] = &[
        Self::South,
        Self::East,
        Self::West,
        Self::North,
        Self::LeftShoulder,
        Self::RightShoulder,
        Self::LeftTrigger,
        Self::RightTrigger,
        Self::LeftStick,
        Self::RightStick,
        Self::DpadUp,
        Self::DpadDown,
        Self::DpadLeft,
        Self::DpadRight,
        Self::Start,
        Self::Select,
        Self::Guide,
    ];

    /// The axis behind a trigger.
    pub(super) fn axis(self) -> Option<PadAxis> {
        match self {
            Self::LeftTrigger => Some(PadAxis::LeftTrigger),
            Self::RightTrigger => Some(PadAxis::RightTrigger),
            _ => None,
        }
    }
}

/// An analogue input of a gamepad: one axis of a stick, or a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PadAxis {
    /// From −1 (left) to 1 (right).
    LeftX,
    /// From −1 (up) to 1 (down), as on the screen.
    LeftY,
    /// From −1 (left) to 1 (right).
    RightX,
    /// From −1 (up) to 1 (down).
    RightY,
    /// From 0 to 1.
    LeftTrigger,
    /// From 0 to 1.
    RightTrigger,
}

/// One of a gamepad's two sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Stick {
    /// The left one.
    Left,
    /// The right one.
    Right,
}

impl Stick {
    pub(super) fn axes(self) -> [PadAxis; 2] {
        match self {
            Self::Left => [PadAxis::LeftX, PadAxis::LeftY],
            Self::Right => [PadAxis::RightX, PadAxis::RightY],
        }
    }
}

/// Whether an analogue input counts as down. It comes up at a lower threshold than it goes down, so
/// that noise around one threshold does not cause repeated presses.
pub(super) fn is_pushed(amount: f32, was_pushed: bool) -> bool {
    amount >= if was_pushed { 0.4 } else { 0.5 }
}

/// The radius around a stick's centre that counts as rest, as a share of its travel.
///
/// It is round, so directions are not bent toward the axes. The rest of the travel is stretched to
/// fill 0 to 1, so there is no jump at its edge.
///
/// ```
/// use tickwell_core::{DeadZone, Vec2};
///
/// assert!((DeadZone(0.10).apply(Vec2::new(0.55, 0.0)).x - 0.5).abs() < 1e-6);
/// assert_eq!(DeadZone(0.10).apply(Vec2::new(0.095, 0.0)), Vec2::ZERO);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeadZone(pub f32);

impl Default for DeadZone {
    /// 15%, which covers the play in most worn sticks.
    fn default() -> Self {
        Self(0.15)
    }
}

impl DeadZone {
    /// A stick's raw position with this dead zone taken out. Its length is at most 1.
    pub fn apply(self, raw: Vec2) -> Vec2 {
        let radius = if self.0 > 0.0 { self.0.min(0.99) } else { 0.0 };
        let length = raw.length();
        if length > radius {
            raw * ((length.min(1.0) - radius) / (1.0 - radius) / length)
        } else {
            Vec2::ZERO
        }
    }
}

/// The raw positions of all the axes that are not at rest.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Axes(pub alloc::vec::Vec<(Pad, PadAxis, f32)>);

clone_in_place!(Axes: 0);

impl Axes {
    pub fn get(&self, pad: Pad, axis: PadAxis) -> f32 {
        self.0.iter().find(|it| (it.0, it.1) == (pad, axis)).map_or(0.0, |it| it.2)
    }

    pub fn set(&mut self, pad: Pad, axis: PadAxis, value: f32) {
        let index = self.0.partition_point(|it| (it.0, it.1) < (pad, axis));
        if self.0.get(index).is_some_and(|it| (it.0, it.1) == (pad, axis)) {
            self.0.remove(index);
        }
        if value != 0.0 {
            self.0.insert(index, (pad, axis, value));
        }
    }

    pub fn stick(&self, pad: Pad, stick: Stick) -> Vec2 {
        stick.axes().map(|axis| self.get(pad, axis)).into()
    }
}
