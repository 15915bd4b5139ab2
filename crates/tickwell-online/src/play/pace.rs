//! What follows from the timing of the others: this machine's input delay, its speed, and what the game is told.

use std::time::Duration;

use tickwell::NetworkReport;

use super::remote::Remote;
use super::{Play, Stage};
use crate::packet::Seats;
use crate::players::Connection;

const LONGEST_DELAY: Duration = Duration::from_millis(150);
pub(crate) const MOST_DELAY_TICKS: u32 = 16;
/// The delay changes only once it is off by this many ticks, so that jitter does not move it to and fro.
const DELAY_SLACK: f32 = 0.75;
/// Machines whose ticks do not fall together seem up to this far apart, however close they are.
const IN_STEP: f32 = 0.5;
/// The speed changes by this share for each further tick. A higher gain would overshoot on a slow link.
const GAIN: f32 = 0.02;
/// A spectator keeps this much in hand, to ride out jitter and loss.
const SPECTATORS_LAG: Duration = Duration::from_millis(100);
const INTERRUPTED_AFTER: Duration = Duration::from_millis(500);

impl Play {
    pub(super) fn wanted_delay(&self) -> u32 {
        let present = self.session.input_delay();
        let most = self.ticks_in(LONGEST_DELAY).min(MOST_DELAY_TICKS);
        let wanted = (self.ping() / 3.0).min(most as f32);
        let is_near = (wanted - present as f32).abs() <= DELAY_SLACK;
        self.fixed_delay.unwrap_or(if is_near { present } else { wanted.round() as u32 })
    }

    /// By what share this machine should run slower, or faster if it is negative.
    pub fn slowing(&self, ticks: u64) -> f32 {
        let ahead = self.ahead(ticks);
        if self.stage == Stage::Running {
            (ahead - ahead.clamp(-IN_STEP, IN_STEP)) * GAIN
        } else {
            0.0
        }
    }

    /// The figures for a game that has run so many `ticks`.
    pub fn report(&self, ticks: u64) -> NetworkReport {
        let mut report = NetworkReport::default();
        report.ping = self.rate.period().mul_f32(self.ping());
        report.ahead = self.ahead(ticks);
        report.input_delay = self.session.input_delay();
        report.waits = self.waits;
        report
    }

    pub fn connection(&self, player: usize) -> Connection {
        let seat = Seats::one(player);
        match self.remotes.iter().find(|it| it.seats.meets(seat)) {
            Some(remote) if remote.leaves_after.is_some() => Connection::Left,
            Some(remote) if remote.timing.silence(self.now) > self.ticks_in(INTERRUPTED_AFTER) => {
                Connection::Interrupted
            }
            Some(_) => Connection::Connected,
            None if !self.absent.all.meets(seat) => Connection::Local,
            None if self.absent.by_choice.meets(seat) => Connection::Left,
            None => Connection::TimedOut,
        }
    }

    fn other_players(&self) -> impl Iterator<Item = &Remote> {
        self.remotes.iter().filter(|it| it.is_player())
    }

    fn ping(&self) -> f32 {
        self.other_players().map(|it| it.timing.ping()).fold(0.0, f32::max)
    }

    fn ahead(&self, ticks: u64) -> f32 {
        if self.own.is_empty() {
            return self.ticks_in(SPECTATORS_LAG) as f32
                - self.log.end().saturating_sub(ticks) as f32;
        }
        let sum: f32 = self.other_players().map(|it| it.timing.ahead()).sum();
        sum / self.other_players().count().max(1) as f32
    }
}
