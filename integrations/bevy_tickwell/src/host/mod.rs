//! Runs one of the loop's frames in each of an app's updates.

mod head_start;
mod listener;
mod mute;
mod stamps;
mod viewer;
mod waiting;

use std::mem::swap;

use bevy_app::{App, AppExit, AppLabel, Last, SubApp};
use bevy_ecs::prelude::*;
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

/// It is empty once the game has ended. It is also empty during a frame, so that a panic drops the host,
/// which writes the crash recording.
struct Slot(Option<Box<Host>>);

pub fn update(world: &mut World) {
    if !world.contains_non_send::<Slot>() {
        let host = Host::start(world).inspect_err(|error| fail(world, error));
        world.insert_non_send(Slot(host.ok().map(Box::new)));
    }
    with_host(world, Host::update);
}

/// Does something with the host, and finishes the game unless that says that it goes on.
fn with_host(world: &mut World, goes_on: impl FnOnce(&mut Host, &mut World) -> bool) {
    let Some(mut host) = world.get_non_send_mut::<Slot>().and_then(|mut it| it.0.take()) else {
        return;
    };
    match goes_on(&mut host, world) {
        true => world.non_send_mut::<Slot>().0 = Some(host),
        false => host.finish(world),
    }
}

/// Has the long part of each wait made after the frame has gone to the renderer, and before winit
/// fetches the next one's input. That is in the last of the sub-apps.
pub fn wait_after_rendering(app: &mut App) {
    #[derive(AppLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
    struct Wait(u16);

    let mut waiter = SubApp::new();
    waiter.set_extract(|world, _| {
        with_host(world, |host, world| {
            // A renderer that fails asks for an exit, and no update follows that.
            let goes_on = !has_exited(world);
            if goes_on {
                host.waiting.sleep(&mut host.runner);
            }
            goes_on
        });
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
        if cfg!(panic = "abort") && config.crash_recording.is_some() {
            tell(
                "warning: with `panic = \"abort\"`, a panic on one of Bevy's threads leaves no recording",
            );
        }
        let real_window = waiting.is_in_winit().then(|| RecordedWindow::new(world)).flatten();
        let lender = WorldReturn::default();
        let game = BevyGame::borrowing(world, lender.clone());
        let mut setup = Setup::default().settings(game.settings.clone());
        setup = setup.precision(waiting.precision()).options(&options);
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
        self.runner.game.game_mut().frame_rate = self.waiting.frame_rate(world);
        self.run_frame(world);
        while self.viewer.as_ref().is_some_and(|it| it.plays_on(&mut self.runner, called, world)) {
            self.run_frame(world);
        }
        self.listener.skip(world);
        // No schedule runs while a replay is paused, but Ctrl-C must end it.
        #[cfg(any(unix, windows))]
        if self.runner.game.is_paused() {
            let _ = world.run_system_cached(bevy_app::TerminalCtrlCHandlerPlugin::exit_on_flag);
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

    fn finish(self, world: &mut World) {
        let Self { mut runner, lender, mute, viewer, .. } = self;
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
