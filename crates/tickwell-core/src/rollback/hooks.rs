//! Runs the hooks that are the local player's, with what they need of the outer game's context.

use core::mem::swap;
use core::time::Duration;

use super::Rollback;
use crate::draw::{Draw, Frame};
use crate::failure::Failure;
use crate::input::Event;
use crate::replay::Door;
use crate::stats::{Meter, NetworkReport, Report};
use crate::world::{Budget, Context, FrameContext, Game, World};

const UNREAD: &str = "online, no tick gets a message from outside the ticks: take it in a frame, or make it an action";

impl<G: Game> Rollback<G> {
    /// Runs [`Game::claim`], from that hook of the outer game.
    pub fn claim<O>(&mut self, event: &Event, outer: &mut Context<O>) -> bool {
        self.as_player(outer, |World { game, cx, .. }, _| game.claim(event, cx))
    }

    /// Runs [`Game::frame`], the real-time timers and the frame tasks, from that hook of the outer game.
    /// The loop's [report](Report::network) gets `network`, with the rollbacks filled in.
    pub fn frame<O>(&mut self, outer: &mut FrameContext<O>, network: NetworkReport) {
        let (input, unclaimed) = (outer.input(), outer.unclaimed_input());
        let time = outer.real_now();
        self.as_player(outer, |world, meter| {
            world.fire_players_timers(meter);
            let World { game, cx, .. } = world;
            let mut frame = FrameContext::new(cx, input, unclaimed);
            game.frame(&mut frame);
            // The meter's clock stands still, so no limit is ever reached and every task runs.
            let budget = || Budget { until: None, time, period: Duration::ZERO };
            frame.run_tasks(game, Duration::from_secs(1), budget, &mut Door::new(), meter);
        });
        let unread = (outer.state.messages.len() > 0).then_some(UNREAD);
        if let Some(warning) = self.world.cx.misuse_in_match().or(unread)
            && self.last_warning.replace(warning) != Some(warning)
        {
            outer.warn(warning.into());
        }
        if outer.tick_rate() != self.world.cx.tick_rate() {
            outer.set_tick_rate(self.world.cx.tick_rate());
        }
        let fields = outer.state.has_ended().then(|| self.fields_after(self.confirmed)).flatten();
        if let Some(online) = &mut outer.online {
            let NetworkReport { rollbacks, undone_ticks, longest_rollback, .. } = self.counts;
            online.network = NetworkReport { rollbacks, undone_ticks, longest_rollback, ..network };
            (online.confirmed_ticks, online.fields) = (self.confirmed, fields);
        }
        self.corrections.blend(&mut self.world, outer.raw_delta());
    }

    /// Ends the recording and runs [`Game::exit`], from that hook of the outer game.
    pub fn exit<O>(&mut self, outer: &mut Context<O>, report: &Report) -> Result<(), Failure> {
        self.transcript.end();
        self.as_player(outer, |World { game, cx, .. }, _| game.exit(cx, report))
    }

    /// Whether a hook outside the ticks has paused. The match goes on all the same.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    fn as_player<O, T>(
        &mut self,
        outer: &mut Context<O>,
        hook: impl FnOnce(&mut World<G>, &mut Meter) -> T,
    ) -> T {
        self.corrections.put_back(&mut self.world);
        let cx = &mut self.world.cx;
        cx.change_sides();
        swap_what_is_the_players(cx, outer);
        cx.state.enter(outer.state.phase, cx.state.steps.last_end());
        cx.state.clock.paused = self.is_paused;
        let outcome = hook(&mut self.world, &mut self.meter);
        self.world.grant_requests();
        let cx = &mut self.world.cx;
        self.is_paused = core::mem::take(&mut cx.state.clock.paused);
        swap_what_is_the_players(cx, outer);
        cx.change_sides();
        pass_on(cx, outer);
        outcome
    }
}

/// Runs the start hook. Its messages and its random numbers are the ticks', and so stay with the game.
pub(super) fn start<G: Game, O>(
    world: &mut World<G>,
    outer: &mut Context<O>,
) -> Result<(), Failure> {
    swap_requests_to_host(&mut world.cx, outer);
    let started = world.start();
    swap_requests_to_host(&mut world.cx, outer);
    pass_on(&mut world.cx, outer);
    started
}

fn swap_requests_to_host<G, O>(inner: &mut Context<G>, outer: &mut Context<O>) {
    swap(&mut inner.state.wishes, &mut outer.state.wishes);
    swap(&mut inner.state.pacing, &mut outer.state.pacing);
}

fn swap_what_is_the_players<G, O>(inner: &mut Context<G>, outer: &mut Context<O>) {
    swap_requests_to_host(inner, outer);
    swap(&mut inner.event_input, &mut outer.event_input);
    let (inner, outer) = (&mut inner.state, &mut outer.state);
    swap(&mut inner.messages, &mut outer.messages);
    swap(&mut inner.frame, &mut outer.frame);
    swap(&mut inner.lifecycle, &mut outer.lifecycle);
    inner.randoms.swap_those_of_frames(&mut outer.randoms);
}

fn pass_on<G, O>(inner: &mut Context<G>, outer: &mut Context<O>) {
    outer.state.pacing.frame_rate = outer.state.pacing.frame_rate.never_resting();
    inner.warnings.drain(..).for_each(|warning| outer.warn(warning));
    inner.failure.take().into_iter().for_each(|failure| outer.fail(failure));
}

/// Draws the predicted game with the outer frame's blend.
impl<G: Game + Draw<Target>, Target: ?Sized> Draw<Target> for Rollback<G> {
    fn draw(&self, target: &mut Target, frame: &Frame) {
        let state = &self.world.cx.state;
        let blend = if self.is_waiting { 1.0 } else { state.flow.picture.blend(frame.blend) };
        let now = state.steps.last_end() + state.steps.rate().period().mul_f32(blend);
        let (ticks, paused) = (state.tick_number(), self.is_paused);
        let frame = Frame { ticks, blend, now, paused, ..*frame };
        self.corrections.picture(&self.world.game).draw(target, &frame);
    }
}
