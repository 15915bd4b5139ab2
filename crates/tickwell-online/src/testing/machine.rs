//! One machine of a match in a test.

use std::time::Duration;

use tickwell::host::{Door, Finished, Journal, Loop, Wake};
use tickwell::{
    Button, Clock, Command, Draw, Event, Failure, Game, ManualClock, RealInstant, Report, Settings,
};

use crate::game::Match;

/// Uncapped frames that cost nothing would never let time pass.
const SHORTEST_FRAME: Duration = Duration::from_millis(1);

/// One machine of an [`OnlineHarness`](crate::OnlineHarness). Input happens at the present moment, and the
/// game sees it once the harness advances.
pub struct Machine<G: Game, A> {
    /// One of these two is there.
    running: Option<Box<Loop<Match<G, A>>>>,
    finished: Option<Finished<Match<G, A>>>,
    journal: Journal,
    clock: ManualClock,
    clock_speed: f64,
    /// The harness's time, when this machine's clock was last set.
    now: Duration,
    /// The harness's time before which it runs no frame.
    not_before: Duration,
}

impl<G: Game, A: Clone + PartialEq + 'static> Machine<G, A> {
    #[track_caller]
    pub(super) fn start(game: Match<G, A>, settings: Settings, first_frame: Duration) -> Self {
        let (clock, journal) = (ManualClock::new(), Journal::new());
        let door = Door::new().record(journal.clone());
        let running = match Loop::start_with(game, clock.clone(), settings, door) {
            Ok(running) => Some(Box::new(running)),
            Err(failure) => panic!("the game failed to start: {failure}"),
        };
        let (now, not_before) = (Duration::ZERO, first_frame);
        Self { running, finished: None, journal, clock, clock_speed: 1.0, now, not_before }
    }

    /// The game after its latest tick, which may be a predicted one. Once the machine has ended, that is
    /// its last confirmed tick.
    #[track_caller]
    pub fn game(&self) -> &G {
        let running = self.running.as_ref().map(|it| it.game());
        let game = running.or(self.finished.as_ref().map(|it| &it.game)).and_then(Match::game);
        game.expect("the game failed to start")
    }

    /// The timing so far, with the count of confirmed ticks and the figures of the network.
    pub fn report(&self) -> &Report {
        match (&self.running, &self.finished) {
            (Some(running), _) => running.report(),
            (_, finished) => &finished.as_ref().expect("a machine runs or has finished").report,
        }
    }

    /// The game's checksum after its last confirmed tick.
    pub fn checksum(&self) -> Option<u64> {
        let running = self.running.as_ref().and_then(|it| it.game().checksum());
        running.or_else(|| self.finished.as_ref()?.checksum)
    }

    /// Whether its match has ended, in any way.
    pub fn has_ended(&self) -> bool {
        self.finished.is_some()
    }

    /// Why it has ended, if that was a failure. It may be an [`OnlineError`](crate::OnlineError).
    pub fn failure(&self) -> Option<&Failure> {
        self.finished.as_ref()?.failure.as_ref()
    }

    /// Its recording of the match, which [`Harness::replay`](tickwell::Harness::replay) plays. It is
    /// complete once the machine has ended.
    pub fn recording(&self) -> Vec<u8> {
        self.journal.to_bytes()
    }

    /// Puts a key or a button down, and keeps it there.
    pub fn press(&mut self, button: impl Into<Button>) {
        self.event(Event::press(button));
    }

    /// Lets a key or a button go.
    pub fn release(&mut self, button: impl Into<Button>) {
        self.event(Event::release(button));
    }

    /// Presses and at once releases.
    pub fn tap(&mut self, button: impl Into<Button>) {
        let button = button.into();
        self.press(button);
        self.release(button);
    }

    /// Passes on any event, as a host would.
    pub fn event(&mut self, event: Event) {
        self.running.iter_mut().for_each(|it| it.event(event.clone()));
    }

    /// Gives its loop an order. With [`Command::Exit`] the machine leaves the match.
    pub fn command(&mut self, command: Command) {
        self.running.iter_mut().for_each(|it| it.command(command));
    }

    /// Draws its latest frame. Corrections are blended only while each frame is drawn.
    pub fn draw<Target: ?Sized>(&mut self, target: &mut Target)
    where
        G: Draw<Target>,
    {
        if let Some(running) = &mut self.running {
            running.redraw(|game, frame| game.draw(target, frame));
        }
    }

    /// Runs nothing for this long, as when the system takes the processor away.
    pub fn stall(&mut self, span: Duration) {
        self.not_before = self.not_before.max(self.now.saturating_add(span));
    }

    /// Makes its clock run fast or slow. With 1.005 it gains half a percent.
    #[track_caller]
    pub fn set_clock_speed(&mut self, factor: f64) {
        assert!((0.01..=100.0).contains(&factor), "a clock's speed must be from 0.01 to 100");
        self.clock_speed = factor;
    }

    /// The harness's time at which its next frame is due.
    pub(super) fn next_frame(&self) -> Option<Duration> {
        let wait = self.deadline()? - self.clock.now();
        Some((self.now + wait.div_f64(self.clock_speed)).max(self.not_before))
    }

    pub(super) fn set_time(&mut self, now: Duration) {
        self.clock.advance((now - self.now).mul_f64(self.clock_speed));
        self.now = now;
    }

    pub(super) fn frame(&mut self) {
        // The two clocks may be a nanosecond apart.
        self.deadline().into_iter().for_each(|it| self.clock.set(it.max(self.clock.now())));
        self.not_before = self.now + SHORTEST_FRAME;
        if let Some(running) = &mut self.running {
            running.frame(|_, _| {});
            running.take_warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        }
        if let Some(ended) = self.running.take_if(|it| it.next_frame() == Wake::Never) {
            self.finished = Some(ended.finish());
        }
    }

    fn deadline(&self) -> Option<RealInstant> {
        if let Wake::At(deadline) = self.running.as_ref()?.next_frame() {
            Some(deadline)
        } else {
            None
        }
    }
}
