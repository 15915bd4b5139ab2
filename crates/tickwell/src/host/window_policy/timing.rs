//! The policy's deadlines: what a desktop's window must do at a set time, with no event to prompt it.

use std::sync::Arc;
use std::time::Duration;

use tickwell_core::host::Wake;
use tickwell_core::{Event, RealInstant};

use super::frame_callbacks::FrameCallbacks;
use super::redraws::Redraws;
use super::{Hidden, WindowPolicy, WindowSystem};

/// winit tells nothing on X11 of being minimised or left on another workspace, so a running window
/// without focus asks this often.
const MINIMISED_CHECK_PERIOD: Duration = Duration::from_millis(250);

impl WindowPolicy {
    pub(in crate::host) fn for_desktop(redraws: Arc<Redraws>, has_frame_callbacks: bool) -> Self {
        let frame_callbacks = has_frame_callbacks.then(FrameCallbacks::default);
        Self { redraws: Some(redraws), frame_callbacks, ..Self::new() }
    }

    /// When [`handle_deadlines`](Self::handle_deadlines) must next be called. `refresh` is the
    /// display's period.
    pub(in crate::host) fn next_deadline(
        &self,
        next_frame: Wake,
        refresh: Duration,
        now: RealInstant,
    ) -> Option<RealInstant> {
        let callback = self.frame_callbacks.as_ref().and_then(FrameCallbacks::overdue_at);
        let redraw = self.redraw_due(next_frame, refresh, now);
        [callback, redraw, self.fullscreen.check_at()].into_iter().flatten().min()
    }

    /// Does all that is due by `now`.
    pub(in crate::host) fn handle_deadlines(
        &mut self,
        next_frame: Wake,
        refresh: Duration,
        now: RealInstant,
        system: &mut impl WindowSystem,
        mut emit: impl FnMut(Event),
    ) {
        let is_due = |deadline: Option<RealInstant>| deadline.is_some_and(|due| now >= due);
        if let Some(callbacks) = self.frame_callbacks.as_mut().filter(|it| is_due(it.overdue_at()))
        {
            callbacks.give_up();
            self.set_hidden(Hidden { no_frame_callbacks: true, ..self.hidden }, &mut emit);
        }
        if is_due(self.fullscreen.check_at()) {
            let is_fullscreen = system.is_fullscreen();
            if self.fullscreen.checked(is_fullscreen, now) {
                emit(Event::Fullscreen(is_fullscreen));
            }
        }
        if is_due(self.redraw_due(next_frame, refresh, now)) {
            // A hidden window makes no picture, and must not ask again and again.
            self.begin_picture(now);
            self.invalidate_picture();
            system.request_redraw();
        }
    }

    /// Asks whether the window is minimised, if that is due. It is called after frames and has no
    /// deadline, so that a game at rest is not woken for it.
    pub(in crate::host) fn check_minimised(
        &mut self,
        now: RealInstant,
        system: &mut impl WindowSystem,
        emit: impl FnMut(Event),
    ) {
        if self.minimised_check_at.is_some_and(|due| now >= due) {
            self.minimised_check_at = Some(now + MINIMISED_CHECK_PERIOD);
            self.set_hidden(Hidden { minimised: system.is_minimised(), ..self.hidden }, emit);
        }
    }

    /// Hears what the game wants, after a frame.
    pub(in crate::host) fn wish_fullscreen(
        &mut self,
        on: bool,
        now: RealInstant,
        system: &mut impl WindowSystem,
    ) {
        if self.fullscreen.must_request(on, now) {
            system.set_fullscreen(on);
        }
    }

    /// Until when a frame that is due should wait for the compositor, if at all.
    pub(in crate::host) fn hold_frame(
        &mut self,
        deadline: RealInstant,
        refresh: Duration,
        now: RealInstant,
    ) -> Option<RealInstant> {
        self.frame_callbacks.as_mut()?.hold(deadline, refresh, now)
    }

    /// Hears of the system's request for a picture, and says whether to draw one.
    pub(in crate::host) fn redraw_requested(
        &mut self,
        next_frame: Wake,
        refresh: Duration,
        now: RealInstant,
        emit: impl FnMut(Event),
    ) -> bool {
        let Some(callbacks) = &mut self.frame_callbacks else { return self.may_draw() };
        let frame_is_near = matches!(next_frame, Wake::At(due) if due < now + refresh);
        let is_wanted = callbacks.redraw_requested(frame_is_near, now);
        let no_frame_callbacks = callbacks.have_stopped();
        self.set_hidden(Hidden { no_frame_callbacks, ..self.hidden }, emit);
        is_wanted && self.may_draw()
    }

    pub(in crate::host) fn begin_picture(&mut self, now: RealInstant) {
        self.redraws.iter().for_each(|redraws| redraws.begin_picture(now));
    }

    /// Hears that a picture was presented. winit holds a redraw request back until the compositor's
    /// callback has come, so one is made to learn of that.
    pub(in crate::host) fn presented(&mut self, now: RealInstant, system: &mut impl WindowSystem) {
        if let Some(callbacks) = &mut self.frame_callbacks {
            callbacks.presented(now);
            system.request_redraw();
        }
    }

    fn redraw_due(
        &self,
        next_frame: Wake,
        refresh: Duration,
        now: RealInstant,
    ) -> Option<RealInstant> {
        self.redraws.as_ref()?.due(next_frame, refresh, now)
    }
}
