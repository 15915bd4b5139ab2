//! Catches a game's panic, with its message and its place in the source.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, Once};

use crate::util::lock;

const MOST_KEPT: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Panic {
    pub message: String,
    pub location: String,
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Option<Panic>> = const { RefCell::new(None) };
}

/// The latest panics of threads that are not catching, newest first. A pool of threads passes a
/// panic on to the game without its place, which is then looked up here.
static ELSEWHERE: Mutex<VecDeque<Panic>> = Mutex::new(VecDeque::new());

/// This thread's panics are not printed, since shrinking meets the same one thousands of times. Those
/// of other threads are, since they may have nothing to do with the game.
pub(crate) fn catch<T>(run: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(set_hook);
    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    IS_CATCHING.set(was_catching);
    let caught = CAUGHT.take();
    outcome.map_err(|payload| {
        // The game may have caught an earlier panic itself.
        let message = message_of(&*payload);
        caught.filter(|it| it.message == message).unwrap_or_else(|| passed_on(message))
    })
}

fn set_hook() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let panic = Panic {
            message: message_of(info.payload()),
            location: info.location().map(ToString::to_string).unwrap_or_default(),
        };
        if IS_CATCHING.get() && !cfg!(panic = "abort") {
            return CAUGHT.set(Some(panic));
        }
        earlier(info);
        let mut elsewhere = lock(&ELSEWHERE);
        elsewhere.push_front(panic);
        elsewhere.truncate(MOST_KEPT);
    }));
}

fn passed_on(message: String) -> Panic {
    let elsewhere = lock(&ELSEWHERE);
    let known = elsewhere.iter().find(|it| it.message == message).cloned();
    known.unwrap_or(Panic { message, location: "an unknown place".into() })
}

fn message_of(payload: &(dyn Any + Send)) -> String {
    let literal = payload.downcast_ref::<&str>().map(ToString::to_string);
    literal.or_else(|| payload.downcast_ref().cloned()).unwrap_or_default()
}
