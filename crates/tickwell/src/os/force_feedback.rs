//! A gamepad's motors on Linux, through the kernel's interface for force feedback.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::time::Duration;
use std::{mem, slice};

// These are from linux/input.h.
const EVIOCSFF: libc::Ioctl = libc::_IOW::<libc::ff_effect>(b'E' as u32, 0x80);
const EV_FF: u16 = 0x15;
const FF_RUMBLE: u16 = 0x50;

/// The kernel's documentation allows no longer effect.
const LONGEST_EFFECT: Duration = Duration::from_millis(0x7fff);

/// One effect on an open device. Dropping it stops the effect.
pub struct Effect {
    device: File,
    /// The kernel's number for it, once it has been uploaded.
    id: Option<i16>,
}

impl Effect {
    pub fn open(device: &Path) -> io::Result<Self> {
        Ok(Self { device: File::options().write(true).open(device)?, id: None })
    }

    /// Runs the strong and the weak motor, in place of what the effect played before.
    pub fn play(&mut self, [strong, weak]: [u16; 2], length: Duration) -> io::Result<()> {
        // SAFETY: the struct is made of integers.
        let mut effect: libc::ff_effect = unsafe { mem::zeroed() };
        effect.type_ = FF_RUMBLE;
        effect.id = self.id.unwrap_or(-1);
        // A length of zero would play for ever.
        effect.replay.length = length.min(LONGEST_EFFECT).as_millis().max(1) as u16;
        let rumble = libc::ff_rumble_effect { strong_magnitude: strong, weak_magnitude: weak };
        // SAFETY: `u` stands for a union that has this member, and the request takes an `ff_effect`.
        let status = unsafe {
            effect.u.as_mut_ptr().cast::<libc::ff_rumble_effect>().write(rumble);
            libc::ioctl(self.device.as_raw_fd(), EVIOCSFF, &raw mut effect)
        };
        if status < 0 {
            return Err(io::Error::last_os_error());
        }
        self.id = Some(effect.id);
        self.set_plays(1)
    }

    pub fn stop(&mut self) -> io::Result<()> {
        self.set_plays(0)
    }

    /// Tells the device how often to play the effect from now on.
    fn set_plays(&mut self, count: i32) -> io::Result<()> {
        let Some(id) = self.id else { return Ok(()) };
        // SAFETY: the struct is made of integers.
        let mut event: libc::input_event = unsafe { mem::zeroed() };
        (event.type_, event.code, event.value) = (EV_FF, id as u16, count);
        // SAFETY: these are the struct's own bytes, and it has no padding.
        let bytes =
            unsafe { slice::from_raw_parts((&raw const event).cast(), size_of_val(&event)) };
        self.device.write_all(bytes)
    }
}
