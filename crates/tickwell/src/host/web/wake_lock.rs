//! Keeps the screen on, in a browser that has the Screen Wake Lock API.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::js;
use super::page::Page;

/// The screen stays on until this is dropped.
pub(super) struct WakeLock {
    /// The browser's lock, once it has been granted.
    _sentinel: Rc<Cell<Option<Sentinel>>>,
}

impl WakeLock {
    pub fn request(page: &Page) -> Self {
        let locks = js::get(&js::get(&page.window, "navigator"), "wakeLock");
        let asked = js::ask(&locks, "request", &["screen".into()]);
        let sentinel = Rc::new(Cell::new(None));
        let shared = Rc::clone(&sentinel);
        // If the lock comes when it is no longer wanted, this task is its last owner.
        spawn_local(async move { shared.set(asked.await.map(Sentinel)) });
        Self { _sentinel: sentinel }
    }
}

struct Sentinel(JsValue);

impl Drop for Sentinel {
    fn drop(&mut self) {
        js::order(&self.0, "release", &[]);
    }
}
