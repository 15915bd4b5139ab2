//! fcitx5 with Latin and Hangul, and otherwise with its default settings.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use x11rb::protocol::xproto::ConnectionExt;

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
        let connection = &desktop.connection;
        wait_for("fcitx5", || {
            let name = connection.intern_atom(false, b"@server=fcitx").ok()?.reply().ok()?.atom;
            let owner = connection.get_selection_owner(name).ok()?.reply().ok()?.owner;
            (owner != x11rb::NONE).then_some(())
        });
        Self { _program: program, _home: home }
    }

    /// Makes a program use it.
    pub fn choose(command: &mut Command) -> &mut Command {
        command.env("XMODIFIERS", "@im=fcitx")
    }
}
