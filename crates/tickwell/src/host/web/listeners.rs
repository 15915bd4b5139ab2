//! Which of the page's events the game listens to.

use wasm_bindgen::JsValue;
use web_sys::{EventTarget, ResizeObserver};

use super::page::Page;
use super::pointer::Phase;
use super::signals::{Input, Listener, Signal, Signals};

/// Listens until it is dropped.
pub(super) struct Listeners {
    _events: Vec<Listener>,
    size: ResizeObserver,
    scale: Option<Listener>,
}

impl Listeners {
    pub fn new(page: &Page, signals: &Signals) -> Result<Self, JsValue> {
        let Page { window, document, stage, field, .. } = page;
        let canvas = page.surface.canvas();
        let input = |target: &EventTarget, name, kind| {
            signals.listen(target, name, move |event| Signal::Input(kind, event))
        };
        let events = vec![
            input(stage, "keydown", Input::KeyDown),
            input(stage, "keyup", Input::KeyUp),
            input(field, "input", Input::Typed),
            input(field, "compositionupdate", Input::Composing),
            input(field, "compositionend", Input::Composed),
            input(canvas, "pointerdown", Input::Pointer(Phase::Down)),
            input(canvas, "pointermove", Input::Pointer(Phase::Move)),
            input(canvas, "pointerup", Input::Pointer(Phase::Up)),
            input(canvas, "pointercancel", Input::Pointer(Phase::Cancel)),
            input(canvas, "pointerleave", Input::Pointer(Phase::Leave)),
            input(canvas, "wheel", Input::Wheel),
            // These would move the focus, scroll, go back in the history and open a menu.
            input(canvas, "mousedown", Input::Unwanted),
            input(canvas, "mouseup", Input::Unwanted),
            input(canvas, "contextmenu", Input::Unwanted),
            signals.listen(stage, "focusin", changed),
            signals.listen(stage, "focusout", changed),
            signals.listen(window, "focus", changed),
            signals.listen(window, "blur", changed),
            signals.listen(window, "resize", changed),
            signals.listen(document, "visibilitychange", changed),
            signals.listen(document, "pointerlockchange", changed),
            signals.listen(stage, "fullscreenchange", |_: JsValue| Signal::Fullscreen),
            signals.listen(window, "gamepadconnected", |_: JsValue| Signal::Gamepads),
            signals.listen(window, "gamepaddisconnected", |_: JsValue| Signal::Gamepads),
            signals.listen(window, "pagehide", |_: JsValue| Signal::Leaving),
        ];
        let size = ResizeObserver::new(&signals.callback(changed))?;
        size.observe(canvas);
        Ok(Self { _events: events, size, scale: None })
    }

    /// No event tells of a move to a denser screen, but a query for the present scale stops matching.
    pub fn watch_scale(&mut self, page: &Page, signals: &Signals) {
        let query = format!("(resolution: {}dppx)", page.window.device_pixel_ratio());
        let query = page.window.match_media(&query).ok().flatten();
        self.scale = query.map(|query| signals.listen(&query, "change", changed));
    }
}

impl Drop for Listeners {
    fn drop(&mut self) {
        self.size.disconnect();
    }
}

fn changed(_: JsValue) -> Signal {
    Signal::Changed
}
