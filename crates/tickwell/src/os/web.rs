//! The clock in a browser, which has no sleep and no signals.

use std::io;
use std::time::Duration;

use tickwell_core::RealInstant;
use wasm_bindgen::JsCast;
use web_sys::Performance;

thread_local! {
    /// The page's clock, and its origin in nanoseconds since 1970. Adding the origin makes readings
    /// differ between visits, which matters because the random seed comes from a reading.
    static PERFORMANCE: Option<(Performance, u64)> = {
        let found = js_sys::Reflect::get(&js_sys::global(), &"performance".into()).ok();
        let found = found.filter(|it| it.is_object()).map(Performance::unchecked_from_js);
        found.map(|it| (it.clone(), nanos(it.time_origin())))
    };
}

fn nanos(millis: f64) -> u64 {
    (millis * 1e6).round() as u64
}

#[derive(Clone, Copy, Debug)]
pub struct ClockSource {
    pub name: &'static str,
}

impl ClockSource {
    /// Returns the time in nanoseconds, or `None` if the system lacks this clock.
    pub fn read(self) -> Option<u64> {
        PERFORMANCE.with(|it| {
            let (clock, origin) = it.as_ref()?;
            Some(origin + nanos(clock.now()))
        })
    }
}

pub const CLOCK_SOURCES: [ClockSource; 1] = [ClockSource { name: "performance.now" }];

/// Converts a DOM timestamp to an instant on the loop's clock.
#[cfg_attr(not(feature = "window"), allow(dead_code))]
pub fn page_instant(millis: f64) -> RealInstant {
    let origin = PERFORMANCE.with(|it| it.as_ref().map_or(0, |(_, origin)| *origin));
    RealInstant::from_nanos(origin + nanos(millis))
}

/// A page cannot sleep, so this spins.
pub fn sleep(span: Duration) {
    let Some(began) = CLOCK_SOURCES[0].read() else { return };
    while CLOCK_SOURCES[0]
        .read()
        .is_some_and(|now| Duration::from_nanos(now.saturating_sub(began)) < span)
    {}
}

/// Returns zero, because a browser does not report processor time.
#[cfg_attr(not(feature = "clap"), allow(dead_code))]
pub fn processor_time() -> Duration {
    Duration::ZERO
}

/// There are no signals to catch.
pub struct Interrupts;

impl Interrupts {
    pub fn catch(_: impl Fn() + Send + Sync + 'static) -> io::Result<Self> {
        Ok(Self)
    }
}

/// Wraps a canvas in the window handle that other crates' renderers expect.
#[cfg(feature = "window")]
pub fn canvas_handle(canvas: &wasm_bindgen::JsValue) -> raw_window_handle::WindowHandle<'_> {
    let handle =
        raw_window_handle::WebCanvasWindowHandle::new(std::ptr::NonNull::from(canvas).cast());
    // SAFETY: the handle points to a `JsValue`, as it must, and is borrowed for no longer than that.
    unsafe { raw_window_handle::WindowHandle::borrow_raw(handle.into()) }
}

/// No signal is sent here for a file that is too large.
pub fn survive_file_size_limit() {}

/// A process has no limit of its own on the size of files here.
pub fn exceeds_file_size_limit(_length: usize) -> bool {
    false
}
