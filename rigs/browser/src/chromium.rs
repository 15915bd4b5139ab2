//! One tab of a private Chromium.

use base64::prelude::*;
use serde_json::{Value, json};

use crate::Picture;
use crate::devtools::Browser;

pub struct ChromiumTab {
    pub browser: Browser,
    pub target: Value,
    session: Value,
}

impl ChromiumTab {
    pub fn open() -> Self {
        let mut browser = Browser::start();
        let created = browser.call(None, "Target.createTarget", json!({"url": "about:blank"}));
        let target = json!({"targetId": created["targetId"], "flatten": true});
        let session =
            browser.call(None, "Target.attachToTarget", target.clone())["sessionId"].take();
        Self { browser, target, session }
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.browser.call(Some(&self.session), method, params)
    }

    pub fn eval(&mut self, script: &str) -> Result<Value, Value> {
        let params = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.browser.try_call(Some(&self.session), "Runtime.evaluate", params)?;
        match answer["exceptionDetails"].take() {
            Value::Null => Ok(answer["result"]["value"].take()),
            thrown => Err(thrown),
        }
    }

    pub fn screenshot(&mut self) -> Picture {
        let shot = self.call("Page.captureScreenshot", json!({"optimizeForSpeed": true}));
        Picture::from_png(&BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap())
    }

    /// Presses or releases the key with this `code`, with any further fields of the event.
    pub fn set_key(&mut self, code: &str, is_down: bool, mut event: Value) {
        let letter = code.strip_prefix("Key").map(str::to_lowercase);
        let (key, number) = match (&letter, code) {
            (Some(letter), _) => (letter.as_str(), code.as_bytes()[3]),
            (_, "Space") => (" ", 32),
            _ => (code, virtual_key(code)),
        };
        if key.len() == 1 && is_down && event["modifiers"].is_null() {
            event["text"] = key.into();
        }
        event["type"] = if is_down { "keyDown" } else { "keyUp" }.into();
        event["code"] = code.into();
        event["key"] = key.into();
        event["windowsVirtualKeyCode"] = number.into();
        self.call("Input.dispatchKeyEvent", event);
    }
}

/// The Windows virtual key code, by which Chromium picks default actions such as scrolling.
fn virtual_key(code: &str) -> u8 {
    match code {
        "Tab" => 9,
        "Enter" => 13,
        "Escape" => 27,
        "PageDown" => 34,
        "End" => 35,
        "ArrowLeft" => 37,
        "ArrowUp" => 38,
        "ArrowRight" => 39,
        "ArrowDown" => 40,
        _ => 0,
    }
}
