//! Priorities on Linux, where niceness and policy belong to each thread and there is no class.

use std::cmp::Reverse;
use std::sync::OnceLock;
use std::{fs, io};

use super::levels::{PriorityError, ProcessClass, ThreadPriority};

pub type Thread = libc::pid_t;

pub fn this_thread() -> Thread {
    // SAFETY: the call takes nothing and cannot fail.
    unsafe { libc::gettid() }
}

pub fn can_starve(class: ProcessClass, level: ThreadPriority) -> bool {
    class == ProcessClass::RealTime || level == ThreadPriority::TimeCritical
}

pub fn set_level(class: ProcessClass, level: ThreadPriority) -> Result<(), PriorityError> {
    set(this_thread(), class, level)
}

/// Moves every thread into `class`, at the level that `level_of` gives for it. If one is refused,
/// those already moved go back to `previous`.
pub fn set_class(
    class: ProcessClass,
    previous: ProcessClass,
    level_of: impl Fn(Thread) -> ThreadPriority,
) -> Result<(), PriorityError> {
    let listing = fs::read_dir("/proc/self/task").map_err(|cause| PriorityError::Refused {
        cause,
        remedy: "mount /proc, so that the process's threads can be listed".into(),
    })?;
    let mut threads: Vec<Thread> =
        listing.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
    // Lowering a priority cannot be undone without a permission, so the raises, which may be
    // refused, are tried first.
    threads.sort_by_cached_key(|&thread| {
        let level = level_of(thread);
        let goes_up = can_starve(class, level) || niceness_for(class, level) < niceness(thread);
        Reverse((goes_up, level))
    });
    for (done, &thread) in threads.iter().enumerate() {
        set(thread, class, level_of(thread)).inspect_err(|_| {
            for &thread in &threads[..done] {
                let _ = set(thread, previous, level_of(thread));
            }
        })?;
    }
    Ok(())
}

fn set(thread: Thread, class: ProcessClass, level: ThreadPriority) -> Result<(), PriorityError> {
    if can_starve(class, level) {
        // The real-time priority is kept low, to stay behind kernel threads and sound servers.
        let is_critical = level == ThreadPriority::TimeCritical;
        let policy = if is_critical { libc::SCHED_FIFO } else { libc::SCHED_RR };
        let rt_priority = level as i32 + 1;
        let remedy = || remedy("rtprio", rt_priority);
        return check_result(
            set_policy(thread, policy | libc::SCHED_RESET_ON_FORK, rt_priority),
            remedy,
        );
    }
    let nice = niceness_for(class, level);
    // SAFETY: the call takes integers only. On Linux, a thread's id names just that thread.
    let result = unsafe { libc::setpriority(libc::PRIO_PROCESS, thread as libc::id_t, nice) };
    check_result(result, || remedy("nice", nice))?;
    // SAFETY: the call takes an integer only.
    let policy = unsafe { libc::sched_getscheduler(thread) } & !libc::SCHED_RESET_ON_FORK;
    // Only a privileged thread may clear `SCHED_RESET_ON_FORK`. If that fails, retry with it kept.
    if matches!(policy, libc::SCHED_FIFO | libc::SCHED_RR)
        && set_policy(thread, libc::SCHED_OTHER, 0) != 0
    {
        let result = set_policy(thread, libc::SCHED_OTHER | libc::SCHED_RESET_ON_FORK, 0);
        check_result(result, || remedy("nice", nice))?;
    }
    Ok(())
}

fn niceness_for(class: ProcessClass, level: ThreadPriority) -> i32 {
    static AT_START: OnceLock<i32> = OnceLock::new();
    let at_start = *AT_START.get_or_init(|| niceness(std::process::id() as Thread));
    (at_start + class.niceness() + [19, 6, 3, 0, -3, -6, -6][level as usize]).clamp(-20, 19)
}

fn niceness(thread: Thread) -> i32 {
    // SAFETY: the call takes integers only.
    unsafe { libc::getpriority(libc::PRIO_PROCESS, thread as libc::id_t) }
}

fn set_policy(thread: Thread, policy: i32, rt_priority: i32) -> i32 {
    // SAFETY: `sched_param` is plain data, for which zeros are valid, and the call only reads it.
    unsafe {
        let mut parameters: libc::sched_param = std::mem::zeroed();
        parameters.sched_priority = rt_priority;
        libc::sched_setscheduler(thread, policy, &parameters)
    }
}

/// Turns a system call's return value into a `Result`. `ESRCH` counts as success: it means that the
/// thread has ended in the meantime.
fn check_result(result: i32, remedy: impl FnOnce() -> String) -> Result<(), PriorityError> {
    let cause = io::Error::last_os_error();
    if result == 0 || cause.raw_os_error() == Some(libc::ESRCH) {
        return Ok(());
    }
    Err(PriorityError::Refused { cause, remedy: remedy() })
}

fn remedy(limit: &str, value: i32) -> String {
    format!(
        "add the line \"YOUR_USER - {limit} {value}\" to /etc/security/limits.conf and log in \
         again, or give the program CAP_SYS_NICE"
    )
}
