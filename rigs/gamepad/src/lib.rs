//! Imitates Linux gamepads with libumockdev: their udev entries, their ioctls and their events.
#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_int, c_long, c_ulong, c_void};
use std::ptr::null_mut;
use std::sync::{LazyLock, Mutex};

use libloading::Library;

/// evdev's type of event for a button.
pub const KEY: u16 = 1;
/// evdev's type of event for an axis.
pub const ABS: u16 = 3;

type Object = *mut c_void;

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    // SAFETY: the library's initialisers ask nothing of their caller.
    unsafe { Library::new("libumockdev.so.0") }.expect("umockdev is installed")
});

/// The strong and the weak magnitude that each device was last given.
static MOTORS: Mutex<[[u16; 2]; 4]> = Mutex::new([[0; 2]; 4]);

/// Calls a C function of the library, or of GLib beneath it.
macro_rules! call {
    ($name:ident($($value:expr => $type:ty),*) -> $result:ty) => {
        LIBRARY.get::<unsafe extern "C" fn($($type),*) -> $result>(stringify!($name).as_bytes())
            .unwrap()($($value),*)
    };
}

/// A set of imitated devices. A process can have only one.
pub struct Rig(Object);

impl Rig {
    /// Starts with no devices. The process must run under `umockdev-wrapper`.
    pub fn start() -> Self {
        let preloaded = std::env::var("LD_PRELOAD").unwrap_or_default();
        assert!(preloaded.contains("umockdev"), "run this under umockdev-wrapper");
        // SAFETY: the signature is umockdev.h's.
        Self(unsafe { call!(umockdev_testbed_new() -> Object) })
    }

    /// Plugs in a wired Xbox 360 pad as `/dev/input/event{number}`, in a port of that number. Its
    /// `serial` number may be empty.
    pub fn plug(&self, number: usize, serial: &str) {
        let entry = text(format!(
            "P: /devices/pad{number}/event{number}\nN: input/event{number}\n\
             E: DEVNAME=/dev/input/event{number}\nE: SUBSYSTEM=input\nE: ID_INPUT_JOYSTICK=1\n\
             A: dev=13:{}\n\n\
             P: /devices/pad{number}\nE: SUBSYSTEM=hid\nA: phys=usb-{number}\nA: uniq={serial}\\n\n",
            64 + number
        ));
        let node = node(number);
        // SAFETY: the signatures are umockdev.h's and GLib's, and the strings outlive the calls.
        unsafe {
            let handler = call!(umockdev_ioctl_base_new() -> Object);
            call!(g_signal_connect_data(
                handler => Object, c"handle-ioctl".as_ptr() => *const c_char,
                answer => extern "C" fn(Object, Object, usize) -> c_int, number => usize,
                null_mut() => Object, 0 => c_int
            ) -> c_ulong);
            let attached = call!(umockdev_testbed_attach_ioctl(
                self.0 => Object, node.as_ptr() => *const c_char, handler => Object,
                null_mut() => Object
            ) -> c_int);
            let added = call!(umockdev_testbed_add_from_string(
                self.0 => Object, entry.as_ptr() => *const c_char, null_mut() => Object
            ) -> c_int);
            assert!(attached != 0 && added != 0);
        }
    }

    /// Has udev say that a device was added or removed.
    pub fn announce(&self, number: usize, action: &str) {
        let path = text(format!("/sys/devices/pad{number}/event{number}"));
        let action = text(action.into());
        // SAFETY: the signature is umockdev.h's, and the strings outlive the call.
        unsafe {
            call!(umockdev_testbed_uevent(
                self.0 => Object, path.as_ptr() => *const c_char, action.as_ptr() => *const c_char
            ) -> ());
        }
    }

    /// Sends one evdev event, with no timestamp.
    pub fn send(&self, number: usize, kind: u16, code: u16, value: i32) {
        let mut event = vec![0; size_of::<libc::timeval>()];
        event.extend([kind, code].map(u16::to_ne_bytes).as_flattened());
        event.extend(value.to_ne_bytes());
        let node = node(number);
        // SAFETY: the signature is umockdev.h's, and the length is the buffer's.
        let written = unsafe {
            let file = call!(umockdev_testbed_get_dev_fd(
                self.0 => Object, node.as_ptr() => *const c_char
            ) -> c_int);
            libc::write(file, event.as_ptr().cast(), event.len())
        };
        assert_eq!(written, event.len() as isize);
    }

    /// The strong and the weak magnitude that a pad was last given.
    pub fn motors(&self, number: usize) -> [u16; 2] {
        MOTORS.lock().unwrap()[number]
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        // SAFETY: this is the only reference to the test bed. Freeing it removes its folder.
        unsafe { call!(g_object_unref(self.0 => Object) -> ()) }
    }
}

fn text(text: String) -> CString {
    CString::new(text).unwrap()
}

fn node(number: usize) -> CString {
    text(format!("/dev/input/event{number}"))
}

/// Takes an ioctl's argument, lets `evdev` change it, and reports success.
extern "C" fn answer(_: Object, client: Object, number: usize) -> c_int {
    // SAFETY: the signatures are umockdev.h's, and the bytes are as long as the library says.
    unsafe {
        let request = call!(umockdev_ioctl_client_get_request(client => Object) -> c_ulong);
        let command = request as u8;
        let size = (request >> 16) as usize & 0x3fff;
        // EVIOCRMFF's argument is not a pointer.
        if command != 0x81 {
            let argument = call!(umockdev_ioctl_client_get_arg(client => Object) -> Object);
            let data = call!(umockdev_ioctl_data_resolve(
                argument => Object, 0 => usize, size => usize, null_mut() => Object
            ) -> Object);
            let mut start = null_mut();
            let mut length = 0;
            call!(umockdev_ioctl_data_retrieve(
                data => Object, &mut start => *mut *mut u8, &mut length => *mut c_int
            ) -> ());
            let mut bytes = std::slice::from_raw_parts(start, length as usize).to_vec();
            evdev(number, command, &mut bytes);
            call!(umockdev_ioctl_data_update(
                data => Object, 0 => usize, bytes.as_ptr() => *const u8, length => c_int
            ) -> ());
        }
        call!(umockdev_ioctl_client_complete(client => Object, 0 => c_long, 0 => c_int) -> ());
    }
    1
}

/// What the kernel's driver would do with each command.
fn evdev(number: usize, command: u8, bytes: &mut [u8]) {
    if command == 0x80 {
        // EVIOCSFF: the magnitudes lie 16 bytes into the effect.
        let magnitude = |at: usize| u16::from_ne_bytes([bytes[at], bytes[at + 1]]);
        MOTORS.lock().unwrap()[number] = [magnitude(16), magnitude(18)];
        return;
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
}
