//! Offers a crash recording as a download, since a page can write no file.

use std::io;
use std::path::{Path, PathBuf};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlElement, Url};

use super::Occasion;

/// How long a download that has begun may take to read its bytes.
const KEPT_MILLIS: i32 = 60_000;
const STYLE: &str = "display:block;margin-top:0.5em;color:#8cf";

/// Returns the name that the file is offered under.
pub(super) fn write(_folder: &Path, occasion: Occasion, bytes: &[u8]) -> io::Result<PathBuf> {
    let name = format!("{}.replay", occasion.file_stem());
    offer(&name, occasion, bytes).map_err(|thrown| io::Error::other(format!("{thrown:?}")))?;
    Ok(name.into())
}

fn offer(name: &str, occasion: Occasion, bytes: &[u8]) -> Result<(), JsValue> {
    let window = web_sys::window().ok_or("there is no page")?;
    let document = window.document().ok_or("there is no page")?;
    let file = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))?;
    let link: HtmlElement = document.create_element("a")?.dyn_into()?;
    let url = Url::create_object_url_with_blob(&file)?;
    link.set_attribute("href", &url)?;
    link.set_attribute("download", name)?;
    link.set_text_content(Some("Download a recording of this crash, for the game's makers"));
    link.style().set_css_text(STYLE);
    // The window's own panic hook has just put up its notice.
    let notice = document.query_selector("#tickwell-stage [role=alert]:last-child")?;
    notice.or(document.document_element()).ok_or("the page is empty")?.append_child(&link)?;
    if let Occasion::Key | Occasion::Desync = occasion {
        link.click();
        link.remove();
        let free = Closure::once_into_js(move || _ = Url::revoke_object_url(&url));
        window.set_timeout_with_callback_and_timeout_and_arguments_0(
            free.unchecked_ref(),
            KEPT_MILLIS,
        )?;
    }
    Ok(())
}
