//! A thread that calls a function at a deadline. `SetTimer` is too coarse for this: it would limit
//! a game to 64 frames a second.

use std::sync::mpsc::{self, Sender, TryRecvError};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::os::Parker;

pub struct Alarm {
    deadlines: Option<Sender<Instant>>,
    wake: Box<dyn Fn()>,
}

impl Alarm {
    /// The thread is blocked while no ring is wanted, and ends when this is dropped.
    pub fn start(ring: impl Fn() + Send + 'static) -> io::Result<Self> {
        let parker = Parker::new()?;
        let (deadlines, requests) = mpsc::channel::<Instant>();
        let wake = Box::new(parker.waker());
        thread::Builder::new().name("tickwell-alarm".into()).spawn(move || {
            let mut due: Option<Instant> = None;
            loop {
                match (requests.try_recv(), due) {
                    (Err(TryRecvError::Disconnected), _) => return,
                    (Ok(deadline), _) => due = Some(due.map_or(deadline, |due| due.min(deadline))),
                    (_, None) => parker.park(),
                    (_, Some(deadline)) => match deadline.checked_duration_since(Instant::now()) {
                        Some(left) => parker.park_timeout(left),
                        None => {
                            due = None;
                            ring();
                        }
                    },
                }
            }
        })?;
        Ok(Self { deadlines: Some(deadlines), wake })
    }

    /// Rings once after `span`, unless a ring is already due sooner.
    pub fn ring_within(&self, span: Duration) {
        if let Some((deadlines, deadline)) =
            self.deadlines.as_ref().zip(Instant::now().checked_add(span))
        {
            let _ = deadlines.send(deadline);
            (self.wake)();
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.deadlines = None;
        (self.wake)();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::RecvTimeoutError;

    use super::*;

    #[test]
    fn the_soonest_request_rings_once_and_the_thread_ends_with_the_alarm() {
        let (ring, rings) = mpsc::channel();
        let timeout = Duration::from_secs(30);
        let alarm = Alarm::start(move || ring.send(()).unwrap()).unwrap();
        for span in [timeout * 2, Duration::from_millis(5), timeout * 2] {
            alarm.ring_within(span);
        }
        assert_eq!(rings.recv_timeout(timeout), Ok(()));
        drop(alarm);
        assert_eq!(rings.recv_timeout(timeout), Err(RecvTimeoutError::Disconnected));
    }
}
