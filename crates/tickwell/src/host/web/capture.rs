//! Pointer lock and fullscreen, which a browser grants only just after a click or a key.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Object, Reflect};
use tickwell_core::host::Wishes;
use tickwell_core::{Event, MouseMode};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::Document;

use super::js;
use super::page::Page;
use super::signals::{Signal, Signals};

#[derive(Default)]
pub(super) struct Capture {
    mouse: MouseMode,
    /// Whether the browser has yet to answer a request about fullscreen.
    is_asking: bool,
    /// Whether the lock has been asked for after a frame, and has not come.
    awaits_lock: bool,
    /// Whether the lock was refused at the last click. An iframe may never be allowed one.
    was_refused: Rc<Cell<bool>>,
    hides_cursor: bool,
}

impl Capture {
    /// Does what the game has asked for, after a frame.
    pub fn grant(&mut self, wishes: &Wishes, page: &Page, signals: &Signals) {
        if std::mem::replace(&mut self.mouse, wishes.mouse) != wishes.mouse {
            self.awaits_lock = wishes.mouse != MouseMode::Pointer;
            match wishes.mouse {
                MouseMode::Pointer => unlock(&page.document),
                _ => self.lock(page),
            }
        }
        if std::mem::replace(&mut self.hides_cursor, wishes.hides_cursor) != wishes.hides_cursor {
            let cursor = if wishes.hides_cursor { "none" } else { "" };
            let _ = page.surface.canvas().style().set_property("cursor", cursor);
        }
        // A wish that comes too early, as in `start`, is kept for the player's first click or key.
        if wishes.fullscreen != is_fullscreen(page)
            && !self.is_asking
            && (!wishes.fullscreen || follows_gesture(page))
        {
            self.is_asking = true;
            let asked = match wishes.fullscreen {
                true => js::request(&page.stage, "requestFullscreen", &[]),
                false => js::request(&page.document, "exitFullscreen", &[]),
            };
            let signals = signals.clone();
            spawn_local(async move {
                if !asked.await {
                    signals.push(Signal::Fullscreen);
                }
            });
        }
    }

    /// Locks the pointer if the game wants that. The player can end it with Esc, until the next click.
    pub fn lock(&self, page: &Page) {
        if self.mouse == MouseMode::Pointer {
            return;
        }
        let canvas = page.surface.canvas().clone();
        let is_raw = self.mouse == MouseMode::Raw;
        let options = Object::new();
        let _ = Reflect::set(&options, &"unadjustedMovement".into(), &is_raw.into());
        let asked = js::request(&canvas, "requestPointerLock", &[options.into()]);
        let was_refused = Rc::clone(&self.was_refused);
        let had_gesture = follows_gesture(page);
        spawn_local(async move {
            // Not every system has raw motion to give.
            let is_granted =
                asked.await || (is_raw && js::request(&canvas, "requestPointerLock", &[]).await);
            was_refused.set(had_gesture && !is_granted);
        });
    }

    /// WebKit locks the pointer only while a gesture is being handled, which a frame never is. The
    /// release of the key or the button that made the game ask is such a moment.
    pub fn gesture_ends(&self, page: &Page) {
        if self.awaits_lock && !is_locked(page) {
            self.lock(page);
        }
    }

    /// Whether a click will take the pointer, and so is not meant for the game.
    pub fn expects_lock(&self) -> bool {
        self.mouse != MouseMode::Pointer && !self.was_refused.get()
    }

    /// A lock is granted some time after the request, when the game may no longer want it.
    pub fn review_lock(&mut self, page: &Page) {
        self.awaits_lock &= !is_locked(page);
        if self.mouse == MouseMode::Pointer && is_locked(page) {
            unlock(&page.document);
        }
    }

    /// The event to give the game when fullscreen has changed or been refused.
    pub fn answer(&mut self, page: &Page) -> Event {
        self.is_asking = false;
        Event::Fullscreen(is_fullscreen(page))
    }
}

pub(super) fn is_locked(page: &Page) -> bool {
    page.document.pointer_lock_element().as_ref() == Some(page.surface.canvas())
}

fn is_fullscreen(page: &Page) -> bool {
    page.document.fullscreen_element().as_ref() == Some(&page.stage)
}

/// Whether the player has just clicked or pressed a key. If the browser cannot say, this assumes so.
fn follows_gesture(page: &Page) -> bool {
    let activation = js::get(&js::get(&page.window, "navigator"), "userActivation");
    js::get(&activation, "isActive") != JsValue::FALSE
}

fn unlock(document: &Document) {
    if document.pointer_lock_element().is_some() {
        document.exit_pointer_lock();
    }
}

/// Ends pointer lock and fullscreen.
pub(super) fn release(document: &Document) {
    unlock(document);
    if document.fullscreen_element().is_some() {
        document.exit_fullscreen();
    }
}
