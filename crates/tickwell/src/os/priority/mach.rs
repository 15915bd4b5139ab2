//! Apple's real-time scheduling class. According to Technical Note 2169, only this class makes a
//! wait precise, because every sleep call ends up in the same kernel code.

use std::io;

/// The work after each wake-up, and the time in which it must be done, in milliseconds. Both values
/// come from the technical note.
const COMPUTATION: u64 = 5;
const CONSTRAINT: u64 = 10;

unsafe extern "C" {
    /// Writes the nanoseconds in one Mach tick, as a numerator and a denominator.
    fn mach_timebase_info(fraction: *mut [u32; 2]) -> libc::kern_return_t;
}

/// Moves the calling thread into the class, or back out of it.
pub fn set_real_time(on: bool) -> io::Result<()> {
    let mut fraction = [1, 1];
    // SAFETY: the call writes two 32-bit numbers, and `fraction` is two.
    unsafe { mach_timebase_info(&mut fraction) };
    let [numerator, denominator] = fraction.map(|part| u64::from(part.max(1)));
    let ticks = |millis: u64| (millis * 1_000_000 * denominator / numerator) as u32;
    let mut policy = libc::thread_time_constraint_policy {
        period: 0,
        computation: ticks(COMPUTATION),
        constraint: ticks(CONSTRAINT),
        preemptible: 0,
    };
    let (flavour, words) = match on {
        true => (libc::THREAD_TIME_CONSTRAINT_POLICY, libc::THREAD_TIME_CONSTRAINT_POLICY_COUNT),
        false => (libc::THREAD_STANDARD_POLICY, 0),
    };
    // SAFETY: the port is the calling thread's own, and at most all of `policy` is read.
    let result = unsafe {
        let thread = libc::pthread_mach_thread_np(libc::pthread_self());
        libc::thread_policy_set(thread, flavour as u32, (&raw mut policy).cast(), words)
    };
    match result {
        libc::KERN_SUCCESS => Ok(()),
        code => Err(io::Error::other(format!("Mach error {code}"))),
    }
}
