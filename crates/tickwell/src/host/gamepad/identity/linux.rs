//! Recognises a pad by its device file, and by what sysfs says of that.

use std::fs;
use std::path::{Path, PathBuf};

use gilrs::{Gamepad, Gilrs, LinuxGamepadExt};

/// Names a connected pad so that two instances of gilrs agree.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity(PathBuf);

impl Identity {
    pub fn of(pad: &Gamepad<'_>, _: &Gilrs) -> Self {
        Self(pad.devpath().to_owned())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

/// The joysticks that udev lists, each with its path in sysfs.
pub fn connections() -> Option<Vec<(Identity, PathBuf)>> {
    let mut devices = udev::Enumerator::new().ok()?;
    devices.match_subsystem("input").ok()?;
    // Flatpak hides udev's properties, so gilrs tries every device there.
    if !Path::new("/.flatpak-info").exists() {
        devices.match_property("ID_INPUT_JOYSTICK", "1").ok()?;
    }
    devices.match_sysname("event*").ok()?;
    let connection = |it: udev::Device| Some((Identity(it.devnode()?.into()), it.syspath().into()));
    Some(devices.scan_devices().ok()?.filter_map(connection).collect())
}

/// The serial number that the pad's driver gives, or else that of its USB device.
///
/// This computer's id is put before it. Serial numbers are few enough to try them all, so a hash of
/// one alone would not hide it.
pub fn serial(pad: &Gamepad<'_>) -> Option<String> {
    let folder = input_folder(pad)?;
    let of_usb =
        || read(&folder.ancestors().find(|it| it.join("idVendor").exists())?.join("serial"));
    let serial = read(&folder.join("uniq")).or_else(of_usb)?;
    Some(read(Path::new("/etc/machine-id")).unwrap_or_default() + &serial)
}

/// The port that the pad is plugged into.
pub fn place(pad: &Gamepad<'_>) -> String {
    input_folder(pad).and_then(|folder| read(&folder.join("phys"))).unwrap_or_default()
}

/// The folder of the input device that the pad's `eventN` belongs to.
fn input_folder(pad: &Gamepad<'_>) -> Option<PathBuf> {
    let node = Path::new("/sys/class/input").join(pad.devpath().file_name()?);
    Some(node.canonicalize().ok()?.parent()?.to_owned())
}

fn read(attribute: &Path) -> Option<String> {
    Some(fs::read_to_string(attribute).ok()?.trim().to_owned()).filter(|it| !it.is_empty())
}
