//! Waits for a frame.
//!
//! The long part of a wait is a sleep after rendering. Bevy's winit loop then fetches the input, and the
//! last moments are waited out after that. So `WinitSettings` stay the game's, and hold. Only a rest
//! is left to winit, since an event must end it.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_window::{PresentMode, PrimaryWindow, Window};
use bevy_winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use tickwell::host::{Next, Parker, Runner};
use tickwell::{FrameRate, Precision, RealInstant};

use super::head_start::HeadStart;
use crate::clocks;
use crate::config::Config;
use crate::game::BevyGame;

/// A frame that is further off than this is a rest.
const REST: Duration = Duration::from_millis(1100);

pub struct Waiting {
    parker: Parker,
    precision: Precision,
    /// It takes the place of the loop's waiter by default on Linux, where one sleep is exact enough.
    head_start: Option<HeadStart>,
    primary: QueryState<&'static Window, With<PrimaryWindow>>,
    is_in_winit: bool,
    has_frame_rate: bool,
    has_busy_runner: bool,
    rest: Option<Rest>,
    /// The game's own settings, while winit has those of a rest.
    put_aside: Option<WinitSettings>,
}

/// winit is to call again at `until`, after this `wait`.
#[derive(Clone, Copy)]
struct Rest {
    until: RealInstant,
    wait: Duration,
}

impl Waiting {
    pub fn new(world: &mut World, config: &Config) -> tickwell::Result<Self> {
        let is_in_winit =
            world.contains_resource::<EventLoopProxyWrapper>() && !config.is_headless();
        let sleeps_once =
            is_in_winit && config.precision == Precision::Balanced && cfg!(target_os = "linux");
        Ok(Self {
            parker: Parker::new()?,
            precision: if sleeps_once { Precision::NeverSpin } else { config.precision },
            head_start: sleeps_once.then(HeadStart::default),
            primary: world.query_filtered(),
            is_in_winit,
            has_frame_rate: config.has_frame_rate(),
            has_busy_runner: config.has_busy_runner,
            rest: None,
            put_aside: None,
        })
    }

    pub fn is_in_winit(&self) -> bool {
        self.is_in_winit
    }

    /// What the loop's own waiter is to have.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// What cuts a wait short, from any thread.
    pub fn waker(&self, world: &World) -> impl Fn() + Send + use<> {
        let proxy = world.get_resource::<EventLoopProxyWrapper>().map(|it| (**it).clone());
        let unpark = self.parker.waker();
        move || {
            unpark();
            proxy.iter().for_each(|proxy| _ = proxy.send_event(WinitUserEvent::WakeUp));
        }
    }

    /// The frame rate of a game that has chosen none. It has no cap if the game makes its own time, if
    /// something else sets its pace, or if it has turned vsync off.
    pub fn frame_rate(&mut self, world: &World) -> Option<FrameRate> {
        use PresentMode::{AutoNoVsync, Immediate, Mailbox};
        if self.has_frame_rate {
            return None;
        }
        let mode =
            self.primary.iter(world).next().filter(|_| self.is_in_winit).map(|it| it.present_mode);
        let is_free = matches!(mode, Some(AutoNoVsync | Immediate | Mailbox));
        let is_paced = self.has_busy_runner && !is_free && !clocks::is_manual(world);
        Some(if is_paced { FrameRate::Display } else { FrameRate::Uncapped })
    }

    pub fn begin_update(&mut self, world: &mut World) {
        self.put_aside.take().into_iter().for_each(|own| _ = replace_settings(world, own));
    }

    /// Sleeps for the long part of a wait that is no rest.
    pub fn sleep(&mut self, runner: &mut Runner<BevyGame>) {
        while let Next::WaitUntil(moment) = runner.poll()
            && !self.is_rest(runner, moment)
        {
            let wake = moment - self.head_start();
            self.parker.park_timeout(wake - runner.now());
            if let Some(head_start) = self.head_start.as_mut().filter(|_| runner.now() >= wake) {
                head_start.has_slept = true;
                return;
            }
        }
    }

    fn head_start(&self) -> Duration {
        self.head_start.as_ref().map_or(Duration::ZERO, |it| it.span)
    }

    /// Waits out what is left, and says whether the game goes on. Once winit has called, Bevy renders
    /// in any case, so a rest ends at once.
    pub fn until_frame(&mut self, runner: &mut Runner<BevyGame>) -> bool {
        loop {
            let (next, head_start) = (runner.poll(), self.head_start());
            self.head_start.iter_mut().for_each(|it| it.learn(matches!(next, Next::WaitUntil(_))));
            let began = runner.now();
            match next {
                Next::WaitUntil(moment) if moment - began <= head_start => {
                    // A clock that steps back ends the spin too.
                    while (began..moment).contains(&runner.now()) {
                        std::hint::spin_loop();
                    }
                }
                Next::Frame(deadline) => {
                    runner.approach(deadline);
                    return true;
                }
                Next::WaitUntil(moment) if !self.is_rest(runner, moment) => {
                    self.parker.park_timeout(moment - runner.now());
                }
                Next::Wait if !self.is_in_winit => self.parker.park(),
                Next::WaitUntil(_) | Next::Wait => return true,
                Next::Poll => {}
                Next::Exit => return false,
            }
        }
    }

    /// Tells winit of a rest, and says whether the game goes on. Bevy counts the wait from the start of
    /// its last call, which was at `called`.
    pub fn end_update(
        &mut self,
        runner: &mut Runner<BevyGame>,
        called: RealInstant,
        world: &mut World,
    ) -> bool {
        let last = self.rest.take();
        let until = match runner.poll() {
            Next::Exit => return false,
            Next::WaitUntil(moment) if self.is_rest(runner, moment) => moment,
            Next::Wait if self.is_in_winit => RealInstant::MAX,
            _ => return true,
        };
        let wait = if until == RealInstant::MAX { Duration::MAX } else { until - called };
        // For new settings Bevy asks for a redraw, and that event would end the rest again and again.
        let same = last.filter(|it| runner.now() < it.until && it.until <= until);
        let rest = *self.rest.insert(same.unwrap_or(Rest { until, wait }));
        let mode = UpdateMode::reactive_low_power(rest.wait);
        self.put_aside =
            replace_settings(world, WinitSettings { focused_mode: mode, unfocused_mode: mode });
        true
    }

    fn is_rest(&self, runner: &Runner<BevyGame>, until: RealInstant) -> bool {
        self.is_in_winit && until - runner.now() > REST
    }
}

fn replace_settings(world: &mut World, settings: WinitSettings) -> Option<WinitSettings> {
    let mut present = world.get_resource_mut::<WinitSettings>()?;
    Some(std::mem::replace(present.bypass_change_detection(), settings))
}
