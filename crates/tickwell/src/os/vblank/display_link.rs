//! Vblank times from a Core Video display link on macOS.

// Its successor, `CADisplayLink`, needs macOS 14 and wakes the main thread at every refresh.
#![allow(deprecated)]

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::{Arc, Mutex, PoisonError};

use objc2_core_foundation::CFRetained;
use objc2_core_video::{
    CVDisplayLink, CVGetHostClockFrequency, CVOptionFlags, CVReturn, CVTimeStamp, kCVReturnSuccess,
};
use tickwell_core::{Clock, RealInstant};
use winit::platform::macos::MonitorHandleExtMacOS;
use winit::window::Window;

use super::forecast::Forecast;
use super::{Vblank, Vblanks};
use crate::os::SystemClock;
use crate::os::counter::counter_nanos;

/// Where the link's thread leaves its latest forecast.
type Slot = Mutex<Option<Forecast>>;

struct DisplayLink {
    link: CFRetained<CVDisplayLink>,
    slot: &'static Slot,
    window: Arc<Window>,
    clock: SystemClock,
    last: RealInstant,
}

pub fn open(window: &Arc<Window>) -> Option<Box<dyn Vblanks>> {
    let mut link = ptr::null_mut();
    // SAFETY: the call writes one pointer, and leaves it null if there is no display.
    unsafe { CVDisplayLink::create_with_active_cg_displays(NonNull::from(&mut link)) };
    // SAFETY: a "create" call hands over one reference to a live link.
    let link = unsafe { CFRetained::from_raw(NonNull::new(link)?) };
    // The slot is never freed, since nothing promises that the link's thread ends with the link.
    let slot: &'static Slot = Box::leak(Box::default());
    let context = ptr::from_ref(slot).cast_mut().cast();
    // SAFETY: `on_refresh` takes its context for a `Slot`, and this one lives for ever.
    if unsafe { link.set_output_callback(Some(on_refresh), context) } != kCVReturnSuccess {
        return None;
    }
    let window = Arc::clone(window);
    let clock = SystemClock::new();
    Some(Box::new(DisplayLink { link, slot, window, clock, last: RealInstant::ZERO }))
}

impl Vblanks for DisplayLink {
    fn follow_window(&mut self) {
        let display = self.window.current_monitor().map(|monitor| monitor.native_id());
        if let Some(display) = display.filter(|it| *it != self.link.current_cg_display()) {
            self.link.set_current_cg_display(display);
        }
    }

    fn rest(&mut self) {
        if self.link.is_running() {
            self.link.stop();
        }
    }

    fn latest(&mut self) -> Option<Vblank> {
        if !self.link.is_running() {
            self.link.start();
        }
        let forecast = self.slot.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        let vblank = forecast.latest_vblank(self.clock.now())?;
        // Two forecasts can lead back to the same vblank.
        let last = std::mem::replace(&mut self.last, vblank.at);
        (vblank.at - last > vblank.rate?.period() / 2).then_some(vblank)
    }
}

impl Drop for DisplayLink {
    fn drop(&mut self) {
        self.rest();
    }
}

/// Runs on the link's own thread, once in each refresh.
unsafe extern "C-unwind" fn on_refresh(
    _link: NonNull<CVDisplayLink>,
    _now: NonNull<CVTimeStamp>,
    output: NonNull<CVTimeStamp>,
    _flags: CVOptionFlags,
    _flags_out: NonNull<CVOptionFlags>,
    context: *mut c_void,
) -> CVReturn {
    // SAFETY: the time stamp is valid during the call, and the context is the slot from `open`.
    let (output, slot) = unsafe { (output.as_ref(), &*context.cast::<Slot>()) };
    // Host time is `mach_absolute_time`, which `CLOCK_UPTIME_RAW` gives in nanoseconds.
    let nanos = counter_nanos(output.hostTime, CVGetHostClockFrequency().round() as u64);
    *slot.lock().unwrap_or_else(PoisonError::into_inner) = nanos.map(|nanos| Forecast {
        at: RealInstant::from_nanos(nanos),
        video_time: output.videoTime,
        video_period: output.videoRefreshPeriod,
        video_units_per_second: output.videoTimeScale,
    });
    kCVReturnSuccess
}
