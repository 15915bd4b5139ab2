//! Clocks, sleeping and Ctrl-C on Windows.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
/// The standard library sleeps on a high-resolution timer where Windows has one.
pub use std::thread::sleep;
use std::time::Duration;

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::Console::{
    CTRL_BREAK_EVENT, CTRL_C_EVENT, CTRL_CLOSE_EVENT, SetConsoleCtrlHandler,
};
use windows_sys::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};
use windows_sys::Win32::System::SystemInformation::GetTickCount64;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetProcessTimes};
use windows_sys::core::BOOL;

use super::counter::counter_nanos;

#[derive(Clone, Copy, Debug)]
pub struct ClockSource {
    pub name: &'static str,
    read: fn() -> Option<u64>,
}

impl ClockSource {
    /// Returns the time in nanoseconds, or `None` if the system lacks this clock.
    pub fn read(self) -> Option<u64> {
        (self.read)()
    }
}

/// The clocks to try, best first.
pub const CLOCK_SOURCES: [ClockSource; 2] = [
    ClockSource { name: "QueryPerformanceCounter", read: performance_counter },
    // SAFETY: the call takes nothing and cannot fail.
    ClockSource { name: "GetTickCount64", read: || Some(unsafe { GetTickCount64() } * 1_000_000) },
];

fn performance_counter() -> Option<u64> {
    let mut count = 0;
    // SAFETY: the call writes one integer.
    let worked = unsafe { QueryPerformanceCounter(&mut count) } != 0;
    counts_to_nanos(count as u64).filter(|_| worked)
}

/// A reading of the performance counter, or a difference of two, in nanoseconds.
pub fn counts_to_nanos(count: u64) -> Option<u64> {
    let mut per_second = 0;
    // SAFETY: the call writes one integer.
    unsafe { QueryPerformanceFrequency(&mut per_second) };
    counter_nanos(count, per_second as u64)
}

/// The processor time that all of this process's threads have used.
#[cfg_attr(not(feature = "clap"), allow(dead_code))]
pub fn processor_time() -> Duration {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the process's own handle is always valid, and each pointer is to one `FILETIME`.
    unsafe {
        GetProcessTimes(GetCurrentProcess(), &mut created, &mut ended, &mut kernel, &mut user)
    };
    let units =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos((units(kernel) + units(user)) * 100)
}

type Listener = Arc<dyn Fn() + Send + Sync>;

/// A console handler is a bare function, so it can find its listeners only in a static.
fn listeners() -> MutexGuard<'static, Vec<Listener>> {
    static LISTENERS: Mutex<Vec<Listener>> = Mutex::new(Vec::new());
    LISTENERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Set once the console has been closed, after which its handler never returns.
static IS_CLOSING: AtomicBool = AtomicBool::new(false);

/// While this lives, Ctrl-C, Ctrl-Break and closing the console call a function. A second one ends
/// the process.
pub struct Interrupts(Listener);

impl Interrupts {
    pub fn catch(on_signal: impl Fn() + Send + Sync + 'static) -> io::Result<Self> {
        // SAFETY: `on_console_event` has the right signature, and lives as long as the process.
        if unsafe { SetConsoleCtrlHandler(Some(on_console_event), 1) } == 0 {
            return Err(io::Error::last_os_error());
        }
        let listener: Listener = Arc::new(on_signal);
        listeners().push(Arc::clone(&listener));
        Ok(Self(listener))
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        listeners().retain(|listener| !Arc::ptr_eq(listener, &self.0));
        // The call would wait for a handler that is running.
        if !IS_CLOSING.load(Ordering::SeqCst) {
            // SAFETY: this takes away the one entry that `catch` added.
            unsafe { SetConsoleCtrlHandler(Some(on_console_event), 0) };
        }
    }
}

extern "system" fn on_console_event(kind: u32) -> BOOL {
    if ![CTRL_C_EVENT, CTRL_BREAK_EVENT, CTRL_CLOSE_EVENT].contains(&kind) {
        return 0;
    }
    let notified = std::mem::take(&mut *listeners());
    let is_closing = kind == CTRL_CLOSE_EVENT && !notified.is_empty();
    IS_CLOSING.fetch_or(is_closing, Ordering::SeqCst);
    notified.iter().for_each(|listener| listener());
    if is_closing {
        // Windows ends the process when this returns, and otherwise gives it five seconds.
        loop {
            std::thread::park();
        }
    }
    BOOL::from(!notified.is_empty())
}

/// No signal is sent here for a file that is too large.
pub fn survive_file_size_limit() {}

/// A process has no limit of its own on the size of files here.
pub fn exceeds_file_size_limit(_length: usize) -> bool {
    false
}
