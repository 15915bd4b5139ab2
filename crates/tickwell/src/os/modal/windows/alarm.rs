//! A thread that does nothing but ring on time. `SetTimer` would hold a game to 64 frames a second.

use std::sync::mpsc::{self, Sender, TryRecvError};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::os::Parker;

pub struct Alarm {
    moments: Option<Sender<Instant>>,
    wake: Box<dyn Fn()>,
}

impl Alarm {
    /// The thread is blocked while no ring is wanted, and ends when this is dropped.
    pub fn start(ring: impl Fn() + Send + 'static) -> io::Result<Self> {
        let (parker, (moments, wanted)) = (Parker::new()?, mpsc::channel::<Instant>());
        let wake = Box::new(parker.waker());
        thread::Builder::new().name("tickwell-alarm".into()).spawn(move || {
            let mut due: Option<Instant> = None;
            loop {
                match (wanted.try_recv(), due) {
                    (Err(TryRecvError::Disconnected), _) => return,
                    (Ok(moment), _) => due = Some(due.map_or(moment, |due| due.min(moment))),
                    (_, None) => parker.park(),
                    (_, Some(moment)) => match moment.checked_duration_since(Instant::now()) {
                        Some(left) => parker.park_timeout(left),
                        None => {
                            due = None;
                            ring();
                        }
                    },
                }
            }
        })?;
        Ok(Self { moments: Some(moments), wake })
    }

    /// Rings once after `span`, unless a ring is already due sooner.
    pub fn ring_within(&self, span: Duration) {
        if let Some((moments, moment)) = self.moments.as_ref().zip(Instant::now().checked_add(span))
        {
            let _ = moments.send(moment);
            (self.wake)();
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.moments = None;
        (self.wake)();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::RecvTimeoutError;

    use super::*;

    #[test]
    fn the_soonest_request_rings_once_and_the_thread_ends_with_the_alarm() {
        let ((ring, rings), patience) = (mpsc::channel(), Duration::from_secs(30));
        let alarm = Alarm::start(move || ring.send(()).unwrap()).unwrap();
        for span in [patience * 2, Duration::from_millis(5), patience * 2] {
            alarm.ring_within(span);
        }
        assert_eq!(rings.recv_timeout(patience), Ok(()));
        drop(alarm);
        assert_eq!(rings.recv_timeout(patience), Err(RecvTimeoutError::Disconnected));
    }
}
