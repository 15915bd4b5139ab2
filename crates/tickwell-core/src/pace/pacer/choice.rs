//! Chooses the frame rate, from what the game asks for and what the display allows.

use core::num::NonZeroU32;
use core::time::Duration;

use super::display::Display;
use super::presents::Presents;
use crate::pace::governor::Governor;
use crate::pace::rate_range::Pace;
use crate::pace::refresh::RefreshEstimator;
use crate::pace::{FrameRate, Inactive, TickSync};
use crate::time::Rate;

const EVERY_REFRESH: Pace = Pace::Divided(NonZeroU32::MIN);

/// What the game and the window's policy ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PaceRequest {
    pub frame_rate: FrameRate,
    pub tick_rate: Rate,
    pub throttled: bool,
    pub low_latency: bool,
    /// How game time is brought into phase with the frames.
    pub tick_sync: TickSync,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Choice {
    /// What was asked for. `None` once anything else that bears on the choice may have changed.
    made_for: Option<PaceRequest>,
    rate: Option<Rate>,
    period: Duration,
    low_latency: bool,
    follows_variable_refresh: bool,
    range: Range,
}

/// How a rate was picked from the game's range of rates.
#[derive(Clone, Debug, Default)]
enum Range {
    #[default]
    NotGiven,
    Calibrated {
        below_minimum: bool,
    },
    Adaptive(Governor),
}

impl Choice {
    pub fn rate(&self) -> Option<Rate> {
        self.rate
    }

    pub fn period(&self) -> Duration {
        self.period
    }

    pub fn is_low_latency(&self) -> bool {
        self.low_latency
    }

    /// Whether frames follow a display that seems to have no fixed rate.
    pub fn follows_variable_refresh(&self) -> bool {
        self.follows_variable_refresh
    }

    /// Whether the game is too slow even for the lowest rate of its range.
    pub fn is_below_minimum(&self) -> bool {
        match &self.range {
            Range::NotGiven => false,
            Range::Calibrated { below_minimum } => *below_minimum,
            Range::Adaptive(governor) => governor.below_minimum,
        }
    }

    #[inline]
    pub fn holds_for(&self, wanted: PaceRequest) -> bool {
        self.made_for == Some(wanted)
    }

    /// Has the choice made again before the next frame is planned.
    pub fn expire(&mut self) {
        self.made_for = None;
    }

    /// Takes in a frame's cost, which an adaptive rate follows.
    #[inline]
    pub fn add_cost(&mut self, cost: Duration) {
        if let Range::Adaptive(governor) = &mut self.range {
            governor.add(cost);
            self.expire();
        }
    }

    /// Chooses the rate. If frames can follow the display, returns how many refreshes each takes.
    pub fn make(
        &mut self,
        wanted: PaceRequest,
        screen: &Display,
        presents: &Presents,
    ) -> Option<NonZeroU32> {
        let refresh = screen.refresh();
        let display = refresh.map_or(wanted.tick_rate, RefreshEstimator::rate);
        let mut pace = self.pace(wanted.frame_rate, display, presents.blocks());
        let followed = refresh.filter(|_| matches!(pace, Pace::Divided(_)));
        if presents.sets_pace() && followed.is_some_and(RefreshEstimator::is_unknown) {
            // A present carries no refresh count, so measuring the period needs one on every refresh.
            pace = EVERY_REFRESH;
        }
        let is_own_rate = matches!(wanted.frame_rate, FrameRate::Fixed(_) | FrameRate::Uncapped);
        // Losing the phase would delay the picture by more than the cap saves.
        let has_phase = wanted.tick_sync.fit(1e9 / display.as_hz(), wanted.tick_rate).is_some();
        let cap = screen.cap().filter(|_| pace == EVERY_REFRESH && !is_own_rate && !has_phase);
        pace = cap.map_or(pace, Pace::Fixed);
        if wanted.throttled && pace.period(display) < Inactive::THROTTLED.period() {
            pace = Pace::Fixed(Inactive::THROTTLED);
        }
        self.made_for = Some(wanted);
        self.rate = pace.rate(display);
        self.period = pace.period(display);
        self.low_latency = wanted.low_latency;
        self.follows_variable_refresh =
            cap.is_some() || followed.is_some_and(|it| !it.seems_fixed());
        let Pace::Divided(divisor) = pace else { return None };
        let can_follow = refresh?.is_locked() || (presents.sets_pace() && pace == EVERY_REFRESH);
        can_follow.then_some(divisor)
    }

    fn pace(&mut self, frame_rate: FrameRate, display: Rate, present_blocks: bool) -> Pace {
        let range_before = core::mem::take(&mut self.range);
        match frame_rate {
            FrameRate::Display | FrameRate::OnDemand => EVERY_REFRESH,
            FrameRate::DisplayDivided(divisor) => Pace::Divided(divisor),
            FrameRate::Uncapped if present_blocks => EVERY_REFRESH,
            FrameRate::Uncapped => Pace::Free,
            // A fixed rate close to that of a blocking present would drift in and out of phase with
            // it and stutter, so it follows the display instead.
            FrameRate::Fixed(rate) => near_divisor(display, rate)
                .filter(|_| present_blocks)
                .map_or(Pace::Fixed(rate), Pace::Divided),
            FrameRate::Calibrated(range, calibration) => {
                let levels = range.levels(display);
                let level = levels.fit(calibration.worst());
                self.range = Range::Calibrated { below_minimum: level.is_none() };
                levels.pace(level.unwrap_or(levels.slowest()))
            }
            FrameRate::Adaptive(range) => {
                let levels = range.levels(display);
                let governor = match range_before {
                    Range::Adaptive(governor) if governor.levels == levels => governor,
                    _ => Governor::new(levels),
                };
                let pace = governor.pace();
                self.range = Range::Adaptive(governor);
                pace
            }
        }
    }
}

/// The divisor of the display's rate that gives `rate` to within 1%, or 1 if `rate` is the faster.
fn near_divisor(display: Rate, rate: Rate) -> Option<NonZeroU32> {
    let ratio = (display.as_hz() / rate.as_hz()).max(1.0);
    let divisor = NonZeroU32::new((ratio + 0.5) as u32)?;
    ((ratio / f64::from(divisor.get()) - 1.0).abs() < 0.01).then_some(divisor)
}
