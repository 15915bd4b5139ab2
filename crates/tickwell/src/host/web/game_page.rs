//! A page with a game in it: its events, its frames, its size, and whether it can be seen.
//!
//! To the loop, the wait for an animation frame is a present that blocks. So it measures the display
//! by those, and leaves the pace to them. A timer starts only the frames that fall between two.

use std::time::Duration;

use tickwell_core::host::Wake;
use tickwell_core::{Draw, Failure, Game, Viewport};

use super::alarms::Alarms;
use super::devices::Devices;
use super::gamepads::Gamepads;
use super::js;
use super::listeners::Listeners;
use super::page::Page;
use super::signals::{Signal, Signals};
use super::wake_lock::WakeLock;
use crate::host::screen_saver::ScreenSaver;
use crate::host::{Next, Presenter, Runner, Setup, WindowPolicy};
use crate::{Error, Renderer, Result, os};

/// How early a frame may start and still count, for the loop, as the one that was planned.
const EARLY: Duration = Duration::from_micros(1400);
/// Animation frames are asked for while the next frame is this near: four refreshes at 60 Hz.
const NEAR: Duration = Duration::from_millis(70);

pub(super) struct GamePage<G, R> {
    runner: Runner<G>,
    presenter: Presenter<R>,
    page: Page,
    signals: Signals,
    listeners: Listeners,
    alarms: Alarms,
    devices: Devices,
    gamepads: Gamepads,
    policy: WindowPolicy,
    has_focus: bool,
    screen_saver: ScreenSaver,
    wake_lock: Option<WakeLock>,
    /// Whether a picture has been drawn since the last animation frame began.
    is_presenting: bool,
}

impl<G: Game + Draw<R::Target>, R: Renderer> GamePage<G, R> {
    /// Runs the game to its end.
    pub async fn play(page: Page, renderer: R, game: G, setup: Setup) -> Result<()> {
        let signals = Signals::default();
        let refused = |thrown| Error::Window(js::failure(thrown));
        let mut open = Self {
            listeners: Listeners::new(&page, &signals).map_err(refused)?,
            alarms: Alarms::new(page.window.clone(), &signals).map_err(refused)?,
            runner: Runner::start(game, setup, signals.wake_for_senders().await)?,
            presenter: Presenter::new(renderer).told_when_to_draw(true),
            gamepads: Gamepads::new(page.window.clone(), &signals),
            page,
            signals,
            devices: Devices::default(),
            policy: WindowPolicy::new(),
            has_focus: false,
            screen_saver: ScreenSaver::default(),
            wake_lock: None,
            is_presenting: false,
        };
        open.runner.game.set_display(None);
        open.page.focus_if_free();
        let ran = open.run().await;
        ran.and(open.runner.finish().map(drop))
    }

    async fn run(&mut self) -> Result<()> {
        self.read_page_state()?;
        while self.plan() {
            let signal = self.signals.next().await;
            self.alarms.note(&signal);
            match signal {
                Signal::Refresh(vblank) => self.refresh(vblank)?,
                Signal::Timer if !self.is_presenting => self.frame_if_due()?,
                Signal::Soon if !self.policy.may_draw() => self.frame_if_due()?,
                Signal::Timer | Signal::Soon => {}
                Signal::Changed => self.read_page_state()?,
                Signal::Gamepads => self.read_gamepads(),
                Signal::Fullscreen => {
                    self.runner.game.event(self.devices.capture.answer(&self.page))
                }
                // A page that is kept for the Back button may be discarded without another event, so
                // this is the last chance for the exit hook.
                Signal::Leaving => {
                    self.page.reload_if_shown_again();
                    break;
                }
                Signal::Input(kind, event) => {
                    // The page may get to hear of an event well after it happened.
                    let at = os::page_instant(event.time_stamp());
                    let emit = &mut |event| self.runner.game.event_at(at, event);
                    let locate = |place| self.presenter.renderer().locate(place);
                    self.devices.input(kind, &event, &self.page, locate, emit);
                }
            }
        }
        Ok(())
    }

    /// Does some spare-time work and asks to be called back, unless the game has ended.
    fn plan(&mut self) -> bool {
        if self.runner.poll() == Next::Poll {
            self.alarms.soon();
        }
        self.keep_screen_on();
        let now = self.runner.now();
        match self.runner.game.next_frame() {
            Wake::Never => return false,
            // A hidden page gets no animation frames.
            Wake::At(deadline) if !self.policy.may_draw() && deadline <= now => self.alarms.soon(),
            Wake::At(deadline) if !self.policy.may_draw() => self.alarms.at(deadline, now, true),
            _ if self.is_presenting => self.alarms.at_refresh(),
            Wake::At(deadline) => {
                if deadline - now < NEAR {
                    self.alarms.at_refresh();
                }
                if deadline > now {
                    self.alarms.at(deadline, now, false);
                }
            }
            Wake::OnArrival => {}
        }
        true
    }

    fn keep_screen_on(&mut self) {
        let in_front = self.has_focus && self.policy.is_visible();
        match self.screen_saver.update(&self.runner.game, in_front) {
            Some(true) if self.wake_lock.is_none() => {
                self.wake_lock = Some(WakeLock::request(&self.page));
            }
            Some(false) => self.wake_lock = None,
            _ => {}
        }
    }

    fn refresh(&mut self, vblank: f64) -> Result<()> {
        if std::mem::take(&mut self.is_presenting) {
            // The callback comes an uneven time after its vblank, which would blur the measurement.
            self.runner.game.presented(os::page_instant(vblank));
        }
        self.frame_if_due()
    }

    fn frame_if_due(&mut self) -> Result<()> {
        let soon = self.runner.now() + EARLY;
        if !matches!(self.runner.game.next_frame(), Wake::At(deadline) if deadline <= soon) {
            return Ok(());
        }
        self.alarms.cancel();
        if self.gamepads.any_connected() {
            self.read_gamepads();
        }
        self.devices.keyboard.has_debug_keys |= self.runner.game.shows_overlay();
        self.is_presenting = self.policy.may_draw();
        if self.is_presenting {
            self.presenter.frame(&mut self.runner.game).map_err(Error::Renderer)?;
        } else {
            self.runner.game.frame(|_, _| {});
        }
        let wishes = self.runner.game.wishes();
        self.devices.capture.grant(wishes, &self.page, &self.signals);
        wishes.rumbles.iter().for_each(|&(pad, rumble)| self.gamepads.rumble(pad, rumble));
        if let Some(text) = &wishes.copied_text {
            self.devices.clipboard.copy(text, &self.page);
        }
        if let Some(viewport) = self.policy.viewport() {
            let locate = |place| self.presenter.renderer().locate(place);
            self.devices.typing.grant(wishes, &self.page, viewport, locate);
        }
        Ok(())
    }

    fn read_gamepads(&mut self) {
        let game = &mut self.runner.game;
        self.gamepads
            .poll(game.now(), self.policy.is_visible(), &mut |at, event| game.event_at(at, event));
    }

    /// Asks the page for its size, focus and visibility, and passes on what has changed.
    fn read_page_state(&mut self) -> Result<()> {
        let viewport = self.page.surface.viewport();
        let has_focus = self.page.has_focus();
        self.has_focus = has_focus;
        self.devices.capture.review_lock(&self.page);
        if !has_focus {
            self.devices.keyboard.lose_focus();
            self.devices.clipboard.lose_focus();
        }
        let mut emit = |event| self.runner.game.event(event);
        self.policy.set_focused(has_focus, &mut emit);
        self.policy.set_occluded(self.page.document.hidden(), &mut emit);
        let is_resized = self.policy.resize(viewport, &mut emit);
        self.read_gamepads();
        self.is_presenting &= self.policy.may_draw();
        if is_resized { self.resize(viewport).map_err(Error::Renderer) } else { Ok(()) }
    }

    /// A new size wipes the canvas, so the last picture is drawn again before the browser paints.
    fn resize(&mut self, viewport: Viewport) -> Result<(), Failure> {
        self.listeners.watch_scale(&self.page, &self.signals);
        self.page.surface.fit();
        self.presenter.renderer_mut().resize(viewport)?;
        let locate = |place| self.presenter.renderer().locate(place);
        if let Some(event) = self.devices.relocate(&self.page, locate) {
            self.runner.game.event(event);
        }
        if self.policy.may_draw() && self.runner.game.report().frames > 0 {
            self.presenter.redraw(&mut self.runner.game)?;
        }
        Ok(())
    }
}
