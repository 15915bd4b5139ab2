//! Workers on real threads. Tests wait for conditions, and never assert how long they took.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use tickwell::prelude::*;
use tickwell::{Job, WorkerError};

const MOMENT: Duration = Duration::from_millis(20);

type Outcome = Result<u64, WorkerError>;
type Script = Box<dyn FnOnce(&mut Context<Play>)>;

struct Play(Option<Script>, Vec<Outcome>);

impl Game for Play {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.0.take().unwrap()(cx);
        Ok(())
    }
}

/// The results that a game got. The time limit only turns a hang into a failure.
fn run(script: impl FnOnce(&mut Context<Play>) + 'static) -> Vec<Outcome> {
    let limit = Duration::from_secs(30);
    let host = Headless::new().settings(Settings::new().time_limit(limit));
    let (play, report) = host.run(Play(Some(Box::new(script)), Vec::new())).unwrap();
    assert!(report.elapsed < limit, "the game never ended");
    play.1
}

fn keep_and_exit(play: &mut Play, frame: &mut FrameContext<Play>, outcome: Outcome) {
    play.1.push(outcome);
    frame.exit();
}

/// Counts slices for ever. The counter's other owners can tell when the work has been dropped.
fn endless(slices: Arc<AtomicU64>) -> impl FnMut() -> Progress<u64> + Send {
    move || {
        thread::sleep(MOMENT / 20);
        slices.fetch_add(1, SeqCst);
        Progress::More(0.0)
    }
}

#[test]
fn a_result_wakes_a_paused_or_on_demand_loop() {
    let rests: [fn(&mut Context<Play>); 2] =
        [|cx| cx.pause(), |cx| cx.set_frame_rate(FrameRate::OnDemand)];
    for rest in rests {
        let results = run(move |cx| {
            rest(cx);
            let think = || {
                thread::sleep(MOMENT * 3);
                Progress::Done(42)
            };
            cx.spawn("think", think, keep_and_exit);
        });
        assert_eq!(results, [Ok(42)]);
    }
}

#[test]
fn a_panic_comes_back_as_an_error_and_later_workers_still_run() {
    let results = run(|cx| {
        let broken = || panic!("no route to {}", "port");
        cx.spawn("route", broken, |play, frame, outcome| {
            play.1.push(outcome);
            frame.spawn_recorded("retry", || Progress::Done(1), keep_and_exit);
        });
    });
    assert_eq!(results, [Err(WorkerError::Panicked("no route to port".into())), Ok(1)]);
}

#[test]
fn a_cancelled_worker_is_dropped_and_delivers_nothing() {
    let results = run(|cx| {
        let slices = Arc::<AtomicU64>::default();
        let worker = cx.spawn("search", endless(slices.clone()), keep_and_exit);
        cx.each_frame("watch", move |_, frame| {
            if Arc::strong_count(&slices) == 1 {
                frame.exit();
            } else if slices.load(SeqCst) > 3 {
                frame.cancel(worker);
            }
        });
    });
    assert_eq!(results, []);
}

#[test]
fn a_worker_that_pauses_with_the_game_stops_after_its_slice_and_goes_on_later() {
    let results = run(|cx| {
        let ((began, begun), (allow, allowed)) = (mpsc::channel(), mpsc::channel());
        let slice = move || {
            began.send(()).unwrap();
            allowed.recv().unwrap_or(Progress::Done(0))
        };
        cx.spawn(Job::named("ai").pause_with_game(), slice, keep_and_exit);
        cx.each_frame("direct", move |_, frame| {
            frame.request_frame();
            match frame.number() {
                2 => {
                    begun.recv().unwrap();
                    frame.pause();
                }
                3 => {
                    allow.send(Progress::More(0.5)).unwrap();
                    allow.send(Progress::Done(9)).unwrap();
                    assert!(begun.recv_timeout(MOMENT).is_err());
                    frame.resume();
                }
                _ => {}
            }
        });
    });
    assert_eq!(results, [Ok(9)]);
}

#[test]
fn two_hundred_workers_all_finish_beside_endless_ones_that_are_joined_at_exit() {
    let slices = Arc::<AtomicU64>::default();
    let counter = slices.clone();
    let results = run(move |cx| {
        for _ in 0..16 {
            cx.spawn("endless", endless(counter.clone()), keep_and_exit);
        }
        for number in 0..200 {
            let mut steps = [Progress::More(0.5), Progress::Done(number)].into_iter();
            let slice = move || steps.next().unwrap();
            cx.spawn("short", slice, |play, frame, outcome| {
                play.1.push(outcome);
                if play.1.len() == 200 {
                    frame.exit();
                }
            });
        }
    });
    assert_eq!(results.into_iter().map(Result::unwrap).sum::<u64>(), 19_900);
    assert_eq!(Arc::strong_count(&slices), 1);
}

#[test]
fn a_hook_that_cancels_a_worker_can_wait_for_it_to_stop() {
    let (alive, stopped) = mpsc::channel::<()>();
    let results = run(move |cx| {
        let work = move || {
            let _ = &alive;
            Progress::More(0.0)
        };
        let worker = cx.spawn("endless", work, keep_and_exit);
        cx.schedule(Schedule::after(MOMENT * 3), move |_, tick, _| {
            tick.cancel(worker);
            let waited = stopped.recv_timeout(Duration::from_secs(20));
            assert_eq!(waited, Err(mpsc::RecvTimeoutError::Disconnected));
            tick.exit();
        });
    });
    assert!(results.is_empty());
}
