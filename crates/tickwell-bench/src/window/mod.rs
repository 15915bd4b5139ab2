//! Benchmarks with real keys in a real window, on an X server of their own.

mod plain;
mod square;
mod stamps;
mod subjects;

use std::process::{Command, Stdio};

use desktop::Desktop;
use tickwell::Failure;

pub use self::square::run as square;
pub use self::stamps::run as stamps;
pub use self::subjects::Subject;

/// X11's codes for the two arrow keys.
const LEFT: u8 = 113;
const RIGHT: u8 = 114;
/// The title of every subject's window.
const TITLE: &str = "Subject";
/// How fast the square moves, in pixels a second.
const SPEED: f32 = 200.0;

fn start_desktop() -> Result<Desktop, Failure> {
    for tool in ["Xvfb", "openbox", "xdotool"] {
        let tried =
            Command::new(tool).arg("--help").stdout(Stdio::null()).stderr(Stdio::null()).status();
        tried.map_err(|error| format!("this needs {tool}, so install it: {error}"))?;
    }
    Ok(Desktop::start())
}
