//! Notices an exception that nothing handles, or an `abort`, and then lets it take its usual course.

use std::ffi::c_int;
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::SeqCst;

use windows_sys::Win32::Foundation::{CloseHandle, HANDLE};
use windows_sys::Win32::System::Diagnostics::Debug::{
    EXCEPTION_CONTINUE_SEARCH, EXCEPTION_POINTERS, LPTOP_LEVEL_EXCEPTION_FILTER,
    SetUnhandledExceptionFilter,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentThreadId, OpenThread, ResumeThread, SuspendThread, THREAD_SUSPEND_RESUME,
};

struct Installed {
    on_crash: fn(),
    loop_thread: HANDLE,
    loop_thread_id: u32,
    earlier_filter: LPTOP_LEVEL_EXCEPTION_FILTER,
    earlier_abort: libc::sighandler_t,
}

static INSTALLED: AtomicPtr<Installed> = AtomicPtr::new(null_mut());

pub struct CrashHandlers(Box<Installed>);

impl CrashHandlers {
    /// `on_crash` is called in a handler, while the thread that calls this is stopped.
    pub fn install(on_crash: fn()) -> Self {
        // SAFETY: both handlers have the right types, and `Drop` takes `installed` back before it is freed.
        let mut installed = Box::new(unsafe {
            Installed {
                on_crash,
                loop_thread: OpenThread(THREAD_SUSPEND_RESUME, 0, GetCurrentThreadId()),
                loop_thread_id: GetCurrentThreadId(),
                earlier_filter: SetUnhandledExceptionFilter(Some(filter)),
                earlier_abort: libc::signal(libc::SIGABRT, on_abort as *const () as usize),
            }
        });
        INSTALLED.store(&raw mut *installed, SeqCst);
        Self(installed)
    }
}

impl Drop for CrashHandlers {
    fn drop(&mut self) {
        INSTALLED.store(null_mut(), SeqCst);
        // SAFETY: the system has given us the handlers and the handle.
        unsafe {
            SetUnhandledExceptionFilter(self.0.earlier_filter);
            libc::signal(libc::SIGABRT, self.0.earlier_abort);
            CloseHandle(self.0.loop_thread);
        }
    }
}

fn note_crash() -> Option<&'static Installed> {
    // SAFETY: `INSTALLED` is NULL or alive, and holds a handle that may suspend the loop's thread.
    unsafe {
        let installed = INSTALLED.load(SeqCst).as_ref()?;
        let is_elsewhere = GetCurrentThreadId() != installed.loop_thread_id;
        if is_elsewhere {
            SuspendThread(installed.loop_thread);
        }
        (installed.on_crash)();
        if is_elsewhere {
            ResumeThread(installed.loop_thread);
        }
        Some(installed)
    }
}

unsafe extern "system" fn filter(exception: *const EXCEPTION_POINTERS) -> i32 {
    match note_crash().and_then(|it| it.earlier_filter) {
        // SAFETY: the earlier filter gets what the system would have given it.
        Some(earlier) => unsafe { earlier(exception) },
        None => EXCEPTION_CONTINUE_SEARCH,
    }
}

extern "C" fn on_abort(signal: c_int) {
    if let Some(installed) = note_crash() {
        // SAFETY: the C library has given us this handler.
        unsafe {
            libc::signal(signal, installed.earlier_abort);
            libc::raise(signal);
        }
    }
}
