//! A private X11 desktop for real-window tests: Xvfb and openbox, driven with xdotool.
//! `Sway` and `Compositor` are the same for Wayland.
//!
//! This is test support, so whatever goes wrong is a panic that says what was expected.

mod compositor;
mod drag;
mod input_method;
mod program;
mod server_state;
mod settings;
#[cfg(unix)]
mod sway;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub use compositor::{Compositor, Kind};
pub use input_method::InputMethod;
pub use program::Program;
#[cfg(unix)]
pub use sway::Sway;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt, EventMask, GrabMode, GrabStatus,
    ImageFormat, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;

/// Long enough for a machine that is busy with something else.
const PATIENCE: Duration = Duration::from_secs(30);
/// As an X11 key code.
const RIGHT_SHIFT: u8 = 62;

/// Asks `probe` again and again until it gives something.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "waited {PATIENCE:?} for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A window, by its X11 id. It displays as xdotool wants it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WindowId(u32);

impl std::fmt::Display for WindowId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// What a window showed.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// `0xRRGGBB`, row by row.
    pub pixels: Vec<u32>,
}

impl Picture {
    /// The colour at one place, as `0xRRGGBB`.
    pub fn at(&self, x: usize, y: usize) -> u32 {
        self.pixels[y * self.width + x]
    }
}

/// An X server of 1280 by 1024 pixels with a window manager. Both end when this is dropped.
pub struct Desktop {
    display: String,
    connection: RustConnection,
    _manager: Option<Program>,
    server: Program,
}

impl Desktop {
    /// Starts the server on a free display, and waits for the window manager.
    pub fn start() -> Self {
        let desktop = Self::without_manager();
        let mut openbox = Command::new("openbox");
        // It runs this command once it is ready to manage windows.
        openbox.args(["--sm-disable", "--startup", "echo ready"]).env("DISPLAY", &desktop.display);
        let manager = Program::start(openbox.stderr(Stdio::null()));
        wait_for("openbox", || manager.output().contains("ready").then_some(()));
        Self { _manager: Some(manager), ..desktop }
    }

    /// Starts only the server, for a program such as Wine that manages its own windows.
    pub fn without_manager() -> Self {
        let (number, writer) = std::io::pipe().expect("a pipe");
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -screen 0 1280x1024x24 -nolisten tcp -noreset".split(' '));
        let server = Program::spawn(xvfb.stdout(writer).stderr(Stdio::null()));
        drop(xvfb);
        let number = BufReader::new(number).lines().next().expect("Xvfb to name its display");
        let display = format!(":{}", number.expect("a display number"));
        let (connection, _) = x11rb::connect(Some(&display)).expect("to reach Xvfb");
        let desktop = Self { display, connection, _manager: None, server };
        // At its first key, the server makes the tests' keyboard the main one, with a keymap of its
        // own. That undoes a layout, and for a moment a window manager lets go of its shortcuts.
        [true, false].into_iter().for_each(|is_down| desktop.set_key(RIGHT_SHIFT, is_down));
        desktop
    }

    /// Ends the X server, as logging out does.
    pub fn end_server(&mut self) {
        self.server.signal("TERM");
        self.server.wait();
    }

    /// A command that will run on this desktop.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command.env("WINIT_X11_SCALE_FACTOR", "1").env("LC_ALL", "C.UTF-8");
        command
    }

    /// Starts a program, and waits until its window is shown and has focus.
    pub fn open(&self, program: &str, arguments: &[&str], title: &str) -> (Program, WindowId) {
        let program = Program::start(self.command(program).args(arguments));
        (program, self.find(title))
    }

    /// Waits until a window with just this title is shown, and gives it focus.
    pub fn find(&self, title: &str) -> WindowId {
        let pattern = format!("^{title}$");
        let search = ["search", "--onlyvisible", "--name", &pattern];
        let window = WindowId(wait_for(title, || self.try_xdotool(&search)?.parse().ok()));
        self.focus(window);
        window
    }

    /// The window that has focus.
    pub fn active_window(&self) -> WindowId {
        WindowId(wait_for("an active window", || {
            self.try_xdotool(&["getactivewindow"])?.parse().ok()
        }))
    }

    /// Raises a window, restores it if it is minimised, and waits until it has focus.
    pub fn focus(&self, window: WindowId) {
        wait_for("focus", || {
            self.try_xdotool(&["windowactivate", &window.to_string()]);
            let focus = self.connection.get_input_focus().ok()?.reply().ok()?.focus;
            (focus == window.0).then_some(())
        });
    }

    /// Opens a small window in the bottom right corner, which takes the focus.
    pub fn other_window(&self) -> (Program, WindowId) {
        self.open("xmessage", &["-title", "Other", "-geometry", "60x40-0-0", "."], "Other")
    }

    /// Runs xdotool with the words of `script`, such as `key Left`, and returns what it printed.
    #[track_caller]
    pub fn xdotool(&self, script: &str) -> String {
        let words: Vec<_> = script.split_whitespace().collect();
        self.try_xdotool(&words).unwrap_or_else(|| panic!("`xdotool {script}` failed"))
    }

    /// Where the pointer is, in a window's own pixels.
    pub fn pointer(&self, window: WindowId) -> [i16; 2] {
        let pointer =
            self.connection.query_pointer(window.0).expect("a server").reply().expect("a window");
        [pointer.win_x, pointer.win_y]
    }

    /// Waits until a game has taken the pointer for a relative mode, or has let it go.
    pub fn wait_for_grab(&self, grabbed: bool) {
        // A game that entered the mode during our own try would have no place to put the cursor back.
        wait_for("the cursor to be hidden", || {
            (!grabbed || !self.is_cursor_visible()).then_some(())
        });
        wait_for("the grab to change", || (self.is_pointer_grabbed() == grabbed).then_some(()));
    }

    /// Whether some program holds the pointer. It tries to take it, so a window sees the pointer leave
    /// and come back.
    pub fn is_pointer_grabbed(&self) -> bool {
        let root = self.connection.setup().roots[0].root;
        let free = GrabMode::ASYNC;
        let grab = self.connection.grab_pointer(
            false,
            root,
            EventMask::NO_EVENT,
            free,
            free,
            0_u32,
            0_u32,
            0_u32,
        );
        let status = grab.expect("a server").reply().expect("an answer").status;
        self.connection.ungrab_pointer(0_u32).expect("a server").check().expect("to let go");
        status != GrabStatus::SUCCESS
    }

    /// Shakes the pointer with `hertz` reports a second, for `length`, and returns how many.
    pub fn shake_pointer(&self, hertz: u32, length: Duration) -> u32 {
        let began = Instant::now();
        let mut sent = 0;
        while began.elapsed() < length {
            if began.elapsed() >= Duration::from_secs(1) * sent / hertz {
                let step = if sent / 50 % 2 == 0 { 1 } else { -1 };
                let is_relative = 1;
                let faked = self.connection.xtest_fake_input(
                    MOTION_NOTIFY_EVENT,
                    is_relative,
                    0,
                    0,
                    step,
                    0,
                    0,
                );
                faked.and_then(|_| self.connection.flush()).expect("a server");
                sent += 1;
            }
        }
        sent
    }

    /// Clicks the button with this X11 number at once.
    pub fn click(&self, button: u8) {
        self.fake(BUTTON_PRESS_EVENT, button);
        self.fake(BUTTON_RELEASE_EVENT, button);
    }

    /// Presses or releases the key with this X11 code at once, and waits until the server has done so.
    pub fn set_key(&self, code: u8, is_down: bool) {
        self.fake(if is_down { KEY_PRESS_EVENT } else { KEY_RELEASE_EVENT }, code);
    }

    fn fake(&self, kind: u8, code: u8) {
        let faked = self.connection.xtest_fake_input(kind, code, 0, 0, 0, 0, 0);
        faked.expect("a server").check().expect("a key or a button");
    }

    /// The blue of the first `width` pixels in one row of a window.
    pub fn row(&self, window: WindowId, y: i16, width: u16) -> Vec<u8> {
        let image = self.connection.get_image(ImageFormat::Z_PIXMAP, window.0, 0, y, width, 1, !0);
        image.expect("a server").reply().expect("a window").data.into_iter().step_by(4).collect()
    }

    /// Changes the keyboard layout, with arguments for setxkbmap.
    pub fn set_layout(&self, arguments: &str) {
        let status = self.command("setxkbmap").args(arguments.split(' ')).status();
        assert!(status.expect("setxkbmap to be installed").success());
    }

    /// What a window shows now. All of it must be on the screen.
    pub fn screenshot(&self, window: WindowId) -> Picture {
        wait_for("a screenshot", || {
            let size = self.connection.get_geometry(window.0).ok()?.reply().ok()?;
            let format = ImageFormat::Z_PIXMAP;
            let width = size.width;
            let height = size.height;
            let image = self.connection.get_image(format, window.0, 0, 0, width, height, !0);
            let bytes = image.ok()?.reply().ok()?.data;
            let pixels = bytes.chunks_exact(4).map(|p| u32::from_le_bytes([p[0], p[1], p[2], 0]));
            Some(Picture { width: width.into(), height: height.into(), pixels: pixels.collect() })
        })
    }

    /// What the whole screen shows now.
    pub fn screen(&self) -> Picture {
        self.screenshot(WindowId(self.connection.setup().roots[0].root))
    }

    fn try_xdotool(&self, words: &[&str]) -> Option<String> {
        let output = self.command("xdotool").args(words).output().expect("xdotool to be installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}
