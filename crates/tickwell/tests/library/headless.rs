//! The headless host and its senders, on the real clock. Nothing here asserts how long it took.

use std::thread;

use tickwell::host::Envelope;
use tickwell::prelude::*;
use tickwell::{Command, Error, Message, SendError};

#[derive(serde::Serialize, serde::Deserialize)]
struct Number(usize);

impl Message for Number {
    const NAME: &'static str = "number";
}

/// Takes messages in ticks until it has as many as it wants.
struct Collector {
    wanted: usize,
    got: Vec<usize>,
}

impl Game for Collector {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        while let Some(Number(number)) = tick.receive() {
            self.got.push(number);
        }
        if self.got.len() == self.wanted {
            tick.exit();
        }
    }
}

#[test]
fn messages_from_a_thread_wake_an_idle_loop_and_arrive_in_order() {
    let host = Headless::new().settings(Settings::new().frame_rate(FrameRate::OnDemand));
    let sender = host.sender();
    let thread = thread::spawn(move || (0..1000).try_for_each(|n| sender.send(&Number(n))));
    let (game, _) = host.run(Collector { wanted: 1000, got: Vec::new() }).unwrap();
    assert_eq!(thread.join().unwrap(), Ok(()));
    assert!(game.got.into_iter().eq(0..1000));
}

#[test]
fn a_full_mailbox_refuses_more_and_loses_none() {
    let host = Headless::new();
    let wanted = Envelope::MAX_WAITING;
    let sender = host.sender();
    (0..wanted).for_each(|n| sender.send(&Number(n)).unwrap());
    assert_eq!(sender.send(&Number(0)), Err(SendError::Full));
    let (game, _) = host.run(Collector { wanted, got: Vec::new() }).unwrap();
    assert!(game.got.into_iter().eq(0..wanted));
    assert_eq!(sender.send(&Number(0)), Err(SendError::Ended));
}

#[test]
fn a_command_ends_a_paused_loop() {
    let host = Headless::new();
    let sender = host.sender();
    sender.command(Command::Pause).unwrap();
    let thread = thread::spawn(move || sender.command(Command::Exit));
    let (_, report) = host.run(Collector { wanted: 1, got: Vec::new() }).unwrap();
    assert_eq!((report.ticks, thread.join().unwrap()), (0, Ok(())));
}

#[test]
fn a_games_failure_is_what_run_returns() {
    struct Broken;
    impl Game for Broken {
        fn frame(&mut self, frame: &mut FrameContext<Self>) {
            frame.fail("no such level");
        }
    }
    let error = Headless::new().run(Broken).err().unwrap();
    assert!(matches!(error, Error::Game(_)));
    assert_eq!(format!("{error:?}"), "no such level");
}
