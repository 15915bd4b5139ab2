//! Puts a trace into Chrome's JSON trace event format, one event a line.
//!
//! It uses the array form, whose closing bracket is optional, so a file that is cut still opens.

use std::io;
use std::mem;
use std::ops::Range;
use std::time::Duration;

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use tickwell_core::{Event, FrameReport, RealInstant};

/// The version of our use of the format, which `tickwell report` checks.
const VERSION: u32 = 1;
/// Work waits for its frame, which is written first. More than this is written without one.
const MOST_PENDING: usize = 1 << 18;
/// Times are multiples of this many nanoseconds. An eighth of a microsecond is exact as a float,
/// so no viewer's rounding makes neighbours overlap.
const GRAIN: u64 = 125;
/// In characters. It bounds a line, and so what a reader must hold.
const LONGEST_TEXT: usize = 1000;

/// The format wants a process for each event.
const PID: u8 = 1;

pub(super) enum Entry {
    Work(&'static str, Range<RealInstant>),
    Skip(&'static str, RealInstant),
    Input(Event, RealInstant),
    /// The name is at this place in the batch's names.
    Message(Range<usize>, RealInstant),
    /// From a press to its present.
    Presented(Range<RealInstant>),
    /// The start, the report and the budget.
    Frame(RealInstant, FrameReport, Option<Duration>),
    Rest,
}

/// Viewers show each as a thread.
#[derive(Clone, Copy)]
enum Track {
    Loop = 1,
    Arrivals,
    Skips,
}

/// One event of the format. `ph` is its kind.
#[derive(Serialize)]
#[serde(tag = "ph")]
enum Line<'a> {
    #[serde(rename = "M")]
    Metadata {
        name: &'a str,
        pid: u8,
        #[serde(skip_serializing_if = "Option::is_none")]
        tid: Option<u8>,
        args: Args<'a>,
    },
    #[serde(rename = "X")]
    Slice {
        cat: Category,
        name: &'a str,
        pid: u8,
        tid: u8,
        ts: f64,
        dur: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        args: Option<FrameArgs<'a>>,
    },
    #[serde(rename = "i")]
    Instant {
        cat: Category,
        name: &'a str,
        pid: u8,
        tid: u8,
        ts: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        args: Option<Args<'a>>,
    },
    #[serde(rename = "C")]
    Counter { name: &'a str, pid: u8, ts: f64, args: Args<'a> },
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Category {
    Frame,
    Tick,
    Hook,
    Task,
    Slice,
    Wait,
    Skip,
    Input,
    Message,
    Presented,
    End,
}

impl Category {
    /// The category of work with this name.
    fn of(name: &str, otherwise: Self) -> Self {
        match name {
            "tick" => Self::Tick,
            "frame" | "draw" => Self::Hook,
            _ => otherwise,
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Args<'a> {
    Process {
        name: &'a str,
        tickwell_trace: u32,
    },
    Thread {
        name: &'a str,
    },
    Input {
        event: &'a str,
    },
    Presented {
        delay_us: f64,
    },
    Millis {
        gap: f64,
        cost: f64,
    },
    Ticks {
        #[serde(rename = "in frame")]
        in_frame: u64,
    },
}

#[derive(Serialize)]
struct FrameArgs<'a> {
    number: u64,
    gap_us: f64,
    cost_us: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    budget_us: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lateness_us: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    overrun: Option<&'a str>,
    ticks: u64,
    dropped_us: f64,
    woke_late: bool,
    after_rest: bool,
}

#[derive(Default)]
pub(super) struct TraceJson {
    out: Vec<u8>,
    pending: Vec<(&'static str, Range<RealInstant>)>,
    /// The end of the latest frame or slice.
    busy_until: Option<RealInstant>,
    is_resting: bool,
    frames: u64,
}

impl TraceJson {
    pub fn new(game: &str) -> io::Result<Self> {
        let mut this = Self { out: b"[\n".to_vec(), ..Self::default() };
        let args = Args::Process { name: shorten(game), tickwell_trace: VERSION };
        this.write(&Line::Metadata { name: "process_name", pid: PID, tid: None, args })?;
        for (track, name) in
            [(Track::Loop, "loop"), (Track::Arrivals, "arrivals"), (Track::Skips, "skips")]
        {
            let args = Args::Thread { name };
            let tid = Some(track as u8);
            this.write(&Line::Metadata { name: "thread_name", pid: PID, tid, args })?;
        }
        Ok(this)
    }

    pub fn add(&mut self, entry: Entry, names: &str) -> io::Result<()> {
        match entry {
            Entry::Work(name, time) => {
                if self.pending.len() == MOST_PENDING {
                    self.write_pending_outside(self.pending.len())?;
                }
                self.pending.push((name, time));
                Ok(())
            }
            Entry::Skip(name, at) => self.write(&instant(Category::Skip, name, at, None)),
            Entry::Input(event, at) => {
                let text = format!("{event:?}");
                let kind = text.split('(').next().unwrap_or_default();
                let args = Args::Input { event: shorten(&text) };
                self.write(&instant(Category::Input, kind, at, Some(args)))
            }
            Entry::Message(name, at) => {
                self.write(&instant(Category::Message, &names[name], at, None))
            }
            Entry::Presented(time) => {
                let args = Args::Presented { delay_us: micros(time.end - time.start) };
                self.write(&instant(Category::Presented, "press presented", time.end, Some(args)))
            }
            Entry::Frame(start, report, budget) => self.frame(start, &report, budget),
            Entry::Rest => {
                self.is_resting = true;
                Ok(())
            }
        }
    }

    /// Closes the array. The last event is there because JSON allows no comma before the bracket.
    pub fn end(&mut self) -> io::Result<()> {
        self.write_pending_outside(self.pending.len())?;
        let end = instant(Category::End, "end", self.busy_until.unwrap_or_default(), None);
        serde_json::to_writer(&mut self.out, &end)?;
        self.out.extend(b"\n]\n");
        Ok(())
    }

    /// Marks where the trace was given up. The array stays open, as in any trace that is cut.
    pub fn cut_short(&mut self) -> io::Result<()> {
        self.write(&instant(Category::End, "cut short", self.busy_until.unwrap_or_default(), None))
    }

    /// Moves the lines so far to `file`.
    pub fn take(&mut self, file: &mut Vec<u8>) {
        file.append(&mut self.out);
    }

    fn frame(
        &mut self,
        start: RealInstant,
        report: &FrameReport,
        budget: Option<Duration>,
    ) -> io::Result<()> {
        let before = self.pending.iter().take_while(|(_, time)| time.start < start).count();
        self.write_pending_outside(before)?;
        self.wait_until(start)?;
        self.frames += 1;
        let args = FrameArgs {
            number: self.frames,
            gap_us: micros(report.gap),
            cost_us: micros(report.cost),
            budget_us: budget.map(micros),
            lateness_us: report.lateness.map(micros),
            overrun: report.overrun.map(shorten),
            ticks: report.ticks,
            dropped_us: micros(report.dropped),
            woke_late: report.woke_late,
            after_rest: mem::take(&mut self.is_resting),
        };
        self.write(&slice(Category::Frame, "Frame", start..start + report.cost, Some(args)))?;
        for (name, time) in mem::take(&mut self.pending) {
            self.write(&slice(Category::of(name, Category::Task), name, time, None))?;
        }
        self.busy_until = Some(start + report.cost);

        let [gap, cost] = [report.gap, report.cost].map(|time| micros(time).round() / 1e3);
        let counter = |name, args| Line::Counter { name, pid: PID, ts: timestamp(start), args };
        self.write(&counter("ms", Args::Millis { gap, cost }))?;
        self.write(&counter("ticks", Args::Ticks { in_frame: report.ticks }))
    }

    /// Writes the oldest pending work as lying between frames.
    fn write_pending_outside(&mut self, count: usize) -> io::Result<()> {
        let rest = self.pending.split_off(count);
        for (name, time) in mem::replace(&mut self.pending, rest) {
            self.wait_until(time.start)?;
            self.busy_until = Some(time.end);
            self.write(&slice(Category::of(name, Category::Slice), name, time, None))?;
        }
        Ok(())
    }

    fn wait_until(&mut self, end: RealInstant) -> io::Result<()> {
        let name = if self.is_resting { "rest" } else { "wait" };
        match self.busy_until.filter(|start| timestamp(*start) < timestamp(end)) {
            Some(start) => self.write(&slice(Category::Wait, name, start..end, None)),
            None => Ok(()),
        }
    }

    fn write(&mut self, line: &Line) -> io::Result<()> {
        line.serialize(&mut Serializer::with_formatter(&mut self.out, EscapeControls))?;
        self.out.extend(b",\n");
        Ok(())
    }
}

/// JSON allows DEL and the C1 controls in a string, but a terminal that shows the file would obey them.
struct EscapeControls;

impl Formatter for EscapeControls {
    fn write_string_fragment<W: io::Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (at, control) in text.char_indices().filter(|(_, it)| it.is_control()) {
            write!(out, "{}\\u{:04x}", &text[written..at], u32::from(control))?;
            written = at + control.len_utf8();
        }
        out.write_all(&text.as_bytes()[written..])
    }
}

fn slice<'a>(
    cat: Category,
    name: &'a str,
    time: Range<RealInstant>,
    args: Option<FrameArgs<'a>>,
) -> Line<'a> {
    let ts = timestamp(time.start);
    let dur = (timestamp(time.end) - ts).max(0.0);
    Line::Slice { cat, name: shorten(name), pid: PID, tid: Track::Loop as u8, ts, dur, args }
}

fn instant<'a>(cat: Category, name: &'a str, at: RealInstant, args: Option<Args<'a>>) -> Line<'a> {
    let track = if matches!(cat, Category::Skip) { Track::Skips } else { Track::Arrivals };
    Line::Instant { cat, name: shorten(name), pid: PID, tid: track as u8, ts: timestamp(at), args }
}

/// In microseconds.
fn timestamp(moment: RealInstant) -> f64 {
    (moment.as_nanos() / GRAIN) as f64 * (GRAIN as f64 / 1e3)
}

fn micros(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}

fn shorten(text: &str) -> &str {
    text.char_indices().nth(LONGEST_TEXT).map_or(text, |(end, _)| &text[..end])
}
