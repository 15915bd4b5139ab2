//! A blocking wait that another thread can interrupt, and the system timer's resolution during it.

#[cfg(all(target_os = "macos", feature = "window"))]
mod app_nap;
#[cfg(unix)]
mod unix;
#[cfg(target_family = "wasm")]
mod web;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as system;
#[cfg(target_family = "wasm")]
use web as system;
#[cfg(windows)]
use windows as system;

#[cfg(all(target_os = "macos", feature = "window"))]
pub(crate) use app_nap::TimerResolution;
pub(crate) use system::Parker;
#[cfg(not(all(target_os = "macos", feature = "window")))]
pub(crate) use system::TimerResolution;

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;
    use std::time::{Duration, Instant};

    use super::*;

    const TIMEOUT: Duration = Duration::from_secs(60);

    #[test]
    fn a_wake_up_that_comes_before_the_wait_is_not_lost() {
        let parker = Parker::new().unwrap();
        let began = Instant::now();
        parker.waker()();
        parker.park_timeout(TIMEOUT);
        assert!(began.elapsed() < TIMEOUT);
    }

    #[test]
    fn another_thread_ends_even_the_longest_wait() {
        let (send_waker, waker) = mpsc::channel();
        let (send_ended, ended) = mpsc::channel();
        thread::spawn(move || {
            let parker = Parker::new().unwrap();
            send_waker.send(parker.waker()).unwrap();
            parker.park_timeout(Duration::MAX);
            send_ended.send(()).unwrap();
        });
        let wake = waker.recv().unwrap();
        assert!(ended.recv_timeout(Duration::from_millis(20)).is_err(), "it ended by itself");
        wake();
        assert_eq!(ended.recv_timeout(TIMEOUT), Ok(()));
    }
}
