//! Runs one of the loop's frames in each of an app's updates.

mod listener;
mod mute;
mod stamps;
mod viewer;
mod waiting;

use std::mem::swap;

use bevy_app::{App, AppExit, AppLabel, Last, SubApp};
use bevy_ecs::prelude::*;
use bevy_time::TimeReceiver;
use tickwell::Host as _;
use tickwell::host::{Phases, Runner, Setup};

use self::listener::Listener;
use self::mute::Mute;
use self::viewer::{RecordedWindow, Viewer};
use self::waiting::Waiting;
use crate::config::Config;
use crate::game::{BevyGame, WorldReturn, has_exited};
use crate::messages::tell;

struct Host {
    runner: Runner<BevyGame>,
    lender: WorldReturn,
    waiting: Waiting,
    listener: Listener,
    /// It is there in a replay, and for the frame in which the player takes that over.
    mute: Option<Mute>,
    /// It is there if that replay has a window.
    viewer: Option<Viewer>,
}

pub fn update(world: &mut World, mut has_started: Local<bool>) {
    let mut host = match world.remove_non_send::<Box<Host>>() {
        Some(host) => host,
        None if std::mem::replace(&mut *has_started, true) => return,
        None => match Host::start(world) {
            Ok(host) => Box::new(host),
            Err(error) => return fail(world, &error),
        },
    };
    if host.update(world) { world.insert_non_send(host) } else { host.finish(world) }
}

/// Has the long part of each wait made after the frame has gone to the renderer, and before winit
/// fetches the next one's input. That is in the last of the sub-apps.
pub fn wait_after_rendering(app: &mut App) {
    #[derive(AppLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
    struct Wait(u16);

    let mut waiter = SubApp::new();
    waiter.set_extract(|world, _| {
        if let Some(mut host) = world.get_non_send_mut::<Box<Host>>() {
            let Host { waiting, runner, .. } = &mut **host;
            waiting.sleep(runner);
        }
    });
    // Sub-apps run in the order of a hash map, so labels are tried until one comes last.
    let sub_apps = &mut app.sub_apps_mut().sub_apps;
    let comes_last = |label: &Wait| {
        sub_apps.reserve(usize::from(label.0));
        sub_apps.insert(label.intern(), SubApp::new());
        let is_last = sub_apps.keys().last() == Some(&label.intern());
        if !is_last {
            sub_apps.remove(&label.intern());
        }
        is_last
    };
    let label = (0..1024).map(Wait).find(comes_last).unwrap_or(Wait(0));
    sub_apps.insert(label.intern(), waiter);
}

impl Host {
    fn start(world: &mut World) -> tickwell::Result<Self> {
        let config = world.resource::<Config>().clone();
        let waiting = Waiting::new(world, &config)?;
        let waker = waiting.waker(world);
        let options = config.options.clone().unwrap_or_else(|| {
            warn_of_ignored_options();
            Default::default()
        });
        let real_window = waiting.is_in_winit().then(|| RecordedWindow::new(world)).flatten();
        let lender = WorldReturn::default();
        let game = BevyGame::borrowing(world, lender.clone(), options.replay.is_some());
        let mut setup = Setup::default().settings(game.settings.clone());
        setup = setup.precision(config.precision).options(&options);
        setup = config.crash_recording.into_iter().fold(setup, Setup::crash_recording);
        // Bevy's `DefaultPlugins` turn Ctrl-C into an `AppExit` themselves.
        if config.has_signal_handler {
            setup = setup.leave_signals();
        }
        let started = Runner::start(game, setup, waker);
        let mut runner = started.inspect_err(|_| take_back(&lender, world))?;
        swap(world, &mut runner.game.game_mut().world);
        let is_replay = runner.game.playback().is_some();
        Ok(Self {
            runner,
            lender,
            waiting,
            listener: Listener::new(world, config.decides_on_closing),
            mute: is_replay.then(|| Mute::new(world)),
            viewer: real_window.filter(|_| is_replay).map(|window| Viewer::new(world, window)),
        })
    }

    /// Says whether the game goes on.
    fn update(&mut self, world: &mut World) -> bool {
        let called = self.runner.now();
        self.waiting.begin_update(world);
        self.listener.listen(world, &mut self.runner.game);
        if !self.waiting.until_frame(&mut self.runner) {
            return false;
        }
        let frames = self.runner.game.report().frames;
        self.runner.game.game_mut().frame_rate = self.waiting.frame_rate(world);
        self.run_frame(world);
        if self.viewer.is_some() {
            // The renderer sends the time once for each update, and Bevy warns of a frame without it.
            let times = world.remove_resource::<TimeReceiver>();
            while self
                .viewer
                .as_ref()
                .is_some_and(|it| it.plays_on(&mut self.runner, called, world))
            {
                self.run_frame(world);
            }
            times.into_iter().for_each(|times| world.insert_resource(times));
        }
        self.listener.skip(world);
        if self.runner.game.report().frames == frames {
            stand_still(world);
        }
        self.viewer.iter_mut().for_each(|viewer| viewer.show(&self.runner.game, world));
        !has_exited(world) && self.waiting.end_update(&mut self.runner, called, world)
    }

    fn run_frame(&mut self, world: &mut World) {
        let game = &mut self.runner.game;
        let is_live = game.playback().is_none();
        self.mute.iter_mut().for_each(|mute| mute.begin_frame(world));
        self.viewer.iter_mut().for_each(|viewer| viewer.begin_frame(world));
        swap(world, &mut game.game_mut().world);
        game.frame(|_, frame| self.viewer.iter_mut().for_each(|viewer| viewer.note(frame)));
        swap(world, &mut game.game_mut().world);
        self.viewer.iter().for_each(|viewer| viewer.end_frame(world));
        // The first live frame has brought the game's input to that of the real devices.
        if is_live && self.mute.take().is_some() {
            game.game_mut().writes_messages = false;
            self.viewer.take().and_then(|viewer| viewer.close(world));
        }
        self.mute.iter_mut().for_each(|mute| mute.end_frame(world));
    }

    fn finish(self: Box<Self>, world: &mut World) {
        let Self { mut runner, lender, mute, viewer, .. } = *self;
        mute.into_iter().for_each(|mut mute| mute.begin_frame(world));
        let recorded_exit = viewer.and_then(|viewer| viewer.close(world));
        let has_exited = has_exited(world);
        swap(world, &mut runner.game.game_mut().world);
        let finished = runner.finish().map(drop);
        take_back(&lender, world);
        match finished {
            Err(error) => fail(world, &error),
            Ok(()) if has_exited => {}
            Ok(()) => _ = world.write_message(recorded_exit.unwrap_or_default()),
        }
        // This is where systems look for an exit, and close the windows.
        if !has_exited {
            let _ = world.try_run_schedule(Last);
        }
    }
}

fn take_back(lender: &WorldReturn, world: &mut World) {
    lender.take().into_iter().for_each(|lent| *world = lent);
}

/// Does what cannot be left while a replay is paused, and no schedule runs.
fn stand_still(world: &mut World) {
    #[cfg(any(unix, windows))]
    let _ = world.run_system_cached(bevy_app::TerminalCtrlCHandlerPlugin::exit_on_flag);
    // The renderer sends the time of each frame, and has room for two.
    world.get_resource::<TimeReceiver>().iter().for_each(|times| times.0.try_iter().for_each(drop));
}

fn warn_of_ignored_options() {
    let arguments: Vec<_> = std::env::args_os().collect();
    let is_given = |option: &&str| {
        arguments.iter().filter_map(|it| it.to_str()?.split('=').next()).any(|it| it == *option)
    };
    for option in ["--record", "--replay"].into_iter().filter(is_given) {
        tell(format_args!(
            "warning: Tickwell ignores {option}: add `TickwellPlugin::from_args()` in place of \
             `TickwellPlugin::default()`"
        ));
    }
}

fn fail(world: &mut World, error: &tickwell::Error) {
    tell(format_args!("error: {error}"));
    world.write_message(AppExit::error());
}
