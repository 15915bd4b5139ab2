//! Notices the signals of a crash, and then lets each take its usual course.

use std::ffi::{c_int, c_void};
use std::mem::zeroed;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicPtr};
use std::time::Duration;

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};

const SIGNALS: [c_int; 6] = [SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP];
/// The handler needs a stack of its own, in case the crash is an overflow of the usual one.
const STACK_BYTES: usize = 128 << 10;
/// How long the loop's thread stays stopped for another thread's crash to end the process.
const WAIT_FOR_END: Duration = Duration::from_secs(2);

struct Installed {
    on_crash: fn(),
    loop_thread: libc::pthread_t,
    earlier: [libc::sigaction; SIGNALS.len()],
}

static INSTALLED: AtomicPtr<Installed> = AtomicPtr::new(null_mut());
/// Whether another thread has crashed, and has sent its signal to the loop's thread to stop it.
static IS_PASSED_ON: AtomicBool = AtomicBool::new(false);
static IS_LOOP_STOPPED: AtomicBool = AtomicBool::new(false);

pub struct CrashHandlers {
    installed: Box<Installed>,
    /// It is `None` if the thread had a stack for signals already.
    stack: Option<Vec<u8>>,
}

impl CrashHandlers {
    /// `on_crash` is called in a signal handler, while the thread that calls this is stopped.
    pub fn install(on_crash: fn()) -> Self {
        // SAFETY: all zeros are valid for these structs, and each pointer is to one that is alive. `Drop`
        // takes back the stack and `installed` before they are freed.
        unsafe {
            let mut present: libc::stack_t = zeroed();
            libc::sigaltstack(null_mut(), &mut present);
            let mut stack =
                (present.ss_flags & libc::SS_DISABLE != 0).then(|| vec![0; STACK_BYTES]);
            if let Some(stack) = &mut stack {
                let ours = libc::stack_t {
                    ss_sp: stack.as_mut_ptr().cast(),
                    ss_size: STACK_BYTES,
                    ss_flags: 0,
                };
                libc::sigaltstack(&ours, null_mut());
            }
            let earlier = SIGNALS.map(action_of);
            let mut installed =
                Box::new(Installed { on_crash, loop_thread: libc::pthread_self(), earlier });
            INSTALLED.store(&raw mut *installed, SeqCst);
            let mut ours: libc::sigaction = zeroed();
            ours.sa_sigaction = handler_address();
            ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            SIGNALS.into_iter().for_each(|signal| _ = libc::sigaction(signal, &ours, null_mut()));
            Self { installed, stack }
        }
    }
}

impl Drop for CrashHandlers {
    fn drop(&mut self) {
        self.installed.restore();
        INSTALLED.store(null_mut(), SeqCst);
        if self.stack.is_some() {
            let none = libc::stack_t {
                ss_sp: null_mut(),
                ss_size: STACK_BYTES,
                ss_flags: libc::SS_DISABLE,
            };
            // SAFETY: the struct is alive for the call.
            unsafe { libc::sigaltstack(&none, null_mut()) };
        }
    }
}

impl Installed {
    /// Gives a signal back to the handler before ours, even if a later one has called ours.
    fn pass_on(&self, signal: c_int) {
        for (_, earlier) in SIGNALS.iter().zip(&self.earlier).filter(|(it, _)| **it == signal) {
            // SAFETY: the system has given us this action.
            unsafe { libc::sigaction(signal, earlier, null_mut()) };
        }
        self.restore();
    }

    /// A handler that the program has installed since ours stays.
    fn restore(&self) {
        for (signal, earlier) in SIGNALS.into_iter().zip(&self.earlier) {
            if action_of(signal).sa_sigaction == handler_address() {
                // SAFETY: the system has given us this action.
                unsafe { libc::sigaction(signal, earlier, null_mut()) };
            }
        }
    }
}

fn action_of(signal: c_int) -> libc::sigaction {
    // SAFETY: all zeros are a valid action, and the call only fills it in.
    unsafe {
        let mut action = zeroed();
        libc::sigaction(signal, null_mut(), &mut action);
        action
    }
}

fn handler_address() -> usize {
    handle as *const () as usize
}

extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: `INSTALLED` is NULL or alive, `info` is the system's, and a handler may make these calls.
    unsafe {
        match INSTALLED.load(SeqCst).as_ref() {
            Some(installed) if installed.loop_thread != libc::pthread_self() => {
                if !IS_PASSED_ON.swap(true, SeqCst) {
                    libc::pthread_kill(installed.loop_thread, signal);
                }
                let mut waits = (0..1000).map(|_| std::thread::sleep(Duration::from_millis(1)));
                if waits.any(|()| IS_LOOP_STOPPED.load(SeqCst)) {
                    (installed.on_crash)();
                }
                installed.pass_on(signal);
            }
            Some(_) if IS_PASSED_ON.load(SeqCst) => {
                IS_LOOP_STOPPED.store(true, SeqCst);
                while action_of(signal).sa_sigaction == handler_address() {
                    std::thread::sleep(Duration::from_millis(1));
                }
                return std::thread::sleep(WAIT_FOR_END);
            }
            Some(installed) => {
                (installed.on_crash)();
                installed.pass_on(signal);
            }
            None => _ = libc::signal(signal, libc::SIG_DFL),
        }
        // A fault comes again when the handler returns, with its place intact for a debugger.
        let is_fault = info.as_ref().is_some_and(|it| it.si_code > 0)
            && signal != SIGTRAP
            && signal != SIGABRT;
        if !is_fault {
            libc::raise(signal);
        }
    }
}
