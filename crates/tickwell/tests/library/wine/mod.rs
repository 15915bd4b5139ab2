//! The window on Windows, as far as Wine can stand in for that.

mod devices;
mod gestures;

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use desktop::{Desktop, Program, wait_for};

/// The background of the probe's picture.
const PAPER: u32 = 0x12_34_56;

/// Where the client area is on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Area {
    left: usize,
    top: usize,
    right: usize,
    bottom: usize,
}

/// Ends what is left in the prefix, whose desktop would otherwise outlive its X server.
struct WineServer;

impl Drop for WineServer {
    fn drop(&mut self) {
        for option in ["--kill", "--wait"] {
            let _ = Command::new("wineserver").arg(option).status();
        }
    }
}

struct Probe {
    _server: WineServer,
    program: Program,
    desktop: Desktop,
}

impl Probe {
    fn open(arguments: &[&str]) -> Self {
        let [path, _] = ["TICKWELL_PROBE", "WINEPREFIX"]
            .map(|name| std::env::var_os(name).expect("to be run by `cargo xtask wine`"));
        // A headless program of another test leaves a desktop that can open no window.
        drop(WineServer);
        let desktop = Desktop::without_manager();
        let mut wine = desktop.command("wine");
        // Under Wine, a backtrace takes many seconds.
        wine.env("RUST_BACKTRACE", "0");
        let program = Program::start(wine.arg(path).args(arguments));
        let probe = Self { _server: WineServer, program, desktop };
        let area = probe.area();
        probe.act(&format!("mousemove {} {} click 1", area.left + 50, area.top + 50));
        probe.hears("Released(Mouse(Left))");
        probe
    }

    fn area(&self) -> Area {
        wait_for("the probe's picture", || {
            let screen = self.desktop.screen();
            let first = screen.pixels.iter().position(|pixel| *pixel == PAPER)?;
            let last = screen.pixels.iter().rposition(|pixel| *pixel == PAPER)?;
            let [(left, top), (right, bottom)] =
                [first, last].map(|at| (at % screen.width, at / screen.width));
            Some(Area { left, top, right, bottom })
        })
    }

    fn act(&self, script: &str) {
        self.desktop.xdotool(script);
        sleep(Duration::from_millis(200));
    }

    /// Presses a mouse button on the title bar, this far from the right.
    fn press_bar(&self, from_right: usize, button: u8) {
        let Area { right, top, .. } = self.area();
        self.act(&format!("mousemove {} {}", right - from_right, top - 10));
        self.desktop.xdotool(&format!("mousedown {button}"));
    }

    fn open_menu(&self) {
        self.press_bar(200, 3);
        self.act("mouseup 3");
    }

    #[track_caller]
    fn hears(&self, event: &str) {
        wait_for(event, || self.program.output().contains(event).then_some(()));
    }
}
