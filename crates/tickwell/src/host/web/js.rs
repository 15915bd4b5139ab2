//! Calls browser APIs that web-sys lacks, or that would throw in a browser that does not have them.

use js_sys::{Array, Function, Object, Promise, Reflect};
use tickwell_core::Failure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

/// A property, or `undefined`.
pub(super) fn get(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// Calls a method, and gives what it returned or threw.
pub(super) fn call(
    object: &JsValue,
    method: &str,
    arguments: &[JsValue],
) -> Result<JsValue, JsValue> {
    get(object, method).dyn_into::<Function>()?.apply(object, &arguments.iter().collect::<Array>())
}

/// An object with these properties.
pub(super) fn object<const N: usize>(properties: [(&str, JsValue); N]) -> JsValue {
    let object = Object::new().into();
    properties.iter().for_each(|(name, value)| set(&object, name, value));
    object
}

/// Sets a property, if the object lets it.
pub(super) fn set(object: &JsValue, name: &str, value: &JsValue) {
    let _ = Reflect::set(object, &name.into(), value);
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
    let outcome =
        call(object, method, arguments).map(|value| JsFuture::from(Promise::resolve(&value)));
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
