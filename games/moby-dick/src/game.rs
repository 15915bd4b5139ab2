//! Ties the rules to the loop: who steers, when a voyage begins, and what follows its end.

use std::time::Duration;

use tickwell::{
    Context, Event, Failure, FrameContext, Game, Inactive, Input, Key, Periodic, Report, Schedule,
    Sender, Settings, TaskId, Tick,
};

use crate::checksum::Checksum;
use crate::helm::{Helm, pressed_heading};
use crate::navigator::Navigator;
use crate::rules::{Cloud, Course, Outcome, Voyage};
use crate::wind::{Weather, Wind};

/// For this long after a voyage, arrows are taken for the last of the chase and start nothing.
const LAST_OF_THE_CHASE: Duration = Duration::from_secs(1);

/// The game: a title screen, and then one voyage after another.
pub struct MobyDick {
    captain: Captain,
    voyage: Option<Voyage>,
    wind: Wind,
    wind_timer: Option<TaskId>,
    /// Whether the window has lost focus or been hidden in this frame.
    just_left: bool,
    logbook: Logbook,
    announce: Box<dyn FnMut(Outcome)>,
}

enum Captain {
    Player(Helm),
    Autopilot { pilot: Box<Navigator>, sails_again: bool },
}

/// The finished voyages of this run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Logbook {
    /// How many have ended.
    pub voyages: u32,
    /// How many were won.
    pub wins: u32,
    /// The time of the quickest win.
    pub best: Option<Duration>,
}

impl Logbook {
    fn enter(&mut self, outcome: Outcome) {
        self.voyages += 1;
        if outcome.won {
            self.wins += 1;
            self.best = Some(self.best.map_or(outcome.time, |best| best.min(outcome.time)));
        }
    }
}

impl MobyDick {
    /// The loop that the game wants: one that pauses without focus.
    pub fn settings() -> Settings {
        Settings::new().unfocused(Inactive::Pause)
    }

    /// A game for a player, at its title screen.
    pub fn for_player() -> Self {
        Self::under(Captain::Player(Helm::default()))
    }

    /// A game that sails one voyage by itself, and then ends the loop.
    pub fn one_voyage_on_autopilot() -> Self {
        Self::under(Captain::Autopilot { pilot: Box::default(), sails_again: false })
    }

    /// A game that sails by itself for as long as the loop runs.
    pub fn endless_autopilot() -> Self {
        Self::under(Captain::Autopilot { pilot: Box::default(), sails_again: true })
    }

    /// Begins in the middle of this voyage.
    #[must_use]
    pub fn starting_with(self, voyage: Voyage) -> Self {
        Self { voyage: Some(voyage), ..self }
    }

    /// Calls `announce` as each voyage ends.
    #[must_use]
    pub fn on_outcome(self, announce: impl FnMut(Outcome) + 'static) -> Self {
        Self { announce: Box::new(announce), ..self }
    }

    /// Moves the cloud on a thread of its own, which reaches the loop by the host's `sender`.
    #[must_use]
    pub fn with_cloud_thread(mut self, sender: Sender) -> Self {
        self.wind.sender = Some(sender);
        self
    }

    /// The cloud's thread, while there is one.
    pub fn cloud_thread(&self) -> Option<&Periodic> {
        self.wind.thread()
    }

    /// The voyage under way or just ended. There is none at the title screen.
    pub fn voyage(&self) -> Option<&Voyage> {
        self.voyage.as_ref()
    }

    /// The finished voyages.
    pub fn logbook(&self) -> Logbook {
        self.logbook
    }

    fn under(captain: Captain) -> Self {
        let (logbook, announce) = (Logbook::default(), Box::new(|_| {}));
        Self {
            captain,
            voyage: None,
            wind: Wind::default(),
            wind_timer: None,
            just_left: false,
            logbook,
            announce,
        }
    }

    fn is_at_sea(&self) -> bool {
        self.voyage().is_some_and(|voyage| voyage.outcome().is_none())
    }

    fn wants_to_sail(&self, tick: &Tick<Self>) -> bool {
        let ended = self.voyage().and_then(Voyage::ended);
        let arrows_count = ended.is_none_or(|ended| tick.now() - ended >= LAST_OF_THE_CHASE);
        match self.captain {
            Captain::Player(_) => asks_to_sail(tick.input(), arrows_count),
            Captain::Autopilot { .. } => true,
        }
    }

    fn set_sail(&mut self, cx: &mut Context<Self>) {
        self.voyage = Some(Voyage::new(cx.now(), cx.random()));
        if let Captain::Player(helm) = &mut self.captain {
            *helm = Helm::default();
        }
        self.start_cloud(cx);
    }

    fn start_cloud(&mut self, cx: &mut Context<Self>) {
        let Some(voyage) = &self.voyage else { return };
        let course = Course::new(voyage.cloud().track().cell, cx.random().next_u64());
        self.wind.set_course(self.logbook.voyages, course);
        let schedule = Schedule::every(Cloud::STEP).expect("the step is not zero").named("wind");
        self.wind_timer = Some(cx.schedule(schedule, |game, tick, _| game.wind.stand_in(tick)));
    }

    fn take_weather(&mut self, tick: &mut Tick<Self>) {
        while let Some(weather) = tick.receive() {
            match (weather, &mut self.voyage) {
                (Weather::ThreadStarted, _) => self.wind.is_threaded = true,
                (Weather::Drift { voyage, to }, Some(at_sea)) if voyage == self.logbook.voyages => {
                    at_sea.drift_cloud(to, tick.now());
                }
                (Weather::Drift { .. }, _) => {}
            }
        }
    }

    fn navigator(&mut self) -> Option<&mut Navigator> {
        match &mut self.captain {
            Captain::Player(_) => None,
            Captain::Autopilot { pilot, .. } => Some(pilot),
        }
    }

    /// Plays one tick of the voyage, and returns the outcome if that was its last.
    fn sail(&mut self, tick: &mut Tick<Self>) -> Option<Outcome> {
        let (voyage, input, now) = (self.voyage.as_mut()?, tick.input(), tick.now());
        match &mut self.captain {
            Captain::Player(helm) => {
                helm.listen(input, now - tick.delta());
                voyage.tick(now, tick.random(), |_| helm.steer(input, now));
            }
            Captain::Autopilot { pilot, .. } => {
                pilot.listen(self.logbook.voyages, tick);
                voyage.tick(now, tick.random(), |lookout| pilot.steer(lookout));
                pilot.plan(self.logbook.voyages, voyage.lookout(), tick, Self::navigator);
            }
        }
        voyage.outcome()
    }

    fn make_port(&mut self, outcome: Outcome, cx: &mut Context<Self>) {
        if let Some(timer) = self.wind_timer.take() {
            cx.cancel(timer);
        }
        if let Some(navigator) = self.navigator() {
            navigator.stand_down(cx);
        }
        self.logbook.enter(outcome);
        (self.announce)(outcome);
        if matches!(self.captain, Captain::Autopilot { sails_again: false, .. }) {
            cx.exit();
        }
    }
}

/// Only fresh presses count, so a key that is still held from the chase starts nothing.
fn asks_to_sail(input: &Input, arrows_count: bool) -> bool {
    let steered = input.events().iter().any(|timed| pressed_heading(&timed.event).is_some());
    (steered && arrows_count)
        || [Key::Space, Key::Enter, Key::NumpadEnter].into_iter().any(|key| input.pressed(key))
}

impl Game for MobyDick {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        if !cx.is_replaying() {
            self.wind.start_thread()?;
        }
        // A timer and not part of the tick, so that the cloud has an account of its own.
        let each_tick = Schedule::every(cx.tick_rate().period())?.named("cloud");
        cx.schedule(each_tick, |game, tick, _| game.take_weather(tick));
        if self.is_at_sea() {
            self.start_cloud(cx);
        }
        Ok(())
    }

    /// Esc is taken here and not in a tick, since no ticks run while the game is paused.
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        self.just_left |= matches!(event, Event::Focused(false) | Event::Visible(false));
        let quits = *event == Event::press(Key::Escape);
        if quits {
            cx.exit();
        }
        quits
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if !self.is_at_sea() {
            if !self.wants_to_sail(tick) {
                return;
            }
            self.set_sail(tick);
        }
        if let Some(outcome) = self.sail(tick) {
            self.make_port(outcome, tick);
        }
    }

    /// The frame in which the player leaves may be the last before a rest, and still have a delta.
    /// So it pauses the thread, and if the policy lets the game go on, the next frame undoes that.
    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        let just_left = std::mem::take(&mut self.just_left);
        let stands_still = just_left || frame.is_paused() || frame.delta().is_zero();
        self.wind.set_paused(stands_still || !self.is_at_sea());
    }

    fn exit(&mut self, _: &mut Context<Self>, _: &Report) -> Result<(), Failure> {
        self.wind.stop()
    }

    fn checksum(&self) -> Option<u64> {
        let mut sum = Checksum::new();
        sum.add(self.logbook.voyages.into());
        sum.add(self.logbook.wins.into());
        if let Some(voyage) = &self.voyage {
            voyage.add_to(&mut sum);
        }
        Some(sum.finish())
    }
}
