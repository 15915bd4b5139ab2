//! The loop as a host drives it: give it what arrives, run a frame, ask when to run the next.

mod feeding;
mod planning;
mod spare_time;

use alloc::boxed::Box;
use core::cell::RefCell;
use core::time::Duration;

pub use self::planning::Wake;
use super::frame::Requests;
use super::frame_tasks::{Budget, Spent};
use super::inbox::Inbox;
use super::world::World;
use super::{Context, Failure, Frame, Game, Settings, Wishes};
use crate::pace::{Follower, FrameRate, Inactive, Pacer, Start};
use crate::replay::{Arrival, Command, Door, Header, Journal};
use crate::stats::{AccountId, Estimate, FrameReport, Meter, Report};
use crate::tasks::{LoadGauge, Threads};
use crate::time::{Clock, RealInstant, nanos};

/// Optional tasks leave a 24th of the frame free, but no more than this, for the host's own work
/// and for the moments in which the system takes the processor.
const HEADROOM: Duration = Duration::from_millis(1);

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
    /// When the latest frame had to be done.
    due: Option<RealInstant>,
    /// Whether a job may have one slice even if there is no spare time.
    owes_slice: bool,
    draw_cost: Estimate,
    gauge: LoadGauge,
    threads: Option<Box<dyn Threads>>,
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
            due: None,
            owes_slice: false,
            draw_cost: Estimate::default(),
            gauge: LoadGauge::default(),
            threads: None,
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

    /// Runs one frame: time, ticks, the frame hook, tasks, and then `draw`.
    pub fn frame(&mut self, draw: impl FnOnce(&G, &Frame)) -> FrameReport {
        let after_good_frame = !self.pacer.overran();
        let (gap, start) = self.begin_frame();
        self.world.advance(&self.door.record);
        let limit = self.settings.catch_up_limit.max(self.pacer.period());
        let ticks = self.world.run_ticks(&mut self.door, &mut self.meter, limit);
        let optional = self.run_tasks();
        self.resting = self.may_rest();
        self.redraw(draw);
        self.draw_cost.add_nanos(nanos(self.meter.charge(AccountId::DRAW)) as f32);

        let required = self.meter.spent().saturating_sub(optional.taken);
        self.gauge.add(required + optional.asked, self.pacer.period());
        let overran = self.pacer.end(self.meter.mark, required) && !self.resting;
        let report = FrameReport {
            gap,
            lateness: start.lateness,
            cost: self.meter.spent(),
            ticks,
            dropped: self.world.time.dropped,
            overrun: if overran { self.meter.blame() } else { None },
            woke_late: start.late && after_good_frame,
        };
        self.meter.report.input_overflows += core::mem::take(&mut self.world.overflows);
        self.meter.report.add(report);
        self.tend_jobs();
        self.plan_next_frame();
        if optional.any_skipped && self.resting && !self.world.cx.clock.suspended {
            // The rest may be long, so one more frame runs the tasks that this one left out.
            self.alarm = Some(self.meter.mark);
        }
        report
    }

    /// Runs all that comes between the ticks and drawing, and keeps room for the drawing.
    #[inline]
    fn run_tasks(&mut self) -> Spent {
        self.due = self.pacer.due();
        let budget = || {
            let drawing = self.draw_cost.mean_nanos() + self.draw_cost.spread_nanos();
            let kept =
                Duration::from_nanos(drawing as u64) + HEADROOM.min(self.pacer.period() / 24);
            // After a rest there may be no next frame for a skipped task to run in.
            let until = self.due.filter(|_| !self.resting).map(|due| due - kept);
            Budget { until, time: self.pacer.time(), period: self.pacer.period() }
        };
        self.world.run_frame(budget, &mut self.door, &mut self.meter)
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

    /// Runs the game's exit hook, cancels its jobs, and ends the loop.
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
        if !self.door.is_replaying() {
            if self.gauge.load != self.world.cx.load {
                self.inbox.push(now, Arrival::Load(self.gauge.load));
            }
            let jobs = &mut self.world.cx.scheduler.jobs;
            if !jobs.is_empty() {
                jobs.collect(|arrival| self.inbox.push(now, arrival));
            }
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
}
