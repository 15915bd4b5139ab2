//! Shows a save as text, with no game to load it.

use alloc::boxed::Box;
use core::fmt;

use super::context::{Moment, StoredMoment};
use crate::state::{Encoding, SaveError, SaveFile, ValueText};

/// Any game's save, to be shown with `Display`, as `tickwell save show` does. The text is for people,
/// and its layout may change. Whatever comes from the file is escaped.
pub struct SaveText {
    save: SaveFile,
    loop_part: Box<dyn fmt::Display>,
}

impl SaveText {
    /// Reads the bytes of a save.
    pub fn new(bytes: &[u8]) -> Result<Self, SaveError> {
        let save = SaveFile::read(bytes)?;
        let loop_part: Box<dyn fmt::Display> = match save.encoding {
            Encoding::OfVersion1 => Box::new(Moment::of_version_1(&save.loop_part)?),
            Encoding::Ours => Box::new(StoredMoment::from_bytes(&save.loop_part)?),
        };
        Ok(Self { save, loop_part })
    }
}

impl fmt::Display for SaveText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SaveFile { label, encoding, origin, state, .. } = &self.save;
        write!(f, "game     {:?}", label.game)?;
        origin.release.iter().try_for_each(|release| write!(f, ", release {release:?}"))?;
        let format = if *encoding == Encoding::OfVersion1 { 1 } else { 2 };
        write!(f, "\nversion  {}, in format {format}\n{}\n", label.version, self.loop_part)?;
        if *encoding == Encoding::Ours {
            return writeln!(f, "{:#}", ValueText(state));
        }
        // In format 1 the game chose the encoding, which was JSON unless it said otherwise.
        match str::from_utf8(state).ok().filter(|text| !text.contains(char::is_control)) {
            Some(text) => writeln!(f, "{text}"),
            None => writeln!(f, "b\"{}\"", state.escape_ascii()),
        }
    }
}
