//! The loop as a host drives it: give it what arrives, run a frame, ask when to run the next.

use alloc::boxed::Box;
use core::cell::RefCell;
use core::time::Duration;

use super::frame::Requests;
use super::inbox::Inbox;
use super::world::World;
use super::{Context, Failure, Frame, Game, Settings, Wishes};
use crate::input::Event;
use crate::message::{Envelope, SendError};
use crate::pace::{Follower, FrameRate, Inactive, Pacer, Start, Wanted};
use crate::replay::{Arrival, Command, Door, Header, Journal};
use crate::stats::{AccountId, FrameReport, Meter, Report};
use crate::time::{Clock, Rate, RealInstant, Speed};

/// When a loop wants its next frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wake {
    /// At this moment, which may have passed.
    At(RealInstant),
    /// Not until something arrives. Ask again after giving it anything.
    OnArrival,
    /// Never: the game has ended. Call [`Loop::finish`].
    Never,
}

/// What is left when a loop has ended.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished<G> {
    /// The game, in its last state.
    pub game: G,
    /// The timing of the run.
    pub report: Report,
    /// The run, if it was begun with [`Loop::record`].
    pub journal: Option<Journal>,
    /// Why it failed, if it did.
    pub failure: Option<Failure>,
}

/// A game and all that runs it, but for the waiting. Hosts are built on this, and it also fits
/// inside a loop of your own.
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::{Game, Loop, ManualClock, Settings, Tick, Wake};
///
/// struct Counter(u32);
///
/// impl Game for Counter {
///     fn tick(&mut self, _: &mut Tick<Self>) {
///         self.0 += 1;
///     }
/// }
///
/// let clock = ManualClock::new();
/// let settings = Settings::new().time_limit(Duration::from_secs(1));
/// let mut game = Loop::start(Counter(0), clock.clone(), settings)?;
/// while let Wake::At(deadline) = game.next_frame() {
///     clock.set(deadline); // A real host waits here, and passes events on.
///     game.frame(|_counter, _frame| { /* draw */ });
/// }
/// assert_eq!(game.finish().game.0, 60);
/// # Ok::<(), tickwell_core::Failure>(())
/// ```
pub struct Loop<G> {
    world: World<G>,
    door: Door,
    inbox: Inbox,
    pacer: Pacer,
    meter: Meter,
    settings: Settings,
    requests: RefCell<Requests>,
    follower: Option<Follower>,
    policy: Inactive,
    /// Whether frames have stopped coming of their own accord.
    resting: bool,
    /// While resting, when a timer or waiting input needs a frame.
    alarm: Option<RealInstant>,
}

impl<G: Game> Loop<G> {
    /// Runs the game's start hook. Time begins with the first frame.
    pub fn start(
        game: G,
        clock: impl Clock + 'static,
        settings: Settings,
    ) -> Result<Self, Failure> {
        Self::new(game, Box::new(clock), settings.header(), settings, Door::live())
    }

    /// As [`start`](Self::start), and keeps a [`Journal`] for [`finish`](Self::finish) to return.
    pub fn record(
        game: G,
        clock: impl Clock + 'static,
        settings: Settings,
    ) -> Result<Self, Failure> {
        let header = settings.header();
        Self::new(game, Box::new(clock), header, settings, Door::recording(header))
    }

    /// Starts a game that sees just what the journal's did, as fast as its frames are run. What the
    /// host passes on is ignored.
    pub fn replay(game: G, clock: impl Clock + 'static, journal: Journal) -> Result<Self, Failure> {
        Self::new(game, Box::new(clock), journal.header, Settings::new(), Door::replaying(journal))
    }

    fn new(
        mut game: G,
        clock: Box<dyn Clock>,
        header: Header,
        settings: Settings,
        door: Door,
    ) -> Result<Self, Failure> {
        let mut cx = Context::new(header, &settings, door.is_replaying());
        game.start(&mut cx)?;
        let mut this = Self {
            world: World::new(game, cx, header.delivery),
            door,
            inbox: Inbox::default(),
            pacer: Pacer::default(),
            meter: Meter::new(clock),
            settings,
            requests: RefCell::default(),
            follower: None,
            policy: Inactive::Run,
            resting: false,
            alarm: None,
        };
        this.grant_wishes();
        Ok(this)
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.world.game
    }

    /// The timing of the run so far.
    pub fn report(&self) -> &Report {
        &self.meter.report
    }

    /// What the game wants of its host.
    pub fn wishes(&self) -> &Wishes {
        &self.world.cx.wishes
    }

    /// Passes on an event that has just happened.
    pub fn event(&mut self, event: Event) {
        self.event_at(self.meter.clock.now(), event);
    }

    /// Passes on an event that happened at a known moment of the loop's clock.
    pub fn event_at(&mut self, at: RealInstant, event: Event) {
        if self.door.is_replaying() {
            return;
        }
        self.meter.report.input_overflows += u64::from(!self.inbox.event(at, event));
        let policy = |active: bool, policy: Inactive| if active { Inactive::Run } else { policy };
        let unfocused = policy(self.inbox.feed.focused, self.settings.unfocused);
        let policy = unfocused.max(policy(self.inbox.feed.visible, self.settings.hidden));
        let before = core::mem::replace(&mut self.policy, policy);
        if (before == Inactive::Pause) != (policy == Inactive::Pause) {
            self.inbox.push(at, Arrival::Suspended(policy == Inactive::Pause));
        }
        if before != policy {
            self.choose_rate(at);
        }
    }

    /// Passes on a message that was sent at a known moment of the loop's clock.
    pub fn message_at(&mut self, at: RealInstant, message: Envelope) -> Result<(), SendError> {
        if self.room_for_messages() == 0 {
            return Err(SendError::Full);
        }
        self.arrive(at, Arrival::Message(message));
        Ok(())
    }

    /// How many more messages can wait for the game.
    pub fn room_for_messages(&self) -> usize {
        Envelope::MAX_WAITING.saturating_sub(self.inbox.messages + self.world.cx.messages.len())
    }

    /// Gives the loop an order, as of now.
    pub fn command(&mut self, command: Command) {
        self.arrive(self.meter.clock.now(), Arrival::Command(command));
    }

    /// Says that there is a display, or another one, and what refresh rate it claims. One that does
    /// not say is taken for 60 Hz until it has been measured. With no display, frames follow ticks.
    pub fn set_display(&mut self, rate: Option<Rate>) {
        self.pacer.set_display(rate);
        self.choose_rate(self.meter.clock.now());
    }

    /// Passes on the time of a vblank, and the display's own count of them if it keeps one. About
    /// one for each frame lets the loop find the true rate, and start frames in step with it.
    pub fn vblank(&mut self, at: RealInstant, count: Option<u64>) {
        self.pacer.vblank(at, count);
        self.note_vblank();
    }

    /// Says that a present which waits for the display has just returned. Call it after each such
    /// frame, outside [`frame`](Self::frame). The loop then leaves the waiting to that present.
    pub fn presented(&mut self) {
        let now = self.meter.clock.now();
        self.pacer.presented(now);
        self.choose_rate(now);
        self.pacer.plan(now);
        self.note_vblank();
    }

    /// Keeps game time in step with another clock, such as the samples that a sound card has played.
    /// That clock may move in jumps, and run up to 5% fast or slow.
    pub fn follow(&mut self, clock: impl Clock + 'static) {
        self.follower = Some(Follower::new(Box::new(clock)));
    }

    /// When to run the next frame. Ask again after passing anything on.
    pub fn next_frame(&self) -> Wake {
        let (cx, now) = (&self.world.cx, self.meter.clock.now());
        if cx.exiting || cx.closing || self.door.is_exhausted() {
            return Wake::Never;
        }
        if self.meter.report.frames == 0 || self.meter.stepped_back(now) || self.door.is_replaying()
        {
            return Wake::At(now);
        }
        let wanted = if self.resting && self.inbox.is_empty() { self.alarm } else { Some(now) };
        let next = match wanted {
            Some(_) if !self.resting => Some(self.pacer.deadline()),
            wanted => wanted.map(|wanted| wanted.max(self.pacer.deadline())),
        };
        [next, self.end()].into_iter().flatten().min().map_or(Wake::OnArrival, Wake::At)
    }

    /// Runs one frame: time, ticks, the frame hook, tasks, and then `draw`.
    pub fn frame(&mut self, draw: impl FnOnce(&G, &Frame)) -> FrameReport {
        let after_good_frame = !self.pacer.overran();
        let (gap, start) = self.begin_frame();
        self.world.advance(&self.door.record);
        let limit = self.settings.catch_up_limit;
        let ticks = self.world.run_ticks(&mut self.door, &mut self.meter, limit);
        self.world.run_frame(&self.door, &mut self.meter);
        self.resting = self.may_rest();
        self.redraw(draw);
        self.meter.charge(AccountId::DRAW);

        let overran = self.pacer.end(self.meter.mark, self.meter.spent()) && !self.resting;
        let report = FrameReport {
            gap,
            lateness: start.lateness,
            cost: self.meter.spent(),
            ticks,
            dropped: self.world.time.dropped,
            overrun: if overran { self.meter.blame() } else { None },
            woke_late: start.late && after_good_frame,
        };
        self.meter.report.add(report);
        self.plan_next_frame();
        report
    }

    /// Draws the last frame again, for a window that was uncovered or resized. No time passes.
    pub fn redraw(&mut self, draw: impl FnOnce(&G, &Frame)) {
        self.requests.get_mut().room = self.room_for_messages();
        let (world, cx) = (&self.world, &self.world.cx);
        // Where no frame will follow to finish the glide, show the last tick's result.
        let settled = world.stepped || (self.resting && world.is_running());
        let frame = Frame {
            time: &world.time,
            ticks: cx.steps.count(),
            blend: if settled { 1.0 } else { cx.steps.blend(cx.clock.now()) },
            paused: !world.is_running(),
            rate: self.pacer.rate(),
            input: &world.frame_input,
            report: &self.meter.report,
            requests: &self.requests,
        };
        draw(&world.game, &frame);

        let requests = self.requests.get_mut();
        if core::mem::take(&mut requests.frame) && !self.world.cx.clock.suspended {
            self.resting = false;
        }
        if let Some(failure) = requests.failure.take() {
            self.world.cx.fail(failure);
        }
        if !requests.messages.is_empty() {
            for message in core::mem::take(&mut requests.messages) {
                self.arrive(self.meter.mark, Arrival::Message(message));
            }
        }
    }

    /// Runs the game's exit hook, and ends the loop.
    pub fn finish(self) -> Finished<G> {
        let World { mut game, mut cx, .. } = self.world;
        let report = self.meter.report;
        let exit = game.exit(&mut cx, &report);
        Finished {
            game,
            report,
            journal: self.door.into_journal(),
            failure: cx.failure.or(exit.err()),
        }
    }

    /// Reads the clock, and passes the frame's times and arrivals through the door.
    #[inline]
    fn begin_frame(&mut self) -> (Duration, Start) {
        let now = self.meter.clock.now();
        let (is_first, stepped_back) =
            (self.meter.report.frames == 0, self.meter.stepped_back(now));
        if self.end().is_some_and(|end| now >= end) && !is_first {
            self.arrive(now, Arrival::Command(Command::Exit));
        }
        let gap = if is_first { Duration::ZERO } else { now - self.meter.frame_start };
        if is_first || stepped_back {
            self.meter.report.clock_steps_back += u64::from(stepped_back);
            self.pacer.restart(now - gap);
        }
        self.meter.begin_frame(now);
        let since = self.pacer.time();
        let start = self.pacer.begin(now);
        let idle = self.resting && self.world.cx.frame_rate == FrameRate::OnDemand;
        let allowance = self.settings.stall_limit.max(self.pacer.period() * 2);
        self.door.open(|record| {
            (record.gap, record.paced, record.idle) = (gap, start.time - since, idle);
            record.forecast = self.pacer.forecast();
            record.allowance = if idle { Duration::MAX } else { allowance };
            self.inbox.empty_into(record, since, now);
        });
        (gap, start)
    }

    #[inline]
    fn may_rest(&self) -> bool {
        let (world, cx) = (&self.world, &self.world.cx);
        let only_on_demand = cx.clock.paused || cx.frame_rate == FrameRate::OnDemand;
        let demanded = || cx.frame_requested || !world.frame_input.all_held().is_empty();
        (cx.clock.suspended || (only_on_demand && !demanded()))
            && !(cx.wants_step() || world.owes_ticks())
    }

    #[inline]
    fn plan_next_frame(&mut self) {
        self.pacer.hint(self.world.cx.complexity);
        self.grant_wishes();
        self.pacer.plan(self.meter.mark);
        let clock = &self.world.cx.clock;
        let keeps_time = !self.resting && clock.is_running() && clock.speed() == Speed::NORMAL;
        let game_time = keeps_time.then(|| clock.now());
        if let Some(nanos) = self.follower.as_mut().and_then(|follower| follower.steer(game_time)) {
            self.arrive(self.meter.mark, Arrival::Nudge(nanos));
        }
        let cx = &self.world.cx;
        if self.resting {
            self.pacer.rest();
            let last_frame = self.meter.frame_start.max(self.pacer.time());
            self.alarm = self.world.next_work().map(|wait| last_frame + wait);
        } else if keeps_time {
            self.pacer.align(cx.tick_rate(), |ahead| cx.steps.around(cx.clock.ahead(ahead)));
        }
    }

    #[inline]
    fn grant_wishes(&mut self) {
        self.choose_rate(self.meter.mark);
        let text_entry = self.wishes().text_entry;
        if text_entry != self.inbox.feed.text_entry {
            self.event_at(self.meter.mark, Event::TextEntry(text_entry));
        }
    }

    #[inline]
    fn choose_rate(&mut self, now: RealInstant) {
        let cx = &self.world.cx;
        let wanted = Wanted {
            frame_rate: cx.frame_rate,
            tick_rate: cx.tick_rate(),
            throttled: self.policy == Inactive::Throttle,
            low_latency: cx.low_latency,
        };
        self.pacer.choose(wanted, now);
        self.meter.report.below_minimum = self.pacer.is_below_minimum();
    }

    fn note_vblank(&mut self) {
        self.meter.report.vblanks += 1;
        self.meter.report.refresh = self.pacer.measured_refresh();
    }

    fn arrive(&mut self, at: RealInstant, arrival: Arrival) {
        if !self.door.is_replaying() {
            self.inbox.push(at, arrival);
        }
    }

    /// When the time limit runs out.
    #[inline]
    fn end(&self) -> Option<RealInstant> {
        let left = self.settings.time_limit?.saturating_sub(self.meter.report.elapsed);
        Some(self.meter.frame_start + left)
    }
}
