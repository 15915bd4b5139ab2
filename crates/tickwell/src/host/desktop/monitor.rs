//! Tells the loop about the display that its window is on: the rate, and the vblanks.

use std::sync::Arc;
use std::time::Duration;

use tickwell_core::host::Loop;
use tickwell_core::{Game, Rate};
use winit::window::Window;

use super::display_rate::DisplayRate;
use crate::os::vblank::{self, Vblanks};

/// A vblank further than this from now is stale, or on another machine's clock.
const FRESH: Duration = Duration::from_secs(1);

/// What winit says of the display that a window is on. A rate of none or 0 is ordinary.
pub(super) fn claimed_rate(window: &Window) -> Option<Rate> {
    Rate::new(window.current_monitor()?.refresh_rate_millihertz()?, 1000).ok()
}

pub(super) struct Monitor {
    window: Arc<Window>,
    vblanks: Option<Box<dyn Vblanks>>,
    display: DisplayRate,
}

impl Monitor {
    pub fn new(window: Arc<Window>) -> Self {
        Self { vblanks: vblank::open(&window), window, display: DisplayRate::default() }
    }

    /// Looks which display the window is on, now or after one of the next frames.
    pub fn find<G: Game>(&mut self, game: &mut Loop<G>) {
        self.display.mark_stale();
        self.update_display(game);
    }

    fn update_display<G: Game>(&mut self, game: &mut Loop<G>) {
        if self.display.update(game.now(), || claimed_rate(&self.window)) {
            self.vblanks.iter_mut().for_each(|vblanks| vblanks.follow_window());
            game.set_display(self.display.rate());
        }
    }

    /// The time between two refreshes, taken for that of 60 Hz if the display does not say.
    pub fn period(&self) -> Duration {
        self.display.rate().unwrap_or(Rate::hz(60)).period()
    }

    /// Asks to hear when the coming picture is shown.
    pub fn before_present(&mut self) {
        self.window.pre_present_notify();
        self.vblanks.iter_mut().for_each(|vblanks| vblanks.before_present());
    }

    /// Notes that no frame is planned.
    pub fn rest(&mut self) {
        self.vblanks.iter_mut().for_each(|vblanks| vblanks.rest());
    }

    /// Passes on the latest vblank, and any change of display, after a frame. The vblank is left out if
    /// the renderer gives the loop its own.
    pub fn pass_on_vblank<G: Game>(&mut self, game: &mut Loop<G>, renderer_gives_vblanks: bool) {
        self.update_display(game);
        let now = game.now();
        let Some(vblank) = self.vblanks.as_mut().and_then(|vblanks| vblanks.latest()) else {
            return;
        };
        let rate = self.display.rate();
        let is_fresh = (now - vblank.at).max(vblank.at - now) <= FRESH;
        if !is_fresh || !self.display.accept_vblank(vblank.rate) {
            return;
        }
        if self.display.rate() != rate {
            game.set_display(self.display.rate());
        }
        if renderer_gives_vblanks {
            return;
        }
        game.vblank(vblank.at, vblank.count);
        if let Some(ready) = vblank.picture_ready {
            game.picture_shown(ready, vblank.at);
        }
    }
}
