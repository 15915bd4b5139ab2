//! Timers, optional tasks and random numbers.

use std::ffi::{c_int, c_void};
use std::hash::{BuildHasher, RandomState};

use tickwell::{FrameTask, Random};

use super::input::count;
use super::{CText, ask, seconds, tw_loop, with};
use crate::error::Error;
use crate::game::MAX_TASKS;
use crate::names;
use crate::request::{Request, Timing};
use crate::session::{Callback, Task, TaskFn};

#[unsafe(no_mangle)]
pub extern "C" fn tw_timer_start(handle: *mut tw_loop, id: i32, delay: f64, period: f64) -> bool {
    ask("tw_timer_start", handle, || {
        let timing = Timing { delay: seconds("delay", delay)?, period: seconds("period", period)? };
        Ok(Request::SetTimer(id, Some(timing)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_timer_stop(handle: *mut tw_loop, id: i32) -> bool {
    ask("tw_timer_stop", handle, || Ok(Request::SetTimer(id, None)))
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_timer_fired(handle: *mut tw_loop, id: i32) -> c_int {
    let fired = with("tw_timer_fired", handle, |session| {
        Ok(session.view().fired.iter().filter(|it| it.0 == id).map(|it| it.1).sum::<u64>())
    });
    count(fired.unwrap_or_default())
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_timer_left(handle: *mut tw_loop, id: i32) -> f64 {
    let left = with("tw_timer_left", handle, |session| {
        Ok(session.link.turn.borrow().world.timers.left(id))
    });
    left.flatten().unwrap_or_default().as_secs_f64()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_add_task(
    handle: *mut tw_loop,
    name: CText,
    priority: i32,
    longest_wait: f64,
    work: Option<TaskFn>,
    user: *mut c_void,
) -> bool {
    let added = with("tw_add_task", handle, |session| {
        session.expect_setup()?;
        let callback = Callback { function: work.ok_or(Error::Null("work"))?, user };
        let (name, longest_wait) = (name.text("name")?, seconds("longest_wait", longest_wait)?);
        let mut tasks = session.tasks.borrow_mut();
        if tasks.len() == MAX_TASKS {
            return Err(Error::TooMany(MAX_TASKS, "tasks"));
        }
        if tasks.iter().any(|task| task.name == name) {
            return Err(Error::NameTaken(name.into()));
        }
        let name = names::keep(name);
        tasks.push(Task {
            name,
            plan: FrameTask::named(name).optional(priority, longest_wait),
            callback,
        });
        Ok(())
    });
    added.is_some()
}

/// Even a call that fails gives a random number, since a game may draw until it likes one.
fn random<T>(function: &str, handle: *mut tw_loop, draw: impl Fn(&mut Random) -> T) -> T {
    with(function, handle, |session| Ok(session.random(&draw)))
        .unwrap_or_else(|| draw(&mut Random::new(RandomState::new().hash_one(()))))
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_random(handle: *mut tw_loop, low: i32, high: i32) -> i32 {
    random("tw_random", handle, |it| it.range(low.min(high)..=low.max(high)))
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_random_fraction(handle: *mut tw_loop) -> f32 {
    random("tw_random_fraction", handle, Random::fraction)
}
