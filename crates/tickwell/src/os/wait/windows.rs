//! Waiting on Windows, where an ordinary timeout ends only on a step of 15.6 ms.
//!
//! It uses the high-resolution timer that Windows 10 has had since version 1803. Without one, the
//! timer resolution is raised to 1 ms, and given back during long waits and at exit.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::ptr::null;
use std::sync::Arc;
use std::time::Duration;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::Media::{TIMERR_NOERROR, timeBeginPeriod, timeEndPeriod};
use windows_sys::Win32::System::Threading as win;

/// A wait longer than this counts as idle. A throttled game's frames come sooner.
const IDLE_THRESHOLD: Duration = Duration::from_millis(500);
/// An idle wait ends this much early (two 15.6 ms steps), so that the remainder can be waited for
/// at the raised resolution.
const IDLE_WAKE_MARGIN: Duration = Duration::from_millis(32);

/// Blocks one thread at a time, until a waker is called. A wait may also end for no reason.
pub struct Parker {
    woken: Arc<OwnedHandle>,
    timer: Option<OwnedHandle>,
}

impl Parker {
    pub fn new() -> io::Result<Self> {
        // SAFETY: no attributes and no name are passed, and the new handle is nobody else's.
        let woken = unsafe { into_owned(win::CreateEventW(null(), 0, 0, null())) };
        let woken = Arc::new(woken.ok_or_else(io::Error::last_os_error)?);
        Ok(Self { woken, timer: high_resolution_timer() })
    }

    pub fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        let woken = Arc::clone(&self.woken);
        // SAFETY: the closure keeps the event open.
        move || _ = unsafe { win::SetEvent(woken.as_raw_handle()) }
    }

    pub fn park(&self) {
        self.wait_millis(win::INFINITE);
    }

    pub fn park_timeout(&self, span: Duration) {
        // No caller minds waking once a day, and the sums below then cannot overflow.
        let nanos = span.min(Duration::from_secs(86_400)).as_nanos();
        // A negative time is counted from now, in units of 100 ns.
        let due = -(nanos.div_ceil(100) as i64);
        // SAFETY: the timer is open, the call reads one integer, and there is no callback.
        let set = |timer: &HANDLE| unsafe { win::SetWaitableTimer(*timer, &due, 0, None, null(), 0) } != 0;
        match self.timer.as_ref().map(AsRawHandle::as_raw_handle).filter(set) {
            Some(timer) => {
                let either = [self.woken.as_raw_handle(), timer];
                // SAFETY: the array has the two handles promised, and `self` keeps both open.
                unsafe { win::WaitForMultipleObjects(2, either.as_ptr(), 0, win::INFINITE) };
            }
            None => self.wait_millis(nanos.div_ceil(1_000_000) as u32),
        }
    }

    fn wait_millis(&self, millis: u32) {
        // SAFETY: `self` keeps the event open.
        unsafe { win::WaitForSingleObject(self.woken.as_raw_handle(), millis) };
    }
}

/// Creates a high-resolution timer, as winit and `thread::sleep` do. It needs version 1803 of
/// Windows 10, or a later one.
fn high_resolution_timer() -> Option<OwnedHandle> {
    let kind = win::CREATE_WAITABLE_TIMER_HIGH_RESOLUTION;
    let access = win::TIMER_ALL_ACCESS;
    // SAFETY: no attributes and no name are passed, and the new handle is nobody else's.
    unsafe { into_owned(win::CreateWaitableTimerExW(null(), null(), kind, access)) }
}

/// # Safety
/// `handle` must be null, or open and owned by nothing else.
unsafe fn into_owned(handle: HANDLE) -> Option<OwnedHandle> {
    // SAFETY: this is what the caller has promised.
    unsafe { HandleOrNull::from_raw_handle(handle) }.try_into().ok()
}

/// Raises the system timer's resolution to 1 ms if there is no high-resolution timer. That costs
/// power, so the resolution is restored when the loop is idle, and when this is dropped.
pub struct TimerResolution {
    is_needed: bool,
    is_raised: bool,
}

impl TimerResolution {
    /// Raises the resolution at once, so that a `Waiter` created next calibrates against it.
    pub fn new() -> Self {
        let mut this = Self { is_needed: high_resolution_timer().is_none(), is_raised: false };
        this.raise();
        this
    }

    /// Sets the resolution for a wait of `span`. Returns how long to wait before calling again.
    pub fn before_wait(&mut self, span: Duration) -> Duration {
        if self.is_needed && span > IDLE_THRESHOLD {
            self.restore();
            return span - IDLE_WAKE_MARGIN;
        }
        self.raise();
        span
    }

    pub fn restore(&mut self) {
        if std::mem::take(&mut self.is_raised) {
            // SAFETY: the call takes an integer, and matches the one in `raise`.
            unsafe { timeEndPeriod(1) };
        }
    }

    fn raise(&mut self) {
        if self.is_needed && !self.is_raised {
            // SAFETY: the call takes an integer.
            self.is_raised = unsafe { timeBeginPeriod(1) } == TIMERR_NOERROR;
        }
    }
}

impl Drop for TimerResolution {
    fn drop(&mut self) {
        self.restore();
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    const FRAME: Duration = Duration::from_millis(16);

    #[test]
    fn a_wait_of_2_ms_is_not_rounded_to_the_coarse_step_with_either_timer() {
        let span = Duration::from_millis(2);
        for timer in [high_resolution_timer(), None] {
            let mut resolution = TimerResolution { is_needed: timer.is_none(), is_raised: false };
            let parker = Parker { timer, ..Parker::new().unwrap() };
            let mut waits = [(); 21].map(|()| {
                let began = Instant::now();
                parker.park_timeout(resolution.before_wait(span));
                began.elapsed()
            });
            waits.sort();
            assert!((span / 2..span * 5).contains(&waits[10]), "{waits:?}");
        }
    }

    #[test]
    fn a_raised_resolution_is_given_back_for_all_but_the_end_of_a_long_wait() {
        let mut resolution = TimerResolution { is_needed: true, is_raised: false };
        assert_eq!((resolution.before_wait(FRAME), resolution.is_raised), (FRAME, true));
        let long = Duration::from_secs(5);
        assert_eq!(
            (resolution.before_wait(long), resolution.is_raised),
            (long - IDLE_WAKE_MARGIN, false)
        );
        assert_eq!(
            (resolution.before_wait(IDLE_WAKE_MARGIN), resolution.is_raised),
            (IDLE_WAKE_MARGIN, true)
        );
    }

    #[test]
    fn with_a_high_resolution_timer_the_resolution_is_left_alone() {
        let mut resolution = TimerResolution { is_needed: false, is_raised: false };
        assert_eq!((resolution.before_wait(FRAME), resolution.is_raised), (FRAME, false));
    }
}
