//! Reads `tw_options` and the command line that it carries.

use std::ffi::{OsString, c_int};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use tickwell::host::open_replay;
use tickwell::{FrameRate, Rate, Settings};

use super::CText;
use crate::arguments::Arguments;
use crate::error::{Error, Result};
use crate::os;
use crate::plan::Options;

const MAX_RATE: f64 = 1e6;

/// A later version may only add fields at the end, and must then accept the earlier sizes too.
#[repr(C)]
pub struct tw_options {
    size: usize,
    name: CText,
    version: CText,
    argc: c_int,
    argv: *const CText,
    tick_rate: f64,
    frame_rate: f64,
    save_folder: CText,
    crash_folder: CText,
    state_version: u32,
    own_arguments: bool,
    no_look_ahead: bool,
    own_closing: bool,
    own_signals: bool,
}

impl tw_options {
    // SAFETY: each field may be zero.
    pub const DEFAULT: Self = unsafe { std::mem::zeroed() };

    /// Gives `None` if it has answered `--help`.
    pub fn read(&self) -> Result<Option<Options>> {
        let Some(arguments) = Arguments::read(self.words()?, self.own_arguments)? else {
            return Ok(None);
        };
        let given = &arguments.options;
        // A replay's seed and tick rate must be known at once, for a game that sets itself up with them.
        let recording = given.replay.as_deref().filter(|path| path.is_file()).map(open_replay);
        let recorded = recording.transpose().map_err(Error::of)?.map(|it| it.about().clone());
        let own_rate =
            (self.tick_rate != 0.0).then(|| rate("tick_rate", self.tick_rate)).transpose()?;
        let tick_rate = (recorded.as_ref().map(|it| it.tick_rate).or(given.tick_rate).or(own_rate))
            .unwrap_or(Rate::hz(60));
        let seed = recorded.map(|it| it.seed).or(given.seed);
        let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let frame_rate = match self.frame_rate {
            0.0 => FrameRate::Display,
            ..0.0 => FrameRate::Uncapped,
            other => rate("frame_rate", other)?.into(),
        };
        let settings = Settings::new().tick_rate(tick_rate).frame_rate(frame_rate).seed(seed);
        let text =
            |it: CText, name| (!it.is_null()).then(|| it.text(name).map(String::from)).transpose();
        let path = |it: CText, name| (!it.is_null()).then(|| it.path(name)).transpose();
        let is_unseen = given.headless || arguments.search.is_some();
        Ok(Some(Options {
            name: text(self.name, "name")?.filter(|it| !it.is_empty()).unwrap_or_else(program_name),
            version: text(self.version, "version")?,
            // The game turns it on as it starts, if it has declared a state by then.
            settings: settings.look_ahead(false),
            tick_length: tick_rate.period(),
            seed,
            save_folder: path(self.save_folder, "save_folder")?,
            crash_folder: path(self.crash_folder, "crash_folder")?.unwrap_or("crashes".into()),
            state_version: self.state_version,
            // A replay needs it, in case its run has crashed in a prediction.
            looks_ahead: !self.no_look_ahead && (given.replay.is_some() || !is_unseen),
            own_closing: self.own_closing,
            own_signals: self.own_signals,
            arguments,
        }))
    }

    fn words(&self) -> Result<Vec<OsString>> {
        let words = match usize::try_from(self.argc) {
            Ok(0) => return Ok(vec![program_name().into()]),
            Ok(_) if self.argv.is_null() => return Err(Error::Null("argv")),
            // SAFETY: the program has said that there are so many.
            Ok(count) => unsafe { std::slice::from_raw_parts(self.argv, count) },
            Err(_) => {
                return Err(Error::Range {
                    name: "argc",
                    given: self.argc.into(),
                    expected: "0 or more",
                });
            }
        };
        let word =
            |it: &CText| os::string_of(it.bytes("argv[i]")?).ok_or(Error::NotText("argv[i]"));
        words.iter().map(word).collect()
    }
}

fn rate(name: &'static str, given: f64) -> Result<Rate> {
    let rate = format!("{given:.3}").parse().ok().filter(|_| given <= MAX_RATE);
    rate.ok_or(Error::Range { name, given, expected: "from 0.001 to 1000000" })
}

fn program_name() -> String {
    let path = std::env::current_exe().unwrap_or_default();
    Path::file_stem(&path).map_or("game".into(), |stem| stem.to_string_lossy().into())
}
