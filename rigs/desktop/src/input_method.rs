//! fcitx5 with Latin and Hangul, and otherwise with its default settings.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt};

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
        // It takes its name before it is ready, and Xlib waits for ever if its first question is
        // missed. So this asks that question until it is answered.
        let connection = &desktop.connection;
        let root = connection.setup().roots[0].root;
        let atom = |name: &[u8]| Some(connection.intern_atom(false, name).ok()?.reply().ok()?.atom);
        wait_for("fcitx5", || {
            let (server, locales) = (atom(b"@server=fcitx")?, atom(b"LOCALES")?);
            connection
                .convert_selection(root, server, locales, locales, x11rb::CURRENT_TIME)
                .ok()?;
            let answer = connection.get_property(true, root, locales, AtomEnum::ANY, 0, 1024);
            (answer.ok()?.reply().ok()?.value_len > 0).then_some(())
        });
        Self { _program: program, _home: home }
    }

    /// Makes a program use it.
    pub fn choose(command: &mut Command) -> &mut Command {
        command.env("XMODIFIERS", "@im=fcitx")
    }
}
