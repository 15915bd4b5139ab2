//! Clocks and sleeping on Linux.

use std::time::Duration;

pub use super::posix::{
    ClockSource, Interrupts, exceeds_file_size_limit, processor_time, survive_file_size_limit,
};

/// The clocks to try, best first. `CLOCK_MONOTONIC` is also the clock of timers and of vblank times.
pub const CLOCK_SOURCES: [ClockSource; 3] = [
    ClockSource { name: "CLOCK_MONOTONIC", id: libc::CLOCK_MONOTONIC },
    ClockSource { name: "CLOCK_MONOTONIC_COARSE", id: libc::CLOCK_MONOTONIC_COARSE },
    ClockSource { name: "CLOCK_REALTIME", id: libc::CLOCK_REALTIME },
];

/// Sleeps without the 50 µs of slack by which the kernel may put off a thread's timers. The slack
/// is put back at once, so nothing else on the thread, and no thread that it starts, is changed.
pub fn sleep(span: Duration) {
    let slack = timer_slack(libc::PR_GET_TIMERSLACK, 0);
    if slack > 1 {
        timer_slack(libc::PR_SET_TIMERSLACK, 1);
    }
    std::thread::sleep(span);
    if slack > 1 {
        timer_slack(libc::PR_SET_TIMERSLACK, slack as libc::c_ulong);
    }
}

fn timer_slack(option: libc::c_int, nanos: libc::c_ulong) -> libc::c_int {
    // SAFETY: the timer slack options take integers only, and act on the calling thread.
    unsafe { libc::prctl(option, nanos, 0, 0, 0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sleep_leaves_the_timer_slack_as_it_found_it() {
        timer_slack(libc::PR_SET_TIMERSLACK, 70_000);
        sleep(Duration::from_micros(1));
        assert_eq!(timer_slack(libc::PR_GET_TIMERSLACK, 0), 70_000);
    }
}
