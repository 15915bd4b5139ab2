//! The program as a thread of the search sees it: a process that takes its turns, and may die of one.

use std::cell::RefCell;
use std::ffi::c_int;
use std::io;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::mpsc::{self, Sender};

use tickwell::Failure;

use super::wire::Wire;
use crate::program::Program;
use crate::request::Request;
use crate::turn::Turn;

/// What the thread that forks is asked.
pub enum Order {
    Start(Sender<io::Result<(libc::pid_t, UnixStream)>>),
    /// End this worker, if it has not ended, and tell how it did.
    Reap(libc::pid_t, Sender<c_int>),
    Finish,
}

pub struct Remote(pub Sender<Order>);

struct Worker {
    id: libc::pid_t,
    wire: Wire,
    orders: Sender<Order>,
}

thread_local!(static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) });

impl Program for Remote {
    fn take_turn(&self, turn: &mut Turn) -> Result<(), Failure> {
        let mut worker = WORKER.take().map_or_else(|| self.start_worker(), Ok)?;
        if let Ok(taken) = worker.wire.send(turn).and_then(|()| worker.wire.receive()) {
            *turn = taken;
            WORKER.set(Some(worker));
            return Ok(());
        }
        let status = worker.reap()?;
        match (status.code(), status.signal()) {
            (Some(0), _) => turn.requests.push(Request::Quit),
            (Some(code), _) => return Err(format!("exit status {code}").into()),
            (_, signal) => return Err(format!("a crash: {}", describe(signal)).into()),
        }
        Ok(())
    }
}

impl Remote {
    fn start_worker(&self) -> Result<Worker, Failure> {
        let (sender, answer) = mpsc::channel();
        self.0.send(Order::Start(sender)).map_err(|_| ENDED)?;
        let (id, stream) =
            answer.recv()?.map_err(|it| format!("no process could be started: {it}"))?;
        Ok(Worker { id, wire: Wire::new(stream), orders: self.0.clone() })
    }
}

const ENDED: &str = "the search has ended";

impl Worker {
    fn reap(&self) -> Result<ExitStatus, Failure> {
        let (sender, answer) = mpsc::channel();
        self.orders.send(Order::Reap(self.id, sender)).map_err(|_| ENDED)?;
        Ok(ExitStatus::from_raw(answer.recv()?))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.orders.send(Order::Reap(self.id, mpsc::channel().0));
    }
}

fn describe(signal: Option<c_int>) -> &'static str {
    match signal {
        Some(libc::SIGSEGV | libc::SIGBUS) => "a bad access to memory",
        Some(libc::SIGABRT) => "an abort, as from a failed assertion",
        Some(libc::SIGFPE) => "a division by zero",
        Some(libc::SIGILL | libc::SIGTRAP) => "a trap or an illegal instruction",
        _ => "a signal from outside",
    }
}
