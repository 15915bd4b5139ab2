//! A private Mutter or KWin, the compositors of GNOME and KDE, with a session bus of its own.

use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::{Desktop, Program, wait_for};

/// This bus starts no services, so nothing outlives the compositor.
const BUS: &str = r#"<busconfig><listen>unix:dir=.</listen><policy context="default">
<allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy></busconfig>"#;
const SOCKET: &str = "wayland-test";

/// Which compositor to start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Mutter, with a monitor of this many hertz.
    Mutter(u32),
    /// KWin, which has only 60 Hz without a real monitor.
    KWin,
}

/// A compositor with one output. It ends when this is dropped.
pub struct Compositor {
    _compositor: Program,
    _bus: Program,
    folder: TempDir,
}

impl Compositor {
    /// Starts one with a virtual monitor, and no keyboard or mouse. Mutter's monitor is tiny, because it
    /// draws in software and could not fill a large one at 144 Hz on a busy machine.
    pub fn headless(kind: Kind) -> Self {
        Self::start(kind, None)
    }

    /// Starts one in a window of 1024 by 768 pixels in the top left corner of an X server, whose
    /// keyboard and mouse it then has. That server needs no window manager.
    pub fn in_window(kind: Kind, desktop: &Desktop) -> Self {
        Self::start(kind, Some(&desktop.display))
    }

    fn start(kind: Kind, display: Option<&str>) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let settings = folder.path().join("bus.xml");
        fs::write(&settings, BUS).expect("to write the bus's settings");
        let address = format!("unix:path={}", folder.path().join("bus").display());
        let mut bus = Command::new("dbus-daemon");
        bus.args(["--nofork", "--address", &address, "--config-file"]).arg(settings);
        let bus = Program::spawn(bus.stderr(Stdio::null()));
        wait_for("the bus", || folder.path().join("bus").exists().then_some(()));

        let mut command = match kind {
            Kind::Mutter(hertz) => mutter(hertz, display.is_some()),
            Kind::KWin => kwin(&folder, display),
        };
        command
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("DISPLAY")
            .envs(display.map(|it| ("DISPLAY", it)));
        command.envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, folder.path())));
        command.envs(
            ["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"].map(|name| (name, &address)),
        );
        let compositor = Program::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()));
        wait_for("the compositor", || folder.path().join(SOCKET).exists().then_some(()));
        Self { _compositor: compositor, _bus: bus, folder }
    }

    /// A command that will run on this desktop.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("XDG_RUNTIME_DIR", self.folder.path()).env("WAYLAND_DISPLAY", SOCKET);
        command.env_remove("DISPLAY").env("LC_ALL", "C.UTF-8");
        command
    }
}

fn mutter(hertz: u32, is_in_window: bool) -> Command {
    let size = if is_in_window { "1024x768" } else { "160x120" };
    let mode = format!("{size}@{hertz}");
    let mut mutter = Command::new("mutter");
    mutter.args(["--wayland", "--no-x11", "--wayland-display", SOCKET]);
    match is_in_window {
        true => mutter.arg("--nested").env("MUTTER_DEBUG_DUMMY_MODE_SPECS", mode),
        false => mutter.args(["--headless", "--virtual-monitor", &mode]),
    };
    mutter
}

fn kwin(folder: &TempDir, display: Option<&str>) -> Command {
    // The installed file asks for the right to raise its own priority, and does not start in a container
    // that lacks it. A copy asks for nothing.
    let path = env::var_os("PATH").unwrap_or_default();
    let installed =
        env::split_paths(&path).map(|it| it.join("kwin_wayland")).find(|it| it.is_file());
    let copy = folder.path().join("kwin_wayland");
    fs::copy(installed.expect("kwin_wayland to be installed"), &copy).expect("to copy KWin");
    let mut kwin = Command::new(copy);
    kwin.args(["--no-lockscreen", "--no-global-shortcuts", "--socket", SOCKET])
        .env("KWIN_COMPOSE", "Q");
    match display {
        Some(display) => kwin.args(["--x11-display", display]),
        None => kwin.arg("--virtual"),
    };
    kwin
}
