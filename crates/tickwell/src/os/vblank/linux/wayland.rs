//! Vblank times from Wayland's presentation-time protocol, on a queue of their own.

use std::sync::Arc;
use std::time::Duration;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use tickwell_core::{Clock, Rate, RealInstant};
use wayland_client::backend::{Backend, ObjectId};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};
use wayland_protocols::wp::presentation_time::client::wp_presentation::{self, WpPresentation};
use wayland_protocols::wp::presentation_time::client::wp_presentation_feedback::{
    self, WpPresentationFeedback,
};
use winit::window::Window;

use crate::SystemClock;
use crate::os::posix::ClockSource;
use crate::os::vblank::{Vblank, Vblanks};

/// A compositor may never answer a hidden window's feedback requests, so their number is limited.
const MAX_PENDING: u32 = 4;

pub struct Presentation {
    protocol: WpPresentation,
    surface: WlSurface,
    queue: EventQueue<FeedbackState>,
    state: FeedbackState,
    /// Keeps the display and the surface alive. Being last, it is dropped last.
    _window: Arc<Window>,
}

#[derive(Default)]
struct FeedbackState {
    /// The clock that the compositor's times are on.
    clock: Option<ClockSource>,
    latest: Option<Vblank>,
    pending: u32,
}

impl Presentation {
    pub fn open(window: Arc<Window>) -> Option<Self> {
        let handles =
            (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw());
        let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(surface)) = handles
        else {
            return None;
        };
        // SAFETY: these are winit's live `wl_display` and `wl_surface`. They last as long as the
        // window, which outlives all that is made from them here.
        let (backend, surface) = unsafe {
            let backend = Backend::from_foreign_display(display.display.as_ptr().cast());
            (backend, ObjectId::from_ptr(WlSurface::interface(), surface.surface.as_ptr().cast()))
        };
        let connection = Connection::from_backend(backend);
        let surface = WlSurface::from_id(&connection, surface.ok()?).ok()?;
        let (globals, queue) = registry_queue_init(&connection).ok()?;
        // Version 1 gives no rate for a variable-refresh display, and version 2 may give its fastest.
        let protocol = globals.bind(&queue.handle(), 1..=2, ()).ok()?;
        Some(Self { protocol, surface, queue, state: FeedbackState::default(), _window: window })
    }
}

impl Vblanks for Presentation {
    fn before_present(&mut self) {
        if self.state.pending < MAX_PENDING {
            self.state.pending += 1;
            let ready = SystemClock::new().now();
            self.protocol.feedback(&self.surface, &self.queue.handle(), ready);
        }
    }

    /// winit reads the socket, and sorts our events into our queue as it does.
    fn latest(&mut self) -> Option<Vblank> {
        self.queue.dispatch_pending(&mut self.state).ok()?;
        self.state.latest.take()
    }
}

impl Dispatch<WpPresentationFeedback, RealInstant> for FeedbackState {
    fn event(
        state: &mut Self,
        _: &WpPresentationFeedback,
        event: wp_presentation_feedback::Event,
        ready: &RealInstant,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        use wp_presentation_feedback::Event::{Discarded, Presented};
        if matches!(event, Presented { .. } | Discarded) {
            state.pending = state.pending.saturating_sub(1);
        }
        if let Presented { tv_sec_hi, tv_sec_lo, tv_nsec, refresh, seq_hi, seq_lo, .. } = event
            && let Some(now) = state.clock.and_then(ClockSource::read)
        {
            let join = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
            let shown = Duration::new(join(tv_sec_hi, tv_sec_lo), tv_nsec.min(999_999_999));
            let now = Duration::from_nanos(now);
            let ours = SystemClock::new().now();
            // A time may lie a little ahead, if the compositor allows for the display's own delay.
            let at = ours + shown.saturating_sub(now) - now.saturating_sub(shown);
            let count = Some(join(seq_hi, seq_lo)).filter(|count| *count != 0);
            let rate = Rate::new(1_000_000_000, refresh).ok();
            state.latest = Some(Vblank { at, count, rate, picture_ready: Some(*ready) });
        }
    }
}

impl Dispatch<WpPresentation, ()> for FeedbackState {
    fn event(
        state: &mut Self,
        _: &WpPresentation,
        event: wp_presentation::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wp_presentation::Event::ClockId { clk_id } = event {
            state.clock =
                Some(ClockSource { name: "the compositor's", id: clk_id as libc::clockid_t });
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for FeedbackState {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
