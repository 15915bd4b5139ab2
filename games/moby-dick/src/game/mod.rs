//! Ties the rules to the loop: who steers, when a voyage begins, and what follows its end.

mod menu_actions;
mod menu_input;
mod persistence;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::{
    Bindings, Context, Event, Failure, FrameContext, Game, Group, Inactive, Periodic, Report,
    Rumble, Schedule, Sender, Settings, States, Tick,
};

use crate::checksum::Checksum;
use crate::helm::Helm;
use crate::navigator::Navigator;
use crate::rules::{Cloud, Course, Outcome, ROWS, Voyage};
use crate::screens::{MenuButton, MenuLayout, Menus, Page, Screen};
use crate::sound::Cue;
use crate::wind::{TRIAL, Weather, Wind};
use crate::{BestTimes, Locker, Priorities, Steer};

/// For this long after a voyage, steering is taken for the last of the chase and starts nothing.
const LAST_OF_THE_CHASE: Duration = Duration::from_secs(1);
/// The harpoon strikes.
const CATCH: Rumble = Rumble { strong: 0.8, weak: 0.4, length: Duration::from_millis(250) };

/// The game: a title screen, and then one voyage after another.
pub struct MobyDick {
    captain: Captain,
    navigator: Navigator,
    voyage: Option<Voyage>,
    logbook: Logbook,
    announce: Box<dyn FnMut(Outcome)>,
    sound: Box<dyn FnMut(Cue)>,
    wind: Wind,
    pub(crate) helm: Helm,
    pub(crate) screens: States<Page>,
    pub(crate) menus: Menus,
    best_times: BestTimes,
    priorities: Priorities,
    locker: Option<Locker>,
}

/// Who steers. It is recorded, so a replay has the same one however its game was made.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Captain {
    Player,
    Autopilot { sails_again: bool },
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
        Self::under(Captain::Player)
    }

    /// A game that sails one voyage by itself, and then ends the loop.
    pub fn one_voyage_on_autopilot() -> Self {
        Self::under(Captain::Autopilot { sails_again: false })
    }

    /// A game that sails by itself for as long as the loop runs.
    pub fn endless_autopilot() -> Self {
        Self::under(Captain::Autopilot { sails_again: true })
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

    /// Calls `sound` for all that can be heard.
    #[must_use]
    pub fn on_cue(self, sound: impl FnMut(Cue) + 'static) -> Self {
        Self { sound: Box::new(sound), ..self }
    }

    /// Moves the cloud on a thread of its own, which reaches the loop by the host's `sender`.
    #[must_use]
    pub fn with_cloud_thread(mut self, sender: Sender) -> Self {
        self.wind.sender = Some(sender);
        self
    }

    /// Loads the settings, the bindings and the best times from `locker`, and saves them there.
    #[must_use]
    pub fn with_locker(self, locker: Locker) -> Self {
        Self { locker: Some(locker), ..self }
    }

    /// The screen on top.
    pub fn screen(&self) -> Screen {
        self.screens.top().map_or(Screen::Title, |page| page.screen)
    }

    /// The buttons of the screen on top.
    pub fn buttons(&self) -> Vec<MenuButton> {
        self.menu_layout().buttons(self.screen())
    }

    pub(crate) fn menu_layout(&self) -> MenuLayout {
        MenuLayout {
            whale_is_north: self.voyage().is_some_and(|it| it.whale().cell.row < ROWS / 2),
            has_pending_record: self.menus.unsigned.is_some(),
        }
    }

    /// What steers the ship.
    pub fn bindings(&self) -> &Bindings<Steer> {
        &self.helm.actions.bindings
    }

    /// The quickest wins that were signed.
    pub fn best_times(&self) -> &BestTimes {
        &self.best_times
    }

    /// The priorities in force.
    pub fn priorities(&self) -> Priorities {
        self.priorities
    }

    /// What has gone wrong, as the player is being told.
    pub fn notices(&self) -> &[String] {
        &self.menus.notices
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
        Self {
            captain,
            navigator: Navigator::default(),
            voyage: None,
            logbook: Logbook::default(),
            announce: Box::new(|_| {}),
            sound: Box::new(|_| {}),
            wind: Wind::default(),
            helm: Helm::default(),
            screens: States::default(),
            menus: Menus::default(),
            best_times: BestTimes::default(),
            priorities: Priorities::default(),
            locker: None,
        }
    }

    /// Whether a voyage has only just ended, so that the player may still be steering.
    fn is_last_of_the_chase(&self, cx: &Context<Self>) -> bool {
        self.voyage().and_then(Voyage::ended).is_some_and(|end| cx.now() - end < LAST_OF_THE_CHASE)
    }

    fn wants_to_sail(&mut self, tick: &Tick<Self>) -> bool {
        let chosen = self.menus.sail_chosen.take_if(|at| *at < tick.now()).is_some();
        let steered = self.helm.is_taken(tick.input()) && !self.is_last_of_the_chase(tick);
        self.screen().is_harbour() && (chosen || steered || self.navigator().is_some())
    }

    fn set_sail(&mut self, cx: &mut Context<Self>) {
        self.voyage = Some(Voyage::new(cx.now(), cx.random()));
        (self.sound)(Cue::Bell);
        self.helm.clear();
        self.menus.notices.clear();
        self.put_to_sea(cx);
    }

    fn put_to_sea(&mut self, cx: &mut Context<Self>) {
        let Some(cloud) = self.voyage().map(Voyage::cloud) else { return };
        let play = self.screens.replace(cx, Screen::Play.into());
        self.start_cloud(self.logbook.voyages, cloud, play, cx);
    }

    /// The cloud's timer belongs to a screen's `group`, and so ends with that screen.
    fn start_cloud(&mut self, voyage: u32, cloud: Cloud, group: Group, cx: &mut Context<Self>) {
        self.wind.set_course(voyage, Course::new(cloud.track().cell, cx.random().next_u64()));
        let schedule = Schedule::every(Cloud::STEP).expect("the step is not zero").named("wind");
        cx.schedule(schedule.group(group), |game, tick, _| game.wind.stand_in(tick));
    }

    fn take_weather(&mut self, tick: &mut Tick<Self>) {
        while let Some(weather) = tick.receive() {
            self.wind.follow(weather);
            match (weather, &mut self.voyage, &mut self.menus.trial) {
                (Weather::Drift { voyage: TRIAL, to }, _, Some(trial)) => {
                    trial.cloud.drift(to, tick.now());
                }
                (Weather::Beat { late, missed }, _, Some(trial)) => trial.note(late, missed),
                (Weather::Drift { voyage, to }, Some(at_sea), _)
                    if voyage == self.logbook.voyages =>
                {
                    at_sea.drift_cloud(to, tick.now());
                }
                _ => {}
            }
        }
    }

    fn navigator(&mut self) -> Option<&mut Navigator> {
        (self.captain != Captain::Player).then_some(&mut self.navigator)
    }

    /// Plays one tick of the voyage, and returns the outcome if that was its last.
    fn sail(&mut self, tick: &mut Tick<Self>) -> Option<Outcome> {
        let (voyage, input, now) = (self.voyage.as_mut()?, tick.input(), tick.now());
        match self.captain {
            Captain::Player => {
                self.helm.listen(input, now - tick.delta());
                voyage.tick(now, tick.random(), |lookout| self.helm.steer(lookout.ship, now));
            }
            Captain::Autopilot { .. } => {
                let pilot = &mut self.navigator;
                pilot.listen(self.logbook.voyages, tick);
                voyage.tick(now, tick.random(), |lookout| pilot.steer(lookout));
                pilot.plan(self.logbook.voyages, voyage.lookout(), tick, Self::navigator);
            }
        }
        Cue::of(voyage, now).for_each(&mut self.sound);
        voyage.outcome()
    }

    fn make_port(&mut self, outcome: Outcome, cx: &mut Tick<Self>) {
        self.screens.replace(cx, Screen::End.into());
        if let Some(navigator) = self.navigator() {
            navigator.stand_down(cx);
        } else if outcome.won {
            cx.input().pads().iter().for_each(|&pad| cx.rumble(pad, CATCH));
        }
        let is_record = outcome.won && self.best_times.place_for(outcome.time).is_some();
        self.menus.unsigned = is_record.then_some(outcome);
        self.logbook.enter(outcome);
        (self.announce)(outcome);
        if matches!(self.captain, Captain::Autopilot { sails_again: false }) {
            cx.exit();
        }
    }
}

impl Game for MobyDick {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.captain = cx.recorded(|| self.captain)?;
        self.wind.start_thread(cx)?;
        // A timer and not part of the tick, so that the cloud has an account of its own.
        let each_tick = Schedule::every(cx.tick_rate().period())?.named("cloud");
        cx.schedule(each_tick, |game, tick, _| game.take_weather(tick));
        self.screens.push(cx, Screen::Title.into());
        self.put_to_sea(cx);
        if self.captain == Captain::Player {
            self.load(cx);
        }
        Ok(())
    }

    /// Menus work here and not in ticks, since no ticks run while the game is paused.
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        self.offer_to_screens(event, cx)
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.helm.actions.update(tick.input());
        if self.wants_to_sail(tick) {
            self.set_sail(tick);
        }
        if self.screen() == Screen::Play
            && let Some(outcome) = self.sail(tick)
        {
            self.make_port(outcome, tick);
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        // A replay has no thread, and needs one from the moment that it is taken over.
        if let Err(error) = self.wind.start_thread(frame) {
            frame.fail(error);
        }
        let has_cloud = self.screen() == Screen::Play || self.menus.trial.is_some();
        self.wind.set_paused(!(has_cloud && frame.is_running()));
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

    fn name(&self) -> &str {
        "Moby Dick"
    }

    fn version(&self) -> Option<&str> {
        Some(env!("CARGO_PKG_VERSION"))
    }
}
