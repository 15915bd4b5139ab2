//! Finds the bytes of the running module, which tell its saves from those of another build.
//!
//! A compiled module does not give its bytes back. So they are fetched again, from the browser's cache.

use js_sys::{Array, Uint8Array, global};
use wasm_bindgen::JsValue;

use super::js;
use crate::host::build::number_of;

/// A module that has left the cache must not hold the game up for longer than this.
const PATIENCE_MILLIS: u32 = 5000;

/// The number of the build that holds the game `G`. It is `None` if the page has not fetched its module,
/// or if that cannot be fetched again.
pub(super) async fn number<G>() -> Option<u64> {
    let performance = js::get(&global(), "performance");
    let resources = js::ask(&performance, "getEntriesByType", &["resource".into()]).await?;
    // A page may have other modules. Only the game's has the name of its type.
    let name = std::any::type_name::<G>().as_bytes();
    for resource in Array::from(&resources) {
        let url = js::get(&resource, "name").as_string()?;
        if (url.contains(".wasm") || url.starts_with("blob:"))
            && let Some(module) = fetch_again(&url).await
            && module.windows(name.len()).any(|it| it[0] == name[0] && it == name)
        {
            return number_of(&module[..]);
        }
    }
    None
}

async fn fetch_again(url: &str) -> Option<Vec<u8>> {
    let signals = js::get(&global(), "AbortSignal");
    let timeout = js::ask(&signals, "timeout", &[PATIENCE_MILLIS.into()]).await;
    let options = js::object([("cache", "force-cache".into()), ("signal", JsValue::from(timeout))]);
    let response = js::ask(&global(), "fetch", &[url.into(), options]).await?;
    Some(Uint8Array::new(&js::ask(&response, "arrayBuffer", &[]).await?).to_vec())
}
