//! Keeps a game going inside the loops that Windows runs to move or size a window, or show a menu.
//!
//! winit's own wait does not run inside such a loop, but posted messages still arrive. So an alarm
//! posts one whenever a frame is due.

mod alarm;
mod caption;
mod keys;
mod session;

use std::cell::Cell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::VK_ESCAPE;
use windows_sys::Win32::UI::Shell::{DefSubclassProc, RemoveWindowSubclass, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging as win;
use winit::window::Window;

use self::alarm::Alarm;
use self::caption::Caption;
use self::keys::HeldKeys;
use self::session::Session;

/// Private messages, far from the low numbers that other code on the window is likely to take.
const WAKE: u32 = win::WM_APP + 0x3717;
const CANCEL: u32 = WAKE + 1;

/// Windows delivers posted messages before input. Without a gap between them, the mouse release
/// that ends a drag would never be delivered.
const MIN_WAKE_INTERVAL: Duration = Duration::from_millis(1);

/// A window's handle as a number, which can cross threads.
#[derive(Clone, Copy)]
struct Handle(isize);

impl Handle {
    fn raw(self) -> HWND {
        self.0 as HWND
    }

    /// Only for messages whose parameters are plain numbers.
    fn post(self, message: u32, wparam: WPARAM, lparam: LPARAM) {
        // SAFETY: no pointer is passed, and the call just fails if the window is gone.
        unsafe { win::PostMessageW(self.raw(), message, wparam, lparam) };
    }

    /// Only for messages whose parameters are plain numbers. This re-enters [`subclass_proc`].
    fn send(self, message: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
        // SAFETY: no pointer is passed, and the call just fails if the window is gone.
        unsafe { win::SendMessageW(self.raw(), message, wparam, lparam) }
    }
}

/// Watches one window for modal loops, while this lives.
pub struct ModalLoops {
    state: Rc<Watcher>,
    _window: Arc<Window>,
}

/// The window procedure is re-entrant, so it only ever has a shared reference to this state.
struct Watcher {
    window: Handle,
    /// How many loops are running, one inside another.
    depth: Cell<u32>,
    is_cancelled: Cell<bool>,
    alarm: Alarm,
    caption: Caption,
    keys: HeldKeys,
    session: Session,
    wake: Box<dyn Fn()>,
}

impl ModalLoops {
    /// `wake` is called on this thread, as a loop begins and then whenever it has been asked for.
    pub fn watch(window: &Arc<Window>, wake: impl Fn() + 'static) -> io::Result<Self> {
        let handle = match window.window_handle().map(|handle| handle.as_raw()) {
            Ok(RawWindowHandle::Win32(handle)) => Handle(handle.hwnd.get()),
            _ => return Err(io::Error::other("the window has no Win32 handle")),
        };
        let state = Rc::new(Watcher::new(handle, wake)?);
        let data = Rc::as_ptr(&state) as usize;
        // SAFETY: winit gives a handle only on the window's own thread. `drop` takes the procedure
        // away before `state` goes.
        if unsafe { SetWindowSubclass(handle.raw(), Some(subclass_proc), 0, data) } == 0 {
            return Err(io::Error::other("cannot subclass the window"));
        }
        Ok(Self { state, _window: Arc::clone(window) })
    }

    pub fn is_inside(&self) -> bool {
        self.state.depth.get() > 0
    }

    /// Whether the process is about to be ended. The game must then end at once, and drop this.
    pub fn is_session_ending(&self) -> bool {
        self.state.session.is_ending()
    }

    /// Asks for a wake-up after `span` or sooner. Outside a modal loop this does nothing.
    pub fn wake_within(&self, span: Duration) {
        if self.is_inside() {
            self.state.alarm.ring_within(span.max(MIN_WAKE_INTERVAL));
        }
    }

    /// Call this when our own event loop runs. It resets the depth, in case an exit was missed.
    pub fn note_all_ended(&self) {
        self.state.depth.set(0);
    }

    /// Ends every modal loop, now and from now on: winit cannot exit or pass on a panic inside one.
    /// The message also ends a wait of winit's own, which would otherwise delay both.
    pub fn cancel(&self) {
        if !self.state.is_cancelled.replace(true) {
            self.state.window.post(CANCEL, 0, 0);
        }
    }
}

impl Drop for ModalLoops {
    fn drop(&mut self) {
        self.state.session.note_end_of_game();
        // SAFETY: the `Rc` keeps this on the window's thread, and `_window` keeps the window.
        unsafe { RemoveWindowSubclass(self.state.window.raw(), Some(subclass_proc), 0) };
    }
}

impl Watcher {
    fn new(window: Handle, wake: impl Fn() + 'static) -> io::Result<Self> {
        Ok(Self {
            window,
            depth: Cell::new(0),
            is_cancelled: Cell::new(false),
            alarm: Alarm::start(move || window.post(WAKE, 0, 0))?,
            caption: Caption::default(),
            keys: HeldKeys::default(),
            session: Session::default(),
            wake: Box::new(wake),
        })
    }

    /// Says whether the message has been dealt with, and so is not for winit.
    fn handle(&self, message: u32, wparam: WPARAM, lparam: LPARAM) -> bool {
        match message {
            win::WM_ENTERSIZEMOVE | win::WM_ENTERMENULOOP => self.set_depth(self.depth.get() + 1),
            win::WM_EXITSIZEMOVE | win::WM_EXITMENULOOP => {
                self.set_depth(self.depth.get().saturating_sub(1));
            }
            win::WM_ENDSESSION if wparam != 0 => self.session.end(&self.wake),
            WAKE => {
                self.keys.release_lost(self.window);
                (self.wake)();
            }
            CANCEL if self.depth.get() > 0 => {
                // SAFETY: the call takes nothing, and does nothing if no menu is open.
                unsafe { win::EndMenu() };
                // Escape is what ends a move or a resize, by mouse or by keyboard.
                self.window.post(win::WM_KEYDOWN, VK_ESCAPE.into(), 0);
            }
            _ => self.keys.note(message, wparam, lparam),
        }
        matches!(message, WAKE | CANCEL) || self.caption.handle(self.window, message, wparam)
    }

    fn set_depth(&self, depth: u32) {
        self.depth.set(depth);
        self.window.post(if self.is_cancelled.get() { CANCEL } else { WAKE }, 0, 0);
    }
}

unsafe extern "system" fn subclass_proc(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
    _id: usize,
    data: usize,
) -> LRESULT {
    // SAFETY: `data` is from an `Rc` on this thread that outlives the subclass. The count taken
    // here keeps the state alive even if its owner is dropped during this call.
    let state = unsafe {
        Rc::increment_strong_count(data as *const Watcher);
        Rc::from_raw(data as *const Watcher)
    };
    if state.handle(message, wparam, lparam) {
        return 0;
    }
    // SAFETY: the message is passed on just as it came, from within a subclass procedure.
    unsafe { DefSubclassProc(window, message, wparam, lparam) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_of_an_inner_loop_leaves_the_outer_one_running_and_a_stray_end_is_ignored() {
        let state = Watcher::new(Handle(0), || {}).unwrap();
        let depths = [
            win::WM_EXITMENULOOP,
            win::WM_ENTERSIZEMOVE,
            win::WM_ENTERMENULOOP,
            win::WM_EXITMENULOOP,
            win::WM_EXITSIZEMOVE,
        ]
        .map(|message| {
            assert!(!state.handle(message, 0, 0), "winit must see it too");
            state.depth.get()
        });
        assert_eq!(depths, [0, 1, 2, 1, 0]);
    }
}
