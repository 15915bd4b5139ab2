//! Declaring the state, and all that it makes possible.

use std::ffi::{c_char, c_void};

use tickwell::Command;

use super::{CText, tw_loop, with};
use crate::engine::Arrival;
use crate::error::{Error, Result};
use crate::memory::{Access, LoadFn, SaveFn};
use crate::request::Request;
use crate::search;
use crate::session::{Callback, GoalFn};

/// # Safety
///
/// The part must be reachable in this way for as long as the loop runs.
unsafe fn declare(
    function: &str,
    handle: *mut tw_loop,
    name: CText,
    access: Result<Access>,
) -> bool {
    let declared = with(function, handle, |session| {
        session.expect_setup()?;
        // SAFETY: the caller has promised this.
        let declare =
            |access| unsafe { session.memory.borrow_mut().declare(name.text("name")?, access) };
        // With only a part of its state, a game would go wrong in ways that are hard to trace.
        access.and_then(declare).inspect_err(|_| session.has_refused_state.set(true))
    });
    declared.is_some()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_state(
    handle: *mut tw_loop,
    name: CText,
    memory: *mut c_void,
    size: usize,
) -> bool {
    let region = (!memory.is_null()).then_some(Access::Region { start: memory.cast(), size });
    // SAFETY: the header asks this of the program.
    unsafe { declare("tw_state", handle, name, region.ok_or(Error::Null("memory"))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_state_callbacks(
    handle: *mut tw_loop,
    name: CText,
    save: Option<SaveFn>,
    load: Option<LoadFn>,
    user: *mut c_void,
) -> bool {
    let access = match (save, load) {
        (Some(save), Some(load)) => Ok(Access::Callbacks { save, load, user }),
        (None, _) => Err(Error::Null("save")),
        (_, None) => Err(Error::Null("load")),
    };
    // SAFETY: the header asks this of the program.
    unsafe { declare("tw_state_callbacks", handle, name, access) }
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_counts(handle: *mut tw_loop) -> bool {
    let counts = with("tw_counts", handle, |session| {
        Ok(session.view().counts && session.options.arguments.search.is_none())
    });
    counts.unwrap_or_default()
}

fn ask_of_state(function: &str, handle: *mut tw_loop, request: Result<Request>) -> bool {
    let asked = with(function, handle, |session| {
        let request = session.expect_state().and(request)?;
        if let Request::Save(name) = &request {
            session.prepare_save(name)?;
        }
        session.ask(request);
        Ok(())
    });
    asked.is_some()
}

fn named(name: CText, request: fn(String) -> Request) -> Result<Request> {
    name.text("name").map(|name| request(name.into()))
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_rewind(handle: *mut tw_loop) -> bool {
    ask_of_state("tw_rewind", handle, Ok(Request::Rewind))
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_save(handle: *mut tw_loop, name: CText) -> bool {
    ask_of_state("tw_save", handle, named(name, Request::Save))
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_load(handle: *mut tw_loop, name: CText) -> bool {
    ask_of_state("tw_load", handle, named(name, Request::Load))
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_snapshot(handle: *mut tw_loop, name: CText) -> bool {
    ask_of_state("tw_snapshot", handle, named(name, Request::Snapshot))
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_restore(handle: *mut tw_loop, name: CText) -> bool {
    ask_of_state("tw_restore", handle, named(name, Request::Restore))
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_save_outcome(handle: *mut tw_loop) -> *const c_char {
    let outcome = with("tw_save_outcome", handle, |session| {
        Ok(session.view().save_outcome.as_ref().map(|it| it.as_ptr()))
    });
    outcome.flatten().unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_seek(handle: *mut tw_loop, tick: u64) -> bool {
    let sent = with("tw_seek", handle, |session| {
        let replay = session.options.arguments.options.replay.as_ref();
        replay.ok_or(Error::Order("only a replay can seek"))?;
        session.send(Arrival::Command(Command::SeekTick(tick)));
        Ok(())
    });
    sent.is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_checksum(handle: *mut tw_loop) -> u64 {
    let checksum = with("tw_checksum", handle, |session| {
        session.expect_state()?;
        let memory = session.memory.try_borrow_mut();
        let image =
            memory.map_err(|_| Error::Order("the state's callbacks may not call this"))?.read()?;
        Ok(tickwell::checksum(&image.parts))
    });
    checksum.flatten().unwrap_or_default()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_allow_search(
    handle: *mut tw_loop,
    is_at_goal: Option<GoalFn>,
    user: *mut c_void,
) -> bool {
    let allowed = with("tw_allow_search", handle, |session| {
        session.expect_setup()?;
        session.goal.set(is_at_goal.map(|function| Callback { function, user }));
        session.search.set(Some(search::run));
        Ok(())
    });
    allowed.is_some()
}
