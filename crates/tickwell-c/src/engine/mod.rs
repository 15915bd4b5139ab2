//! Runs Tickwell's loop as a coroutine, which pauses whenever the program has something to do.

mod link;

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use corosensei::Coroutine;
use corosensei::stack::DefaultStack;
use tickwell::host::{Envelope, Next, Parker, Runner, Setup, Wake};
use tickwell::{Actions, CrashRecording, Event, Frame, Host, RealInstant, Vec2};

pub use self::link::{Arrival, Link, Pause, Progress};
use crate::buttons::Action;
use crate::crash::CrashWatch;
use crate::error::{Error, Result, report};
use crate::game::CGame;
use crate::memory::Patch;
use crate::plan::{Options, Plan};
use crate::program::Program;
use crate::request::{Request, TypedPatches};
use crate::view::InputView;

/// Only the pages that are used take memory.
const STACK_BYTES: usize = 8 << 20;
/// Outside Linux a host's wait is less exact than ours, so it ends this much sooner.
const HOST_MARGIN: Duration =
    Duration::from_micros(if cfg!(target_os = "linux") { 0 } else { 1500 });
/// Ctrl-C and the end of a save cannot wake a host, so it waits no longer than this.
const LONGEST_HOST_WAIT: Duration = Duration::from_millis(250);
/// Where the host does not wait by itself, a longer wait than this is made in steps, to take its events.
const LONG_WAIT: Duration = Duration::from_millis(50);
const STEP: Duration = Duration::from_millis(16);

pub type Engine = Coroutine<(), Pause, Result<()>>;

pub fn start(plan: Arc<Plan>, link: Rc<Link>) -> Result<Engine> {
    let stack = DefaultStack::new(STACK_BYTES).map_err(Error::of)?;
    Ok(Coroutine::with_stack(stack, move |yielder, ()| link.lend(yielder, || run(plan, &link))))
}

fn run(plan: Arc<Plan>, link: &Rc<Link>) -> Result<()> {
    let options = Arc::clone(&plan.options);
    let parker = Parker::new().map_err(Error::of)?;
    let menu =
        FrameInput { actions: Actions::new(plan.bindings.clone()), pointer: Vec2::default() };
    let game = CGame::new(plan, Rc::<Link>::clone(link));
    let runner = Runner::start(game, setup(&options), parker.waker()).map_err(Error::of)?;
    let watch = (!options.own_signals).then(|| CrashWatch::start(Box::new(runner.on_crash())));
    let mut host = CHost { runner, parker, link, options: &options, menu, has_begun: false };
    while let Some(pass) = host.wait() {
        host.run_frame(pass);
    }
    link.pause(Pause::Over { has_failed: host.runner.game.failure().is_some() });
    drop(watch);
    host.runner.finish().map(drop).map_err(Error::of)
}

fn setup(options: &Options) -> Setup {
    let crashes =
        CrashRecording::in_folder(&options.crash_folder).without_text_in::<TypedPatches>();
    let setup = (Setup::default().settings(options.settings.clone()))
        .options(&options.arguments.options)
        .crash_recording(crashes);
    let setup = options.save_folder.iter().fold(setup, Host::save_folder);
    if options.own_signals { setup.leave_signals() } else { setup }
}

/// One pass of the program's outer loop.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Frame,
    /// The loop is at rest, but the program may have events of its own to look at.
    Redraw,
}

/// What is needed to read a frame's input.
struct FrameInput {
    actions: Actions<Action>,
    pointer: Vec2,
}

struct CHost<'a> {
    runner: Runner<CGame>,
    parker: Parker,
    link: &'a Link,
    options: &'a Options,
    menu: FrameInput,
    /// Whether an unwatched replay has had its first pass, which need not play a frame.
    has_begun: bool,
}

impl CHost<'_> {
    /// Waits for the next pass, unless the game has ended.
    fn wait(&mut self) -> Option<Pass> {
        loop {
            self.feed();
            if self.link.is_ending.get() {
                return None;
            }
            let span = match self.runner.poll() {
                Next::Exit => return None,
                Next::Frame(deadline) => {
                    // A headless replay has no events, and runs at full speed.
                    if !self.is_unwatched_replay() {
                        self.poll_host(Duration::ZERO);
                        self.feed();
                    }
                    self.runner.approach(deadline);
                    return Some(Pass::Frame);
                }
                Next::Poll => continue,
                Next::WaitUntil(moment) => moment - self.runner.now(),
                Next::Wait => Duration::MAX,
            };
            let is_resting =
                span > LONG_WAIT && (span == Duration::MAX || self.runner.game.is_paused());
            if is_resting && !self.link.requests.borrow().is_empty() {
                self.parker.park_timeout(STEP);
                self.poll_host(Duration::ZERO);
                return Some(Pass::Redraw);
            }
            let began = self.runner.now();
            if span > HOST_MARGIN && self.poll_host((span - HOST_MARGIN).min(LONGEST_HOST_WAIT)) {
                continue;
            }
            if span <= LONG_WAIT {
                self.parker.park_timeout(span.saturating_sub(self.runner.now() - began));
            } else if self.link.arrivals.borrow().is_empty() {
                self.parker.park_timeout(STEP);
                if is_resting {
                    return Some(Pass::Redraw);
                }
                self.poll_host(Duration::ZERO);
            }
        }
    }

    /// Says whether the host has waited.
    fn poll_host(&self, span: Duration) -> bool {
        self.link.pause(Pause::Poll(span));
        self.link.has_host_waited.take()
    }

    fn run_frame(&mut self, pass: Pass) {
        let is_shown = !self.is_unwatched_replay();
        // All the frames of an unwatched replay run within the program's first.
        if is_shown || !std::mem::replace(&mut self.has_begun, true) {
            self.link.pause(Pause::Due);
        }
        if self.link.is_ending.get() {
            return;
        }
        if !self.link.is_quitting.get() {
            // The program has gone on after the last prediction, whose tick may never come.
            self.link.held_saves.borrow_mut().take();
        }
        let has_news = self.feed() | self.send_requests();
        let Self { runner: Runner { game, .. }, link, menu, .. } = self;
        let is_due = has_news && matches!(game.next_frame(), Wake::At(_));
        let pass = if is_due { Pass::Frame } else { pass };
        let tick_length = game.tick_rate().period();
        let draw = |game: &CGame, frame: &Frame| {
            if is_shown {
                let mut turn = game.picture(frame, menu.read(game, frame, pass));
                turn.view.tick_length = tick_length;
                link.overlay.borrow_mut().draw(frame);
                // The frame's input stays there to be read until the next turn.
                link.turn.replace(turn);
                link.pause(Pause::Turn);
            }
        };
        match pass {
            Pass::Frame => _ = game.frame(draw),
            Pass::Redraw => game.redraw(draw),
        }
        let report = game.report();
        link.progress.set(Progress {
            frames: report.frames,
            late_frames: report.overruns,
            dropped: report.dropped,
            is_replaying: game.playback().is_some(),
            wants_text: game.wishes().text_entry,
        });
        // The picture may have been of look-ahead's prediction. Between frames the program has the real state.
        let mut turn = link.turn.borrow_mut();
        turn.world.clone_from(&game.game().world);
        turn.view.tick = game.tick_number();
        drop(turn);
        link.note_real_tick(game.tick_number());
        link.pause(Pause::FrameEnded);
    }

    fn is_unwatched_replay(&self) -> bool {
        self.options.arguments.options.headless && self.runner.game.playback().is_some()
    }

    /// Passes on all that has arrived, and says whether there was anything.
    fn feed(&mut self) -> bool {
        let game = &mut self.runner.game;
        let mut arrivals = self.link.arrivals.borrow_mut();
        let has_news = !arrivals.is_empty();
        for arrival in arrivals.drain(..) {
            match arrival {
                Arrival::Event(at, event) => {
                    if let Event::Resized(viewport) = event {
                        self.link.overlay.borrow_mut().fit(viewport);
                    }
                    game.event_at(at, event);
                }
                Arrival::Display(rate) => game.set_display(rate),
                Arrival::Command(command) => game.command(command),
                Arrival::Presented(at) => game.presented(at),
            }
        }
        has_news
    }

    /// Sends the program's requests to the game, and says whether there were any.
    fn send_requests(&mut self) -> bool {
        let game = &mut self.runner.game;
        let mut requests = self.link.requests.borrow_mut();
        let is_typing = game.wishes().text_entry;
        let mut may_hold_text = self.link.has_had_text.replace(is_typing) || is_typing;
        // A replay has the recorded requests.
        requests.retain(|_| game.playback().is_none());
        let has_news = !requests.is_empty();
        for request in requests.drain(..) {
            let cuts_text = |patch: &Patch| patch.cuts_text(|bytes| game.mask_typed_text(bytes));
            let envelope = match request {
                Request::Patch(patches) if may_hold_text || patches.iter().any(cuts_text) => {
                    // The game takes these last, so the later patches must go the same way.
                    may_hold_text = true;
                    Envelope::new(&TypedPatches(patches))
                }
                request => Envelope::new(&request),
            };
            // The earliest moment puts it before all of the coming frame's ticks.
            let sent = envelope.and_then(|it| game.message_at(RealInstant::ZERO, it));
            sent.err().into_iter().for_each(report);
        }
        has_news
    }
}

impl FrameInput {
    fn read(&mut self, game: &CGame, frame: &Frame, pass: Pass) -> InputView {
        if pass == Pass::Frame {
            self.actions.bindings.clone_from(&game.actions.bindings);
            self.actions.update(frame.input());
        }
        let mut input = InputView::of(frame.input(), &self.actions, self.pointer);
        self.pointer = input.pointer;
        if pass == Pass::Redraw {
            input.forget_changes();
        }
        input
    }
}
