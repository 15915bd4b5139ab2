//! Finds the latest vblank from a display link's forecast of one to come.

use tickwell_core::{Rate, RealInstant};

use super::Vblank;

/// A vblank that is one or more refreshes ahead when it is announced.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    pub at: RealInstant,
    /// The same moment on the display's own time line.
    pub video_time: i64,
    /// The length of a refresh on that time line.
    pub video_period: i64,
    pub video_units_per_second: i32,
}

impl Forecast {
    /// The last vblank up to `now`, unless the forecast makes no sense.
    pub fn latest_vblank(self, now: RealInstant) -> Option<Vblank> {
        let units = u32::try_from(self.video_units_per_second).ok()?;
        let rate = Rate::new(units, self.video_period.try_into().ok()?).ok()?;
        let ahead = (0..8).find(|refreshes| self.at - rate.span_of(*refreshes) <= now)?;
        let count = u64::try_from(self.video_time / self.video_period).ok();
        Some(Vblank {
            at: self.at - rate.span_of(ahead),
            count: count.and_then(|count| count.checked_sub(ahead)),
            rate: Some(rate),
            picture_ready: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(millis: u64) -> RealInstant {
        RealInstant::from_nanos(millis * 1_000_000)
    }

    fn at_50_hz() -> Forecast {
        Forecast { at: ms(1000), video_time: 9000, video_period: 20, video_units_per_second: 1000 }
    }

    #[test]
    fn a_forecast_two_refreshes_ahead_gives_the_vblank_that_has_just_been() {
        let vblank = at_50_hz().latest_vblank(ms(965)).unwrap();
        assert_eq!(
            (vblank.at, vblank.count, vblank.rate),
            (ms(960), Some(448), Some(Rate::hz(50)))
        );
        assert_eq!(at_50_hz().latest_vblank(ms(1005)).unwrap().at, ms(1000));
    }

    #[test]
    fn a_forecast_with_no_period_or_far_ahead_gives_nothing() {
        assert!(Forecast { video_period: 0, ..at_50_hz() }.latest_vblank(ms(965)).is_none());
        assert!(at_50_hz().latest_vblank(ms(5)).is_none());
    }
}
