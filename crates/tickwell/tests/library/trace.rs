//! Traces of real runs, held to the rules of the trace event format.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use tickwell::host::{Next, Runner};
use tickwell::prelude::*;
use tickwell::{Message, Report};

const ODD_NAME: &str = "a \"name\"},\\ \n\0\x1b[2J\u{9b}\u{2028} 鯨";

#[derive(serde::Serialize, serde::Deserialize)]
struct Hail;

impl Message for Hail {
    const NAME: &'static str = "hail";
}

/// Has work of every kind. It ends when `is_over` says so, given the number of frames.
struct Busy {
    frames: u64,
    is_over: Box<dyn FnMut(u64) -> bool>,
}

impl Busy {
    fn until(is_over: impl FnMut(u64) -> bool + 'static) -> Self {
        Self { frames: 0, is_over: Box::new(is_over) }
    }
}

impl Game for Busy {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.each_frame(ODD_NAME, |_, _| {});
        cx.spare_time("sums", |_| Progress::Done(()), |_, _, ()| {});
        Ok(())
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.frames += 1;
        if (self.is_over)(self.frames) {
            frame.exit();
        }
    }
}

fn host(file: &Path, rate: impl Into<FrameRate>) -> Headless {
    Headless::new().settings(Settings::new().frame_rate(rate.into())).trace(file).leave_signals()
}

/// Reads it as the format says: the closing bracket may be missing, and nothing else.
fn read(file: &Path) -> Vec<Value> {
    let text = fs::read_to_string(file).unwrap();
    assert!(!text.contains(|it: char| it.is_control() && it != '\n'));
    let text = text.trim_end();
    let closed = text.strip_suffix(',').map_or(text.into(), |text| format!("{text}]"));
    let events: Vec<Value> = serde_json::from_str(&closed).unwrap();
    events.iter().for_each(check_fields);
    check_nesting(&events);
    events
}

fn check_fields(event: &Value) {
    let is_time = |key| event[key].as_f64().is_some_and(|time| time >= 0.0);
    let is_on_a_thread = event["tid"].is_u64() && event["cat"].is_string();
    let is_right = match event["ph"].as_str().unwrap() {
        "M" => event["args"]["name"].is_string(),
        "X" => is_on_a_thread && is_time("ts") && is_time("dur"),
        "i" => is_on_a_thread && is_time("ts"),
        "C" => is_time("ts") && event["args"].as_object().unwrap().values().all(Value::is_number),
        _ => false,
    };
    assert!(is_right && event["name"].is_string() && event["pid"].is_u64(), "{event}");
}

/// Viewers drop a slice that overlaps another without lying inside it.
fn check_nesting(events: &[Value]) {
    let mut frame_end = 0.0;
    let mut done = 0.0;
    let last_frame = events.iter().rposition(|event| event["cat"] == "frame").unwrap_or(0);
    for (place, event) in events.iter().enumerate().filter(|(_, event)| event["ph"] == "X") {
        let start = event["ts"].as_f64().unwrap();
        let end = start + event["dur"].as_f64().unwrap();
        assert!(start >= done, "{event} overlaps the work before it");
        match event["cat"].as_str().unwrap() {
            // A frame that panicked has no event of its own, but its finished work has.
            "tick" | "hook" | "task" if place > last_frame && start >= frame_end => {}
            "tick" | "hook" | "task" => assert!(end <= frame_end, "{event} outlasts its frame"),
            _ => assert!(start >= frame_end, "{event} begins inside a frame"),
        }
        match event["cat"] == "frame" {
            true => frame_end = end,
            false => done = end,
        }
    }
}

fn count(events: &[Value], category: &str, name: &str) -> u64 {
    events.iter().filter(|event| event["cat"] == category && event["name"] == name).count() as u64
}

fn assert_agrees(events: &[Value], report: &Report) {
    assert_eq!(count(events, "frame", "Frame"), report.frames);
    assert_eq!(count(events, "tick", "tick"), report.ticks);
    let delays: Vec<_> = events.iter().filter_map(|it| it["args"]["delay_us"].as_f64()).collect();
    assert_eq!(delays.len() as u64, report.press_to_present.count());
    let total_us = report.press_to_present.total().as_secs_f64() * 1e6;
    assert!((delays.iter().sum::<f64>() - total_us).abs() < 1.0);
    for account in report.accounts() {
        let named = events.iter().filter(|event| event["name"] == account.name);
        let (runs, skips): (Vec<_>, Vec<_>) = named.partition(|event| event["ph"] == "X");
        let counts = (runs.len() as u64, skips.len() as u64);
        assert_eq!(counts, (account.cost.count(), account.skips), "{}", account.name);
    }
}

fn run_with_arrivals(mut host: Headless, game: Busy) -> Report {
    host.sender().send(&Hail).unwrap();
    let mut runner = Runner::start(game, std::mem::take(host.setup_mut()), || {}).unwrap();
    runner.game.event(Event::press(Key::Space));
    loop {
        match runner.poll() {
            Next::Frame(deadline) => {
                runner.approach(deadline);
                runner.game.frame(|_, _| {});
            }
            Next::Exit => return runner.finish().unwrap().1,
            _ => std::thread::sleep(Duration::from_millis(1)),
        }
    }
}

#[test]
fn a_trace_holds_every_frame_tick_task_wait_and_arrival_and_so_does_a_replay_s() {
    let folder = tempfile::tempdir().unwrap();
    let [file, recording] = ["trace.json", "run.replay"].map(|name| folder.path().join(name));
    for waits in ["wait", "rest"] {
        let host = host(&file, Rate::hz(50));
        let game = Busy::until(|frames| frames == 20);
        let report = match waits {
            "wait" => run_with_arrivals(host.record(&recording), game),
            _ => host.replay(&recording).run(game).unwrap().1,
        };
        let events = read(&file);
        assert_agrees(&events, &report);
        assert_eq!(count(&events, "task", ODD_NAME), 20);
        for (category, name) in [("slice", "sums"), ("input", "Pressed"), ("message", "hail")] {
            assert_eq!(count(&events, category, name), 1, "{name}");
        }
        assert_eq!(count(&events, "presented", "press presented"), u64::from(waits == "wait"));
        assert!(report.ticks > 0 && count(&events, "wait", waits) > 0);
        assert_eq!(events.last().unwrap()["name"], "end");
    }
}

#[test]
fn a_task_that_is_shed_leaves_a_mark_and_the_frame_names_what_overran() {
    struct Slow;

    impl Game for Slow {
        fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
            cx.each_frame("slow", |_, _| std::thread::sleep(Duration::from_millis(30)));
            cx.each_frame(FrameTask::named("sparks").optional(0, Duration::MAX), |_, _| {});
            Ok(())
        }

        fn tick(&mut self, tick: &mut Tick<Self>) {
            if tick.number() == 30 {
                tick.exit();
            }
        }
    }

    let file = tempfile::NamedTempFile::new().unwrap();
    let (_, report) = host(file.path(), Rate::hz(100)).run(Slow).unwrap();
    let events = read(file.path());
    assert_agrees(&events, &report);
    assert!(count(&events, "skip", "sparks") > 0);
    assert!(events.iter().any(|event| event["args"]["overrun"] == "slow"));
}

#[test]
fn after_a_panic_the_trace_is_whole() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let doomed = || Busy::until(|frames| frames == 5 && panic!("sunk"));
    assert!(std::panic::catch_unwind(|| host(file.path(), Rate::hz(60)).run(doomed())).is_err());
    assert_eq!(count(&read(file.path()), "frame", "Frame"), 4);
}

#[test]
fn a_file_that_cannot_be_made_is_an_error_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let run = host(&folder.path().join("no/trace.json"), Rate::hz(60)).run(Busy::until(|_| true));
    assert!(run.err().unwrap().to_string().contains("trace.json"));
}

#[cfg(target_os = "linux")]
mod mishaps {
    use std::io::Read;
    use std::os::fd::AsRawFd;
    use std::process::{Command, Stdio};
    use std::sync::mpsc;
    use std::thread;

    use super::*;

    /// Starts the test again after `prelude`, to be the process that is traced to `file`.
    fn again(prelude: &str, file: &Path) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"{prelude} exec "$@""#), "sh"]);
        shell.arg(std::env::current_exe().unwrap()).args(crate::only_this_test());
        shell.env("TRACED_TO", file);
        shell
    }

    fn is_the_traced_process(rate: FrameRate, last: u64) -> bool {
        let run = |file: std::ffi::OsString| {
            let game = Busy::until(move |frames| frames == last);
            assert_eq!(host(file.as_ref(), rate).run(game).unwrap().1.frames, last);
        };
        std::env::var_os("TRACED_TO").map(run).is_some()
    }

    #[test]
    fn frames_go_on_while_the_disk_takes_nothing() {
        let (mut pipe, disk) = std::io::pipe().unwrap();
        let (ended, has_ended) = mpsc::channel();
        let game = thread::spawn(move || {
            // By the end, the writer has long since filled the pipe.
            let file = format!("/proc/self/fd/{}", disk.as_raw_fd());
            let game = Busy::until(move |frames| frames == 1500 && ended.send(()).is_ok());
            host(file.as_ref(), Rate::hz(1000)).run(game).unwrap().1
        });
        has_ended.recv_timeout(Duration::from_secs(60)).expect("the frames waited for the disk");
        let mut text = Vec::new();
        let file = tempfile::NamedTempFile::new().unwrap();
        pipe.read_to_end(&mut text).unwrap();
        fs::write(&file, text).unwrap();
        assert_agrees(&read(file.path()), &game.join().unwrap());
    }

    #[test]
    fn a_full_disk_ends_the_trace_at_a_whole_event_and_the_game_goes_on() {
        if is_the_traced_process(FrameRate::Uncapped, 2000) {
            return;
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        let output = again("ulimit -f 16;", file.path()).output().unwrap();
        let warning = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && warning.contains("trace has ended"), "{output:?}");
        assert!((1..2000).contains(&count(&read(file.path()), "frame", "Frame")));
    }

    #[test]
    fn after_kill_9_the_trace_opens() {
        if is_the_traced_process(Rate::hz(60).into(), 3600) {
            return;
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut run = again("", file.path()).stdout(Stdio::null()).spawn().unwrap();
        let is_written = || {
            thread::sleep(Duration::from_millis(50));
            let text = fs::read_to_string(&file).unwrap_or_default();
            text.contains(r#""number":10,"#) && text.ends_with('\n')
        };
        let was_written = (0..600).any(|_| is_written());
        run.kill().unwrap();
        run.wait().unwrap();
        assert!(was_written && count(&read(file.path()), "frame", "Frame") >= 10);
    }
}
