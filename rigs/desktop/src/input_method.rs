//! fcitx5 with Latin and Hangul, and otherwise with its default settings.

use std::fs;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt, WindowClass};

use crate::{Desktop, Program, wait_for};

const PROFILE: &str = "[Groups/0]
Name=Default
Default Layout=us
DefaultIM=hangul

[Groups/0/Items/0]
Name=keyboard-us

[Groups/0/Items/1]
Name=hangul

[GroupOrder]
0=Default
";

/// A running input method, which Ctrl+Space switches to Hangul. It ends when this is dropped.
pub struct InputMethod {
    _program: Program,
    _answered: Receiver<()>,
    _home: TempDir,
}

impl InputMethod {
    /// Starts it, and waits until it serves the desktop.
    pub fn start(desktop: &Desktop) -> Self {
        let home = tempfile::tempdir().expect("a temporary folder");
        let settings = home.path().join("fcitx5");
        fs::create_dir(&settings).expect("a folder for fcitx5's settings");
        fs::write(settings.join("profile"), PROFILE).expect("to write fcitx5's settings");
        let mut fcitx = desktop.command("fcitx5");
        // With no D-Bus, it stays apart from the user's own session.
        fcitx.args(["--disable=all", "--enable=keyboard,xcb,xim,hangul"]).stderr(Stdio::null());
        for name in ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
            fcitx.env(name, home.path());
        }
        let program = Program::start(Self::choose(&mut fcitx));
        let (answers, answered) = mpsc::channel();
        let display = desktop.display.clone();
        thread::spawn(move || keep_asking(&display, &answers));
        wait_for("fcitx5", || answered.try_recv().ok());
        Self { _program: program, _answered: answered, _home: home }
    }

    /// Makes a program use it.
    pub fn choose(command: &mut Command) -> &mut Command {
        command.env("XMODIFIERS", "@im=fcitx")
    }
}

/// Asks fcitx5 for its locales again and again, and reports each answer until nobody listens.
///
/// Now and then fcitx5 5.0 overlooks a request until the next one comes, and Xlib waits for it.
fn keep_asking(display: &str, answers: &Sender<()>) -> Option<()> {
    let (connection, _) = x11rb::connect(Some(display)).ok()?;
    let atom = |name: &[u8]| Some(connection.intern_atom(false, name).ok()?.reply().ok()?.atom);
    let (server, locales) = (atom(b"@server=fcitx")?, atom(b"LOCALES")?);
    let (window, root) = (connection.generate_id().ok()?, connection.setup().roots[0].root);
    let (class, plain) = (WindowClass::INPUT_ONLY, Default::default());
    connection.create_window(0, window, root, 0, 0, 1, 1, 0, class, 0, &plain).ok()?;
    loop {
        connection.convert_selection(window, server, locales, locales, x11rb::CURRENT_TIME).ok()?;
        connection.flush().ok()?;
        thread::sleep(Duration::from_millis(50));
        while let Some(event) = connection.poll_for_event().ok()? {
            if matches!(event, Event::SelectionNotify(answer) if answer.property == locales) {
                answers.send(()).ok()?;
            }
        }
    }
}
