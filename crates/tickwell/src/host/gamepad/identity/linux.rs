//! Names a pad so that two instances of gilrs agree: by its device file.

use gilrs::{Gamepad, Gilrs, LinuxGamepadExt};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity(std::path::PathBuf);

impl Identity {
    pub fn of(pad: &Gamepad<'_>, _: &Gilrs) -> Self {
        Self(pad.devpath().to_owned())
    }
}
