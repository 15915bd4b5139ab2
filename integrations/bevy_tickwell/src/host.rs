//! Runs one of the loop's frames in each of an app's updates.

use std::io::Write;
use std::mem::swap;

use bevy_app::{AppExit, Last};
use bevy_ecs::prelude::*;
use bevy_time::TimeReceiver;
use bevy_window::WindowCloseRequested;
use tickwell::Host as _;
use tickwell::host::{Parker, Phases, Runner, Setup};

use crate::BevyGame;
use crate::config::Config;
use crate::game::has_exited;
use crate::listener::Listener;
use crate::mute::Mute;
use crate::pad_listener::PadListener;
use crate::waiting::Waiting;

struct Host {
    runner: Runner<BevyGame>,
    waiting: Waiting,
    parker: Parker,
    source: Source,
    has_told_of_divergence: bool,
}

enum Source {
    Live(Box<Listener>),
    Replay(Mute),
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
    if host.frame(world) { world.insert_non_send(host) } else { host.finish(world) }
}

impl Host {
    fn start(world: &mut World) -> tickwell::Result<Self> {
        let config = world.resource::<Config>().clone();
        let options = &config.options;
        let waiting = Waiting::of(world, options.headless);
        let is_live = options.replay.is_none();
        let game =
            BevyGame::beside(world, is_live.then(|| PadListener::new(options.record.is_some())));
        let mut setup =
            Setup::default().settings(game.settings.clone()).precision(config.precision);
        setup = setup.options(options);
        // Bevy's `DefaultPlugins` turn Ctrl-C into an `AppExit` themselves.
        if config.has_signal_handler {
            setup = setup.leave_signals();
        }
        let parker = Parker::new()?;
        let runner = Runner::start(game, setup, Waiting::waker(world, &parker))?;
        let source = match is_live {
            true => Source::Live(Box::new(Listener::new(world))),
            false => Source::Replay(Mute::new(world)),
        };
        Ok(Self { runner, waiting, parker, source, has_told_of_divergence: false })
    }

    /// Says whether the game goes on.
    fn frame(&mut self, world: &mut World) -> bool {
        let called = self.runner.now();
        self.listen(world);
        if !self.waiting.until_frame(&mut self.runner, &self.parker) {
            return false;
        }
        let game = &mut self.runner.game;
        let frames = game.report().frames;
        if let Source::Replay(mute) = &mut self.source {
            mute.begin_frame(world);
        }
        swap(world, &mut game.game_mut().world);
        game.frame(|_, _| {});
        swap(world, &mut game.game_mut().world);
        if let Source::Replay(mute) = &mut self.source {
            mute.end_frame(world);
        }
        if game.report().frames == frames && !self.stand_still(world) {
            return false;
        }
        !has_exited(world) && self.waiting.plan(&mut self.runner, called, world)
    }

    fn listen(&mut self, world: &World) {
        let Source::Live(listener) = &mut self.source else { return };
        let game = &mut self.runner.game;
        if let Some(rate) = listener.new_display(world) {
            game.set_display(rate);
        }
        let pads = game.game_mut().pad_listener.as_mut().and_then(|it| it.for_the_loop.as_mut());
        pads.map(std::mem::take).into_iter().flatten().for_each(|event| game.event(event));
        listener.listen(world, game.now(), |event| game.event(event));
    }

    /// Does what cannot be left while a replay is paused, and no schedule runs. Says whether to go on.
    fn stand_still(&mut self, world: &mut World) -> bool {
        if let Some(tick) = self.runner.game.playback().and_then(|it| it.diverged_at)
            && !std::mem::replace(&mut self.has_told_of_divergence, true)
        {
            tell(format_args!(
                "the game differs from the recording after step {tick}, and has stopped there"
            ));
        }
        #[cfg(any(unix, windows))]
        let _ = world.run_system_cached(bevy_app::TerminalCtrlCHandlerPlugin::exit_on_flag);
        // The renderer sends the time of each frame, and has room for two.
        world
            .get_resource::<TimeReceiver>()
            .iter()
            .for_each(|times| times.0.try_iter().for_each(drop));
        world.get_resource::<Messages<WindowCloseRequested>>().is_none_or(Messages::is_empty)
    }

    fn finish(mut self: Box<Self>, world: &mut World) {
        if let Source::Replay(mute) = &mut self.source {
            mute.begin_frame(world);
        }
        let has_exited = has_exited(world);
        let game = self.runner.game.game_mut();
        game.keep_final_state(world);
        match self.runner.finish() {
            Err(error) => fail(world, &error),
            Ok(_) if has_exited => {}
            Ok(_) => _ = world.write_message(AppExit::Success),
        }
        // This is where systems look for an exit, and close the windows.
        if !has_exited {
            let _ = world.try_run_schedule(Last);
        }
    }
}

fn fail(world: &mut World, error: &tickwell::Error) {
    tell(format_args!("error: {error}"));
    world.write_message(AppExit::error());
}

/// Unlike `eprintln!` this cannot panic, and unlike Bevy's log it needs no plugin.
fn tell(message: std::fmt::Arguments) {
    let _ = writeln!(std::io::stderr(), "{message}");
}
