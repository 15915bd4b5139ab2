//! Vblank times from Wayland's presentation-time protocol, on a queue of their own.

use std::sync::Arc;
use std::time::Duration;

use tickwell_core::{Clock, Rate, RealInstant};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::{Connection, Dispatch, EventQueue, QueueHandle};
use wayland_protocols::wp::presentation_time::client::wp_presentation::{self, WpPresentation};
use wayland_protocols::wp::presentation_time::client::wp_presentation_feedback::{
    self, Kind, WpPresentationFeedback,
};
use winit::window::Window;

use crate::os::SystemClock;
use crate::os::posix::ClockSource;
use crate::os::vblank::{Vblank, Vblanks};
use crate::os::wayland::WaylandWindow;

/// A compositor may never answer a hidden window's feedback requests, so their number is limited.
const MAX_PENDING: u32 = 4;

pub struct Presentation {
    protocol: WpPresentation,
    queue: EventQueue<FeedbackState>,
    state: FeedbackState,
    window: WaylandWindow,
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
        let window = WaylandWindow::of(window)?;
        let (globals, queue) = registry_queue_init(&window.connection).ok()?;
        // Version 1 gives no rate for a variable-refresh display, and version 2 may give its fastest.
        let protocol = globals.bind(&queue.handle(), 1..=2, ()).ok()?;
        Some(Self { protocol, queue, state: FeedbackState::default(), window })
    }
}

impl Vblanks for Presentation {
    fn before_present(&mut self) {
        if self.state.pending < MAX_PENDING {
            self.state.pending += 1;
            let ready = SystemClock::new().now();
            self.protocol.feedback(&self.window.surface, &self.queue.handle(), ready);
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
        if let Presented { tv_sec_hi, tv_sec_lo, tv_nsec, refresh, seq_hi, seq_lo, flags } = event
            && let Some(now) = state.clock.and_then(ClockSource::read)
        {
            let join = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
            let shown = Duration::new(join(tv_sec_hi, tv_sec_lo), tv_nsec.min(999_999_999));
            let now = Duration::from_nanos(now);
            let ours = SystemClock::new().now();
            // A time may lie a little ahead, if the compositor allows for the display's own delay.
            let at = ours + shown.saturating_sub(now) - now.saturating_sub(shown);
            // Without vsync, as on a virtual monitor, Mutter counts its pictures and not the refreshes.
            let has_vsync = flags.into_result().is_ok_and(|it| it.contains(Kind::Vsync));
            let count = Some(join(seq_hi, seq_lo)).filter(|count| has_vsync && *count != 0);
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
