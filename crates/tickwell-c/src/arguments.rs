//! Reads the command line: the loop options, and those of the search.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{CommandFactory, Parser};
use tickwell::LoopOptions;

use crate::error::{Error, Result};

#[derive(Default, Parser)]
#[command(about = None, long_about = None)]
pub struct Arguments {
    #[command(flatten)]
    pub options: LoopOptions,
    /// Run each tick twice, and fail if the two runs differ, as they do if some state is not declared
    #[arg(long)]
    pub check_state: bool,
    /// If the game allows it, let the search play for so many seconds, to find bugs or reach its goal
    #[arg(long, value_name = "S", value_parser = seconds, conflicts_with_all = ["record", "replay"])]
    pub search: Option<Duration>,
    /// Write what the search has found to this web page
    #[arg(long, value_name = "FILE", requires = "search")]
    pub page: Option<PathBuf>,
}

impl Arguments {
    /// Gives `None` if it has answered `--help`. The first word is the program's name.
    pub fn read(words: Vec<OsString>, skips_unknown: bool) -> Result<Option<Self>> {
        let words = if skips_unknown { only_known(words) } else { words };
        match Self::try_parse_from(words) {
            Ok(arguments) => Ok(Some(arguments)),
            Err(error) if error.use_stderr() => {
                let text = error.to_string();
                Err(Error::Usage(text.trim_start_matches("error: ").trim_end().into()))
            }
            Err(help) => help.print().map(|()| None).map_err(Error::of),
        }
    }
}

fn only_known(words: Vec<OsString>) -> Vec<OsString> {
    let mut command = Arguments::command();
    command.build();
    let mut words = words.into_iter();
    let mut known = Vec::from_iter(words.next());
    while let Some(word) = words.next().filter(|word| word != "--") {
        let text = word.to_string_lossy();
        let name = text.strip_prefix("--").and_then(|it| it.split('=').next());
        if let Some(option) =
            command.get_arguments().find(|it| name.is_some() && it.get_long() == name)
        {
            let value =
                (option.get_action().takes_values() && !text.contains('=')).then(|| words.next());
            known.extend([Some(word), value.flatten()].into_iter().flatten());
        }
    }
    known
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.ok_or("give a number of seconds, such as 60")
}
