//! Priority classes and levels on Windows.

use std::io;

use windows_sys::Win32::System::Threading as win;

use super::levels::{PriorityError, ProcessClass, ThreadPriority, base_priority};

pub type Thread = u32;

pub fn this_thread() -> Thread {
    // SAFETY: the call takes nothing and cannot fail.
    unsafe { win::GetCurrentThreadId() }
}

/// Above 11, a busy thread gets in the way of the system's own.
pub fn can_starve(class: ProcessClass, level: ThreadPriority) -> bool {
    base_priority(class, level) > 11
}

pub fn set_class(
    class: ProcessClass,
    _previous: ProcessClass,
    _level_of: impl Fn(Thread) -> ThreadPriority,
) -> Result<(), PriorityError> {
    let wanted = match class {
        ProcessClass::Idle => win::IDLE_PRIORITY_CLASS,
        ProcessClass::BelowNormal => win::BELOW_NORMAL_PRIORITY_CLASS,
        ProcessClass::Normal => win::NORMAL_PRIORITY_CLASS,
        ProcessClass::AboveNormal => win::ABOVE_NORMAL_PRIORITY_CLASS,
        ProcessClass::High => win::HIGH_PRIORITY_CLASS,
        ProcessClass::RealTime => win::REALTIME_PRIORITY_CLASS,
    };
    // SAFETY: the process's own handle is always valid, and the rest are integers.
    unsafe {
        let process = win::GetCurrentProcess();
        let before = win::GetPriorityClass(process);
        if win::SetPriorityClass(process, wanted) == 0 {
            return Err(refused(io::Error::last_os_error()));
        }
        // Without the privilege, Windows grants a lower class than real-time, and says nothing.
        if win::GetPriorityClass(process) != wanted {
            win::SetPriorityClass(process, before);
            return Err(refused(io::ErrorKind::PermissionDenied.into()));
        }
    }
    Ok(())
}

pub fn set_level(_: ProcessClass, level: ThreadPriority) -> Result<(), PriorityError> {
    let wanted = match level {
        ThreadPriority::Idle => win::THREAD_PRIORITY_IDLE,
        ThreadPriority::Lowest => win::THREAD_PRIORITY_LOWEST,
        ThreadPriority::BelowNormal => win::THREAD_PRIORITY_BELOW_NORMAL,
        ThreadPriority::Normal => win::THREAD_PRIORITY_NORMAL,
        ThreadPriority::AboveNormal => win::THREAD_PRIORITY_ABOVE_NORMAL,
        ThreadPriority::Highest => win::THREAD_PRIORITY_HIGHEST,
        ThreadPriority::TimeCritical => win::THREAD_PRIORITY_TIME_CRITICAL,
    };
    // SAFETY: the thread's own handle is always valid.
    let failed = unsafe { win::SetThreadPriority(win::GetCurrentThread(), wanted) } == 0;
    if failed { Err(refused(io::Error::last_os_error())) } else { Ok(()) }
}

fn refused(cause: io::Error) -> PriorityError {
    let remedy = "run as an administrator, or with the right \"Increase scheduling priority\"";
    PriorityError::Refused { cause, remedy: remedy.into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Starvation::Prevent;

    #[test]
    fn a_class_and_a_level_are_what_windows_then_reports() {
        ProcessClass::BelowNormal.set(Prevent).unwrap();
        ThreadPriority::Lowest.set(Prevent).unwrap();
        // SAFETY: the process's and the thread's own handles are always valid.
        let shown = unsafe {
            let class = win::GetPriorityClass(win::GetCurrentProcess());
            (class, win::GetThreadPriority(win::GetCurrentThread()))
        };
        ProcessClass::Normal.set(Prevent).unwrap();
        assert_eq!(shown, (win::BELOW_NORMAL_PRIORITY_CLASS, win::THREAD_PRIORITY_LOWEST));
    }
}
