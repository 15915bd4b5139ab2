//! Runs the search on threads of its own, while the program's thread forks the workers that they ask for.
//!
//! Each worker is a copy of the program as it was at its first `tw_frame`. It returns from that call, and
//! stays in its inner loop for good. One that crashes or hangs is replaced, and does the search no harm.

use std::ffi::c_int;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use tickwell::Search;

use super::Role;
use super::wire::ToSearch;
use super::workers::{Order, Remote};
use crate::error::{Error, Result};
use crate::game::CGame;
use crate::plan::Plan;

pub fn run(plan: Arc<Plan>, has_goal: bool, limit: Duration) -> Result<Role> {
    if !plan.has_state() {
        return Err(Error::NoState);
    }
    let (orders, inbox) = mpsc::channel();
    let searching = thread::Builder::new().name("search".into()).spawn(move || {
        let _finish = Finish(orders.clone());
        search(plan, has_goal, limit, orders)
    });
    let searching = searching.map_err(Error::of)?;
    let mut workers = Vec::new();
    loop {
        match inbox.recv() {
            Ok(Order::Start(answer)) => match fork() {
                Ok((0, stream)) => {
                    // The search's threads do not exist in this process, and may have held locks.
                    std::mem::forget((inbox, answer, searching));
                    return Ok(Role::Worker(Box::new(ToSearch::new(stream))));
                }
                started => {
                    workers.extend(started.iter().map(|(id, _)| *id));
                    let _ = answer.send(started);
                }
            },
            Ok(Order::Reap(id, answer)) => {
                if let Some(place) = workers.iter().position(|it| *it == id) {
                    let _ = answer.send(reap(workers.swap_remove(place)));
                }
            }
            Ok(Order::Finish) | Err(_) => break,
        }
    }
    workers.into_iter().for_each(|id| _ = reap(id));
    let summary = searching.join().map_err(|_| Error::Panicked)?.map_err(Error::of)?;
    println!("{summary}");
    Ok(Role::Done)
}

/// Tells the program's thread that the search has ended, even by a panic.
struct Finish(Sender<Order>);

impl Drop for Finish {
    fn drop(&mut self) {
        let _ = self.0.send(Order::Finish);
    }
}

/// Gives what to tell the user. Its last line is the path of the recording that reaches the goal.
fn search(
    plan: Arc<Plan>,
    has_goal: bool,
    limit: Duration,
    orders: Sender<Order>,
) -> Result<String, String> {
    let (options, bindings) = (Arc::clone(&plan.options), plan.bindings.clone());
    let search =
        Search::new(move || CGame::new(Arc::clone(&plan), Rc::new(Remote(orders.clone()))));
    let search = search.settings(options.settings.clone()).seed(options.seed).actions(&bindings);
    let search = options.arguments.page.iter().fold(search, Search::page);
    let summary = match has_goal {
        true => search.reach(|game| game.is_at_goal, limit).map(|route| {
            let path = route.file().map(|it| it.display().to_string()).unwrap_or_default();
            format!("{route}\n{path}")
        }),
        false => search.run(limit).map(|effort| format!("No bug was found, in {effort}.")),
    };
    summary.map_err(|bug| bug.to_string())
}

/// Gives the new process's id, which is 0 within it, and this process's end of a socket between the two.
fn fork() -> io::Result<(libc::pid_t, UnixStream)> {
    let (ours, theirs) = UnixStream::pair()?;
    let nowhere = File::options().write(true).open("/dev/null")?;
    // SAFETY: the C library keeps `malloc` usable in the copy, which takes none of Rust's own locks.
    match unsafe { libc::fork() } {
        ..0 => Err(io::Error::last_os_error()),
        0 => {
            prepare_worker(&nowhere);
            Ok((0, theirs))
        }
        id => Ok((id, ours)),
    }
}

/// A worker meets one crash thousands of times, so it neither prints nor leaves a core file.
fn prepare_worker(nowhere: &File) {
    // SAFETY: each call takes numbers, or a struct that is alive for it.
    unsafe {
        libc::dup2(nowhere.as_raw_fd(), libc::STDOUT_FILENO);
        libc::dup2(nowhere.as_raw_fd(), libc::STDERR_FILENO);
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        // One that hangs would otherwise outlive a search that is killed.
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        #[cfg(target_env = "gnu")]
        on_exit(end_at_once, std::ptr::null_mut());
    }
}

#[cfg(target_env = "gnu")]
unsafe extern "C" {
    fn on_exit(function: extern "C" fn(c_int, *mut libc::c_void), user: *mut libc::c_void)
    -> c_int;
}

/// Keeps a worker's `exit` from running the program's handlers, whose window is the search's.
#[cfg(target_env = "gnu")]
extern "C" fn end_at_once(status: c_int, _: *mut libc::c_void) {
    // SAFETY: this ends the process at once.
    unsafe { libc::_exit(status) }
}

/// Ends a worker, unless it has ended already, and gives its status.
fn reap(id: libc::pid_t) -> c_int {
    let mut status = 0;
    // SAFETY: the process is our child and has not been waited for, so its id is still its own.
    unsafe {
        libc::kill(id, libc::SIGKILL);
        while libc::waitpid(id, &mut status, 0) < 0
            && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {}
    }
    status
}
