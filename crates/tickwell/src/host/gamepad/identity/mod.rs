//! How a gamepad is recognised: when it comes back, and by two instances of gilrs.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod other;

use gilrs::Gamepad;

#[cfg(target_os = "linux")]
use self::linux as system;
#[cfg(not(target_os = "linux"))]
use self::other as system;
pub use self::system::{Identity, connections};
use crate::host::pad_seats::Device;

pub fn describe(pad: &Gamepad<'_>) -> Device {
    // These two numbers stay the same on a cable and over Bluetooth, as the name and the UUID do not.
    let model = match (pad.vendor_id(), pad.product_id()) {
        (Some(vendor @ 1..), Some(product)) => format!("{vendor:04x}:{product:04x}"),
        _ => pad.os_name().into(),
    };
    Device {
        name: pad.name().into(),
        model,
        serial: system::serial(pad),
        place: system::place(pad),
    }
}
