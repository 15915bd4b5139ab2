//! Handles Xlib's report that the X server has gone.
//!
//! Xlib calls two handlers, and by default each of them ends the process. Ours return, after which
//! Xlib's calls fail. But Xlib waits for ever if it was expecting an answer from an input method. So
//! the first handler ends the game at once, and the process is ended if winit's loop stays stuck.
//!
//! The handlers are plain functions, so their state is static. A process has only one event loop.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, ThreadId};
use std::time::Duration;
use std::{panic, ptr};

use winit::event_loop::EventLoop;
use x11_dl::xlib::{Display, Xlib};

use crate::Error;
use crate::os::desktop::xlib::{display_of, function};

/// How long a loop may be stuck in Xlib once its game has ended.
const PATIENCE_AFTER_END: Duration = Duration::from_secs(3);
/// How long it may seem stuck before its game has ended. This is longer, since a frame may just be slow.
const PATIENCE_BEFORE_END: Duration = Duration::from_secs(60);

type ErrorHandler = unsafe extern "C" fn(*mut Display) -> c_int;
type ExitHandler = extern "C" fn(*mut Display, *mut c_void);
type SetExitHandler = unsafe extern "C" fn(*mut Display, ExitHandler, *mut c_void);
/// Ends the game if it can, and says whether it could.
type GameEnder<'a> = &'a dyn Fn() -> bool;

struct Watched {
    xlib: Xlib,
    /// The address of winit's display, which winit keeps open until the process ends.
    display: usize,
    thread: ThreadId,
    wake: Box<dyn Fn() + Send + Sync>,
    /// The handler before ours, which still gets the errors of other displays.
    earlier: Option<ErrorHandler>,
}

static WATCHED: OnceLock<Watched> = OnceLock::new();
static IS_LOST: AtomicBool = AtomicBool::new(false);
static IS_LOSS_KNOWN: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// It points to a `GameEnder` while `with_game_ender` runs, and is null otherwise.
    static GAME_ENDER: Cell<*const c_void> = const { Cell::new(ptr::null()) };
}

pub fn lost_display() -> Error {
    Error::Window("the connection to the display was lost".into())
}

/// Sets the handlers. There is nothing to do on Wayland.
pub fn watch<T>(event_loop: &EventLoop<T>, wake: impl Fn() + Send + Sync + 'static) {
    let Some(display) = display_of(event_loop) else { return };
    let Ok(xlib) = Xlib::open() else { return };
    // SAFETY: this is the function's type in `Xlib.h`. The display is open, and the handlers have
    // the types that Xlib calls them with.
    let earlier = unsafe {
        // Before libX11 1.7 there is no second handler, and the process ends after the first.
        if let Some(set_exit_handler) = function::<SetExitHandler>("XSetIOErrorExitHandler") {
            set_exit_handler(display, stay_alive, ptr::null_mut());
        }
        (xlib.XSetIOErrorHandler)(Some(on_error))
    };
    let (display, thread) = (display.expose_provenance(), thread::current().id());
    WATCHED.get_or_init(|| Watched { xlib, display, thread, wake: Box::new(wake), earlier });
}

/// Calls `run`, during which the handler can use `ender`.
pub fn with_game_ender<T>(ender: GameEnder, run: impl FnOnce() -> T) -> T {
    struct Reset;
    impl Drop for Reset {
        fn drop(&mut self) {
            GAME_ENDER.set(ptr::null());
        }
    }
    GAME_ENDER.set((&raw const ender).cast());
    let _reset = Reset;
    run()
}

/// Whether the X server is known to have gone. The caller must then end the loop.
pub fn is_lost() -> bool {
    let is_lost = IS_LOST.load(Ordering::SeqCst);
    if is_lost {
        IS_LOSS_KNOWN.store(true, Ordering::SeqCst);
    }
    is_lost
}

/// As [`is_lost`], but it also finds a loss that only XCB has met so far.
pub fn check_if_lost() -> bool {
    if let Some(watched) = WATCHED.get() {
        // `XPending` would not look at the connection while events are queued.
        // SAFETY: the display is open. The call waits for no answer.
        unsafe { (watched.xlib.XFlush)(ptr::with_exposed_provenance_mut(watched.display)) };
    }
    is_lost()
}

/// Keeps a panic of winit's about the lost server from being printed, or recorded as a crash. Call it
/// after the game has set its own hooks.
pub fn silence_winits_panics() {
    let Some(watched) = WATCHED.get() else { return };
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let is_winits = panic.location().is_some_and(|it| it.file().contains("winit-0."));
        if !(is_winits && thread::current().id() == watched.thread && check_if_lost()) {
            earlier(panic);
        } else if cfg!(panic = "abort") {
            fail();
        }
    }));
}

unsafe extern "C" fn on_error(display: *mut Display) -> c_int {
    let Some(watched) = WATCHED.get() else { return 0 };
    if watched.display != display.addr() {
        // SAFETY: the earlier handler is called just as Xlib would have called it.
        return watched.earlier.map_or(0, |earlier| unsafe { earlier(display) });
    }
    if IS_LOST.swap(true, Ordering::SeqCst) {
        return 0;
    }
    // A panic that unwinds is caught, and the game is ended then.
    let may_end = !thread::panicking() || cfg!(panic = "abort");
    // SAFETY: the pointer is null unless `with_game_ender` is running further up this thread's stack.
    let ender = unsafe { GAME_ENDER.get().cast::<GameEnder>().as_ref() };
    let has_ended = may_end && ender.is_some_and(|end_game| end_game());
    (watched.wake)();
    let _ = thread::Builder::new().name("lost display".into()).spawn(move || {
        thread::sleep(if has_ended { PATIENCE_AFTER_END } else { PATIENCE_BEFORE_END });
        if !IS_LOSS_KNOWN.load(Ordering::SeqCst) {
            fail();
        }
    });
    0
}

extern "C" fn stay_alive(_: *mut Display, _: *mut c_void) {}

/// Ends the process as a `main` that returns the error would.
fn fail() -> ! {
    let _ = writeln!(std::io::stderr(), "Error: {}", lost_display());
    std::process::exit(1)
}
