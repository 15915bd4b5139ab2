//! `tickwell replay diff`: compares the states of two builds after one tick of a recording.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tickwell::{Difference, Failure, Fields};

use crate::ignore_broken_pipe;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file that `--record` wrote. It is not changed
    file: PathBuf,
    /// One build of the game. It must take the loop options, and have a `Game::STATE`
    old: PathBuf,
    /// The other
    new: PathBuf,
    /// The tick to compare. Otherwise one at which they begin to differ is found by halving
    #[arg(long)]
    tick: Option<u64>,
    /// More arguments for both builds
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

/// What a build has written with `--dump-state`.
struct StateDump {
    tick: u64,
    fields: Fields,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    tickwell::host::open_replay(&arguments.file)?;
    let [old, new] = arguments.states(arguments.tick)?;
    let last = old.tick.min(new.tick);
    let (tick, differences) = match arguments.tick {
        Some(tick) if tick > last => {
            return Err(format!("the replay ends at tick {last}, before {tick}").into());
        }
        Some(_) => (last, old.fields.differences(&new.fields)),
        None => arguments.find_beginning(last)?,
    };
    if differences.is_empty() && old.tick != new.tick {
        return Err(
            format!("the old build ends at tick {}, the new at {}", old.tick, new.tick).into()
        );
    }
    let mut text: String = differences.iter().map(line).collect();
    if differences.is_empty() {
        text = format!("The two builds agree after tick {tick}.\n");
    }
    ignore_broken_pipe(io::stdout().write_all(text.as_bytes()))?;
    match differences.len() {
        0 => Ok(()),
        1 => Err(format!("1 field differs after tick {tick}").into()),
        count => Err(format!("{count} fields differ after tick {tick}").into()),
    }
}

fn line(Difference { path, values, .. }: &Difference) -> String {
    let [old, new] = values.each_ref().map(|value| value.as_deref().unwrap_or("absent"));
    let line = format!("{path}: {old} -> {new}");
    line.replace(char::is_control, "?") + "\n"
}

impl Arguments {
    /// A tick after which the builds differ, though they agreed after the one before.
    fn find_beginning(&self, last: u64) -> Result<(u64, Vec<Difference>), Failure> {
        let differences = |tick| {
            let [old, new] = self.states(Some(tick))?;
            Ok::<_, Failure>((old.tick, old.fields.differences(&new.fields)))
        };
        let mut found = differences(last)?;
        let mut range = 0..last;
        while !range.is_empty() && !found.1.is_empty() {
            let middle = range.start.midpoint(range.end);
            match differences(middle)? {
                (_, none) if none.is_empty() => range.start = middle + 1,
                earlier => (found, range.end) = (earlier, middle),
            }
        }
        Ok(found)
    }

    fn states(&self, tick: Option<u64>) -> Result<[StateDump; 2], Failure> {
        let [old, new] = [&self.old, &self.new].map(|program| {
            self.state(program, tick)
                .map_err(|cause| format!("cannot compare {program:?}: {cause}"))
        });
        Ok([old?, new?])
    }

    fn state(&self, program: &Path, tick: Option<u64>) -> Result<StateDump, Failure> {
        let folder = tempfile::tempdir()?;
        let dump = folder.path().join("state.txt");
        // A bare name means the file here, if there is one.
        let mut command = Command::new(program.canonicalize().as_deref().unwrap_or(program));
        command.args(&self.arguments).args(["--headless", "--ignore-checksums", "--replay"]);
        command.arg(&self.file).arg("--dump-state").arg(&dump);
        command.args(tick.map(|tick| format!("--run-to={tick}")));
        let output = command.stdin(Stdio::null()).stdout(Stdio::null()).output()?;
        let (Ok(text), true) = (std::fs::read_to_string(&dump), output.status.success()) else {
            let said = String::from_utf8_lossy(&output.stderr);
            let said = said.trim().replace(|it: char| it.is_control() && it != '\n', "?");
            let advice = "if that is in the middle of the run, give an earlier `--tick`";
            return Err(format!("it failed or wrote no state ({advice}), and said:\n{said}").into());
        };
        StateDump::parse(&text).ok_or_else(|| "what it wrote is not a state".into())
    }
}

impl StateDump {
    fn parse(text: &str) -> Option<Self> {
        let (tick, fields) = text.strip_prefix("# tick ")?.split_once('\n')?;
        Some(Self { tick: tick.parse().ok()?, fields: Fields::parse(fields)? })
    }
}
