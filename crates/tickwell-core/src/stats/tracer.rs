//! A way to watch each piece of a loop's work as it happens.

use core::ops::Range;
use core::time::Duration;

use super::FrameReport;
use crate::input::Event;
use crate::time::RealInstant;

/// Callbacks for all that a loop does, for a trace or a profiler. Their time is charged to the game,
/// so they must be quick. The tracer is dropped when the loop ends.
///
/// Work goes by the name of its [`Account`](super::Account). Pieces of work do not nest.
#[allow(unused_variables)]
pub trait Tracer {
    /// A frame is beginning. Work between its end and the next one's beginning is spare-time work.
    fn frame_begins(&mut self) {}

    /// A tick, a hook, a timer, a task, a slice or drawing is about to run.
    fn work_begins(&mut self, name: &'static str) {}

    /// That work has run. `time` includes the loop's overhead since the previous piece of work.
    fn work_ended(&mut self, name: &'static str, time: Range<RealInstant>) {}

    /// An optional task was left out.
    fn skipped(&mut self, name: &'static str, at: RealInstant) {}

    /// The frame that is beginning brings this event.
    fn input(&mut self, event: &Event, at: RealInstant) {}

    /// The frame that is beginning brings a message with this name.
    fn message(&mut self, name: &str, at: RealInstant) {}

    /// The first picture that shows a press has been presented. `time` runs from the press to then.
    ///
    /// It is called for each press that the [report](super::Report::press_to_present) counts: within
    /// the frame, or after it if the host says when its present returned.
    fn press_presented(&mut self, time: Range<RealInstant>) {}

    /// A frame has ended. `budget` is the planned time between frames, unless they are uncapped.
    fn frame_ended(&mut self, start: RealInstant, report: &FrameReport, budget: Option<Duration>) {}

    /// No frame is planned after the one that has ended, so the next is not late whenever it comes.
    /// The game is paused or idle, or a replay says when frames come.
    fn rests(&mut self) {}
}
