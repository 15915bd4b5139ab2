//! Tells the player why the game has stopped, or why a file was refused. A page has no standard error to print to.

use std::panic;
use std::sync::Once;

use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Document, HtmlElement, console};

use super::capture;
use super::page::{self, STAGE_ID};

const BRIEFLY_MILLIS: i32 = 8000;
const STYLE: &str = "position:absolute;inset:auto 0 0 0;margin:0;padding:1em;max-height:50%;\
    overflow:auto;white-space:pre-wrap;font:16px sans-serif;color:#fff;background:#222";

/// Puts `text` over the game, and gives the player the mouse and the screen back.
pub(super) fn show(text: &str) {
    let Some(document) = web_sys::window().and_then(|window| window.document()) else { return };
    capture::release(&document);
    if let Some(notice) = add_to(&document) {
        notice.set_text_content(Some(text));
    }
}

/// Puts `text` over a game that goes on, for as long as it takes to read.
pub(super) fn show_briefly(text: &str) {
    let Some(window) = web_sys::window() else { return };
    let Some(notice) = window.document().as_ref().and_then(add_to) else { return };
    notice.set_text_content(Some(text));
    let remove = Closure::once_into_js(move || notice.remove());
    let _ = window.set_timeout_with_callback_and_timeout_and_arguments_0(
        remove.unchecked_ref(),
        BRIEFLY_MILLIS,
    );
}

fn add_to(document: &Document) -> Option<HtmlElement> {
    let parent = document.get_element_by_id(STAGE_ID).or(document.document_element())?;
    let notice: HtmlElement = page::add(document, &parent, "p", STYLE).ok()?;
    notice.set_attribute("role", "alert").ok()?;
    Some(notice)
}

/// Shows an error, in the page and in the console.
pub(super) fn fail(text: &str) {
    console::error_1(&text.into());
    show(text);
}

/// A panic would otherwise be a bare `unreachable` in the console. The program's own hook still runs.
pub(super) fn show_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let before = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            fail(&format!("The game {panic}"));
            before(panic);
        }));
    });
}
