//! Uses the system's clipboard from a thread of its own, since the program that owns it may hang.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use winit::window::Window;

use crate::os::desktop::SystemClipboard;

/// A paste is awaited for this long, so that it comes before the next key. A slower one comes late.
const PASTE_WAIT: Duration = Duration::from_millis(100);
/// A paste that takes longer than this is dropped, since the player may by then be typing somewhere
/// else.
const PASTE_EXPIRY: Duration = Duration::from_secs(3);
/// At the end the thread gets this long, in which it hands copied text to a clipboard manager.
const EXIT_WAIT: Duration = Duration::from_millis(500);

enum Request {
    Read,
    Write(String),
}

/// Requests go to the thread, and pasted texts come back.
type Channels = (Sender<Request>, Mutex<Receiver<String>>);

/// The mutexes are never contended. They keep the winit adapter, which holds this, `Sync`.
pub(super) struct Clipboard {
    /// The system's clipboard, until its first use moves it to a new thread.
    unused: Option<Mutex<SystemClipboard>>,
    window: Weak<Window>,
    thread: Option<Channels>,
    reading_since: Option<Instant>,
}

impl Clipboard {
    pub fn new(window: &Arc<Window>) -> Self {
        let unused = Some(Mutex::new(SystemClipboard::new(window)));
        Self { unused, window: Arc::downgrade(window), thread: None, reading_since: None }
    }

    pub fn write(&mut self, text: String) {
        self.send(Request::Write(text));
    }

    /// The clipboard's text, if it comes soon. Otherwise [`take_late`](Self::take_late) will have it.
    /// A key's repeat does not wait, or a slow owner would hold the loop while the key is down.
    pub fn read(&mut self, is_repeat: bool) -> Option<String> {
        if self.reading_since.is_some() {
            return None;
        }
        self.reading_since = Some(Instant::now());
        self.send(Request::Read);
        self.receive(if is_repeat { Duration::ZERO } else { PASTE_WAIT })
    }

    pub fn take_late(&mut self) -> Option<String> {
        let since = self.reading_since?;
        self.receive(Duration::ZERO).filter(|_| since.elapsed() < PASTE_EXPIRY)
    }

    fn receive(&mut self, wait: Duration) -> Option<String> {
        let text = self.thread.as_mut()?.1.get_mut().ok()?.recv_timeout(wait).ok()?;
        self.reading_since = None;
        Some(text)
    }

    fn send(&mut self, request: Request) {
        if let Some(clipboard) = self.unused.take().and_then(|it| it.into_inner().ok()) {
            self.thread = start_thread(clipboard, self.window.clone());
        }
        if let Some((requests, _)) = &self.thread {
            let _ = requests.send(request);
        }
    }
}

impl Drop for Clipboard {
    fn drop(&mut self) {
        if let Some((requests, texts)) = self.thread.take()
            && let Ok(texts) = texts.into_inner()
        {
            drop(requests);
            while texts.recv_timeout(EXIT_WAIT).is_ok() {}
        }
    }
}

fn start_thread(mut clipboard: SystemClipboard, window: Weak<Window>) -> Option<Channels> {
    let (requests, inbox) = mpsc::channel();
    let (outbox, texts) = mpsc::channel();
    let serve = move || {
        for request in inbox {
            match request {
                Request::Write(text) => clipboard.write(text),
                Request::Read => {
                    let _ = outbox.send(clipboard.read().unwrap_or_default());
                    // This wakes a resting event loop, whoever owns it.
                    window.upgrade().iter().for_each(|window| window.request_redraw());
                }
            }
        }
        // The sender of results is dropped last, because its end signals that the clipboard has been
        // closed.
        drop(clipboard);
        drop(outbox);
    };
    std::thread::Builder::new().name("clipboard".into()).spawn(serve).ok()?;
    Some((requests, Mutex::new(texts)))
}
