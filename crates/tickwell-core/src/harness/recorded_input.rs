//! A recording's input without its frames, so that it can be given again at any frame rate.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::time::Duration;

use super::Harness;
use super::replaying::open;
use crate::failure::Failure;
use crate::replay::{Arrival, CheckLog, Door, FrameRecord, Returned, Rules};
use crate::settings::Settings;
use crate::time::{Clock, Rate, RealInstant};
use crate::world::Game;

pub(super) struct RecordedInput {
    settings: Settings,
    rules: Rules,
    arrivals: Vec<(RealInstant, Arrival)>,
    /// All the values that the game had recorded and the saves that it had loaded, in order.
    values: FrameRecord,
    end: RealInstant,
}

impl RecordedInput {
    /// `stalls` are the numbers of the frames that dropped time. That time is left out here too,
    /// so that later input meets the game where it did in the recorded run.
    pub fn of(recording: &[u8], stalls: &BTreeSet<u64>) -> Result<Self, Failure> {
        let mut replay = open(recording)?;
        let about = replay.about();
        let settings = Settings::new().seed(about.seed).tick_rate(about.tick_rate);
        let mut arrivals = Vec::new();
        let mut values = FrameRecord::default();
        let mut end = RealInstant::ZERO;
        // The first record is the start hook's.
        let mut record = FrameRecord::default();
        let mut frame = 0;
        while replay.next(&mut record) {
            let kept = if stalls.contains(&frame) { record.allowance } else { Duration::MAX };
            let length = record.paced.min(kept);
            let from_outside = record.arrivals.drain(..).filter(|(_, it)| is_from_outside(it));
            arrivals.extend(from_outside.map(|(at, arrival)| (end + at.min(length), arrival)));
            values.readings.append(&mut record.readings);
            values.saves.append(&mut record.saves);
            end += length;
            frame += 1;
        }
        Ok(Self { settings, rules: replay.rules, arrivals, values, end })
    }

    /// Plays it on a machine that keeps to `rate` and never sheds a task.
    pub fn play<G: Game>(
        &self,
        game: G,
        rate: Rate,
        fields_after: Option<u64>,
    ) -> Result<CheckLog, Failure> {
        let door =
            Door::new().for_check_mode(self.values.clone(), fields_after).with_rules(self.rules);
        let mut play = Harness::with_door(door, game, self.settings.clone().frame_rate(rate))?;
        let mut arrivals = self.arrivals.iter().peekable();
        // Results that are due, but whose workers this run may not have started yet.
        let mut results = Vec::new();
        while !play.has_ended() {
            play.running.hold_frame_rate(rate);
            let until = arrivals.peek().map_or(self.end, |(at, _)| *at);
            if play.frame_by(until).is_none() {
                play.clock.set(until.max(play.clock.now()));
                let Some((at, arrival)) = arrivals.next() else { break };
                match arrival {
                    Arrival::Returned(job, _) => results.push((*job, arrival)),
                    _ => play.running.inject(*at, arrival.clone()),
                }
            }
            while let Some(place) = results.iter().position(|(job, _)| play.running.has_job(*job)) {
                play.running.inject(play.clock.now(), results.remove(place).1.clone());
            }
        }
        let log = play.running.take_check_log();
        play.running.finish().failure.map_or(Ok(log), Err)
    }
}

/// The others tell of the recorded machine's speed, and each run has its own.
fn is_from_outside(arrival: &Arrival) -> bool {
    !matches!(
        arrival,
        Arrival::Nudge(_)
            | Arrival::ForgetHistory(Some(_))
            | Arrival::Load(_)
            | Arrival::Progress(..)
            | Arrival::Returned(_, Returned::Recomputed)
    )
}
