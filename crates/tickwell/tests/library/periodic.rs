//! A `Periodic` thread whose work is always overdue.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use tickwell::{Periodic, Rate};

#[test]
fn work_that_outlasts_its_period_is_stopped_after_the_present_beat() {
    let (began, beats) = mpsc::channel();
    let work = move |_| {
        began.send(()).unwrap();
        thread::sleep(Duration::from_millis(100));
    };
    let periodic = Periodic::start("slow", Rate::hz(1000), work).unwrap();
    assert_eq!(beats.iter().take(3).count(), 3);
    let timing = periodic.stop().unwrap();
    // About 300 beats are overdue. The allowance is for this thread being kept waiting.
    assert!(beats.iter().count() < 10 && timing.missed >= 190, "{timing:?}");
}
