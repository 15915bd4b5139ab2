//! Priorities as Linux shows them. A class belongs to the whole process, so this is one story in a
//! binary of its own. It holds with or without the permission to go up.

#![cfg(target_os = "linux")]

use std::sync::mpsc;
use std::{fs, thread};

use tickwell::Starvation::{Prevent, Risk};
use tickwell::{PriorityError, ProcessClass, ThreadPriority};

/// The calling thread's niceness and scheduling policy.
fn shown() -> (i32, i32) {
    let stat = fs::read_to_string("/proc/thread-self/stat").unwrap();
    let fields: Vec<_> = stat.rsplit_once(") ").unwrap().1.split(' ').collect();
    (fields[16].parse().unwrap(), fields[38].parse().unwrap())
}

fn niceness() -> i32 {
    shown().0
}

fn names_its_remedy(refusal: &PriorityError) {
    let text = refusal.to_string();
    assert!(text.contains("limits.conf") && text.contains("CAP_SYS_NICE"), "{text}");
}

fn a_boost_restores_itself(level: ThreadPriority, boosted: (i32, i32)) {
    let before = shown();
    match level.boost(Risk) {
        Ok(_boost) => assert_eq!((shown(), ThreadPriority::current()), (boosted, level)),
        Err(refusal) => names_its_remedy(&refusal),
    }
    assert_eq!((shown(), ThreadPriority::current()), (before, ThreadPriority::Normal));
}

/// A thread that inherited the lowest standing would have to go up to join the class below normal.
fn a_class_changes_every_thread_or_none() {
    let before = niceness();
    let ((ready, is_ready), (finish, may_finish)) = (mpsc::channel(), mpsc::channel::<()>());
    let parent = thread::spawn(move || {
        ThreadPriority::Idle.set(Prevent).unwrap();
        let heir = thread::spawn(move || {
            ready.send(()).unwrap();
            _ = may_finish.recv();
            niceness()
        });
        heir.join().unwrap()
    });
    is_ready.recv().unwrap();
    let outcome = ProcessClass::BelowNormal.set(Prevent);
    drop(finish);
    let seen = (niceness(), parent.join().unwrap());
    let lower = (before + 5).min(19);
    match outcome {
        Ok(()) => assert_eq!(seen, (lower, lower)),
        Err(refusal) => {
            names_its_remedy(&refusal);
            assert_eq!((seen, ProcessClass::current()), ((before, 19), ProcessClass::Normal));
        }
    }
}

#[test]
fn priorities_change_as_promised_or_are_refused_with_a_remedy_and_no_change() {
    let (start, policy) = shown();
    let nice = move |by: i32| (start + by).clamp(-20, 19);
    let lowered = thread::spawn(|| ThreadPriority::Lowest.set(Prevent).map(|()| niceness()));
    assert_eq!((lowered.join().unwrap().unwrap(), niceness()), (nice(6), start));

    a_boost_restores_itself(ThreadPriority::Highest, (nice(-6), policy));
    a_boost_restores_itself(ThreadPriority::TimeCritical, (start, libc::SCHED_FIFO));
    a_class_changes_every_thread_or_none();

    let before = (niceness(), ProcessClass::current());
    match ProcessClass::High.set(Prevent) {
        Ok(()) => assert_eq!(niceness(), nice(-10)),
        Err(refusal) => {
            names_its_remedy(&refusal);
            assert_eq!((niceness(), ProcessClass::current()), before);
        }
    }
    ProcessClass::Idle.set(Prevent).unwrap();
    assert_eq!((niceness(), ProcessClass::current()), (nice(19), ProcessClass::Idle));
}
