//! Offers a crash recording as a download, since a page can write no file.

use std::io;
use std::path::{Path, PathBuf};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlElement, Url};

use super::Occasion;

const STYLE: &str = "display:block;margin-top:0.5em;color:#8cf";

/// Returns the name that the file is offered under.
pub(super) fn write(_folder: &Path, occasion: Occasion, bytes: &[u8]) -> io::Result<PathBuf> {
    let name = format!("{}.replay", occasion.file_stem());
    offer(&name, occasion, bytes).map_err(|thrown| io::Error::other(format!("{thrown:?}")))?;
    Ok(name.into())
}

fn offer(name: &str, occasion: Occasion, bytes: &[u8]) -> Result<(), JsValue> {
    let document = web_sys::window().and_then(|it| it.document()).ok_or("there is no page")?;
    let file = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))?;
    let link: HtmlElement = document.create_element("a")?.dyn_into()?;
    link.set_attribute("href", &Url::create_object_url_with_blob(&file)?)?;
    link.set_attribute("download", name)?;
    link.set_text_content(Some("Download a recording of this crash, for the game's makers"));
    link.style().set_css_text(STYLE);
    // The window's own panic hook has just put up its notice.
    let notice = document.query_selector("#tickwell-stage [role=alert]")?;
    notice.or(document.document_element()).ok_or("the page is empty")?.append_child(&link)?;
    if let Occasion::Key = occasion {
        link.click();
        link.remove();
    }
    Ok(())
}
