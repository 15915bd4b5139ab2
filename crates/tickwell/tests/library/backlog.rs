//! Runs that make a trace or a recording faster than it is written.

use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use tickwell::prelude::*;
use tickwell::{Ending, Harness, Message, Replay, Sender};

/// So many of them are over twice the 128 MiB that may wait to be written.
const MESSAGES: usize = 5600;

/// Its name is kept with each one, so few of them make much output.
#[derive(serde::Serialize, serde::Deserialize)]
struct Bulky;

impl Message for Bulky {
    const NAME: &'static str = match str::from_utf8(&[b'a'; 50_000]) {
        Ok(name) => name,
        Err(_) => panic!("the name is ASCII"),
    };
}

/// Tells of each message that it gets, and ends after the last.
struct Counter {
    count: usize,
    progress: mpsc::Sender<()>,
    /// With this, it sends itself a message in each frame.
    sender: Option<Sender>,
}

impl Game for Counter {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        while let Some(Bulky) = tick.receive() {
            self.count += 1;
            let _ = self.progress.send(());
        }
        if self.count >= MESSAGES {
            tick.exit();
        }
    }

    fn frame(&mut self, _: &mut FrameContext<Self>) {
        if let Some(sender) = &self.sender {
            let _ = sender.send(&Bulky);
        }
    }
}

/// Runs a host whose output is a pipe, which is not read until the game has ended or stands still.
fn output_of(host: impl FnOnce(&Path) -> Headless + Send, is_live: bool) -> Vec<u8> {
    let (mut pipe, disk) = io::pipe().unwrap();
    let (progress, steps) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || {
            let host = host(format!("/proc/self/fd/{}", disk.as_raw_fd()).as_ref());
            let sender = is_live.then(|| host.sender());
            host.leave_signals().run(Counter { count: 0, progress, sender }).unwrap();
        });
        steps.recv().unwrap();
        while steps.recv_timeout(Duration::from_secs(1)).is_ok() {}
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).unwrap();
        bytes
    })
}

#[test]
fn a_headless_replay_waits_for_its_trace_and_its_recording() {
    let mut play = Harness::new(Counter { count: 0, progress: mpsc::channel().0, sender: None });
    for _ in 0..MESSAGES {
        play.send(&Bulky);
        play.advance_ticks(1);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, play.finish().1).unwrap();
    let replay = || Headless::new().replay(file.path());

    let trace = String::from_utf8(output_of(|pipe| replay().trace(pipe), false)).unwrap();
    assert_eq!(trace.matches(r#""cat":"message""#).count(), MESSAGES);
    assert!(trace.ends_with("]\n"));

    let mut copy = io::Cursor::new(output_of(|pipe| replay().record(pipe), false));
    let copy = Replay::from_reader(move |buffer| Ok(copy.read(buffer)?)).unwrap();
    let summary = copy.summarize().unwrap();
    assert_eq!((summary.messages as usize, summary.ending), (MESSAGES, Ending::Finished));
}

#[test]
fn a_live_run_does_not_wait_and_its_trace_says_that_it_was_cut() {
    let settings = || Settings::new().frame_rate(FrameRate::Uncapped);
    let trace = output_of(|pipe| Headless::new().settings(settings()).trace(pipe), true);
    let trace = String::from_utf8(trace).unwrap();
    assert!(trace.matches(r#""cat":"message""#).count() < MESSAGES);
    let last = trace.lines().last().unwrap();
    assert!(last.contains(r#""name":"cut short""#) && last.ends_with(','), "{last}");
}
