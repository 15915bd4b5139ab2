//! Brings all of the browser's callbacks to the one task that runs the game.
//!
//! A callback only leaves a signal and wakes that task. The task runs as a microtask as soon as the
//! callback returns, so it is in time to prevent an event's default, or to draw before the paint.
//! And a callback that the task itself sets off, as by moving the focus, cannot enter the game twice.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Poll, Waker};

use js_sys::Function;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Event, EventTarget};

use super::pointer::Phase;

/// The most signals that are kept. More than a few pile up only after a panic, when nothing reads
/// them.
const MOST_WAITING: usize = 1024;

/// Which of the browser's events this is, and so what type it has.
#[derive(Clone, Copy)]
pub(super) enum Input {
    KeyDown,
    KeyUp,
    Typed,
    Composing,
    Composed,
    Pointer(Phase),
    Wheel,
    /// An event whose default action would get in the game's way.
    Unwanted,
}

pub(super) enum Signal {
    /// An animation frame has begun, for the vblank at this timestamp.
    Refresh(f64),
    /// The timer has run out.
    Timer,
    /// The browser has had its turn, or a sender has left something.
    Soon,
    /// The size, the scale, the focus, or whether the page is seen may have changed.
    Changed,
    /// Fullscreen has begun or ended, or has been refused.
    Fullscreen,
    /// A gamepad has come or gone, or it is time to read them.
    Gamepads,
    Input(Input, Event),
    Leaving,
}

#[derive(Default)]
struct Queue {
    signals: VecDeque<Signal>,
    waker: Option<Waker>,
}

#[derive(Clone, Default)]
pub(super) struct Signals {
    queue: Rc<RefCell<Queue>>,
    has_mail: Arc<AtomicBool>,
}

impl Signals {
    pub fn push(&self, signal: Signal) {
        let mut queue = self.queue.borrow_mut();
        if queue.signals.len() < MOST_WAITING {
            queue.signals.push_back(signal);
        }
        queue.waker.take().into_iter().for_each(Waker::wake);
    }

    pub async fn next(&self) -> Signal {
        poll_fn(|cx| {
            let mut queue = self.queue.borrow_mut();
            let mail = || self.has_mail.swap(false, Ordering::Relaxed).then_some(Signal::Soon);
            let signal = queue.signals.pop_front().or_else(mail);
            queue.waker = signal.is_none().then(|| cx.waker().clone());
            signal.map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    /// The function with which a `Sender` wakes the loop. It must be `Send`, so it cannot use the
    /// queue.
    pub async fn wake_for_senders(&self) -> impl Fn() + Send + use<> {
        let waker = poll_fn(|cx| Poll::Ready(cx.waker().clone())).await;
        let has_mail = Arc::clone(&self.has_mail);
        move || {
            has_mail.store(true, Ordering::Relaxed);
            waker.wake_by_ref();
        }
    }

    /// A function for the browser to call. The browser owns it, so it may outlive the game.
    pub fn callback<T: JsCast>(&self, signal: impl Fn(T) -> Signal + 'static) -> Function {
        let this = self.clone();
        let call = move |argument: JsValue| this.push(signal(argument.unchecked_into()));
        Closure::<dyn Fn(JsValue)>::new(call).into_js_value().unchecked_into()
    }

    pub fn listen<T: JsCast>(
        &self,
        target: &EventTarget,
        name: &'static str,
        signal: impl Fn(T) -> Signal + 'static,
    ) -> Listener {
        let callback = self.callback(signal);
        // This throws only for arguments of the wrong type.
        let _ = target.add_event_listener_with_callback(name, &callback);
        Listener { target: target.clone(), name, callback }
    }
}

/// Listens until it is dropped.
pub(super) struct Listener {
    target: EventTarget,
    name: &'static str,
    callback: Function,
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.target.remove_event_listener_with_callback(self.name, &self.callback);
    }
}
