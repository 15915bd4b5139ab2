//! A program in a real pseudo-terminal, with an emulator at the other end.
#![cfg(target_os = "linux")]

use std::io::{Read, Write};
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

pub use pty_process::blocking::Command;
use pty_process::blocking::{Pts, Pty};
pub use rustix::process::Signal;
use rustix::process::{Pid, kill_process};
use rustix::termios::tcgetattr;

/// Enough for a very busy machine.
const PATIENCE: Duration = Duration::from_secs(30);

/// What the emulator knows of the kitty keyboard protocol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keys {
    /// Nothing.
    Plain,
    /// Nothing, and it answers no question at all.
    Mute,
    /// Only unambiguous keys, with no releases.
    Partial,
    /// All of it.
    Kitty,
}

/// The sequences that the vt100 crate leaves to its user.
struct Extras {
    keys: Keys,
    flags: Vec<u16>,
    reports_focus: bool,
    answers: String,
}

impl vt100::Callbacks for Extras {
    fn unhandled_csi(
        &mut self,
        _: &mut vt100::Screen,
        prefix: Option<u8>,
        _: Option<u8>,
        parameters: &[&[u16]],
        action: char,
    ) {
        let first = parameters.first().map_or(0, |it| it[0]);
        match (prefix, action, self.keys) {
            (Some(b'?'), 'h' | 'l', _) if first == 1004 => self.reports_focus = action == 'h',
            (_, _, Keys::Mute) | (_, 'u', Keys::Plain) => {}
            (None, 'c', _) => self.answers += "\x1b[?62;22c",
            (Some(b'>'), 'u', _) => self.flags.push(first),
            (Some(b'<'), 'u', _) => _ = self.flags.pop(),
            (Some(b'='), 'u', _) => *self.flags.last_mut().expect("the shell's flags") = first,
            (Some(b'?'), 'u', keys) => {
                let known = if keys == Keys::Partial { 1 } else { 31 };
                self.answers += &format!("\x1b[?{}u", self.flags.last().unwrap_or(&0) & known);
            }
            _ => {}
        }
    }
}

/// A running program. Its output is read only while a test waits for something.
pub struct Rig {
    child: Child,
    line: Option<(Pty, Pts)>,
    emulator: vt100::Parser<Extras>,
    modes_before: String,
    /// How many bytes the program has sent.
    pub received: usize,
}

impl Rig {
    /// Starts `command` in a terminal of 80 by 24 with 256 colours.
    pub fn start(command: Command, keys: Keys) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(24, 80)).unwrap();
        rustix::io::ioctl_fionbio(&pty, true).unwrap();
        let modes_before = format!("{:?}", tcgetattr(&pty).unwrap());
        let mut command =
            command.env("TERM", "xterm-256color").env_remove("NO_COLOR").env_remove("COLORTERM");
        let child = command.spawn_borrowed(&pts).unwrap();
        let extras = Extras { keys, flags: vec![], reports_focus: false, answers: String::new() };
        let [rows, columns] = [24, 80].map(|side| side.try_into().unwrap());
        let emulator = vt100::Parser::new_with_callbacks(rows, columns, 0, extras);
        Self { child, line: Some((pty, pts)), emulator, modes_before, received: 0 }
    }

    /// What the emulator shows.
    pub fn screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    /// The kitty keyboard flags in force.
    pub fn key_flags(&self) -> u16 {
        self.emulator.callbacks().flags.last().copied().unwrap_or(0)
    }

    /// Sends what a keyboard or a mouse would.
    pub fn send(&mut self, bytes: &str) {
        self.pty().write_all(bytes.as_bytes()).unwrap();
    }

    /// Changes the terminal's size.
    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.emulator.screen_mut().set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        self.pty().resize(pty_process::Size::new(rows, columns)).unwrap();
    }

    /// Sends the program a signal.
    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Closes the terminal, as a lost connection does.
    pub fn hang_up(&mut self) {
        self.line = None;
    }

    /// Reads the program's output until `is_so`.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut is_so: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        loop {
            self.read();
            if is_so(self) {
                return;
            }
            assert!(began.elapsed() < PATIENCE, "no {what:?} in:\n{}", self.screen().contents());
            std::thread::sleep(Duration::from_millis(3));
        }
    }

    /// Waits for `text` to be on the screen, and returns its column and row.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> (usize, usize) {
        self.wait_until(text, |rig| rig.find(text).is_some());
        self.find(text).unwrap()
    }

    /// The column and row of `text`, if no wide character comes before it.
    pub fn find(&self, text: &str) -> Option<(usize, usize)> {
        let mut rows = self.screen().rows(0, self.screen().size().1.get()).enumerate();
        rows.find_map(|(y, row)| Some((row[..row.find(text)?].chars().count(), y)))
    }

    /// Reads the program's output for this long.
    pub fn watch(&mut self, span: Duration) {
        let began = Instant::now();
        self.wait_until("end of the wait", |_| began.elapsed() >= span);
    }

    /// Waits for the program to end.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        self.wait_until("exit", |rig| rig.child.try_wait().unwrap().is_some());
        self.read();
        self.child.wait().unwrap()
    }

    /// Whether every mode of the line and of the emulator is as it was at the start.
    pub fn is_restored(&self) -> bool {
        let screen = self.screen();
        let extras = self.emulator.callbacks();
        format!("{:?}", tcgetattr(self.pty()).unwrap()) == self.modes_before
            && !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
            && [screen.fgcolor(), screen.bgcolor()] == [vt100::Color::Default; 2]
            && extras.flags.is_empty()
            && !extras.reports_focus
    }

    fn pty(&self) -> &Pty {
        &self.line.as_ref().expect("it has hung up").0
    }

    fn read(&mut self) {
        let Some((pty, _)) = &mut self.line else { return };
        let mut bytes = vec![0; 1 << 16];
        // Bounded, since a program can write faster than the emulator reads.
        for _ in 0..64 {
            let Ok(count @ 1..) = pty.read(&mut bytes) else { break };
            self.received += count;
            self.emulator.process(&bytes[..count]);
        }
        let answers = std::mem::take(&mut self.emulator.callbacks_mut().answers);
        self.send(&answers);
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
