//! Keeps App Nap, which slows the timers of a hidden program on macOS, away from a running loop.

use std::time::Duration;

use objc2::rc::Retained;
use objc2_foundation::{NSActivityOptions, NSObject, NSProcessInfo, NSString};

/// Holds an activity from the first timed wait until the loop rests. The machine may still sleep.
pub struct TimerResolution {
    activity: Option<Retained<NSObject>>,
}

impl TimerResolution {
    pub fn new() -> Self {
        Self { activity: None }
    }

    pub fn before_wait(&mut self, span: Duration) -> Duration {
        self.activity.get_or_insert_with(|| {
            let options = NSActivityOptions::NSActivityUserInitiatedAllowingIdleSystemSleep
                | NSActivityOptions::NSActivityLatencyCritical;
            let reason = NSString::from_str("A game loop is running");
            // SAFETY: any thread may make this call, and both arguments are valid.
            unsafe {
                NSProcessInfo::processInfo().beginActivityWithOptions_reason(options, &reason)
            }
        });
        span
    }

    pub fn restore(&mut self) {
        if let Some(activity) = self.activity.take() {
            // SAFETY: this is the object that began the activity, and it is ended only once.
            unsafe { NSProcessInfo::processInfo().endActivity(&activity) };
        }
    }
}

impl Drop for TimerResolution {
    fn drop(&mut self) {
        self.restore();
    }
}
