//! The loops of each thread, and the guard that every function of the interface runs behind.
//!
//! A `tw_loop *` is only a number that is never given out twice. So a stale one cannot be mistaken for a
//! live one, and no pointer from the program is ever followed to find a loop.

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::process;
use std::rc::Rc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Error, Result, report};
use crate::session::{Session, Stage};

/// The type that C knows only by name.
pub enum tw_loop {}

/// Each with its number.
type Loops = Vec<(usize, Rc<Session>)>;

thread_local! {
    /// It has no destructor, so that it can still be reached as the process exits.
    static LOOPS: ManuallyDrop<RefCell<Loops>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
    /// If the latest `tw_start` has returned NULL, the exit status that goes with that.
    pub static FAILED_START: Cell<Option<c_int>> = const { Cell::new(None) };
}

/// A child that the program forks has a copy of each loop, but none of its threads.
static OWN_PROCESS: OnceLock<u32> = OnceLock::new();

pub fn add(session: Session) -> *mut tw_loop {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    OWN_PROCESS.get_or_init(|| {
        // SAFETY: the function may be called at any time.
        unsafe { libc::atexit(finish_all) };
        process::id()
    });
    let number = NEXT.fetch_add(1, Ordering::Relaxed);
    LOOPS.with(|loops| loops.borrow_mut().push((number, Rc::new(session))));
    std::ptr::without_provenance_mut(number)
}

pub fn remove(handle: *mut tw_loop) {
    LOOPS.with(|loops| {
        let mut loops = loops.borrow_mut();
        loops.retain(|(number, _)| *number != handle.addr());
        loops.shrink_to_fit();
    });
}

pub fn newest() -> *mut tw_loop {
    let number = LOOPS.with(|loops| loops.borrow().last().map_or(0, |(number, _)| *number));
    std::ptr::without_provenance_mut(number)
}

/// A game that calls `exit` still gets its recording and its saves.
extern "C" fn finish_all() {
    if OWN_PROCESS.get() != Some(&process::id()) {
        return;
    }
    for (_, session) in LOOPS.with(|loops| loops.borrow().clone()) {
        guard("exit", || session.finish());
    }
}

/// Runs the body of a function. An error or a panic is reported under the function's `name`.
pub fn guard<T>(name: &str, body: impl FnOnce() -> Result<T>) -> Option<T> {
    catch(body).map_err(|error| fail(name, &error)).ok()
}

fn catch<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Error::Panicked))
}

#[cold]
fn fail(name: &str, error: &Error) {
    match error {
        // These are for the player, and say all that there is to say.
        Error::Failed(_) | Error::Usage(_) => report(error),
        _ => report(format_args!("{name}: {error}")),
    }
}

/// As [`guard`], for a function on a loop.
pub fn with<T>(
    name: &str,
    handle: *mut tw_loop,
    body: impl FnOnce(&Session) -> Result<T>,
) -> Option<T> {
    let session = find(name, handle)?;
    let outcome = catch(|| body(&session));
    if matches!(outcome, Err(Error::Panicked)) {
        session.stage.set(Stage::Over);
        session.has_failed.set(true);
    }
    outcome.map_err(|error| fail(name, &error)).ok()
}

fn find(name: &str, handle: *mut tw_loop) -> Option<Rc<Session>> {
    let found = LOOPS.with(|loops| {
        loops
            .borrow()
            .iter()
            .find(|(number, _)| *number == handle.addr())
            .map(|it| Rc::clone(&it.1))
    });
    match found {
        Some(_) => {}
        None if !handle.is_null() => fail(name, &Error::StaleLoop),
        // The reason for that NULL has been given, and must stay the latest.
        None if FAILED_START.get().is_some() => {}
        None => fail(name, &Error::Null("loop")),
    }
    found
}
