//! What a recording holds, counted without its game.

use core::time::Duration;

use super::{Arrival, End, Ending, FrameRecord, Replay, ReplayError, Scheme};
use crate::input::Event;

/// What a whole recording holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Real time from the first frame to the last.
    pub length: Duration,
    /// Frames.
    pub frames: u64,
    /// Ticks. Only the game can count those of a run that did not finish.
    pub ticks: Option<u64>,
    /// The longest real time between two frames.
    pub longest_gap: Duration,
    /// Input events of all kinds.
    pub events: u64,
    /// Presses of keys and buttons.
    pub presses: u64,
    /// Characters that were typed.
    pub typed: u64,
    /// Messages from outside the game.
    pub messages: u64,
    /// Runs of optional tasks that were left out.
    pub skips: u64,
    /// Slices of spare-time jobs.
    pub slices: u64,
    /// Ticks after which the game's state has a checksum.
    pub checksums: u64,
    /// The game's checksum at the end.
    pub checksum: Option<u64>,
    /// How it ends.
    pub ending: Ending,
}

impl Replay {
    /// Reads all of it, and so also checks it for damage.
    pub fn summarize(mut self) -> Result<Summary, ReplayError> {
        let mut summary = Summary::default();

        let mut frame = FrameRecord::default();
        self.next(&mut frame);
        while self.next(&mut frame) {
            summary.add(&frame);
        }

        if let Some((ending, end)) = self.into_end()? {
            summary.ending = ending;
            if let End::Finished { ticks, checksum, derived } = end {
                summary.ticks = Some(ticks);
                summary.checksum = checksum.or(derived.state);
            }
        }
        Ok(summary)
    }
}

impl Summary {
    fn add(&mut self, frame: &FrameRecord) {
        self.frames += 1;
        self.length = self.length.saturating_add(frame.gap);
        self.longest_gap = self.longest_gap.max(frame.gap);
        self.skips += frame.skipped.len() as u64;
        for &(_, count) in &frame.slices {
            self.slices = self.slices.saturating_add(count.into());
        }
        self.checksums +=
            frame.checksums.iter().flatten().filter(|it| it.scheme != Scheme::Random).count()
                as u64;
        for (_, arrival) in &frame.arrivals {
            self.events += u64::from(matches!(arrival, Arrival::Input(_)));
            match arrival {
                Arrival::Input(Event::Pressed(_)) => self.presses += 1,
                Arrival::Input(Event::Text(_)) => self.typed += 1,
                Arrival::Message(_) => self.messages += 1,
                _ => {}
            }
        }
    }
}
