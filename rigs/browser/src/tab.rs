//! A tab with a game in it, which a test drives with keys and the mouse and sees in screenshots.

use std::io::Cursor;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use base64::prelude::*;
use serde_json::{Value, json};

use crate::Server;
use crate::devtools::{Browser, PATIENCE};

/// Runs before a page's own script, and counts the animation frames that it asks for.
const COUNT_REQUESTS: &str = "{
    const request = requestAnimationFrame;
    window.requests = 0;
    window.requestAnimationFrame = (callback) => (requests++, request(callback));
}";

/// What a tab showed.
#[derive(PartialEq)]
pub struct Picture {
    /// In pixels.
    pub width: usize,
    /// `0xRRGGBB`, row by row.
    pub pixels: Vec<u32>,
}

impl Picture {
    /// The colour at one place, as `0xRRGGBB`.
    pub fn at(&self, x: usize, y: usize) -> u32 {
        self.pixels[y * self.width + x]
    }
}

/// A game of the site that `cargo xtask web --test` has built, in a browser of its own.
pub struct Tab {
    /// The browser that holds the tab.
    pub browser: Browser,
    target: Value,
    session: Value,
}

fn site() -> PathBuf {
    env::var_os("TICKWELL_SITE").expect("run `cargo xtask web --test`").into()
}

impl Tab {
    /// Opens a game at 960 by 640. `script` runs first.
    pub fn open(game: &str, script: &str) -> Self {
        let server = Server::bind(&site(), 0).unwrap();
        let url = format!("{}{game}", server.url());
        thread::spawn(move || server.run());
        let mut browser = Browser::start();
        let created = browser.call(None, "Target.createTarget", json!({"url": "about:blank"}));
        let target = json!({"targetId": created["targetId"], "flatten": true});
        let session =
            browser.call(None, "Target.attachToTarget", target.clone())["sessionId"].take();
        let mut tab = Self { browser, target, session };
        tab.call("Page.enable", json!({}));
        tab.call("Runtime.enable", json!({}));
        tab.resize(960, 640, 1.0);
        let source = format!("{COUNT_REQUESTS}{script}");
        tab.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": source}));
        tab.call("Page.navigate", json!({"url": url}));
        tab.wait_for("window.requests > 1 && document.hasFocus()");
        tab
    }

    /// Calls a DevTools method of this tab, and returns its result.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.browser.call(Some(&self.session), method, params)
    }

    /// Runs JavaScript in the page, and returns its value.
    pub fn eval(&mut self, script: &str) -> Value {
        self.try_eval(script).unwrap_or_else(|error| panic!("{script}: {error}"))
    }

    fn try_eval(&mut self, script: &str) -> Result<Value, Value> {
        let params = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.browser.try_call(Some(&self.session), "Runtime.evaluate", params)?;
        Ok(answer["result"]["value"].take())
    }

    /// Runs JavaScript whose value is a number.
    pub fn number(&mut self, script: &str) -> f64 {
        self.eval(script).as_f64().unwrap_or_else(|| panic!("{script} is no number"))
    }

    /// Waits until `is_so` holds. `what` names that in the failure.
    pub fn wait_until(&mut self, what: &str, mut is_so: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !is_so(self) {
            if began.elapsed() > PATIENCE {
                let seen = self.eval("[document.body.innerText, window.heard]");
                panic!("waited in vain for {what}\n{seen:#}\n{:?}", self.browser.errors);
            }
            thread::sleep(Duration::from_millis(25));
        }
    }

    /// Waits until a JavaScript expression is true. While one page gives way to another, Chromium
    /// answers with an error, so an error means "not yet".
    pub fn wait_for(&mut self, condition: &str) {
        self.wait_until(condition, |tab| tab.try_eval(condition).is_ok_and(|it| it == true));
    }

    /// Waits for the probe to say a line that holds `text`, and forgets all up to that.
    pub fn hear(&mut self, text: &str) {
        let place = format!("heard.findIndex((line) => line.includes({}))", json!(text));
        self.wait_for(&format!("heard.splice(0, {place} + 1).length > 0"));
    }

    /// Waits until a count has stood still for half a second, and returns it.
    pub fn settled(&mut self, count: &str) -> f64 {
        self.wait_until(&format!("{count} to stand still"), |tab| {
            let before = tab.number(count);
            thread::sleep(Duration::from_millis(500));
            tab.number(count) == before
        });
        self.number(count)
    }

    /// Presses and releases the key with this `code`, with any further fields of the event.
    pub fn tap_with(&mut self, code: &str, fields: Value) {
        let letter = code.strip_prefix("Key").map(str::to_lowercase);
        let (key, number) = match (&letter, code) {
            (Some(letter), _) => (letter.as_str(), code.as_bytes()[3]),
            (_, "Space") => (" ", 32),
            _ => (code, virtual_key(code)),
        };
        for kind in ["keyDown", "keyUp"] {
            let mut event = fields.clone();
            event["type"] = kind.into();
            event["code"] = code.into();
            event["key"] = key.into();
            event["windowsVirtualKeyCode"] = number.into();
            if key.len() == 1 && kind == "keyDown" && fields["modifiers"].is_null() {
                event["text"] = key.into();
            }
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Presses and releases the key with this `code`, such as `KeyA`.
    pub fn tap(&mut self, code: &str) {
        self.tap_with(code, json!({}));
    }

    /// Moves the pointer to a place in the page.
    pub fn move_mouse(&mut self, x: u32, y: u32) {
        self.call("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": x, "y": y}));
    }

    /// Clicks the left button at a place in the page.
    pub fn click(&mut self, x: u32, y: u32) {
        for (kind, held) in [("mousePressed", 1), ("mouseReleased", 0)] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "buttons": held});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Sets the page's size in CSS pixels, and the device pixels in each of those.
    pub fn resize(&mut self, width: u32, height: u32, scale: f32) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": scale, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    /// Opens another tab in front of this one.
    pub fn hide(&mut self) {
        self.browser.call(None, "Target.createTarget", json!({"url": "about:blank"}));
        self.wait_for("document.hidden");
    }

    /// Brings this tab to the front again.
    pub fn show(&mut self) {
        self.browser.call(None, "Target.activateTarget", self.target.clone());
        self.wait_for("!document.hidden");
    }

    /// A screenshot. It is also left in the site's folder as `name`.png, for a person to look at.
    pub fn look(&mut self, name: &str) -> Picture {
        let shot = self.call("Page.captureScreenshot", json!({"optimizeForSpeed": true}));
        let file = BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
        fs::write(site().join(format!("{name}.png")), &file).unwrap();
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes.chunks(info.color_type.samples());
        let pixels = pixels.map(|it| u32::from_be_bytes([0, it[0], it[1], it[2]])).collect();
        Picture { width: info.width as usize, pixels }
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
