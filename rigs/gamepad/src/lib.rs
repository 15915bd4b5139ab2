//! Imitates Linux gamepads with libumockdev: their udev entries, their ioctls and their events.
#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

mod stall;

use std::cell::Cell;
use std::ffi::{CString, c_char, c_int, c_long, c_ulong, c_void};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::BorrowedFd;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use libloading::Library;

pub use stall::Stall;

/// evdev's type of event for a button.
pub const KEY: u16 = 1;
/// evdev's type of event for an axis.
pub const ABS: u16 = 3;

type Object = *mut c_void;

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    // SAFETY: the library's initialisers ask nothing of their caller.
    unsafe { Library::new("libumockdev.so.0") }.expect("umockdev is installed")
});

/// The rumble that each device was last given.
static EFFECTS: Mutex<[Effect; 4]> = Mutex::new([Effect::NONE; 4]);

/// evdev's type of event that plays or stops an effect, and the number that each effect is given.
const FORCE_FEEDBACK: u16 = 0x15;
const EFFECT_ID: u16 = 3;

struct Effect {
    magnitudes: [u16; 2],
    length: Duration,
    /// When the device was found to be playing it.
    began: Option<Instant>,
}

impl Effect {
    const NONE: Self = Self { magnitudes: [0; 2], length: Duration::ZERO, began: None };
}

/// Calls a C function of the library, or of GLib beneath it.
macro_rules! call {
    ($name:ident($($value:expr => $type:ty),*) -> $result:ty) => {
        LIBRARY.get::<unsafe extern "C" fn($($type),*) -> $result>(stringify!($name).as_bytes())
            .unwrap()($($value),*)
    };
}

/// A set of imitated devices. A process can have only one.
pub struct Rig {
    test_bed: Object,
    /// How often each device has been plugged in.
    connections: [Cell<u32>; 4],
}

impl Rig {
    /// Starts with no devices. The process must run under `umockdev-wrapper`.
    pub fn start() -> Self {
        let preloaded = std::env::var("LD_PRELOAD").unwrap_or_default();
        assert!(preloaded.contains("umockdev"), "run this under umockdev-wrapper");
        // SAFETY: the signature is umockdev.h's.
        let test_bed = unsafe { call!(umockdev_testbed_new() -> Object) };
        Self { test_bed, connections: Default::default() }
    }

    /// Plugs in a wired Xbox 360 pad as `/dev/input/event{number}`, in a port of that number. Its
    /// `serial` number may be empty. As with the kernel, each connection has a new path in sysfs, and
    /// the device is complete before udev lists or announces it.
    pub fn plug(&self, number: usize, serial: &str) {
        let earlier = in_test_bed(&self.parent(number));
        self.connections[number].update(|count| count + 1);
        let parent = self.parent(number);
        if earlier.exists() {
            fs::rename(earlier, in_test_bed(&parent)).unwrap();
        } else {
            self.create(number);
        }
        fs::write(in_test_bed(&parent).join("uniq"), format!("{serial}\n")).unwrap();
        let device = format!("{parent}/event{number}");
        let properties = in_test_bed(&device).join("uevent");
        let joystick =
            format!("DEVNAME=input/event{number}\nSUBSYSTEM=input\nID_INPUT_JOYSTICK=1\n");
        fs::write(properties, joystick).unwrap();
        symlink(format!("../../../{device}"), listing(number)).unwrap();
        self.announce(number, "add");
    }

    /// Pulls a pad out. udev no longer lists it when it says so.
    pub fn unplug(&self, number: usize) {
        fs::remove_file(listing(number)).unwrap();
        self.announce(number, "remove");
    }

    /// The path of the device that a pad's `eventN` belongs to, with no slash before it.
    fn parent(&self, number: usize) -> String {
        format!("sys/devices/pad{number}-{}", self.connections[number].get())
    }

    /// Makes a device that is not yet a joystick, and that udev does not list.
    fn create(&self, number: usize) {
        let parent = self.parent(number).replace("sys/", "/");
        let entry = text(format!(
            "P: {parent}/event{number}\nN: input/event{number}\n\
             E: DEVNAME=/dev/input/event{number}\nE: SUBSYSTEM=input\nA: dev=13:{}\n\n\
             P: {parent}\nE: SUBSYSTEM=hid\nA: phys=usb-{number}\n",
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
                self.test_bed => Object, node.as_ptr() => *const c_char, handler => Object,
                null_mut() => Object
            ) -> c_int);
            let added = call!(umockdev_testbed_add_from_string(
                self.test_bed => Object, entry.as_ptr() => *const c_char, null_mut() => Object
            ) -> c_int);
            assert!(attached != 0 && added != 0);
        }
        fs::remove_file(listing(number)).unwrap();
    }

    /// Has udev say that a device was added or removed.
    fn announce(&self, number: usize, action: &str) {
        let path = text(format!("/{}/event{number}", self.parent(number)));
        let action = text(action.into());
        // SAFETY: the signature is umockdev.h's, and the strings outlive the call.
        unsafe {
            call!(umockdev_testbed_uevent(
                self.test_bed => Object, path.as_ptr() => *const c_char, action.as_ptr() => *const c_char
            ) -> ());
        }
    }

    /// Sends one evdev event, with no timestamp.
    pub fn send(&self, number: usize, kind: u16, code: u16, value: i32) {
        let mut event = vec![0; size_of::<libc::timeval>()];
        event.extend([kind, code].map(u16::to_ne_bytes).as_flattened());
        event.extend(value.to_ne_bytes());
        self.far_end(number).write_all(&event).expect("the pad is being read");
    }

    /// The strong and the weak magnitude that a pad is playing. An effect's time counts from the first
    /// call that sees it, so that a slow test cannot miss it.
    pub fn motors(&self, number: usize) -> [u16; 2] {
        let mut written = Vec::new();
        let _ = self.far_end(number).read_to_end(&mut written);
        let effect = &mut EFFECTS.lock().unwrap()[number];
        let heading = [FORCE_FEEDBACK, EFFECT_ID].map(u16::to_ne_bytes);
        for event in written.chunks(size_of::<libc::input_event>()) {
            let event = &event[size_of::<libc::timeval>()..];
            let count = event.strip_prefix(heading.as_flattened()).expect("it is for the effect");
            effect.began = (count != [0; 4]).then(Instant::now);
        }
        let is_playing = effect.began.is_some_and(|it| it.elapsed() < effect.length);
        if is_playing { effect.magnitudes } else { [0; 2] }
    }

    /// The kernel's end of a device file. It fails where it would have to wait.
    fn far_end(&self, number: usize) -> File {
        let node = node(number);
        // SAFETY: the signature is umockdev.h's, and the test bed keeps the descriptor open.
        let descriptor = unsafe {
            let descriptor = call!(umockdev_testbed_get_dev_fd(
                self.test_bed => Object, node.as_ptr() => *const c_char
            ) -> c_int);
            libc::fcntl(descriptor, libc::F_SETFL, libc::O_NONBLOCK);
            BorrowedFd::borrow_raw(descriptor)
        };
        descriptor.try_clone_to_owned().unwrap().into()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        // SAFETY: this is the only reference to the test bed. Freeing it removes its folder.
        unsafe { call!(g_object_unref(self.test_bed => Object) -> ()) }
    }
}

fn text(text: String) -> CString {
    CString::new(text).unwrap()
}

/// Where one of the imitated system's paths really is.
fn in_test_bed(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("UMOCKDEV_DIR").unwrap()).join(path)
}

/// The link by which udev lists a device.
fn listing(number: usize) -> PathBuf {
    in_test_bed(&format!("sys/class/input/event{number}"))
}

fn node(number: usize) -> CString {
    text(format!("/dev/input/event{number}"))
}

/// Takes an ioctl's argument, lets `evdev` change it, and reports success.
extern "C" fn answer(_: Object, client: Object, number: usize) -> c_int {
    stall::wait();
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
        // EVIOCSFF: the id lies 2 bytes into the effect, the length 10 and the magnitudes 16.
        let field = |at: usize| u16::from_ne_bytes([bytes[at], bytes[at + 1]]);
        assert!([u16::MAX, EFFECT_ID].contains(&field(2)));
        let effect = &mut EFFECTS.lock().unwrap()[number];
        effect.length = Duration::from_millis(field(10).into());
        effect.magnitudes = [field(16), field(18)];
        bytes[2..4].copy_from_slice(&EFFECT_ID.to_ne_bytes());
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
