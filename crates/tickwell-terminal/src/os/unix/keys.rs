//! Turns the kitty keyboard protocol on and off, and asks whether the terminal took it up.
//!
//! crossterm's own query does not say whether a terminal reports releases, so keys would stick in
//! one that implements only a part of the protocol.

use std::io::{self, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::queue;

use super::{Output, any_readable};
use crate::os::KeyboardSupport;

/// Turns on the flags for unambiguous key codes (1), releases (2), and codes even for keys that
/// type text (8).
const PUSH_FLAGS: &[u8] = b"\x1b[>11u";
const RELEASES_OF_ALL_KEYS: u32 = 2 | 8;
const POP_FLAGS: &[u8] = b"\x1b[<1u";
const ASK_FLAGS: &[u8] = b"\x1b[?u";
/// Every terminal replies to this query, and replies come in order. So once this reply has come, no
/// reply to an earlier query is still on its way.
const ASK_ATTRIBUTES: &[u8] = b"\x1b[c";
/// Long enough for a link across the world. If no reply comes, the first release event still shows
/// that the terminal reports releases.
const REPLY_TIMEOUT: Duration = Duration::from_millis(500);

pub fn enable_key_reports(output: &mut Output) -> io::Result<KeyboardSupport> {
    queue!(output, EnableBracketedPaste)?;
    output.write_all(&[PUSH_FLAGS, ASK_FLAGS, ASK_ATTRIBUTES].concat())?;
    Ok(read_reply())
}

/// Waiting for a reply consumes the key reports that are still on their way, which the shell would
/// otherwise take for typing.
pub fn disable_key_reports(output: &mut Output, wait_for_reply: bool) -> io::Result<()> {
    output.write_all(POP_FLAGS)?;
    queue!(output, DisableBracketedPaste)?;
    if wait_for_reply {
        output.write_all(ASK_ATTRIBUTES)?;
        read_reply();
    }
    Ok(())
}

/// The escape sequence that switches to text entry or back. Dead keys and input methods give their
/// text only while keys are not reported as codes.
pub fn key_mode(is_typing: bool) -> &'static str {
    if is_typing { "\x1b[=1;1u" } else { "\x1b[=11;1u" }
}

/// Reads one byte at a time, so that input which follows the reply is left for the reader.
fn read_reply() -> KeyboardSupport {
    let deadline = Instant::now() + REPLY_TIMEOUT;
    let mut sequence = Vec::new();
    let mut support = KeyboardSupport::default();
    while let Some(left) =
        deadline.checked_duration_since(Instant::now()).filter(|_| !support.replied)
    {
        let mut byte = [0];
        if !any_readable([io::stdin().as_fd()], Some(left)) {
            continue;
        } else if rustix::io::read(io::stdin(), &mut byte) != Ok(1) {
            break;
        }
        if byte == [0x1b] {
            sequence.clear();
        }
        sequence.extend(byte);
        match sequence.strip_prefix(b"\x1b[?") {
            Some([flags @ .., b'u']) => {
                let flags = str::from_utf8(flags).ok().and_then(|it| it.parse::<u32>().ok());
                support.reports_releases =
                    flags.is_some_and(|it| it & RELEASES_OF_ALL_KEYS == RELEASES_OF_ALL_KEYS);
            }
            Some([.., b'c']) => support.replied = true,
            _ => {}
        }
    }
    support
}
