//! A thread that does something at an exact rate, whatever the frames are doing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread::{self, JoinHandle};
use std::{fmt, io};

use tickwell_core::host::Waiter;
use tickwell_core::{Clock, Histogram, Precision, Rate, RealInstant, WorkerError};

use crate::os::SystemClock;
use crate::os::{Parker, TimerResolution};
use crate::{PriorityError, Starvation, ThreadPriority};

/// One scheduled call of a [`Periodic`] thread's function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Beat {
    /// Which beat this is, counting those that were missed. The first is 1.
    pub number: u64,
    /// How many were missed just before it. They are not made up.
    pub missed: u64,
    /// When it was due, on the [`SystemClock`].
    pub due: RealInstant,
}

/// Timing statistics of a [`Periodic`] thread.
#[doc(alias("statistics", "PeriodicStats"))]
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Beats {
    /// How late each beat ran. Its count is the number that did.
    pub lateness: Histogram,
    /// Beats that were left out, because the next was due before they could run.
    pub missed: u64,
}

type Outcome = Result<Beats, WorkerError>;

enum Request {
    Pause(bool),
    Precision(Precision),
    Priority(ThreadPriority, Starvation, mpsc::Sender<Result<(), PriorityError>>),
    Count(mpsc::Sender<Beats>),
}

/// A thread for time-critical work, at 1,000 beats a second if asked. Dropping it joins it.
///
/// It is outside the loop, so it reaches the game by a [`Sender`](crate::Sender). It does not pause
/// with the game unless told to. Each method waits for the present beat at most.
///
/// ```
/// use tickwell::{Periodic, Rate};
///
/// let (send, beats) = std::sync::mpsc::channel();
/// let metronome = Periodic::start("metronome", Rate::hz(1000), move |beat| _ = send.send(beat))?;
/// let first = beats.recv()?;
/// assert_eq!(first.number, 1 + first.missed);
/// println!("{} beats were missed", metronome.stop()?.missed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Periodic {
    running: Option<(mpsc::Sender<Request>, JoinHandle<Outcome>)>,
    /// Cuts the thread's wait short.
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Periodic {
    /// Starts a thread that calls `work` at `rate`, from one period after now.
    ///
    /// It fails in a browser, which has no threads. A timer of the loop's can stand in there.
    pub fn start(
        name: &str,
        rate: Rate,
        work: impl FnMut(Beat) + Send + 'static,
    ) -> io::Result<Self> {
        let (requests, inbox) = mpsc::channel();
        let (send_waker, waker) = mpsc::channel();
        let thread = thread::Builder::new().name(name.replace('\0', " ")).spawn(move || {
            let Ok(parker) = Parker::new().map_err(|error| send_waker.send(Err(error))) else {
                return Ok(Beats::default());
            };
            let _ = send_waker.send(Ok(parker.waker()));
            let result = catch_unwind(AssertUnwindSafe(|| run_beats(rate, &inbox, &parker, work)));
            result.map_err(|payload| WorkerError::from_panic(&*payload))
        })?;
        let wake = Box::new(waker.recv().map_err(io::Error::other)??);
        Ok(Self { running: Some((requests, thread)), wake })
    }

    /// Stops the beats, or lets them go on from where they were. A paused thread never wakes.
    pub fn set_paused(&self, paused: bool) {
        self.send_request(Request::Pause(paused));
    }

    /// Sets how much processor time to spend on exact beats.
    pub fn set_precision(&self, precision: Precision) {
        self.send_request(Request::Precision(precision));
    }

    /// Sets the thread's priority. On a thread that has panicked, this does nothing.
    pub fn set_priority(
        &self,
        level: ThreadPriority,
        starvation: Starvation,
    ) -> Result<(), PriorityError> {
        self.ask(|reply| Request::Priority(level, starvation, reply)).unwrap_or(Ok(()))
    }

    /// Its timing statistics so far, or `None` if it has panicked.
    pub fn beats(&self) -> Option<Beats> {
        self.ask(Request::Count)
    }

    /// Ends the thread, and returns its timing statistics or its panic.
    pub fn stop(mut self) -> Result<Beats, WorkerError> {
        self.join()
    }

    fn send_request(&self, request: Request) {
        // If the thread has panicked, `stop` says so.
        let _ = self.running.as_ref().map(|(requests, _)| requests.send(request));
        (self.wake)();
    }

    fn ask<T>(&self, request: impl FnOnce(mpsc::Sender<T>) -> Request) -> Option<T> {
        let (reply, answer) = mpsc::channel();
        self.send_request(request(reply));
        answer.recv().ok()
    }

    fn join(&mut self) -> Outcome {
        let Some((requests, thread)) = self.running.take() else { return Ok(Beats::default()) };
        drop(requests);
        (self.wake)();
        thread.join().map_err(|payload| WorkerError::from_panic(&*payload))?
    }
}

impl fmt::Debug for Periodic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Periodic").finish_non_exhaustive()
    }
}

impl Drop for Periodic {
    fn drop(&mut self) {
        let _ = self.join();
    }
}

/// Where the beats lie: beat `n` is due `n` periods after `origin`.
struct BeatSchedule {
    rate: Rate,
    origin: RealInstant,
    last: u64,
}

impl BeatSchedule {
    fn due(&self, number: u64) -> RealInstant {
        self.origin + self.rate.span_of(number)
    }

    /// The latest beat that is due by `now`.
    fn take(&mut self, now: RealInstant) -> Beat {
        let estimate = ((now - self.origin).as_secs_f64() * self.rate.as_hz()) as u64;
        let reached =
            (estimate.saturating_sub(1)..=estimate + 1).rfind(|&number| self.due(number) <= now);
        let number = reached.unwrap_or(0).max(self.last + 1);
        let missed = number - std::mem::replace(&mut self.last, number) - 1;
        Beat { number, missed, due: self.due(number) }
    }
}

/// The body of the thread. It waits on a parker, because a channel's timeout is coarse on Windows.
fn run_beats(
    rate: Rate,
    requests: &Receiver<Request>,
    parker: &Parker,
    mut work: impl FnMut(Beat),
) -> Beats {
    let clock = SystemClock::new();
    let mut resolution = TimerResolution::new();
    let mut slept = false;
    let mut waiter = Waiter::new(clock);
    let mut beats = Beats::default();
    let mut paused_at = None;
    let mut schedule = BeatSchedule { rate, origin: clock.now(), last: 0 };
    loop {
        let deadline = schedule.due(schedule.last + 1);
        let sleep = waiter.wake_time(deadline) - clock.now();
        match requests.try_recv() {
            Ok(Request::Pause(true)) => paused_at = paused_at.or(Some(clock.now())),
            Ok(Request::Pause(false)) => {
                schedule.origin +=
                    paused_at.take().map(|since| clock.now() - since).unwrap_or_default();
            }
            Ok(Request::Precision(precision)) => waiter = waiter.precision(precision),
            Ok(Request::Priority(level, starvation, reply)) => {
                _ = reply.send(level.set(starvation))
            }
            Ok(Request::Count(reply)) => _ = reply.send(beats.clone()),
            Err(TryRecvError::Disconnected) => return beats,
            Err(TryRecvError::Empty) if paused_at.is_some() => {
                resolution.restore();
                parker.park();
            }
            Err(TryRecvError::Empty) if !sleep.is_zero() => {
                parker.park_timeout(resolution.before_wait(waiter.sleep_span(sleep)));
                slept = true;
            }
            Err(TryRecvError::Empty) => {
                let now = waiter.finish(deadline, std::mem::take(&mut slept));
                let beat = schedule.take(now);
                beats.missed += beat.missed;
                beats.lateness.record(now - beat.due);
                work(beat);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_stall_is_counted_as_missed_beats_and_the_rhythm_is_kept() {
        let at = |micros| RealInstant::ZERO + Duration::from_micros(micros);
        let mut schedule = BeatSchedule { rate: Rate::hz(1000), origin: at(0), last: 0 };
        assert_eq!(schedule.take(at(1000)), Beat { number: 1, missed: 0, due: at(1000) });
        assert_eq!(schedule.take(at(2999)), Beat { number: 2, missed: 0, due: at(2000) });
        assert_eq!(schedule.take(at(10_400)), Beat { number: 10, missed: 7, due: at(10_000) });
        assert_eq!(schedule.take(at(11_000)), Beat { number: 11, missed: 0, due: at(11_000) });
    }

    #[test]
    fn a_panic_on_the_thread_comes_back_as_an_error() {
        let periodic =
            Periodic::start("broken", Rate::hz(1000), |_| panic!("out of tune")).unwrap();
        while periodic.beats().is_some() {
            thread::yield_now();
        }
        assert_eq!(periodic.stop().unwrap_err(), WorkerError::Panicked("out of tune".into()));
    }

    #[test]
    fn a_paused_thread_has_no_beats_until_it_is_resumed() {
        let (send, heard) = mpsc::channel();
        let periodic =
            Periodic::start("beats", Rate::hz(1000), move |beat| _ = send.send(beat)).unwrap();
        periodic.set_paused(true);
        let before = periodic.beats().unwrap().lateness.count();
        assert_eq!(heard.try_iter().count() as u64, before);
        assert!(heard.recv_timeout(Duration::from_millis(20)).is_err());
        periodic.set_paused(false);
        assert!(heard.recv().unwrap().number > before);
    }
}
