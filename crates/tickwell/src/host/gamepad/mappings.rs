//! Reads gamepads' layouts from files in SDL's format, such as `gamecontrollerdb.txt`.
//!
//! gilrs drops a line in silence if it has a stray space, or a field that only SDL knows. So each
//! line is checked here, and gilrs gets only the part that it understands.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::layout::{Field, Layout, is_control, is_input};
use crate::host::warn;

/// SDL's variables, in which a player names a file of mappings, or gives the lines themselves.
const FILE: &str = "SDL_GAMECONTROLLERCONFIG_FILE";
const LINES: &str = "SDL_GAMECONTROLLERCONFIG";

/// The community's whole database is 0.6 MiB, and twice that in UTF-16.
const MAX_BYTES: u64 = 16 << 20;
/// A line that names every control, and both halves of each stick, has 25.
const MAX_CONTROLS: usize = 64;

/// SDL's number for a model of gamepad.
type Guid = u128;
/// SDL puts a checksum of the device's name in these bits, where gilrs has zeros.
const NAME_CHECKSUM: Guid = 0xffff << 96;

/// The layout of each model, on this system.
#[derive(Debug, Default, PartialEq)]
pub struct Mappings(BTreeMap<Guid, Layout>);

impl Mappings {
    /// Reads the game's files and then the player's mappings, and warns of what cannot be read.
    pub fn load(files: Vec<PathBuf>) -> Self {
        let players = env::var_os(FILE).filter(|it| !it.is_empty());
        let mut mappings = Self::default();
        for path in files.into_iter().chain(players.map(PathBuf::from)) {
            if let Err(fault) = read(&path).and_then(|bytes| mappings.add(&bytes, env::consts::OS))
            {
                warn(format_args!("the gamepad mappings in {path:?}: {fault}"));
            }
        }
        if let Some(lines) = env::var_os(LINES).filter(|it| !it.is_empty())
            && let Err(fault) = mappings.add(lines.as_encoded_bytes(), env::consts::OS)
        {
            warn(format_args!("the gamepad mappings in {LINES}: {fault}"));
        }
        mappings
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn layout_of(&self, uuid: [u8; 16]) -> Option<&Layout> {
        self.0.get(&Guid::from_be_bytes(uuid))
    }

    pub fn to_lines(&self) -> String {
        self.0.iter().map(|(guid, layout)| format!("{guid:032x},{}\n", layout.for_gilrs)).collect()
    }

    /// Adds all the good lines that are for the `system`, and describes the first bad one.
    fn add(&mut self, bytes: &[u8], system: &str) -> Result<(), String> {
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
        let lines = text.split(['\n', '\r']).map(str::trim).zip(1..);
        let (mut added, mut faults, mut first_fault) = (0, 0, None);
        for (line, number) in lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#')) {
            match parse(line, system) {
                Ok(Some((guid, layout))) => {
                    self.0.insert(guid, layout);
                    added += 1;
                }
                Ok(None) => {}
                Err(cause) => {
                    first_fault.get_or_insert((number, cause));
                    faults += 1;
                }
            }
        }
        match first_fault {
            Some((number, cause)) => Err(format!(
                "line {number} {cause}. Lines left out: {faults}. Lines used: {added}."
            )),
            None if added == 0 => Err(format!("there is none for this system, {system}")),
            None => Ok(()),
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= MAX_BYTES => Ok(bytes),
        Ok(_) => Err("the file is larger than 16 MiB; check that it is the right one".into()),
        Err(error) => Err(format!("cannot read the file: {error}; check its path")),
    }
}

/// A line's model, with its layout. It is `None` if the line is not for a device that gilrs reads on
/// this `system`.
fn parse(line: &str, system: &str) -> Result<Option<(Guid, Layout)>, String> {
    if line.contains('\0') {
        return Err("is not UTF-8 text; save the file as plain text in UTF-8".into());
    }
    let mut fields = line.split(',').map(str::trim);
    let guid = match fields.next().unwrap_or_default() {
        // These stand for SDL's own drivers.
        "xinput" | "hidapi" | "default" => return Ok(None),
        digits => Guid::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 32),
    };
    let guid = guid.ok_or("does not begin with 32 hexadecimal digits and a comma")?;
    let name = fields.next().unwrap_or_default();
    let mut controls = Vec::new();
    for field in fields.filter(|field| !field.is_empty()) {
        let lower = field.to_lowercase().replace(char::is_whitespace, "");
        let fault = || {
            // A file from a stranger must not be able to send commands to a terminal.
            let shown = format!("{field:.40}");
            format!("has {}, where a control such as a:b0 belongs", shown.escape_debug())
        };
        match lower.split_once(':').ok_or_else(fault)? {
            ("platform", it) if it.replace("macosx", "macos") != system => return Ok(None),
            (key, value) if is_unused(key, value) => {}
            (key, value) => controls.push(Field::parse(key, value).ok_or_else(fault)?),
        }
    }
    if !(1..=MAX_CONTROLS).contains(&controls.len()) {
        return Err(format!(
            "needs from 1 to {MAX_CONTROLS} controls, such as a:b0, after the name"
        ));
    }
    Ok(Some((guid & !NAME_CHECKSUM, Layout::new(name, &controls))))
}

/// Whether a field tells of the line itself, or of a control that a game does not hear of. Any other
/// name with an input after it is a typing error.
fn is_unused(key: &str, value: &str) -> bool {
    let is_known = ["crc", "misc", "paddle", "touchpad"].iter().any(|it| key.starts_with(it))
        || ["c", "z", "leftz", "rightz"].contains(&key);
    value.is_empty() || is_known || !(is_control(key) || is_input(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GUID: &str = "030000005e0400008e02000014010000";

    fn added(bytes: impl AsRef<[u8]>) -> (String, Result<(), String>) {
        let mut mappings = Mappings::default();
        let outcome = mappings.add(bytes.as_ref(), "linux");
        (mappings.to_lines(), outcome)
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved_and_whichever_sdl_wrote_it() {
        let clean = format!(
            "{GUID},Pad,a:b1,dpup:h0.1,lefty:a1~,platform:Linux\n\
             # Windows\n{GUID},Pad,a:b9,platform:Windows,\nxinput,Pad,a:b0,\n"
        );
        let marked = format!("\u{feff}{clean}");
        for bytes in [
            clean.clone().into_bytes(),
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            clean.replace('\n', " \n\n\t").replace(',', " , ").into_bytes(),
            clean.replace(",a:", ",crc:81b8,misc6:b20,sdk>=:29,x:,a:").into_bytes(),
            clean.replace("03000000", "0300B881").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.into_bytes(),
        ] {
            let expected = format!("{GUID},Pad,a:b1,dpup:h0.1,c:a1\n");
            assert_eq!(added(&bytes), (expected, Ok(())), "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn a_bad_line_is_named_with_its_cause_and_the_others_are_used() {
        for (bad, cause) in [
            ("<<<<<<< HEAD".into(), "32 hexadecimal digits"),
            (format!("{GUID},Pad"), "from 1 to 64 controls"),
            (format!("{GUID},Pad,lefttriger:a2"), "has lefttriger:a2,"),
            (format!("{GUID},Pad,a:h0"), "has a:h0,"),
            (format!("{GUID},Pad,\x1b[2J"), "has \\u{1b}[2J,"),
            ("0\x003\0".into(), "UTF-8"),
        ] {
            let (lines, outcome) = added(format!("{GUID},Pad,a:b0\r\n\r\n{bad}"));
            let fault = outcome.unwrap_err();
            assert!(fault.starts_with("line 3 ") && fault.contains(cause), "{fault}");
            assert_eq!(lines, format!("{GUID},Pad,a:b0\n"));
        }
    }

    #[test]
    fn a_file_for_another_system_says_so() {
        let line = format!("{GUID},Pad,a:b0,platform:Mac OS X,");
        assert!(added(&line).1.unwrap_err().contains("for this system, linux"));
        assert_eq!(Mappings::default().add(line.as_bytes(), "macos"), Ok(()));
    }
}
