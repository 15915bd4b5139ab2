//! Tells the loop about the display that its window is on: the rate, and the vblanks.

use std::sync::Arc;
use std::time::Duration;

use tickwell_core::host::Loop;
use tickwell_core::{Game, Rate};
use winit::window::Window;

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
    /// What winit says, which on Windows is whole hertz.
    claimed: Option<Rate>,
    /// What the source of vblanks says.
    exact: Option<Rate>,
}

impl Monitor {
    pub fn new(window: Arc<Window>) -> Self {
        Self { vblanks: vblank::open(&window), window, claimed: None, exact: None }
    }

    /// Looks which display the window is on now.
    pub fn find<G: Game>(&mut self, game: &mut Loop<G>) {
        let claimed = claimed_rate(&self.window);
        if std::mem::replace(&mut self.claimed, claimed) != claimed {
            self.exact = None;
        }
        game.set_display(self.exact.or(claimed));
    }

    /// The time between two refreshes, taken for that of 60 Hz if the display does not say.
    pub fn period(&self) -> Duration {
        self.exact.or(self.claimed).unwrap_or(Rate::hz(60)).period()
    }

    /// Asks to hear when the coming picture is shown.
    pub fn before_present(&mut self) {
        self.window.pre_present_notify();
        self.vblanks.iter_mut().for_each(|vblanks| vblanks.before_present());
    }

    /// Passes on the latest vblank, after a frame whose present did not wait for one.
    pub fn pass_on_vblank<G: Game>(&mut self, game: &mut Loop<G>) {
        let now = game.now();
        let Some(vblank) = self.vblanks.as_mut().and_then(|vblanks| vblanks.latest()) else {
            return;
        };
        let differs = |rate: Option<Rate>, by: f64| {
            rate.zip(vblank.rate).is_some_and(|(ours, its)| (ours.as_hz() - its.as_hz()).abs() > by)
        };
        if (now - vblank.at).max(vblank.at - now) > FRESH {
            return;
        }
        if differs(self.claimed, 1.0) {
            // Either the window has moved unannounced, or these are another monitor's vblanks.
            return self.find(game);
        }
        if vblank.rate.is_some() && (self.exact.is_none() || differs(self.exact, 1.0)) {
            self.exact = vblank.rate;
            game.set_display(self.exact);
        }
        game.vblank(vblank.at, vblank.count);
    }
}
