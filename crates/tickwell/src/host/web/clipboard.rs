//! Copies text, which Safari allows only while a key or a click is being handled.

use std::cell::RefCell;
use std::rc::Rc;

use super::js;
use super::page::Page;

#[derive(Default)]
pub(super) struct Clipboard {
    /// The latest text that the game has copied, until the browser has accepted it.
    unwritten: Rc<RefCell<Option<Rc<str>>>>,
}

impl Clipboard {
    /// Writes text after a frame, which most browsers accept.
    pub fn copy(&self, text: &str, page: &Page) {
        self.unwritten.replace(Some(text.into()));
        self.write(page);
    }

    /// Writes the text that is waiting, if there is any. The release of the key or the button that
    /// made the game copy it is usually the first chance.
    pub fn write(&self, page: &Page) {
        let Some(text) = self.unwritten.borrow().clone() else { return };
        let clipboard = js::get(&js::get(&page.window, "navigator"), "clipboard");
        let asked = js::request(&clipboard, "writeText", &[(*text).into()]);
        let unwritten = Rc::clone(&self.unwritten);
        wasm_bindgen_futures::spawn_local(async move {
            if asked.await {
                unwritten.borrow_mut().take_if(|latest| Rc::ptr_eq(latest, &text));
            }
        });
    }

    /// The player may now copy something elsewhere, which a late write must not replace.
    pub fn lose_focus(&self) {
        self.unwritten.take();
    }
}
