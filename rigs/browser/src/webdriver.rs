//! Firefox or WebKit in a window on a private X server, driven by WebDriver's commands and real keys.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::Stdio;

use desktop::{Desktop, Program, wait_for};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Picture;
use crate::devtools::PATIENCE;

/// With these Firefox looks up no name, so it reaches nothing but the tests' server.
const FIREFOX_PREFERENCES: &str = r#"user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("general.smoothScroll", false);
user_pref("focusmanager.testmode", false);
user_pref("full-screen-api.transition-duration.enter", "0 0");
user_pref("full-screen-api.transition-duration.leave", "0 0");
"#;

/// One of WebDriver's commands.
#[derive(Clone, Copy)]
pub enum Order {
    Navigate,
    Execute,
    Act,
    SetWindow,
    Minimize,
}

impl Order {
    /// Its name in Firefox's Marionette protocol, and its path over HTTP.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Navigate => ("Navigate", "url"),
            Self::Execute => ("ExecuteScript", "execute/sync"),
            Self::Act => ("PerformActions", "actions"),
            Self::SetWindow => ("SetWindowRect", "window/rect"),
            Self::Minimize => ("MinimizeWindow", "window/minimize"),
        }
    }
}

enum Link {
    /// Firefox takes WebDriver's commands by itself, so it needs no geckodriver, which Debian lacks.
    Marionette(BufReader<TcpStream>),
    /// The URL of the session.
    Http(String),
}

/// A running browser. It ends when this is dropped.
pub struct WebDriver {
    link: Link,
    _program: Program,
    pub desktop: Desktop,
    _home: TempDir,
}

impl WebDriver {
    pub fn firefox() -> Self {
        let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
        fs::write(home.path().join("user.js"), FIREFOX_PREFERENCES).unwrap();
        let mut firefox = desktop.command("firefox-esr");
        firefox.args(["--marionette", "--no-remote", "--profile"]).arg(home.path());
        let program = Program::start(firefox.env("HOME", home.path()).stderr(Stdio::null()));
        let mut stream = BufReader::new(wait_for("Firefox to listen", || {
            let port = fs::read_to_string(home.path().join("MarionetteActivePort")).ok()?;
            TcpStream::connect((Ipv4Addr::LOCALHOST, port.trim().parse().ok()?)).ok()
        }));
        stream.get_ref().set_read_timeout(Some(PATIENCE)).unwrap();
        let _greeting = read_message(&mut stream);
        exchange(&mut stream, "NewSession", json!({})).expect("a session");
        Self { link: Link::Marionette(stream), _program: program, desktop, _home: home }
    }

    pub fn webkit() -> Self {
        let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap();
        let mut driver = desktop.command("WebKitWebDriver");
        driver.arg(format!("--port={}", address.port())).env("HOME", home.path());
        // There is no GPU, and imitating one takes both cores.
        driver.env("WEBKIT_DISABLE_COMPOSITING_MODE", "1").env("NO_AT_BRIDGE", "1");
        let program = Program::start(driver.stderr(Stdio::null()));
        wait_for("WebKit's driver to listen", || TcpStream::connect(address).ok());
        let sessions = format!("http://{address}/session");
        let session =
            send(minreq::post(&sessions), json!({"capabilities": {}})).expect("a session");
        let link = Link::Http(format!("{sessions}/{}", session["sessionId"].as_str().unwrap()));
        Self { link, _program: program, desktop, _home: home }
    }

    pub fn order(&mut self, order: Order, parameters: Value) -> Result<Value, Value> {
        let (name, path) = order.names();
        match &mut self.link {
            Link::Marionette(stream) => exchange(stream, name, parameters),
            Link::Http(url) => send(minreq::post(format!("{url}/{path}")), parameters),
        }
    }

    /// What the screen shows of a page of this size, which fills its window below the toolbars. WebKit's
    /// own screenshot would wait for the page to change.
    pub fn screenshot(&self, [width, height]: [usize; 2]) -> Picture {
        let window = self.desktop.screenshot(self.desktop.active_window());
        let rows = window.pixels.chunks(window.width).skip(window.height.saturating_sub(height));
        let width = width.min(window.width);
        Picture { width, pixels: rows.flat_map(|row| &row[..width]).copied().collect() }
    }

    /// Runs a script as the page's own, and returns its value.
    pub fn eval(&mut self, script: &str) -> Result<Value, Value> {
        self.order(
            Order::Execute,
            json!({"script": "return window.eval(arguments[0])", "args": [script]}),
        )
    }
}

impl Drop for WebDriver {
    fn drop(&mut self) {
        if let Link::Http(session) = &self.link {
            let _ = minreq::delete(session).with_timeout(5).send();
        }
    }
}

fn send(request: minreq::Request, body: Value) -> Result<Value, Value> {
    let request = request.with_body(body.to_string());
    let response = request.with_timeout(PATIENCE.as_secs()).send().expect("the driver's answer");
    let value = serde_json::from_slice::<Value>(response.as_bytes()).expect("JSON")["value"].take();
    if response.status_code == 200 { Ok(value) } else { Err(value) }
}

fn exchange(
    stream: &mut BufReader<TcpStream>,
    name: &str,
    parameters: Value,
) -> Result<Value, Value> {
    let command = json!([0, 0, format!("WebDriver:{name}"), parameters]).to_string();
    stream
        .get_mut()
        .write_all(format!("{}:{command}", command.len()).as_bytes())
        .expect("Firefox has gone");
    let mut answer = read_message(stream);
    if answer[2].is_null() { Ok(answer[3]["value"].take()) } else { Err(answer[2].take()) }
}

/// A message is its length, a colon and JSON.
fn read_message(stream: &mut BufReader<TcpStream>) -> Value {
    let mut length = Vec::new();
    stream.read_until(b':', &mut length).expect("Firefox's answer");
    let length = String::from_utf8_lossy(&length).trim_end_matches(':').parse().expect("a length");
    serde_json::from_reader(stream.take(length)).expect("JSON")
}
