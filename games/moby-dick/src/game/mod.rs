//! Ties the rules to the loop: who steers, when a voyage begins, and what follows its end.

#[cfg(not(target_family = "wasm"))]
mod explore;
mod going_back;
mod hunt;
mod menu_actions;
mod menu_input;
mod persistence;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::{
    Bindings, Context, Event, Failure, FrameContext, Game, Group, Inactive, Input, Periodic,
    Report, Rumble, Schedule, Sender, Settings, State, Tick,
};

use self::hunt::Hunt;
use crate::checksum::Checksum;
use crate::cloud_driver::{CloudDriver, PREVIEW_VOYAGE, Weather};
use crate::planner::Planner;
use crate::rules::{Cloud, Course, Outcome, ROWS, Voyage};
use crate::screens::{MenuButton, MenuLayout, Menus, Screen};
use crate::sound::Cue;
use crate::steering::Steering;
use crate::{BestTimes, Priorities, Steer, Storage};

/// For this long after a voyage ends, the player may still be steering, so steering does not start
/// a new voyage.
const END_INPUT_DELAY: Duration = Duration::from_secs(1);
/// The gamepad's rumble when the whale is caught.
const CATCH_RUMBLE: Rumble = Rumble { strong: 0.8, weak: 0.4, length: Duration::from_millis(250) };

/// The game: a title screen, and then one voyage after another.
#[derive(Clone)]
pub struct MobyDick {
    controller: Controller,
    planner: Planner,
    pub(crate) hunt: Hunt,
    /// How often the player has loaded or rewound in this run, and whether in the present voyage.
    returns: u32,
    has_gone_back: bool,
    is_rewinding: bool,
    stats: Stats,
    /// Copies of the game share these two, which are none of its state.
    on_outcome: Rc<RefCell<dyn FnMut(Outcome)>>,
    sound: Rc<RefCell<dyn FnMut(Cue)>>,
    cloud_driver: CloudDriver,
    pub(crate) steering: Steering,

    pub(crate) menus: Menus,
    best_times: BestTimes,
    priorities: Priorities,
    storage: Option<Storage>,
    /// Whether random input plays it, which must neither change priorities nor print.
    is_explored: bool,
}

/// Who steers. It is recorded, so a replay uses the same controller whichever constructor made its
/// game.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Controller {
    Player,
    Autopilot { sails_again: bool },
}

/// Totals over the voyages that have ended in this run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Stats {
    /// How many have ended.
    pub voyages: u32,
    /// How many were won.
    pub wins: u32,
    /// The time of the quickest win.
    pub best: Option<Duration>,
}

impl Stats {
    fn record(&mut self, outcome: Outcome) {
        self.voyages += 1;
        if outcome.won {
            self.wins += 1;
            self.best = Some(self.best.map_or(outcome.time, |best| best.min(outcome.time)));
        }
    }
}

impl MobyDick {
    /// The loop settings for this game, which pause it when it loses focus.
    pub fn settings() -> Settings {
        Settings::new().unfocused(Inactive::Pause)
    }

    /// A game for a player, at its title screen.
    pub fn for_player() -> Self {
        Self::new(Controller::Player)
    }

    /// A game that sails one voyage by itself, and then ends the loop.
    pub fn one_voyage_on_autopilot() -> Self {
        Self::new(Controller::Autopilot { sails_again: false })
    }

    /// A game that sails by itself for as long as the loop runs.
    pub fn endless_autopilot() -> Self {
        Self::new(Controller::Autopilot { sails_again: true })
    }

    /// Begins in the middle of this voyage.
    #[must_use]
    pub fn starting_with(self, voyage: Voyage) -> Self {
        Self { hunt: Hunt { voyage: Some(voyage), ..self.hunt }, ..self }
    }

    /// Calls `on_outcome` as each voyage ends.
    #[must_use]
    pub fn on_outcome(self, on_outcome: impl FnMut(Outcome) + 'static) -> Self {
        Self { on_outcome: Rc::new(RefCell::new(on_outcome)), ..self }
    }

    /// Calls `sound` for each sound effect that is to be played.
    #[must_use]
    pub fn on_cue(self, sound: impl FnMut(Cue) + 'static) -> Self {
        Self { sound: Rc::new(RefCell::new(sound)), ..self }
    }

    /// Moves the cloud on a thread of its own, which reaches the loop by the host's `sender`.
    #[must_use]
    pub fn with_cloud_thread(mut self, sender: Sender) -> Self {
        self.cloud_driver.sender = Some(sender);
        self
    }

    /// Loads the settings, the bindings and the best times from `storage`, and saves them there.
    #[must_use]
    pub fn with_storage(self, storage: Storage) -> Self {
        Self { storage: Some(storage), ..self }
    }

    /// The screen on top.
    pub fn screen(&self) -> Screen {
        self.hunt.screens.top().map_or(Screen::Title, |page| page.screen)
    }

    /// The buttons of the screen on top.
    pub fn buttons(&self) -> Vec<MenuButton> {
        self.menu_layout().buttons(self.screen())
    }

    pub(crate) fn menu_layout(&self) -> MenuLayout {
        MenuLayout {
            whale_is_north: self.voyage().is_some_and(|it| it.whale().cell.row < ROWS / 2),
            has_pending_record: self.menus.pending_record.is_some(),
        }
    }

    /// What steers the ship.
    pub fn bindings(&self) -> &Bindings<Steer> {
        &self.steering.actions.bindings
    }

    /// The quickest wins for which a name was entered.
    pub fn best_times(&self) -> &BestTimes {
        &self.best_times
    }

    /// The priorities in force.
    pub fn priorities(&self) -> Priorities {
        self.priorities
    }

    /// The error messages that are on screen.
    pub fn notices(&self) -> &[String] {
        &self.menus.notices
    }

    /// The cloud's thread, while there is one.
    pub fn cloud_thread(&self) -> Option<&Periodic> {
        self.cloud_driver.thread()
    }

    /// The voyage under way or just ended. There is none at the title screen.
    pub fn voyage(&self) -> Option<&Voyage> {
        self.hunt.voyage.as_ref()
    }

    /// Totals over the voyages that have ended.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    fn new(controller: Controller) -> Self {
        Self {
            controller,
            planner: Planner::default(),
            hunt: Hunt::default(),
            returns: 0,
            has_gone_back: false,
            is_rewinding: false,
            stats: Stats::default(),
            on_outcome: Rc::new(RefCell::new(|_| {})),
            sound: Rc::new(RefCell::new(|_| {})),
            cloud_driver: CloudDriver::default(),
            steering: Steering::default(),

            menus: Menus::default(),
            best_times: BestTimes::default(),
            priorities: Priorities::default(),
            storage: None,
            is_explored: false,
        }
    }

    /// Whether a voyage has only just ended, so that the player may still be steering.
    fn has_just_ended(&self, cx: &Context<Self>) -> bool {
        self.voyage().and_then(Voyage::ended).is_some_and(|end| cx.now() - end < END_INPUT_DELAY)
    }

    fn should_start_voyage(&mut self, tick: &Tick<Self>) -> bool {
        let chosen = self.menus.sail_chosen.take_if(|at| *at < tick.now()).is_some();
        let steered = self.steering.was_pressed(tick.input()) && !self.has_just_ended(tick);
        self.screen().can_start_voyage() && (chosen || steered || self.planner().is_some())
    }

    fn start_voyage(&mut self, cx: &mut Context<Self>) {
        self.hunt.voyage = Some(Voyage::new(cx.now(), cx.random()));
        self.has_gone_back = false;
        cx.clear_history();
        cx.emit(Cue::Bell);
        self.steering.clear();
        self.menus.notices.clear();
        self.enter_play_screen(cx);
    }

    fn enter_play_screen(&mut self, cx: &mut Context<Self>) {
        let Some(cloud) = self.voyage().map(Voyage::cloud) else { return };
        let play = self.hunt.screens.replace(cx, Screen::Play.into());
        self.hunt.voyage_number = self.new_voyage_number();
        self.start_cloud(self.hunt.voyage_number, cloud, play, cx);
    }

    fn new_voyage_number(&self) -> u32 {
        self.stats.voyages + self.returns
    }

    /// Starts moving the cloud. Its timer belongs to a screen's `group`, and so ends with that
    /// screen.
    fn start_cloud(&mut self, voyage: u32, cloud: Cloud, group: Group, cx: &mut Context<Self>) {
        self.hunt.course = Some(Course::new(cloud.motion().cell, cx.random().next_u64()));
        self.cloud_driver.follow(voyage, self.hunt.course.as_ref());
        cx.in_group(group, Self::start_wind);
    }

    fn start_wind(cx: &mut Context<Self>) {
        let schedule = Schedule::every(Cloud::STEP).expect("the step is not zero").named("wind");
        cx.schedule(schedule, |game, tick, _| {
            game.cloud_driver.step_on_timer(game.hunt.course.as_mut(), tick)
        });
    }

    fn receive_weather(&mut self, tick: &mut Tick<Self>) {
        while let Some(weather) = tick.receive() {
            self.cloud_driver.on_message(weather, self.hunt.course.as_mut());
            match (weather, &mut self.hunt.voyage, &mut self.menus.preview) {
                (Weather::Drift { voyage: PREVIEW_VOYAGE, to }, _, Some(preview)) => {
                    preview.cloud.drift(to, tick.now());
                }
                (Weather::Beat { late, missed }, _, Some(preview)) => {
                    preview.record_beat(late, missed)
                }
                (Weather::Drift { voyage, to }, Some(current), _)
                    if voyage == self.hunt.voyage_number =>
                {
                    current.drift_cloud(to, tick.now());
                }
                _ => {}
            }
        }
    }

    fn planner(&mut self) -> Option<&mut Planner> {
        (self.controller != Controller::Player).then_some(&mut self.planner)
    }

    /// Plays one tick of the voyage, and returns the outcome if that was its last.
    fn tick_voyage(&mut self, tick: &mut Tick<Self>) -> Option<Outcome> {
        let voyage = self.hunt.voyage.as_mut()?;
        let input = tick.input();
        let now = tick.now();
        match self.controller {
            Controller::Player => {
                self.steering.read_input(input, now - tick.delta());
                voyage.tick(now, tick.random(), |observation| {
                    self.steering.steer(observation.ship, now)
                });
            }
            Controller::Autopilot { .. } => {
                let planner = &mut self.planner;
                planner.receive_plans(self.stats.voyages, tick);
                voyage.tick(now, tick.random(), |observation| planner.steer(observation));
                planner.plan(self.stats.voyages, voyage.observation(), tick, Self::planner);
            }
        }
        Cue::of(voyage, now).for_each(|cue| tick.emit(cue));
        voyage.outcome()
    }

    fn end_voyage(&mut self, outcome: Outcome, cx: &mut Tick<Self>) {
        self.hunt.screens.replace(cx, Screen::End.into());
        if let Some(planner) = self.planner() {
            planner.reset(cx);
        } else if outcome.won {
            cx.input().pads().iter().for_each(|&pad| cx.rumble(pad, CATCH_RUMBLE));
        }
        // By going back, one could find the whale and then sail straight to him.
        let is_record =
            outcome.won && !self.has_gone_back && self.best_times.place_for(outcome.time).is_some();
        self.menus.pending_record = is_record.then_some(outcome);
        self.stats.record(outcome);
        cx.emit(outcome);
        if matches!(self.controller, Controller::Autopilot { sails_again: false }) {
            cx.exit();
        }
    }
}

impl Game for MobyDick {
    const STATE: State<Self> = State::part(&|game: &mut Self| &mut game.hunt);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.controller = cx.recorded(|| self.controller)?;
        self.cloud_driver.start_thread(self.hunt.course.as_ref(), cx)?;
        // This is a timer and not part of the tick, so that the report lists the cloud's cost
        // separately.
        let each_tick = Schedule::every(cx.tick_rate().period())?.named("cloud");
        cx.schedule(each_tick, |game, tick, _| game.receive_weather(tick));
        cx.declare(Self::start_wind);
        self.hunt.screens.push(cx, Screen::Title.into());
        self.enter_play_screen(cx);
        if self.controller == Controller::Player {
            self.load(cx);
        }
        Ok(())
    }

    /// Menus work here and not in ticks, since no ticks run while the game is paused.
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        self.offer_to_screens(event, cx)
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.save_load_or_rewind(input, cx);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.steering.actions.update(tick.input());
        if self.should_start_voyage(tick) {
            self.start_voyage(tick);
        }
        if self.screen() == Screen::Play
            && let Some(outcome) = self.tick_voyage(tick)
        {
            self.end_voyage(outcome, tick);
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        while let Some(cue) = frame.take_effect() {
            self.sound.borrow_mut()(cue);
        }
        while let Some(outcome) = frame.take_effect() {
            self.on_outcome.borrow_mut()(outcome);
        }
        // A replay runs without the cloud's thread, so it is started here when the player takes
        // over.
        if let Err(error) = self.cloud_driver.start_thread(self.hunt.course.as_ref(), frame) {
            frame.fail(error);
        }
        let has_cloud = self.screen() == Screen::Play || self.menus.preview.is_some();
        self.cloud_driver.set_paused(!(has_cloud && frame.is_running() && !self.is_rewinding));
    }

    fn exit(&mut self, _: &mut Context<Self>, _: &Report) -> Result<(), Failure> {
        self.cloud_driver.stop()
    }

    /// This takes the place of the loop's own, since players have recordings that hold it.
    fn checksum(&self) -> Option<u64> {
        let mut sum = Checksum::new();
        sum.add(self.stats.voyages.into());
        sum.add(self.stats.wins.into());
        if let Some(voyage) = &self.hunt.voyage {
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
