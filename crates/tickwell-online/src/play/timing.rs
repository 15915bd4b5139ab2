//! Measures the ping to one machine, and how far ahead of it this one is.
//!
//! GGRS has both figures, but takes them from the system's clock and rounds the second to whole ticks.
//! These count the ticks that have been due, so a test can drive them.

use crate::packet::Pulse;

/// Each packet moves the figures by this share of the way to what it shows.
const SMOOTHING: f32 = 1.0 / 16.0;
const LEAD_STEPS: f32 = 256.0;

#[derive(Default)]
pub(super) struct Timing {
    /// The `sent` of its latest packet.
    latest: Option<u32>,
    heard_at: u32,
    round_trip: Option<f32>,
    /// How far ahead each machine seems to itself. Both include the time that a packet is under way.
    own_lead: Option<f32>,
    its_lead: f32,
}

impl Timing {
    /// Takes a packet's pulse, unless a later one has come already. This machine has run `ticks`.
    pub fn hear(&mut self, pulse: Pulse, now: u32, ticks: u64) -> bool {
        if self.latest.is_some_and(|it| pulse.sent <= it) {
            return false;
        }
        (self.latest, self.heard_at) = (Some(pulse.sent), now);
        if let Some(echo) = pulse.echo {
            smooth(&mut self.round_trip, now.saturating_sub(echo) as f32);
        }
        smooth(&mut self.own_lead, (ticks as f64 - pulse.ticks as f64) as f32);
        self.its_lead = pulse.lead as f32 / LEAD_STEPS;
        true
    }

    pub fn pulse(&self, now: u32, ticks: u64) -> Pulse {
        let echo = self.latest.map(|it| it.saturating_add(self.silence(now)));
        Pulse { sent: now, echo, ticks, lead: (self.own_lead.unwrap_or(0.0) * LEAD_STEPS) as i32 }
    }

    /// How many ticks have been due since its last packet.
    pub fn silence(&self, now: u32) -> u32 {
        now - self.heard_at
    }

    /// In ticks. A packet waits half a tick on each machine before it is read, which is left out.
    pub fn ping(&self) -> f32 {
        self.round_trip.map_or(0.0, |it| (it - 1.0).max(0.0))
    }

    /// In ticks.
    pub fn ahead(&self) -> f32 {
        self.round_trip.and(self.own_lead).map_or(0.0, |own| (own - self.its_lead) / 2.0)
    }
}

fn smooth(mean: &mut Option<f32>, sample: f32) {
    *mean = Some(mean.map_or(sample, |it| it + (sample - it) * SMOOTHING));
}
