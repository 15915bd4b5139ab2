//! The ways to be called back: at the next refresh, as soon as can be, and at a set moment.

use std::time::Duration;

use js_sys::{Array, Function, Number};
use tickwell_core::RealInstant;
use wasm_bindgen::JsValue;
use web_sys::{Blob, BlobPropertyBag, MessageChannel, Url, Worker};

use super::signals::{Signal, Signals};

/// A hidden page's own timers fire once a second, and later once a minute. A worker's keep time.
const WORKER: &str = "let timer; onmessage = ({ data }) => {
    clearTimeout(timer);
    timer = setTimeout(() => postMessage(0), data);
};";
/// A timeout must fit in 31 bits of milliseconds. One that ends early is just set again.
const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);

pub(super) struct Alarms {
    window: web_sys::Window,
    on_refresh: Function,
    on_timer: Function,
    /// A message to oneself comes at once, where a timeout of 0 may take 4 ms.
    channel: MessageChannel,
    /// Started when it is first needed. `Some(None)` if the page's policy forbids it.
    worker: Option<Option<Worker>>,
    timeout: Option<i32>,
    wants_refresh: bool,
    wants_soon: bool,
    /// What the timer is set for, and whether the worker knows.
    set_for: Option<(RealInstant, bool)>,
}

impl Alarms {
    pub fn new(window: web_sys::Window, signals: &Signals) -> Result<Self, JsValue> {
        let channel = MessageChannel::new()?;
        channel.port1().set_onmessage(Some(&signals.callback(|_: JsValue| Signal::Soon)));
        Ok(Self {
            window,
            on_refresh: signals.callback(|time: Number| Signal::Refresh(time.value_of())),
            on_timer: signals.callback(|_: JsValue| Signal::Timer),
            channel,
            worker: None,
            timeout: None,
            wants_refresh: false,
            wants_soon: false,
            set_for: None,
        })
    }

    /// Notes that a callback has come, so that it can be requested again.
    pub fn note(&mut self, signal: &Signal) {
        match signal {
            Signal::Refresh(_) => self.wants_refresh = false,
            Signal::Soon => self.wants_soon = false,
            Signal::Timer => self.set_for = None,
            _ => {}
        }
    }

    pub fn at_refresh(&mut self) {
        if !std::mem::replace(&mut self.wants_refresh, true) {
            let _ = self.window.request_animation_frame(&self.on_refresh);
        }
    }

    pub fn soon(&mut self) {
        if !std::mem::replace(&mut self.wants_soon, true) {
            let _ = self.channel.port2().post_message(&JsValue::NULL);
        }
    }

    pub fn at(&mut self, moment: RealInstant, now: RealInstant, is_hidden: bool) {
        if self.set_for == Some((moment, is_hidden)) {
            return;
        }
        let millis = (moment - now).min(LONGEST).as_micros().div_ceil(1000) as i32;
        self.cancel();
        self.set_for = Some((moment, is_hidden));
        let timeout = self
            .window
            .set_timeout_with_callback_and_timeout_and_arguments_0(&self.on_timer, millis);
        self.timeout = timeout.ok();
        if is_hidden
            && let Some(worker) = self.worker.get_or_insert_with(|| worker(&self.on_timer).ok())
        {
            let _ = worker.post_message(&millis.into());
        }
    }

    /// Stops the timer.
    pub fn cancel(&mut self) {
        self.set_for = None;
        self.timeout.take().into_iter().for_each(|id| self.window.clear_timeout_with_handle(id));
    }
}

impl Drop for Alarms {
    fn drop(&mut self) {
        self.cancel();
        self.channel.port1().close();
        self.worker.iter().flatten().for_each(Worker::terminate);
    }
}

fn worker(on_timer: &Function) -> Result<Worker, JsValue> {
    let kind = BlobPropertyBag::new();
    kind.set_type("text/javascript");
    let script = Blob::new_with_str_sequence_and_options(&Array::of1(&WORKER.into()), &kind)?;
    let worker = Worker::new(&Url::create_object_url_with_blob(&script)?)?;
    worker.set_onmessage(Some(on_timer));
    Ok(worker)
}
