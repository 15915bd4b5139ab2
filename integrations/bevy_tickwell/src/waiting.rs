//! Waits for a frame. The long part is left to Bevy's winit loop, which comes after rendering and takes
//! events meanwhile. The last moments are the loop's own waiter's.
//!
//! Windows does not end winit's timed waits while a window is dragged. There Bevy stays in its
//! continuous mode, which goes on through a drag, and only a rest is left to winit.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use tickwell::RealInstant;
use tickwell::host::{Next, Parker, Runner, Wake};

use crate::BevyGame;

/// A frame that is further off than this is a rest, which any event ends.
const REST: Duration = Duration::from_millis(1100);

#[derive(Clone, Copy, PartialEq)]
pub enum Waiting {
    /// There is no winit loop, so the whole wait is made here.
    Here,
    InWinit,
    /// In winit, which is to call at `until`, for the frame at `wake`.
    Resting {
        wake: Wake,
        until: RealInstant,
    },
    /// The app has asked winit for frames only on events, as a tool does, and that stands.
    OnEvents,
}

impl Waiting {
    pub fn of(world: &World, is_headless: bool) -> Self {
        match world.get_resource::<WinitSettings>().filter(|_| !is_headless) {
            None => Self::Here,
            Some(settings) if settings.focused_mode == UpdateMode::Continuous => Self::InWinit,
            Some(_) => Self::OnEvents,
        }
    }

    /// What cuts a wait short, from any thread.
    pub fn waker(world: &World, parker: &Parker) -> impl Fn() + Send + 'static {
        let proxy = world.get_resource::<EventLoopProxyWrapper>().map(|it| (**it).clone());
        let unpark = parker.waker();
        move || {
            unpark();
            proxy.iter().for_each(|proxy| _ = proxy.send_event(WinitUserEvent::WakeUp));
        }
    }

    /// Waits out what is left, and says whether the game goes on. Once winit has called, Bevy renders
    /// in any case, so a rest ends at once.
    pub fn until_frame(self, runner: &mut Runner<BevyGame>, parker: &Parker) -> bool {
        loop {
            match runner.poll() {
                Next::Frame(deadline) => {
                    runner.approach(deadline);
                    return true;
                }
                Next::WaitUntil(moment) if self == Self::Here || !is_rest(runner, moment) => {
                    parker.park_timeout(moment - runner.now());
                }
                Next::Wait if self == Self::Here => parker.park(),
                Next::WaitUntil(_) | Next::Wait => return true,
                Next::Poll => {}
                Next::Exit => return false,
            }
        }
    }

    /// Tells winit when to call again, and says whether the game goes on. Bevy counts the wait from the
    /// start of its last call, which was at `called`.
    pub fn plan(
        &mut self,
        runner: &mut Runner<BevyGame>,
        called: RealInstant,
        world: &mut World,
    ) -> bool {
        let (until, rests) = match runner.poll() {
            Next::WaitUntil(moment) => (moment, is_rest(runner, moment)),
            Next::Wait => (RealInstant::MAX, true),
            Next::Frame(_) | Next::Poll => (called, false),
            Next::Exit => return false,
        };
        let wake = runner.game.next_frame();
        *self = match *self {
            Self::Here | Self::OnEvents => return true,
            // For new settings Bevy asks for a redraw, and that event would end the rest again and again.
            Self::Resting { wake: planned, until }
                if rests && planned == wake && runner.now() < until =>
            {
                return true;
            }
            _ if rests => Self::Resting { wake, until },
            _ => Self::InWinit,
        };
        let mut settings = world.resource_mut::<WinitSettings>();
        let wait = if until == RealInstant::MAX { Duration::MAX } else { until - called };
        let mode = next_mode(settings.focused_mode, wait, rests, cfg!(windows));
        *settings = WinitSettings { focused_mode: mode, unfocused_mode: mode };
        true
    }
}

/// The mode in which Bevy calls again after `wait`, or sooner.
fn next_mode(last: UpdateMode, mut wait: Duration, rests: bool, is_windows: bool) -> UpdateMode {
    if is_windows && !rests {
        return UpdateMode::Continuous;
    }
    // Bevy counts a wait that has not changed from the end of the one before.
    if matches!(last, UpdateMode::Reactive { wait: last, .. } if last == wait) {
        wait = wait.saturating_add(Duration::from_nanos(1));
    }
    UpdateMode::Reactive {
        wait,
        react_to_device_events: false,
        react_to_user_events: rests,
        react_to_window_events: rests,
    }
}

/// A replay that plays has none: an update with no frame in it would make Bevy forget removed components.
fn is_rest(runner: &Runner<BevyGame>, until: RealInstant) -> bool {
    runner.game.playback().map_or(until - runner.now() > REST, |playback| playback.paused)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_running_game_never_depends_on_a_timed_wait_and_a_resting_one_sleeps() {
        let frame = Duration::from_millis(16);
        let rest = next_mode(UpdateMode::Continuous, Duration::MAX, true, true);
        assert!(matches!(rest, UpdateMode::Reactive { react_to_window_events: true, .. }));
        assert_eq!(next_mode(rest, frame, false, true), UpdateMode::Continuous);
        let elsewhere = next_mode(rest, frame, false, false);
        assert!(matches!(elsewhere, UpdateMode::Reactive { wait, .. } if wait == frame));
    }
}
