//! Imitates Linux gamepads with libumockdev: their udev entries, their ioctls and their events.
#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

mod driver;
mod stall;

use std::cell::Cell;
use std::ffi::{CString, c_char, c_int, c_long, c_ulong, c_void};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::BorrowedFd;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::LazyLock;

use libloading::Library;

pub use driver::Order;
use driver::{Driver, EFFECT_ID};
pub use stall::Stall;

/// evdev's type of event for a button.
pub const KEY: u16 = 1;
/// evdev's type of event for an axis.
pub const ABS: u16 = 3;
/// evdev's type of event that plays or stops an effect.
const FORCE_FEEDBACK: u16 = 0x15;

type Object = *mut c_void;

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    // SAFETY: the library's initialisers ask nothing of their caller.
    unsafe { Library::new("libumockdev.so.0") }.expect("umockdev is installed")
});

/// Calls a C function of the library, or of GLib beneath it.
macro_rules! call {
    ($name:ident($($value:expr => $type:ty),*) -> $result:ty) => {
        LIBRARY.get::<unsafe extern "C" fn($($type),*) -> $result>(stringify!($name).as_bytes())
            .unwrap()($($value),*)
    };
}

/// A set of imitated devices. A process can have only one.
///
/// Its folder, which is made in `TMPDIR`, is left for the parent process to delete. A game's threads may
/// still be opening devices when a test ends, and umockdev would end the process if they were gone.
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
        Driver::of(number).has_effect = false;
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
        self.send_at(0, number, kind, code, value);
    }

    /// Sends one evdev event, stamped with this many seconds since 1970.
    pub fn send_at(&self, seconds: libc::time_t, number: usize, kind: u16, code: u16, value: i32) {
        let mut event = seconds.to_ne_bytes().to_vec();
        event.resize(size_of::<libc::timeval>(), 0);
        event.extend([kind, code].map(u16::to_ne_bytes).as_flattened());
        event.extend(value.to_ne_bytes());
        self.far_end(number).write_all(&event).expect("the pad is being read");
    }

    /// The earliest order to a pad's motors that this has not yet given.
    pub fn next_order(&self, number: usize) -> Option<Order> {
        let mut event = [0; size_of::<libc::input_event>()];
        self.far_end(number).read_exact(&mut event).ok()?;
        let heading = [FORCE_FEEDBACK, EFFECT_ID].map(u16::to_ne_bytes);
        let count = event[size_of::<libc::timeval>()..].strip_prefix(heading.as_flattened());
        match count.expect("it is for the effect") {
            [0, 0, 0, 0] => Some(Order::Stop),
            _ => Driver::of(number).uploads.pop_front(),
        }
    }

    /// Whether anyone has begun to listen for devices that come and go.
    pub fn has_listener(&self) -> bool {
        let mut files = fs::read_dir(in_test_bed("")).unwrap().flatten();
        files.any(|it| it.file_name().to_string_lossy().starts_with("event"))
    }

    /// Makes the next attempt to open a pad as a gamepad fail.
    pub fn refuse_once(&self, number: usize) {
        Driver::of(number).is_refusing = true;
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

/// Takes an ioctl's argument, lets the driver change it, and reports the outcome.
extern "C" fn answer(_: Object, client: Object, number: usize) -> c_int {
    stall::wait();
    // SAFETY: the signatures are umockdev.h's, and the bytes are as long as the library says.
    unsafe {
        let request = call!(umockdev_ioctl_client_get_request(client => Object) -> c_ulong);
        let command = request as u8;
        let size = (request >> 16) as usize & 0x3fff;
        let mut outcome = Ok(());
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
            outcome = Driver::of(number).ioctl(command, &mut bytes);
            call!(umockdev_ioctl_data_update(
                data => Object, 0 => usize, bytes.as_ptr() => *const u8, length => c_int
            ) -> ());
        }
        let (result, errno) = outcome.map_or_else(|errno| (-1, errno), |()| (0, 0));
        call!(umockdev_ioctl_client_complete(
            client => Object, result => c_long, errno => c_int
        ) -> ());
    }
    1
}
