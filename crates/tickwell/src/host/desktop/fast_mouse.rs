//! Takes the reports of a fast mouse in batches. To wake up for each would cost far more than to
//! handle it.

use std::time::Duration;

use tickwell_core::RealInstant;

/// The time allowed for handling one report. `ONE_WAKE_UP` is about what it costs to wake up once
/// more.
const HANDLING: Duration = Duration::from_micros(5);
const ONE_WAKE_UP: Duration = Duration::from_micros(100);

#[derive(Debug, Default)]
pub(super) struct FastMouse {
    /// These two count reports, and either kind may be missing.
    pub cursor_moves: u32,
    pub raw_moves: u32,
    /// How many presses and releases in a row have come with no stamp of the system's.
    unstamped: u8,
    since: RealInstant,
    /// Reports a second.
    rate: f64,
}

impl FastMouse {
    pub fn note_press(&mut self, has_stamp: bool) {
        self.unstamped = if has_stamp { 0 } else { self.unstamped.saturating_add(1) };
    }

    /// How long to let events pile up, within a wait that has `left` to go. What has no stamp is late
    /// by up to this. So it is short unless presses `can_have_stamps`, and never over `longest`.
    pub fn batching_delay(
        &mut self,
        now: RealInstant,
        left: Duration,
        longest: Duration,
        can_have_stamps: bool,
    ) -> Option<Duration> {
        let elapsed = now - self.since;
        if elapsed >= Duration::from_millis(10) {
            let reports =
                std::mem::take(&mut self.cursor_moves).max(std::mem::take(&mut self.raw_moves));
            self.rate = f64::from(reports) / elapsed.as_secs_f64();
            self.since = now;
        }
        let batch = match (self.rate, can_have_stamps && self.unstamped < 2) {
            (1500.0.., true) => longest,
            (1500.0.., false) => Duration::from_millis(2),
            (400.0.., true) => Duration::from_millis(4),
            _ => return None,
        };
        let batch = batch.min(longest);
        // A large batch is taken early enough for the frame to start on time.
        let handling = HANDLING.mul_f64(self.rate * batch.min(left).as_secs_f64());
        Some(batch.min(if handling > ONE_WAKE_UP { left.saturating_sub(handling) } else { left }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_are_long_only_for_a_very_fast_mouse_and_while_presses_have_stamps() {
        let ten = Duration::from_millis(10);
        let delays = |unstamped, longest| {
            [1, 10, 80].map(|raw_moves| {
                let mut mouse = FastMouse { raw_moves, ..FastMouse::default() };
                (0..unstamped).for_each(|_| mouse.note_press(false));
                mouse
                    .batching_delay(RealInstant::ZERO + ten, ten, longest, true)
                    .map(|it| it.as_micros())
            })
        };
        assert_eq!(delays(0, ten * 2), [None, Some(4000), Some(9600)]);
        assert_eq!(delays(0, ten / 4), [None, Some(2500), Some(2500)]);
        assert_eq!(delays(2, ten * 2), [None, None, Some(2000)]);
    }
}
