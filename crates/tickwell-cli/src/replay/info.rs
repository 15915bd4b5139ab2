//! `tickwell replay info`: describes a recording.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::json;
use tickwell::{About, Ending, Failure, Replay, ReplayError, Summary};

use crate::{ignore_broken_pipe, progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file that `--record` wrote. It is not changed
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

struct Info {
    about: About,
    format: u16,
    bytes: u64,
    summary: Summary,
}

pub fn run(Arguments { file, json }: &Arguments) -> Result<(), Failure> {
    let info = Info::read(file).map_err(|cause| format!("cannot read {file:?}: {cause}"))?;
    if info.summary.ending == Ending::CutShort {
        eprintln!("tickwell: warning: {file:?} is cut short. What it holds can be replayed.");
    }
    let text = if *json { info.json() } else { info.table() };
    ignore_broken_pipe(io::stdout().write_all(text.as_bytes()))
}

impl Info {
    fn read(path: &Path) -> Result<Self, ReplayError> {
        let file = File::open(path).map_err(|cause| ReplayError::Unreadable(cause.into()))?;
        let bar = progress::bar_for(&file);
        let mut reader = bar.wrap_read(file);
        let replay = Replay::from_reader(move |buffer| Ok(reader.read(buffer)?))?;
        let about = replay.about().clone();
        let format = replay.format_version();
        let summary = replay.summarize()?;
        Ok(Self { about, format, bytes: bar.position().max(bar.length().unwrap_or(0)), summary })
    }

    /// How the recording ends, as a JSON value and as a phrase for the table.
    fn ending(&self) -> (&'static str, &'static str) {
        match self.summary.ending {
            Ending::Finished => ("finished", "the run finished"),
            Ending::Abandoned => ("abandoned", "the run did not finish, as in a panic"),
            Ending::Excerpt => ("excerpt", "a part of a run, kept on purpose"),
            _ => ("cut_short", "cut short: a killed game, a full disk or an incomplete copy"),
        }
    }

    fn table(&self) -> String {
        let Self { about, format, bytes, summary: it } = self;
        let version = about.version.as_ref().map(|version| format!(", version {version:?}"));
        let ticks = it.ticks.map_or("not known".into(), |ticks| ticks.to_string());
        let last = it.checksum.map(|sum| format!("; {sum:016x} at the end"));
        let gap = it.longest_gap.as_secs_f64() * 1e3;
        let rows = [
            ("game", format!("{:?}{}", about.game, version.unwrap_or_default())),
            (
                "written by",
                format!("Tickwell {}, in format {format}", about.tickwell.escape_debug()),
            ),
            ("size", format!("{bytes} bytes")),
            ("length", format!("{:.2} s", it.length.as_secs_f64())),
            ("frames", format!("{}; longest gap {gap:.1} ms", it.frames)),
            ("ticks", format!("{ticks}, starting at {} a second", about.tick_rate.as_hz())),
            ("delivery", format!("{:?}", about.delivery)),
            ("seed", about.seed.to_string()),
            ("events", format!("{}, of which presses: {}", it.events, it.presses)),
            ("messages", it.messages.to_string()),
            ("skips", it.skips.to_string()),
            ("slices", it.slices.to_string()),
            ("checksums", format!("{}{}", it.checksums, last.unwrap_or_default())),
            ("ending", self.ending().1.into()),
        ];
        let mut text = rows.map(|(name, value)| format!("{name:<12}{value}\n")).concat();
        if it.typed > 0 {
            text +=
                &format!("\nIt holds typed text (characters: {}). Share it with care.\n", it.typed);
        }
        text
    }

    fn json(&self) -> String {
        let Self { about, format, bytes, summary: it } = self;
        let object = json!({
            "game": about.game,
            "version": about.version,
            "tickwell": about.tickwell,
            "format": format,
            "bytes": bytes,
            "seed": about.seed,
            "tick_rate": about.tick_rate.as_hz(),
            "delivery": about.delivery,
            "seconds": it.length.as_secs_f64(),
            "frames": it.frames,
            "ticks": it.ticks,
            "longest_gap_ms": it.longest_gap.as_secs_f64() * 1e3,
            "events": it.events,
            "presses": it.presses,
            "typed": it.typed,
            "messages": it.messages,
            "skips": it.skips,
            "slices": it.slices,
            "checksums": it.checksums,
            "checksum": it.checksum.map(|sum| format!("{sum:016x}")),
            "ending": self.ending().0,
        });
        // JSON leaves the control characters U+007F to U+009F unescaped, and terminals act on some
        // of them.
        let escape = |it: char| match it.is_control() {
            true => format!("\\u{:04x}", u32::from(it)),
            false => it.into(),
        };
        object.to_string().chars().map(escape).chain(["\n".into()]).collect()
    }
}
