//! A private Chromium, driven by the DevTools protocol over a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Long enough for a machine that is busy with something else.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Chromium reads from descriptor 3 and writes to 4.
const LAUNCH: &str = r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
const FLAGS: [&str; 9] = [
    "--headless",
    "--remote-debugging-pipe",
    // The sandbox cannot start as root, and this browser sees only our own pages.
    "--no-sandbox",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    // WebRTC would otherwise announce a name for this machine to its whole network.
    "--disable-features=WebRtcHideLocalIpsWithMdns",
    "--disable-gpu",
    "--disable-smooth-scrolling",
];

/// A running Chromium. It ends when this is dropped.
pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    calls: u64,
    _profile: TempDir,
}

impl Browser {
    /// Starts Chromium with an empty profile. This needs a Unix shell.
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", LAUNCH, "sh"]).args(FLAGS);
        shell.arg(format!("--user-data-dir={}", profile.path().display()));
        let mut process = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (send, messages)) = (process.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            for message in BufReader::new(output).split(0).map_while(Result::ok) {
                let _ = send.send(serde_json::from_slice(&message).unwrap_or_default());
            }
        });
        Self { process, messages, calls: 0, _profile: profile }
    }

    /// Calls a DevTools method and returns its result. With a `session`, the call goes to that tab.
    pub fn call(&mut self, session: Option<&Value>, method: &str, params: Value) -> Value {
        self.try_call(session, method, params).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    /// As [`call`](Self::call), but it returns the error that Chromium answers with.
    pub fn try_call(
        &mut self,
        session: Option<&Value>,
        method: &str,
        params: Value,
    ) -> Result<Value, Value> {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        session.into_iter().for_each(|session| call["sessionId"] = session.clone());
        let input = self.process.stdin.as_mut().unwrap();
        input.write_all(format!("{call}\0").as_bytes()).expect("Chromium has gone");
        loop {
            let answer = self.messages.recv_timeout(PATIENCE);
            let mut message = answer.unwrap_or_else(|why| panic!("no answer to {method}: {why}"));
            if message["id"] == self.calls {
                let error = message["error"].take();
                return if error.is_null() { Ok(message["result"].take()) } else { Err(error) };
            }
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends by itself, with all its processes, once the pipe is closed.
        drop(self.process.stdin.take());
        while self.messages.recv_timeout(Duration::from_secs(5)).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
