//! Lets a game go on while its window is dragged, or its menu is open.
//!
//! Windows runs a loop of its own for those, inside the call that dispatches messages. So that call is made
//! on a fiber. A timer fires within the system's loop and switches back to the game, and the next pump
//! switches to the system's loop again.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::System::Threading::{
    ConvertFiberToThread, ConvertThreadToFiber, CreateFiber, DeleteFiber, GetCurrentThreadId,
    SwitchToFiber,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::VK_ESCAPE;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    EndMenu, GUI_INMENUMODE, GUI_INMOVESIZE, GUITHREADINFO, GetGUIThreadInfo, KillTimer,
    PostMessageW, SetTimer, USER_TIMER_MINIMUM, WM_KEYDOWN,
};

/// At the end of a run, the system's loop gets so many turns to end.
const TURNS_TO_END: u32 = 20;

type Call = (unsafe extern "C" fn(*mut c_void), *mut c_void);

/// The fibers of one thread.
struct Fibers {
    game: Cell<*mut c_void>,
    pump: Cell<*mut c_void>,
    /// The call that the pump's fiber is within.
    call: Cell<Option<Call>>,
    is_on_pump: Cell<bool>,
    timer: Cell<usize>,
}

thread_local! {
    static FIBERS: Fibers = const {
        Fibers {
            game: Cell::new(null_mut()),
            pump: Cell::new(null_mut()),
            call: Cell::new(None),
            is_on_pump: Cell::new(false),
            timer: Cell::new(0),
        }
    };
}

#[derive(Default)]
pub struct Pump(());

impl Pump {
    /// Says whether the call has returned. While an earlier one has not, this goes on with that.
    ///
    /// # Safety
    ///
    /// `pump` must be sound to call with `user`, until it has returned.
    pub unsafe fn run(&self, pump: unsafe extern "C" fn(*mut c_void), user: *mut c_void) -> bool {
        FIBERS.with(|fibers| {
            if fibers.is_on_pump.get() || !fibers.prepare() {
                // SAFETY: the caller has promised this.
                unsafe { pump(user) };
                return true;
            }
            if fibers.call.get().is_none() {
                fibers.call.set(Some((pump, user)));
                // SAFETY: the timer's function has the right type.
                fibers
                    .timer
                    .set(unsafe { SetTimer(null_mut(), 0, USER_TIMER_MINIMUM, Some(on_timer)) });
            }
            fibers.go_on()
        })
    }

    /// Cancels a drag or a menu that is under way, and makes the thread a plain one again.
    pub fn end(&self) {
        FIBERS.with(|fibers| {
            for _ in (0..TURNS_TO_END).take_while(|_| fibers.call.get().is_some()) {
                // SAFETY: neither call takes a pointer to memory.
                unsafe {
                    EndMenu();
                    PostMessageW(thread_info().hwndMoveSize, WM_KEYDOWN, VK_ESCAPE.into(), 0);
                }
                fibers.go_on();
            }
            if fibers.call.get().is_none() && !fibers.pump.get().is_null() {
                // SAFETY: the fiber is ours and is at rest, and it was we who converted the thread.
                unsafe {
                    DeleteFiber(fibers.pump.replace(null_mut()));
                    ConvertFiberToThread();
                }
            }
        });
    }
}

impl Fibers {
    /// Says whether there are fibers. There are none if the program uses fibers of its own on this thread.
    fn prepare(&self) -> bool {
        if self.pump.get().is_null() {
            // SAFETY: the fiber's function has the right type, and never returns.
            unsafe {
                self.game.set(ConvertThreadToFiber(null()));
                if !self.game.get().is_null() {
                    self.pump.set(CreateFiber(0, Some(serve), null()));
                }
            }
        }
        !self.pump.get().is_null()
    }

    /// Says whether the call has returned.
    fn go_on(&self) -> bool {
        self.switch(true);
        let has_returned = self.call.get().is_none();
        if has_returned {
            // SAFETY: the timer is ours.
            unsafe { KillTimer(null_mut(), self.timer.get()) };
        }
        has_returned
    }

    fn switch(&self, to_pump: bool) {
        self.is_on_pump.set(to_pump);
        // SAFETY: both fibers belong to this thread, and the one that is switched to is not running.
        unsafe { SwitchToFiber(if to_pump { self.pump.get() } else { self.game.get() }) };
    }
}

unsafe extern "system" fn serve(_: *mut c_void) {
    FIBERS.with(|fibers| {
        loop {
            if let Some((pump, user)) = fibers.call.get() {
                // SAFETY: the caller of `run` has promised this.
                unsafe { pump(user) };
            }
            fibers.call.set(None);
            fibers.switch(false);
        }
    })
}

unsafe extern "system" fn on_timer(_: HWND, _: u32, _: usize, _: u32) {
    FIBERS.with(|fibers| {
        if fibers.is_on_pump.get() && thread_info().flags & (GUI_INMOVESIZE | GUI_INMENUMODE) != 0 {
            fibers.switch(false);
        }
    });
}

fn thread_info() -> GUITHREADINFO {
    let mut info =
        GUITHREADINFO { cbSize: size_of::<GUITHREADINFO>() as u32, ..Default::default() };
    // SAFETY: the call only fills in the struct, whose size it is told.
    unsafe { GetGUIThreadInfo(GetCurrentThreadId(), &mut info) };
    info
}
