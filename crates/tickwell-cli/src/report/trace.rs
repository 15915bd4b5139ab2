//! Reads a trace, one event at a time.

use std::io::{BufRead, Read};
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};
use tickwell::Failure;

const VERSION: u32 = 1;
/// No event that Tickwell writes comes near this many bytes.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// A century, in microseconds. Sums of times below this cannot overflow.
const MAX_MICROS: f64 = 3.2e15;

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Frame,
    Tick,
    Hook,
    Task,
    Slice,
    Skip,
    Input,
    Presented,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct Event {
    pub name: String,
    #[serde(default)]
    pub cat: Category,
    #[serde(default, deserialize_with = "micros")]
    pub ts: Duration,
    #[serde(default, deserialize_with = "micros")]
    pub dur: Duration,
    #[serde(default)]
    pub args: Args,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Args {
    name: String,
    tickwell_trace: Option<u32>,
    pub number: u64,
    pub ticks: u32,
    #[serde(rename = "gap_us", deserialize_with = "micros")]
    pub gap: Duration,
    #[serde(rename = "budget_us", deserialize_with = "some_micros")]
    pub budget: Option<Duration>,
    #[serde(rename = "lateness_us", deserialize_with = "some_micros")]
    pub lateness: Option<Duration>,
    #[serde(rename = "dropped_us", deserialize_with = "micros")]
    pub dropped: Duration,
    /// From a press to its present.
    #[serde(rename = "delay_us", deserialize_with = "micros")]
    pub delay: Duration,
    /// Present if the work went past the frame's deadline.
    pub overrun: Option<de::IgnoredAny>,
    pub woke_late: bool,
    pub after_rest: bool,
}

fn micros<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    let micros = Some(f64::deserialize(from)?).filter(|it| *it >= 0.0);
    let nanos = micros.ok_or(de::Error::custom("a negative time"))?.min(MAX_MICROS) * 1e3;
    Ok(Duration::from_nanos(nanos.round() as u64))
}

fn some_micros<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    micros(from).map(Some)
}

pub struct Trace<R> {
    reader: R,
    line: Vec<u8>,
    line_number: u64,
    pub game: String,
    /// Whether the closing bracket has been read.
    pub is_complete: bool,
}

impl<R: BufRead> Trace<R> {
    pub fn open(reader: R) -> Result<Self, Failure> {
        const NOT_A_TRACE: &str = "it is not a Tickwell trace; `--trace FILE` makes one";
        let mut this =
            Self { reader, line: vec![], line_number: 0, game: String::new(), is_complete: false };
        if this.read_line()?.trim_ascii() != b"[" {
            return Err(if this.line.is_empty() {
                "it is empty; trace again"
            } else {
                NOT_A_TRACE
            }
            .into());
        }
        let first = parse(this.read_line()?).ok_or(NOT_A_TRACE)?.args;
        match first.tickwell_trace.ok_or(NOT_A_TRACE)? {
            ..=VERSION => Ok(Self { game: first.name, ..this }),
            newer => Err(format!("it is in the newer format {newer}; use a newer build").into()),
        }
    }

    pub fn next(&mut self) -> Result<Option<Event>, Failure> {
        let line = self.read_line()?;
        let is_cut = !line.ends_with(b"\n") && (line.len() as u64) < MAX_LINE_BYTES;
        if line.trim_ascii() == b"]" {
            self.is_complete = true;
            return Ok(None);
        }
        match parse(line) {
            None if !is_cut => {
                Err(format!("it is damaged at line {}; get another copy", self.line_number).into())
            }
            event => Ok(event),
        }
    }

    fn read_line(&mut self) -> Result<&[u8], Failure> {
        self.line.clear();
        self.line_number += 1;
        self.reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line)?;
        Ok(&self.line)
    }
}

fn parse(line: &[u8]) -> Option<Event> {
    let line = line.trim_ascii_end();
    serde_json::from_slice(line.strip_suffix(b",").unwrap_or(line)).ok()
}
