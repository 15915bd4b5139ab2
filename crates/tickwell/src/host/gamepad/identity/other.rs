//! Recognises a pad by the little that gilrs tells of it outside Linux.

use std::path::PathBuf;

use gilrs::{Gamepad, Gilrs};

/// Names a connected pad so that two instances of gilrs agree: by its model, and its index among the
/// pads of that model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    model: [u8; 16],
    place: usize,
}

impl Identity {
    pub fn of(pad: &Gamepad<'_>, gilrs: &Gilrs) -> Self {
        let earlier = gilrs.gamepads().take_while(|(id, _)| *id != pad.id());
        Self { model: pad.uuid(), place: earlier.filter(|it| it.1.uuid() == pad.uuid()).count() }
    }
}

/// No list is needed here, since gilrs has its blind spots only on Linux.
pub fn connections() -> Option<Vec<(Identity, PathBuf)>> {
    None
}

/// gilrs gives none.
pub fn serial(_: &Gamepad<'_>) -> Option<String> {
    None
}

/// gilrs's number for the device. On Windows one that comes back has the same, and on macOS a new one.
pub fn place(pad: &Gamepad<'_>) -> String {
    pad.id().to_string()
}
