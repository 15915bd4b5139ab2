//! Names a pad so that two instances of gilrs agree: by its model, and its index among the pads of
//! that model.

use gilrs::{Gamepad, Gilrs};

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
