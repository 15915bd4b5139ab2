//! Feeds a loop from a winit window that someone else owns.

use std::sync::Arc;

use tickwell_core::host::Loop;
use tickwell_core::{Event, Frame, Game};
use winit::event::{DeviceEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::Window;

use super::display_rate::DisplayRate;
use super::monitor::claimed_rate;
use super::winit_window::{WinitWindow, pass_on};
use crate::host::{Next, Runner, WindowPolicy};
use crate::os::desktop;

/// Passes a winit window's events on to a [`Loop`], in an application that has its own event loop.
///
/// It irons out the same quirks of keys, text, the mouse and touch as [`Window`](crate::Window)
/// does, tells the loop of size, focus, visibility and the display's rate, and grants the game's
/// wishes for the mouse, text entry and the clipboard. It keeps the screen on in play. Drawing and
/// fullscreen stay yours.
///
/// Call the methods of the same names from your `ApplicationHandler`.
pub struct Adapter {
    window: WinitWindow,
    display: DisplayRate,
}

impl Adapter {
    /// Tells `game` how the window is now: its size, its display and the keyboard's layout.
    pub fn new<G: Game>(
        event_loop: &ActiveEventLoop,
        window: Arc<Window>,
        game: &mut Loop<G>,
    ) -> Self {
        let size = window.inner_size();
        let has_focus = window.has_focus();
        let mut window = WinitWindow::new(window, desktop::quirks(event_loop), WindowPolicy::new());
        window.devices.share_input_method();
        let mut this = Self { window, display: DisplayRate::default() };
        this.window_event(&WindowEvent::Resized(size), game);
        // An earlier window may have left the game hidden.
        game.event(Event::Visible(this.window.policy.is_visible()));
        if has_focus {
            this.window_event(&WindowEvent::Focused(true), game);
        } else {
            this.window.devices.read_layout(&mut |event| game.event(event));
        }
        this
    }

    /// Passes on an event of this window. You may leave out presses, text and the wheel that your
    /// own interface has taken. Pass on all the rest, or keys will stick.
    pub fn window_event<G: Game>(&mut self, event: &WindowEvent, game: &mut Loop<G>) {
        let now = game.now();
        let made_at = self.window.devices.made_at(event, now);
        let resized =
            self.window.event(event, now, &|place| place, &mut |it| pass_on(game, made_at, it));
        if resized.is_some() || matches!(event, WindowEvent::Moved(_) | WindowEvent::Occluded(_)) {
            self.display.mark_stale();
            self.update_display(game);
        }
    }

    fn update_display<G: Game>(&mut self, game: &mut Loop<G>) {
        if self.display.update(game.now(), || claimed_rate(&self.window.system.window)) {
            game.set_display(self.display.rate());
        }
    }

    /// Passes on a device's event. These carry raw mouse motion, and keep X11's wheel from counting
    /// twice.
    pub fn device_event<G: Game>(&mut self, event: &DeviceEvent, game: &mut Loop<G>) {
        self.window.devices.device_event(event, &mut |event| game.event(event));
    }

    /// Runs a frame if one is due, in which `draw` is called, and tells winit how long to wait. When
    /// the game has ended it ends the event loop: call [`Runner::finish`] then.
    pub fn about_to_wait<G: Game>(
        &mut self,
        event_loop: &ActiveEventLoop,
        runner: &mut Runner<G>,
        draw: impl FnOnce(&G, &Frame),
    ) {
        self.flush(&mut runner.game);
        event_loop.set_control_flow(ControlFlow::Poll);
        match runner.poll() {
            Next::Frame(deadline) => {
                runner.approach(deadline);
                runner.game.frame(draw);
            }
            Next::Poll => {}
            Next::WaitUntil(moment) => {
                event_loop.set_control_flow(ControlFlow::wait_duration(moment - runner.now()));
            }
            Next::Wait => event_loop.set_control_flow(ControlFlow::Wait),
            Next::Exit => event_loop.exit(),
        }
    }

    /// Ends a batch of events, and does what the game has asked of the mouse and of text entry.
    fn flush<G: Game>(&mut self, game: &mut Loop<G>) {
        self.update_display(game);
        let WinitWindow { policy, system, devices, .. } = &mut self.window;
        devices.flush(|place| place, &mut |event| game.event(event));
        devices.grant(game, |place| place, Loop::event);
        devices.keep_screen_on(game, policy.is_visible() && devices.has_focus());
        policy.check_minimised(game.now(), system, |event| game.event(event));
    }
}
