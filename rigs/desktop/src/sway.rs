//! A private Wayland desktop: headless sway, driven with swaymsg and wtype, and seen with grim.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::{Desktop, Picture, Program, wait_for};

const CONFIG: &str = "xwayland disable
swaybg_command -
output HEADLESS-1 resolution 1024x768
for_window [title=.*] floating enable
";
const NOBODY: u32 = 65534;

/// A compositor with one output of 1024 by 768 pixels, on which windows float in the middle. It
/// ends when this is dropped.
pub struct Sway {
    keyboard: Option<Program>,
    _compositor: Program,
    folder: TempDir,
}

impl Sway {
    /// Starts the compositor, and waits until it takes commands.
    pub fn start() -> Self {
        let mut sway = Self::start_with(Command::new("sway").env("WLR_BACKENDS", "headless"));
        // A seat has a keyboard only while a wtype runs, and a window needs a moment to take it up.
        sway.keyboard = Some(Program::spawn(sway.command("wtype").args(["-s", "600000"])));
        sway
    }

    /// Starts it in a window in the middle of an X11 desktop, whose keyboard and mouse it then has.
    pub fn in_window(desktop: &Desktop) -> Self {
        Self::start_with(desktop.command("sway").env("WLR_BACKENDS", "x11"))
    }

    fn start_with(sway: &mut Command) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let config = folder.path().join("config");
        fs::write(&config, CONFIG).expect("to write sway's settings");
        sway.arg("--config").arg(config).env("XDG_RUNTIME_DIR", folder.path());
        sway.env("WLR_RENDERER", "pixman");
        sway.env("WLR_LIBINPUT_NO_DEVICES", "1").env("SWAYSOCK", folder.path().join("control"));
        // sway refuses to run as root.
        if folder.path().metadata().expect("the folder's owner").uid() == 0 {
            chown(folder.path(), Some(NOBODY), Some(NOBODY)).expect("to give the folder away");
            sway.uid(NOBODY).gid(NOBODY).current_dir(folder.path());
        }
        let compositor = Program::spawn(sway.stdout(Stdio::null()).stderr(Stdio::null()));
        let sway = Self { keyboard: None, _compositor: compositor, folder };
        wait_for("sway", || sway.path("control").exists().then_some(()));
        wait_for("sway's answer", || sway.try_run("swaymsg", &["nop"]));
        sway
    }

    /// A command that will run on this desktop.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("XDG_RUNTIME_DIR", self.folder.path()).env("SWAYSOCK", self.path("control"));
        command.env("WAYLAND_DISPLAY", "wayland-1").env_remove("DISPLAY").env("LC_ALL", "C.UTF-8");
        command
    }

    /// Gives sway an order, such as `workspace 2`.
    #[track_caller]
    pub fn order(&self, order: &str) {
        assert!(self.try_run("swaymsg", &[order]).is_some(), "`swaymsg {order}` failed");
    }

    /// Types text. wtype makes up a layout for it, so the keys' places mean nothing.
    #[track_caller]
    pub fn type_text(&self, text: &str) {
        assert!(self.try_run("wtype", &[text]).is_some(), "`wtype {text}` failed");
    }

    /// What the whole screen shows now.
    pub fn screen(&self) -> Picture {
        let file = self.try_run("grim", &["-t", "ppm", "-"]).expect("a screenshot");
        let parts: Vec<_> = file.splitn(5, u8::is_ascii_whitespace).collect();
        let [_, width, height, _, bytes] = parts[..] else { panic!("grim wrote no PPM file") };
        let [width, height] =
            [width, height].map(|side| String::from_utf8_lossy(side).parse().expect("a size"));
        let pixels = bytes.chunks_exact(3).map(|p| u32::from_be_bytes([0, p[0], p[1], p[2]]));
        Picture { width, height, pixels: pixels.collect() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn try_run(&self, program: &str, arguments: &[&str]) -> Option<Vec<u8>> {
        let output = self.command(program).args(arguments).output();
        let output = output.unwrap_or_else(|error| panic!("cannot start {program}: {error}"));
        output.status.success().then_some(output.stdout)
    }
}
