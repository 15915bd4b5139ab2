//! What a frame's picture shows: which state, and how far into its tick.

use core::time::Duration;

use super::Loop;
use super::lead::ROUNDING;
use super::open_frame::OpenFrame;
use super::source::Source;
use crate::draw::Frame;
use crate::input::{Delivery, WindowId};
use crate::pace::TickSync;
use crate::replay::Arrival;
use crate::stats::AccountId;
use crate::time::RealInstant;
use crate::world::{Context, Game, Picture, World};

/// A ratio that moves by less than this is kept as it was, which saves a recording an arrival.
const SAME_RATIO: f64 = 2e-5;

impl<G: Game> Loop<G> {
    /// Draws the last frame again, for a window that was uncovered or resized. No game time passes.
    pub fn redraw(&mut self, draw: impl FnOnce(&G, &Frame)) {
        self.meter.mark = self.meter.mark.max(self.now());
        self.meter.announce(AccountId::DRAW);
        self.draw_latest(draw);
        self.planner.note_redraw(self.meter.charge(AccountId::DRAW));
    }

    /// As [`redraw`](Self::redraw), for one of the game's [windows](Self::is_window_open). Call it
    /// after each frame for each but the main one.
    pub fn redraw_window(&mut self, window: WindowId, draw: impl FnOnce(&G, &Frame)) {
        self.redraw(|game, frame| draw(game, &Frame { window, ..*frame }));
    }

    /// Whether the game wants one of its windows open, in a replay too.
    pub fn is_window_open(&self, window: WindowId) -> bool {
        self.world.cx.is_window_open(window)
    }

    /// Draws outside a frame, and charges nothing.
    pub(crate) fn draw_latest(&mut self, draw: impl FnOnce(&G, &Frame)) {
        if self.draw(draw) {
            // The loop stays at rest until then, so that the rest is not taken for a stall.
            self.planner.set_alarm(self.meter.mark);
        }
    }

    /// Says whether drawing has asked for another frame.
    #[inline]
    pub(super) fn draw(&mut self, draw: impl FnOnce(&G, &Frame)) -> bool {
        self.draw_requests.get_mut().room = self.room_for_messages();
        let (blend, playback) = (self.blend(), self.playback());
        let show = |real: &World<G>, game: &G, shown: &Context<G>, blend: f32| {
            let state = &real.cx.state;
            let frame = Frame {
                now: state.frame.now,
                real_now: state.frame.real_now,
                ticks: shown.state.tick_number(),
                blend,
                paused: state.is_paused(),
                speed: state.clock.speed(),
                rate: self.planner.pacer.rate(),
                playback,
                timeline: self.source.timeline(),
                shows_overlay: self.shows_overlay,
                window: WindowId::MAIN,
                input: &real.input.frame,
                report: &self.meter.report,
                requests: &self.draw_requests,
                past: real,
            };
            draw(game, &frame);
        };
        match self.look_ahead.picture() {
            Some((guess, blend)) => guess.show(&mut self.world, |real, game, cx| {
                show(real, game, cx, cx.state.flow.picture.blend(blend));
            }),
            None => show(&self.world, &self.world.game, &self.world.cx, blend),
        }
        if self.world.store.gaps.was_missed() {
            self.note_progress();
        }
        self.take_draw_requests()
    }

    /// How frames are to follow the ticks. Look-ahead needs them in phase where they can be.
    #[inline]
    pub(super) fn tick_sync(&self) -> TickSync {
        match self.settings.tick_sync {
            TickSync::Free if self.world.cx.state.pacing.look_ahead => TickSync::InPhase,
            asked => asked,
        }
    }

    /// Whether the same input at the same moments is to give the same run on any display. A game that
    /// cannot be guessed gives that up for less delay, and so does one whose input goes to the next tick.
    #[inline]
    fn is_same_on_any_display(&self) -> bool {
        let cx = &self.world.cx;
        let has_state = G::STATE.declared(&self.world.game).is_ok();
        (has_state || cx.state.pacing.look_ahead || cx.switches_look_ahead)
            && self.world.input.delivery == Delivery::ByTimestamp
    }

    /// Whether game time must neither be steered into a display's phase, nor pass the real clock.
    /// Either would move some events to another tick.
    #[inline]
    pub(super) fn keeps_ticks_to_real_time(&self) -> bool {
        self.is_same_on_any_display() && self.settings.tick_sync != TickSync::Locked
    }

    /// For a live frame that is opened `now`: fits its length to the ticks, and returns that. It
    /// also tells the world what follows from the fit.
    #[inline]
    pub(super) fn fit_to_ticks(
        &mut self,
        paced: Duration,
        is_on_time: bool,
        now: RealInstant,
    ) -> Duration {
        let state = &self.world.cx.state;
        let sync = self.tick_sync();
        let may_steer = !(state.pacing.has_nudged
            || self.planner.has_outside_clock()
            || self.keeps_ticks_to_real_time());
        self.planner.pacer.keeps_close = sync != TickSync::Free;
        let paced = self.lead.steer(paced, is_on_time, sync, state, &self.planner.pacer, may_steer);
        // In check mode these come from the recording.
        if self.world.cx.is_replaying() {
            return paced;
        }
        let ratio = self.lead.ratio().filter(|_| sync == TickSync::Locked);
        let is_near = ratio.zip(state.lock_ratio).is_some_and(|(a, b)| (a - b).abs() < SAME_RATIO);
        if ratio != state.lock_ratio && !is_near {
            self.source.push(now, Arrival::LockRatio(ratio));
        }
        let is_late = !self.settings.prompt_releases
            && (self.is_same_on_any_display() || self.guesses() || self.lead.reaches_ahead);
        if is_late != self.world.input.queue.late_releases.are_on {
            self.source.push(now, Arrival::LateReleases(is_late));
        }
        paced
    }

    /// Works out what the picture of a frame shows, once its tasks have run.
    #[inline]
    pub(super) fn prepare_picture(&mut self, open: &mut OpenFrame) {
        if let Source::Replay(player) = &self.source {
            if player.replay.has_stopped_short() {
                self.look_ahead.repeat_last_guess(&mut self.world, &mut self.meter);
            }
            return;
        }
        let cx = &self.world.cx;
        self.lead.update(&cx.state, self.guesses(), &self.world.input.frame);
        if cx.copier.is_some() {
            let has_tasks =
                self.meter.last_charged != AccountId::FRAME || !cx.scheduler.jobs.is_empty();
            let has_news = open.catch_up.ticks > 0 || !self.door.record.arrivals.is_empty();
            if has_news || has_tasks || !cx.state.pacing.keeps_prediction {
                self.look_ahead.outdate();
            }
            if self.is_settled() || cx.is_replaying() || !self.devices.feed.is_visible() {
                self.look_ahead.leave_out();
            } else {
                open.guessing =
                    self.look_ahead.update(&mut self.world, &self.lead, &mut self.meter);
            }
        }
        if !self.press_delays.is_empty() {
            self.note_presses_in_picture(open.catch_up.ticks);
        }
    }

    /// Whether the picture needs a guess to show the present, and is to have it.
    #[inline]
    fn guesses(&self) -> bool {
        self.world.cx.state.pacing.look_ahead
            && self.world.cx.copier.is_some()
            && self.look_ahead.works()
            && !self.lead.has_whole_ticks()
    }

    fn note_presses_in_picture(&mut self, ticks: u64) {
        let state = &self.world.cx.state;
        let unseen = match self.look_ahead.picture().is_some() {
            true => 0,
            // The frame's one tick is drawn as it began.
            false if ticks == 1 && self.blend() < ROUNDING => {
                self.world.input.queue.presses().count() + self.world.input.tick.press_count()
            }
            false => self.world.input.queue.presses().count(),
        };
        self.press_delays.note_picture(unseen);
        if !state.clock.is_running() {
            self.press_delays.forget_undrawn();
        }
    }

    /// Whether no frame will follow to finish the interpolation, so that the last tick is drawn as it is.
    #[inline]
    fn is_settled(&self) -> bool {
        self.world.was_stepped
            || (self.planner.is_resting() && self.world.cx.state.clock.is_running())
            || self.source.playback().is_some_and(|playback| playback.paused)
    }

    /// How far into the real world's last tick to draw.
    #[inline]
    fn blend(&self) -> f32 {
        let state = &self.world.cx.state;
        let into_tick = state.steps.blend(state.clock.now());
        match state.flow.picture {
            _ if self.is_settled() => 1.0,
            Picture::Gliding => (into_tick + self.lead.share).min(1.0),
            picture => picture.blend(into_tick),
        }
    }

    #[inline]
    fn take_draw_requests(&mut self) -> bool {
        let requests = self.draw_requests.get_mut();
        if let Some(failure) = requests.failure.take() {
            self.world.cx.fail(failure);
        }
        if !requests.messages.is_empty() {
            for message in core::mem::take(&mut requests.messages) {
                self.source.push(self.meter.mark, Arrival::Message(message));
            }
        }
        core::mem::take(&mut requests.frame) && !self.world.cx.state.clock.suspended
    }
}
