//! A whole recording as a line, with its presses and slow frames marked on it.

use alloc::vec::Vec;
use core::time::Duration;

use super::{Arrival, FrameRecord, Replay};
use crate::input::{Event, Viewport};

/// Marks of one kind that lie within the same one of this many parts are listed once.
const PARTS: u64 = 1024;
/// In the desktop's points, in a window of up to `USUAL_WINDOW_HEIGHT` pixels.
const HEIGHT: f32 = 16.0;
const USUAL_WINDOW_HEIGHT: f32 = 1080.0;

/// Something that a [`Timeline`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// A key or a button went down.
    Press,
    /// A frame came over half a frame late.
    SlowFrame,
    /// The game first differed from the recorded one.
    Divergence,
    /// The stretch that is [repeated](crate::Command::RepeatTicks) begins or ends.
    RepeatEdge,
}

/// A replay from its first frame (0) to its last (1), for drawing.
///
/// It lies along the whole bottom edge of the window. The loop itself seeks when it is dragged there.
#[derive(Clone, Debug)]
pub struct Timeline {
    frames: u64,
    /// Each with its frame.
    recorded: Vec<(u64, Mark)>,
    pub(crate) played: u64,
    pub(crate) divergence: Option<u64>,
    pub(crate) repeat_edges: [Option<u64>; 2],
}

impl Timeline {
    /// Reads a replay that is in memory, and leaves it where it was.
    pub(crate) fn of(replay: &mut Replay) -> Option<Self> {
        let here = replay.bookmark()?;
        let mut record = FrameRecord::default();
        let frames = core::iter::from_fn(|| replay.next(&mut record).then_some(())).count() as u64;
        replay.go_to(&here);

        let mut recorded = Vec::new();
        let mut last_parts = [None; 2];
        let mut expected = Duration::ZERO;
        for frame in 1..=frames {
            replay.next(&mut record);
            let has_press =
                record.arrivals.iter().any(|it| matches!(it.1, Arrival::Input(Event::Pressed(_))));
            let marks = [(Mark::Press, has_press), (Mark::SlowFrame, is_slow(&record, expected))];
            let part = frame * PARTS / frames;
            for ((mark, is_here), last_part) in marks.into_iter().zip(&mut last_parts) {
                if is_here && last_part.replace(part) != Some(part) {
                    recorded.push((frame, mark));
                }
            }
            expected = record.forecast;
        }
        replay.go_to(&here);
        Some(Self { frames, recorded, played: 0, divergence: None, repeat_edges: [None; 2] })
    }

    /// How many frames the recording has.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// Where the replay stands.
    pub fn position(&self) -> f32 {
        self.share_of(self.played)
    }

    /// The marks and their places. Draw them in this order, since the rarer ones come last.
    pub fn marks(&self) -> impl Iterator<Item = (f32, Mark)> {
        let of_kind = |kind| self.recorded.iter().copied().filter(move |(_, mark)| *mark == kind);
        let edges = self.repeat_edges.into_iter().flatten().map(|frame| (frame, Mark::RepeatEdge));
        let divergence = self.divergence.map(|frame| (frame, Mark::Divergence));
        let all =
            of_kind(Mark::Press).chain(of_kind(Mark::SlowFrame)).chain(edges).chain(divergence);
        all.map(|(frame, mark)| (self.share_of(frame), mark))
    }

    /// How many pixels at the bottom of a window are the timeline's.
    pub fn height_in(window: Viewport) -> f32 {
        HEIGHT * window.scale.max(window.height as f32 / USUAL_WINDOW_HEIGHT)
    }

    pub(crate) fn frame_at(&self, share: f32) -> u64 {
        1 + (f64::from(share.clamp(0.0, 1.0)) * (self.frames - 1) as f64 + 0.5) as u64
    }

    fn share_of(&self, frame: u64) -> f32 {
        frame.saturating_sub(1) as f32 / (self.frames - 1).max(1) as f32
    }
}

/// A recording does not say when its loop was at rest. A long gap in which nothing came until its
/// very end is taken for that.
fn is_slow(record: &FrameRecord, expected: Duration) -> bool {
    let was_woken = record.arrivals.first().is_some_and(|(at, arrival)| {
        *at + expected >= record.paced && !matches!(arrival, Arrival::Load(_) | Arrival::Nudge(_))
    });
    !expected.is_zero() && record.gap > expected + expected / 2 && !record.idle && !was_woken
}
