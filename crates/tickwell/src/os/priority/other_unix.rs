//! Priorities on macOS and the BSDs: niceness for the process, and a POSIX priority for a thread.

use std::io;
use std::sync::OnceLock;

use super::levels::{PriorityError, ProcessClass, ThreadPriority};
#[cfg(target_vendor = "apple")]
use super::mach::set_real_time;
#[cfg(not(target_vendor = "apple"))]
use super::no_mach::set_real_time;

pub type Thread = usize;

pub fn this_thread() -> Thread {
    // SAFETY: the call takes nothing and cannot fail.
    unsafe { libc::pthread_self() as Thread }
}

pub fn can_starve(class: ProcessClass, level: ThreadPriority) -> bool {
    class == ProcessClass::RealTime || level == ThreadPriority::TimeCritical
}

pub fn set_class(
    class: ProcessClass,
    _previous: ProcessClass,
    _level_of: impl Fn(Thread) -> ThreadPriority,
) -> Result<(), PriorityError> {
    static AT_START: OnceLock<i32> = OnceLock::new();
    // SAFETY: both calls take integers only, and 0 names this process.
    let result = unsafe {
        let at_start = AT_START.get_or_init(|| libc::getpriority(libc::PRIO_PROCESS, 0));
        libc::setpriority(libc::PRIO_PROCESS, 0, (at_start + class.niceness()).clamp(-20, 19))
    };
    if result == 0 { Ok(()) } else { Err(refused(io::Error::last_os_error())) }
}

/// The levels are spread evenly over the policy's range, whose middle is a new thread's priority.
pub fn set_level(_: ProcessClass, level: ThreadPriority) -> Result<(), PriorityError> {
    let is_critical = level == ThreadPriority::TimeCritical;
    let policy = if is_critical { libc::SCHED_RR } else { libc::SCHED_OTHER };
    set_real_time(false).map_err(refused)?;
    // SAFETY: `sched_param` is plain data, for which zeros are valid. The calls take integers, the
    // calling thread's own handle, and a pointer to it that is only read.
    let error = unsafe {
        let min = libc::sched_get_priority_min(policy);
        let max = libc::sched_get_priority_max(policy);
        let mut parameters: libc::sched_param = std::mem::zeroed();
        parameters.sched_priority =
            min + (max - min) * level as i32 / ThreadPriority::TimeCritical as i32;
        libc::pthread_setschedparam(libc::pthread_self(), policy, &parameters)
    };
    match error {
        0 if is_critical => set_real_time(true).map_err(refused),
        0 => Ok(()),
        error => Err(refused(io::Error::from_raw_os_error(error))),
    }
}

fn refused(cause: io::Error) -> PriorityError {
    PriorityError::Refused { cause, remedy: "only root may raise a priority this far".into() }
}
