//! Calls browser APIs that web-sys lacks, or that would throw in a browser that does not have them.

use js_sys::{Array, Function, Promise, Reflect};
use tickwell_core::Failure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

/// A property, or `undefined`.
pub(super) fn get(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// Calls a method now, and tells later whether it worked. It may be missing, throw, return a
/// promise, or return nothing: browsers differ.
pub(super) fn request(
    object: &JsValue,
    method: &str,
    arguments: &[JsValue],
) -> impl Future<Output = bool> + use<> {
    let answer = ask(object, method, arguments);
    async move { answer.await.is_some() }
}

/// As [`request`], but it gives what the method returned.
pub(super) fn ask(
    object: &JsValue,
    method: &str,
    arguments: &[JsValue],
) -> impl Future<Output = Option<JsValue>> + use<> {
    let method = get(object, method).dyn_into::<Function>();
    let called = method.and_then(|it| it.apply(object, &arguments.iter().collect::<Array>()));
    let outcome = called.map(|value| JsFuture::from(Promise::resolve(&value)));
    async move { outcome.ok()?.await.ok() }
}

/// As [`request`], where nothing can be done about a refusal.
pub(super) fn order(object: &JsValue, method: &str, arguments: &[JsValue]) {
    let answer = ask(object, method, arguments);
    wasm_bindgen_futures::spawn_local(async move { drop(answer.await) });
}

/// What was thrown, as an error.
pub(super) fn failure(thrown: JsValue) -> Failure {
    get(&thrown, "message").as_string().unwrap_or_else(|| format!("{thrown:?}")).into()
}
