//! The host's promises, each kept in a real pseudo-terminal.
#![cfg(target_os = "linux")]

mod endings;
mod input;
mod screen;

use std::path::Path;

use terminal_rig::{Command, Keys, Rig};

const PROBE: &str = env!("CARGO_BIN_EXE_terminal-probe");

fn probe(keys: Keys) -> Rig {
    started(Command::new(PROBE), keys)
}

/// The probe makes `marker` when it ends, or when its noise does.
fn probe_with_marker(marker: &Path) -> Rig {
    started(Command::new(PROBE).arg(marker), Keys::Kitty)
}

fn started(command: Command, keys: Keys) -> Rig {
    let mut rig = Rig::start(command.env("RUST_BACKTRACE", "0"), keys);
    rig.wait_for("probe 80x24");
    assert!(!rig.is_restored());
    rig
}
