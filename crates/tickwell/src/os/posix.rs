//! What all Unix systems share: reading clocks, and catching signals.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::{Handle, Signals};

#[derive(Clone, Copy, Debug)]
pub struct ClockSource {
    pub name: &'static str,
    pub id: libc::clockid_t,
}

impl ClockSource {
    /// Returns the time in nanoseconds, or `None` if the system lacks this clock.
    #[inline]
    pub fn read(self) -> Option<u64> {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call writes one `timespec`, and `time` is one.
        let failed = unsafe { libc::clock_gettime(self.id, &mut time) } != 0;
        (!failed).then(|| time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64)
    }
}

/// The processor time that all of this process's threads have used.
#[cfg_attr(not(feature = "clap"), allow(dead_code))]
pub fn processor_time() -> Duration {
    let source =
        ClockSource { name: "CLOCK_PROCESS_CPUTIME_ID", id: libc::CLOCK_PROCESS_CPUTIME_ID };
    Duration::from_nanos(source.read().unwrap_or(0))
}

/// Signal handlers belong to the process and cannot be removed. So the loops that listen are
/// counted, and while there are none, a signal is made to kill the process as usual.
struct Listeners {
    count: usize,
    /// Set while a signal should kill the process. It is `None` until the first loop listens.
    fatal: Option<Arc<AtomicBool>>,
    /// Whether a loop has found that the program has no use of its own for SIGHUP.
    owns_hang_up: bool,
}

static LISTENERS: Mutex<Listeners> =
    Mutex::new(Listeners { count: 0, fatal: None, owns_hang_up: false });

/// While this lives, Ctrl-C and SIGTERM call a function. A second signal ends the process.
pub struct Interrupts {
    handle: Handle,
    /// The thread gives its end of the pipe back. If it closed that, waking it to end could raise SIGPIPE,
    /// which a C program does not ignore.
    thread: Option<JoinHandle<Signals>>,
}

impl Interrupts {
    pub fn catch(on_signal: impl Fn() + Send + Sync + 'static) -> io::Result<Self> {
        let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
        let fatal = match &listeners.fatal {
            Some(fatal) => Arc::clone(fatal),
            None => Arc::clone(listeners.fatal.insert(preserve_default_actions()?)),
        };
        let mut signals = Signals::new([SIGINT, SIGTERM])?;
        let handle = signals.handle();
        let thread = std::thread::Builder::new().name("signals".into()).spawn(move || {
            let mut first = None;
            for signal in signals.forever() {
                let (first_signal, since) = *first.get_or_insert_with(|| (signal, Instant::now()));
                // Tools such as `timeout` send the same signal twice in quick succession, so only a
                // signal that comes later counts as the second one. One hang-up can come from both
                // the shell and the kernel, at any interval.
                let is_same_hang_up = signal == SIGHUP && first_signal == SIGHUP;
                if since.elapsed().as_millis() > 200 && !is_same_hang_up {
                    let _ = signal_hook::low_level::emulate_default_handler(signal);
                }
                on_signal();
            }
            signals
        })?;
        listeners.count += 1;
        fatal.store(false, Ordering::SeqCst);
        Ok(Self { handle, thread: Some(thread) })
    }

    /// Has SIGHUP do the same, unless it is ignored or handled by now. `nohup` ignores it so that
    /// the program goes on, and a server may reload on it.
    pub fn catch_hang_up(&self) -> io::Result<()> {
        let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
        let is_free = has_default_action(SIGHUP);
        listeners.owns_hang_up |= is_free;
        if listeners.owns_hang_up {
            self.handle.add_signal(SIGHUP)?;
        }
        if let Some(fatal) = listeners.fatal.as_ref().filter(|_| is_free) {
            signal_hook::flag::register_conditional_default(SIGHUP, Arc::clone(fatal))?;
        }
        Ok(())
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
        listeners.count -= 1;
        if let Listeners { count: 0, fatal: Some(fatal), .. } = &*listeners {
            fatal.store(true, Ordering::SeqCst);
        }
        self.handle.close();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Keeps the default action of the signals, killing the process, while the returned flag is set. A
/// signal that is already handled or ignored is left alone.
fn preserve_default_actions() -> io::Result<Arc<AtomicBool>> {
    let fatal = Arc::new(AtomicBool::new(true));
    for signal in [SIGINT, SIGTERM].into_iter().filter(|signal| has_default_action(*signal)) {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&fatal))?;
    }
    Ok(fatal)
}

fn has_default_action(signal: libc::c_int) -> bool {
    // SAFETY: `sigaction` is plain data, for which zeros are valid. With a null new action, the
    // call only writes the present one.
    let present = unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present);
        present
    };
    present.sa_sigaction == libc::SIG_DFL
}

/// Blocks SIGXFSZ on this thread, so that a write past the file size limit returns an error
/// instead of killing the process.
pub fn survive_file_size_limit() {
    // SAFETY: `sigset_t` is plain data, which the first call fills and the others only use.
    unsafe {
        let mut signals: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGXFSZ);
        libc::pthread_sigmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut());
    }
}

/// Whether a file of this many bytes is larger than `ulimit -f` allows.
pub fn exceeds_file_size_limit(length: usize) -> bool {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the call writes one `rlimit`, and `limit` is one.
    let is_known = unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) } == 0;
    is_known && length as libc::rlim_t > limit.rlim_cur
}
