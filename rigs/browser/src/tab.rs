//! A tab with a game in it, which a test drives with keys and the mouse and sees in screenshots.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::{Value, json};

use crate::chromium::ChromiumTab;
use crate::devtools::PATIENCE;
use crate::webdriver::{Order, WebDriver};
use crate::{Picture, Server};

/// Runs before a page's own script. It counts the animation frames that the page asks for, and keeps
/// the errors that it logs.
const WATCH: &str = "{
    const [request, log] = [requestAnimationFrame, console.error];
    window.requests = 0;
    window.requestAnimationFrame = (callback) => (requests++, request(callback));
    window.errors = [];
    console.error = (text) => (errors.push(text), log(text));
}";

/// A game of the site that `cargo xtask web --test` has built, in a browser of its own.
pub struct Tab(Driver);

enum Driver {
    Chromium(ChromiumTab),
    Other(Box<WebDriver>),
}

fn site() -> PathBuf {
    env::var_os("TICKWELL_SITE").expect("run `cargo xtask web --test`").into()
}

fn browser_name() -> String {
    env::var("TICKWELL_BROWSER").expect("run `cargo xtask web --test`")
}

impl Tab {
    /// Opens a game at 960 by 640, in the browser that `TICKWELL_BROWSER` names. `script` runs first.
    pub fn open(game: &str, script: &str) -> Self {
        let server = Server::bind(&site(), 0).unwrap().with_script(format!("{WATCH}{script}"));
        let page = json!({"url": format!("{}{game}", server.url())});
        thread::spawn(move || server.run());
        let mut tab = Self(match browser_name().as_str() {
            "chromium" => Driver::Chromium(ChromiumTab::open()),
            "firefox" => Driver::Other(Box::new(WebDriver::firefox())),
            "webkit" => Driver::Other(Box::new(WebDriver::webkit())),
            other => panic!("there is no browser called {other}"),
        });
        if let Driver::Other(_) = tab.0 {
            // Firefox's own first page lets no script run.
            tab.order(Order::Navigate, json!({"url": "about:blank"}));
        }
        tab.resize(960, 640);
        if let Driver::Chromium(chromium) = &mut tab.0 {
            chromium.call("Page.navigate", page);
        } else {
            tab.order(Order::Navigate, page);
        }
        tab.wait_for("window.requests > 1 && document.hasFocus()");
        tab
    }

    fn chromium(&mut self) -> &mut ChromiumTab {
        match &mut self.0 {
            Driver::Chromium(chromium) => chromium,
            Driver::Other(_) => panic!("a test that needs DevTools belongs in a module `chromium`"),
        }
    }

    fn order(&mut self, order: Order, parameters: Value) -> Value {
        let Driver::Other(driver) = &mut self.0 else { unreachable!("Chromium has DevTools") };
        driver.order(order, parameters).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Calls a DevTools method of this tab, and returns its result. Only Chromium has those.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.chromium().call(method, params)
    }

    /// Runs JavaScript in the page, and returns its value.
    pub fn eval(&mut self, script: &str) -> Value {
        self.try_eval(script).unwrap_or_else(|error| panic!("{script}: {error}"))
    }

    fn try_eval(&mut self, script: &str) -> Result<Value, Value> {
        match &mut self.0 {
            Driver::Chromium(chromium) => chromium.eval(script),
            Driver::Other(driver) => driver.eval(script),
        }
    }

    /// Runs a script that loads the page again, and waits until the new one has asked for frames.
    pub fn reload_by(&mut self, script: &str) {
        self.eval(&format!("window.isOld = true; setTimeout(() => {{ {script} }}); 0"));
        self.wait_for("!window.isOld && window.requests > 1");
    }

    /// Loads the page again.
    pub fn reload(&mut self) {
        self.reload_by("location.reload()");
    }

    /// A script that drops a file on the game.
    pub fn dropping(name: &str, bytes: &[u8]) -> String {
        format!(
            "{{ const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array({bytes:?})], {}));
            const drop = new DragEvent('drop', {{dataTransfer, bubbles: true, cancelable: true}});
            document.querySelector('canvas').dispatchEvent(drop); }}",
            json!(name)
        )
    }

    /// What the page has written with `console.error`.
    pub fn errors(&mut self) -> Vec<String> {
        serde_json::from_value(self.eval("errors.map(String)")).unwrap()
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
                let seen = self.eval("[document.body.innerText, window.heard, window.errors]");
                panic!("waited in vain for {what}\n{seen:#}");
            }
            thread::sleep(Duration::from_millis(25));
        }
    }

    /// Waits until a JavaScript expression is true. While one page gives way to another, a browser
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

    /// Presses and releases the key with this `code` in Chromium, with further fields of the event.
    pub fn tap_with(&mut self, code: &str, fields: Value) {
        [true, false]
            .into_iter()
            .for_each(|is_down| self.chromium().set_key(code, is_down, fields.clone()));
    }

    /// Presses or releases the key with this `code`, such as `KeyA`.
    pub fn set_key(&mut self, code: &str, is_down: bool) {
        match &mut self.0 {
            Driver::Chromium(chromium) => chromium.set_key(code, is_down, json!({})),
            Driver::Other(driver) => {
                let verb = if is_down { "keydown" } else { "keyup" };
                driver.desktop.xdotool(&format!("{verb} {}", keysym(code)));
            }
        }
    }

    /// Presses and releases it.
    pub fn tap(&mut self, code: &str) {
        match &mut self.0 {
            Driver::Chromium(_) => self.tap_with(code, json!({})),
            Driver::Other(driver) => _ = driver.desktop.xdotool(&format!("key {}", keysym(code))),
        }
    }

    /// Moves the pointer to a place in the page.
    pub fn move_mouse(&mut self, x: u32, y: u32) {
        match &mut self.0 {
            Driver::Chromium(chromium) => {
                chromium.call(
                    "Input.dispatchMouseEvent",
                    json!({"type": "mouseMoved", "x": x, "y": y}),
                );
            }
            Driver::Other(_) => self.use_mouse(json!([{"type": "pointerMove", "x": x, "y": y}])),
        }
    }

    /// Clicks the left button at a place in the page.
    pub fn click(&mut self, x: u32, y: u32) {
        let Driver::Chromium(chromium) = &mut self.0 else {
            self.move_mouse(x, y);
            let [down, up] =
                ["pointerDown", "pointerUp"].map(|it| json!({"type": it, "button": 0}));
            return self.use_mouse(json!([down, up]));
        };
        for (kind, held) in [("mousePressed", 1), ("mouseReleased", 0)] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "buttons": held, "clickCount": 1});
            chromium.call("Input.dispatchMouseEvent", event);
        }
    }

    fn use_mouse(&mut self, actions: Value) {
        self.order(
            Order::Act,
            json!({"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]}),
        );
    }

    /// Sets the page's size in CSS pixels.
    pub fn resize(&mut self, width: u32, height: u32) {
        if let Driver::Chromium(_) = self.0 {
            return self.resize_with_scale(width, height, 1.0);
        }
        let mut window = [width, height].map(f64::from);
        self.wait_until("the page to take its size", |tab| {
            tab.order(
                Order::SetWindow,
                json!({"x": 0, "y": 0, "width": window[0] as u32, "height": window[1] as u32}),
            );
            thread::sleep(Duration::from_millis(200));
            let lacks = [
                f64::from(width) - tab.number("innerWidth"),
                f64::from(height) - tab.number("innerHeight"),
            ];
            window = [0, 1].map(|side| window[side] + lacks[side]);
            lacks == [0.0; 2]
        });
    }

    /// The same in Chromium, with so many device pixels in each of those.
    pub fn resize_with_scale(&mut self, width: u32, height: u32, scale: f32) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": scale, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    /// Opens another tab in front of this one, or minimises its window.
    pub fn hide(&mut self) {
        match &mut self.0 {
            Driver::Chromium(it) => {
                it.browser.call(None, "Target.createTarget", json!({"url": "about:blank"}))
            }
            Driver::Other(_) => self.order(Order::Minimize, json!({})),
        };
        self.wait_for("document.hidden");
    }

    /// Brings this tab to the front again.
    pub fn show(&mut self) {
        match &mut self.0 {
            Driver::Chromium(it) => {
                it.browser.call(None, "Target.activateTarget", it.target.clone())
            }
            Driver::Other(_) => self.order(Order::SetWindow, json!({"x": 0, "y": 0})),
        };
        self.wait_for("!document.hidden");
    }

    /// A screenshot. It is also left in the site's folder as `BROWSER-name.png`, for a person to look at.
    pub fn look(&mut self, name: &str) -> Picture {
        let picture = match &mut self.0 {
            Driver::Chromium(chromium) => chromium.screenshot(),
            Driver::Other(driver) => {
                let size = driver.eval("[innerWidth, innerHeight]").expect("the page's size");
                driver.screenshot(serde_json::from_value(size).unwrap())
            }
        };
        picture.save(&site().join(format!("{}-{name}.png", browser_name())));
        picture
    }
}

/// X11's name for the key with this `code`, in the layout of the United States.
fn keysym(code: &str) -> String {
    match code {
        "Space" => "space".into(),
        "Enter" => "Return".into(),
        "PageDown" => "Next".into(),
        _ => match code.strip_prefix("Key") {
            Some(letter) => letter.to_lowercase(),
            None => code.trim_start_matches("Arrow").into(),
        },
    }
}
