//! Learns how long before a frame its one sleep must end, for winit to fetch the input in between.
//!
//! The loop's own waiter would sleep a second time after winit. That is more exact, but a second waking
//! costs about a tenth of what an empty Bevy frame does.

use std::time::Duration;

/// Each frame moves the span by this much.
const STEP: Duration = Duration::from_micros(2);
/// It bounds the spinning in one frame.
const LONGEST: Duration = Duration::from_micros(400);

/// It follows the median. So half of the frames spin for a moment, and the others are a moment late.
pub struct HeadStart {
    pub span: Duration,
    /// Whether the last sleep has yet to be judged.
    pub has_slept: bool,
}

impl Default for HeadStart {
    fn default() -> Self {
        Self { span: LONGEST / 4, has_slept: false }
    }
}

impl HeadStart {
    /// Hears whether winit has come back before the frame was due.
    pub fn learn(&mut self, is_early: bool) {
        if std::mem::take(&mut self.has_slept) {
            self.span = if is_early {
                self.span.saturating_sub(STEP)
            } else {
                LONGEST.min(self.span + STEP)
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_settles_at_the_usual_delay_whatever_the_worst_are_and_has_a_bound() {
        for (delays, settled) in [([10, 30, 50], 30), ([150, 200, 9000], 200), ([9000; 3], 400)] {
            let mut head_start = HeadStart::default();
            for delay in delays.repeat(300) {
                head_start.has_slept = true;
                head_start.learn(Duration::from_micros(delay) < head_start.span);
            }
            assert!(head_start.span.abs_diff(Duration::from_micros(settled)) <= 2 * STEP);
        }
    }
}
