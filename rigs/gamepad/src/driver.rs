//! What the kernel's driver would do with each of a pad's ioctls.

use std::collections::VecDeque;
use std::ffi::c_int;
use std::mem;
use std::sync::{LazyLock, Mutex, MutexGuard};

/// The number that each effect is given.
pub const EFFECT_ID: u16 = 3;
const FF_RUMBLE: u16 = 0x50;

/// What a pad's motors have been told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The strong and the weak magnitude, and for how many milliseconds.
    Play([u16; 2], u16),
    /// The effect is to stop.
    Stop,
}

#[derive(Default)]
pub struct Driver {
    /// Whether the next to open it is told that it has no buttons.
    pub is_refusing: bool,
    /// Whether an effect has been made since the pad was last plugged in.
    pub has_effect: bool,
    /// The effects that have been uploaded, and that the rig has not yet seen played.
    pub uploads: VecDeque<Order>,
}

impl Driver {
    pub fn of(number: usize) -> MutexGuard<'static, Self> {
        static ALL: LazyLock<[Mutex<Driver>; 4]> = LazyLock::new(Default::default);
        ALL[number].lock().unwrap()
    }

    /// Changes the argument, or gives an `errno`.
    pub fn ioctl(&mut self, command: u8, bytes: &mut [u8]) -> Result<(), c_int> {
        if command == 0x80 {
            return self.upload(bytes);
        }
        let size = bytes.len();
        let bits = |set: &[usize]| {
            let mut bits = vec![0; size];
            set.iter().for_each(|bit| bits[bit / 8] |= 1 << (bit % 8));
            bits
        };
        let range = |least: i32, most: i32| [0, least, most].map(i32::to_ne_bytes).concat();
        let mut reply = match command {
            // EVIOCGID and EVIOCGNAME.
            0x02 => [3, 0x045e, 0x028e, 0x0114].map(u16::to_ne_bytes).concat(),
            0x06 => b"Imitation pad".to_vec(),
            // EVIOCGBIT: the buttons, the axes and the kinds of force feedback.
            0x21 if mem::take(&mut self.is_refusing) => Vec::new(),
            0x21 => bits(&[304, 305, 307, 308, 310, 311, 314, 315, 316, 317, 318]),
            0x23 => bits(&[0, 1, 2, 3, 4, 5, 16, 17]),
            0x35 => bits(&[80, 81, 88, 89, 90, 96]),
            // EVIOCGABS: the sticks, the triggers and the hat.
            0x40 | 0x41 | 0x43 | 0x44 => range(-32768, 32767),
            0x42 | 0x45 => range(0, 255),
            0x50 | 0x51 => range(-1, 1),
            _ => Vec::new(),
        };
        reply.resize(size, 0);
        bytes.copy_from_slice(&reply);
        Ok(())
    }

    /// This is EVIOCSFF. The id lies 2 bytes into the effect, the length 10 and the magnitudes 16.
    fn upload(&mut self, effect: &mut [u8]) -> Result<(), c_int> {
        let field = |at: usize| u16::from_ne_bytes([effect[at], effect[at + 1]]);
        match (field(0), field(2)) {
            // gilrs uploads an empty effect to each pad that it opens, and never plays it.
            _ if field(10) == 0 => return Ok(()),
            (FF_RUMBLE, EFFECT_ID) if !self.has_effect => return Err(libc::ENODEV),
            (FF_RUMBLE, EFFECT_ID | u16::MAX) => self.has_effect = true,
            _ => return Err(libc::EINVAL),
        }
        self.uploads.push_back(Order::Play([field(16), field(18)], field(10)));
        effect[2..4].copy_from_slice(&EFFECT_ID.to_ne_bytes());
        Ok(())
    }
}
