//! Vblank times from the Desktop Window Manager. It knows one display only, so the host compares
//! its rate with that of the window's own monitor.

use std::sync::Arc;

use tickwell_core::{Rate, RealInstant};
use windows_sys::Win32::Graphics::Dwm::{DWM_TIMING_INFO, DwmGetCompositionTimingInfo};
use winit::window::Window;

use crate::os::vblank::{Vblank, Vblanks};
use crate::os::windows::counts_to_nanos;

/// The time of the last vblank reported, in counts of the performance counter.
struct Dwm(u64);

pub fn open(_: &Arc<Window>) -> Option<Box<dyn Vblanks>> {
    Some(Box::new(Dwm(0)))
}

impl Vblanks for Dwm {
    fn latest(&mut self) -> Option<Vblank> {
        let size = size_of::<DWM_TIMING_INFO>() as u32;
        let mut info = DWM_TIMING_INFO { cbSize: size, ..DWM_TIMING_INFO::default() };
        // SAFETY: the call fills one structure of the size given. Since Windows 8.1 the window
        // must be null.
        let failed = unsafe { DwmGetCompositionTimingInfo(std::ptr::null_mut(), &mut info) } < 0;
        if failed || std::mem::replace(&mut self.0, info.qpcVBlank) == self.0 {
            return None;
        }
        let rate = Rate::new(info.rateRefresh.uiNumerator, info.rateRefresh.uiDenominator).ok();
        let count = Some(info.cRefresh).filter(|count| *count != 0);
        let at = RealInstant::from_nanos(counts_to_nanos(self.0)?);
        Some(Vblank { at, count, rate, picture_ready: None })
    }
}
