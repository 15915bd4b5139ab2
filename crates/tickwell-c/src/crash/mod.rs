//! Writes the run's recordings when the program crashes.
//!
//! A signal handler may call almost nothing, and the crash may have come from within `malloc`. So the
//! handler only stops the loop's thread, and wakes a thread that has been waiting to do the writing.

mod allocator;

use std::process;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicPtr};
use std::thread::{self, Thread};
use std::time::Duration;

use crate::os;

/// If the writing takes longer than this many milliseconds, the crash goes on without it.
const PATIENCE: u32 = 5000;

type Write = Box<dyn Fn()>;

/// What the watched loop wants done. There is one such loop in a process: the first that asks.
static WRITE: AtomicPtr<Write> = AtomicPtr::new(std::ptr::null_mut());
/// The thread that writes, and its process. A child that the program forks has no such thread.
static WRITER: OnceLock<Option<(Thread, u32)>> = OnceLock::new();
static HAS_CRASHED: AtomicBool = AtomicBool::new(false);
static IS_WRITTEN: AtomicBool = AtomicBool::new(false);

pub struct CrashWatch {
    handlers: Option<os::CrashHandlers>,
    _write: Box<Write>,
}

impl CrashWatch {
    /// Call this on the loop's thread.
    pub fn start(write: Write) -> Self {
        let mut write = Box::new(write);
        let is_first =
            WRITE.compare_exchange(std::ptr::null_mut(), &raw mut *write, SeqCst, SeqCst).is_ok();
        let handlers = is_first.then(|| {
            WRITER.get_or_init(|| {
                let writer = thread::Builder::new().name("crash recording".into()).spawn(serve);
                writer.ok().map(|it| (it.thread().clone(), process::id()))
            });
            os::CrashHandlers::install(write_and_wait)
        });
        Self { handlers, _write: write }
    }
}

impl Drop for CrashWatch {
    fn drop(&mut self) {
        if self.handlers.take().is_some() {
            WRITE.store(std::ptr::null_mut(), SeqCst);
        }
    }
}

fn serve() {
    while !HAS_CRASHED.load(SeqCst) {
        thread::park();
    }
    allocator::leave_the_heap();
    // SAFETY: the watch is alive, and the loop's thread has been stopped, so nothing else uses its data.
    if let Some(write) = unsafe { WRITE.load(SeqCst).as_ref() } {
        write();
    }
    IS_WRITTEN.store(true, SeqCst);
}

/// The handlers call this while the loop's thread is stopped. It neither allocates nor takes a lock.
fn write_and_wait() {
    let writer = WRITER.get().and_then(Option::as_ref).filter(|(_, id)| *id == process::id());
    let Some((writer, _)) = writer else { return };
    HAS_CRASHED.store(true, SeqCst);
    writer.unpark();
    for _ in (0..PATIENCE).take_while(|_| !IS_WRITTEN.load(SeqCst)) {
        thread::sleep(Duration::from_millis(1));
    }
}
