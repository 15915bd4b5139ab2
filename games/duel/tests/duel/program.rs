//! Starts the program, and reads what it leaves.

use std::fs;
use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const DUEL: &str = env!("CARGO_BIN_EXE_duel");

/// Two ports that are free.
pub fn ports() -> [u16; 2] {
    [0, 1]
        .map(|_| UdpSocket::bind("127.0.0.1:0").unwrap())
        .map(|it| it.local_addr().unwrap().port())
}

/// The options with which a player meets the other over UDP.
pub fn over_udp(player: usize, ports: [u16; 2]) -> String {
    format!("--player {player} --port {} --peer 127.0.0.1:{}", ports[player], ports[1 - player])
}

/// A duel in a folder of its own. It is ended when this is dropped.
pub struct Run {
    child: Child,
    pub folder: TempDir,
}

impl Run {
    pub fn start(options: &str) -> Self {
        Self::of(Command::new(DUEL), options)
    }

    pub fn of(mut command: Command, options: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let errors = fs::File::create(folder.path().join("errors")).unwrap();
        command.args(options.split(' ')).args(["--report", "report", "--dump-state", "state"]);
        let child =
            command.current_dir(&folder).stdin(Stdio::null()).stderr(errors).spawn().unwrap();
        Self { child, folder }
    }

    /// Waits for its end, and returns its exit status and its standard error.
    pub fn wait(&mut self) -> (Option<i32>, String) {
        (self.child.wait().unwrap().code(), self.read("errors"))
    }

    /// Waits until it has ended well and in silence.
    pub fn report(&mut self) -> Value {
        assert_eq!(self.wait(), (Some(0), String::new()));
        serde_json::from_str(&self.read("report")).unwrap()
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.path().join(file)).unwrap()
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
