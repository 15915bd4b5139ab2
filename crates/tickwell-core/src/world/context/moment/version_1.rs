//! The loop's part in a save of version 1, which has no roster and no names for steps.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::Deserialize;

use super::stored::decode_loop_part;
use super::{Moment, Outside, Tasks};
use crate::state::SaveError;
use crate::world::context::closures::ClosureId;
use crate::world::context::loop_state::TimelineOfVersion1;
use crate::world::context::roster::Kinship;
use crate::world::context::scripts::ScriptsOfVersion1;
use crate::world::context::start_tasks::StartTasks;

/// This is stored data: its fields keep their order.
#[derive(Deserialize)]
pub(crate) struct ClosureName {
    task: String,
    /// Its place among the start hook's closures of that name, and how many those are.
    nth: usize,
    among: usize,
}

impl Moment<ClosureName> {
    pub fn of_version_1(bytes: &[u8]) -> Result<Self, SaveError> {
        type OldTasks = Tasks<TimelineOfVersion1, ScriptsOfVersion1>;
        let (closures, old): (_, OldTasks) = decode_loop_part(bytes)?;
        let Tasks { timeline, game_timers, scripts, in_frames, pauses } = old;
        let scripts = scripts.convert().ok_or(SaveError::Damaged)?;
        let tasks = Tasks { timeline: timeline.into(), game_timers, scripts, in_frames, pauses };
        let moment = Self { closures, tasks, outside: Outside::default() };
        if moment.is_consistent() { Ok(moment) } else { Err(SaveError::Damaged) }
    }

    /// Finds each closure among the start hook's, by its name and its order. But if the save has a repeat
    /// for each closure of a name, and they have just the start hook's periods, those count first.
    pub(super) fn find_closures(
        self,
        start: &StartTasks,
        kinship: Kinship,
    ) -> Result<Moment<ClosureId>, SaveError> {
        let real_timers = self.tasks.in_frames.iter().flat_map(|(timers, _)| timers.periods());
        let mut periods = alloc::vec![0; self.closures.len()];
        for (period, timer) in self.tasks.game_timers.periods().chain(real_timers) {
            periods.get_mut(timer.closure as usize).into_iter().for_each(|it| *it = period);
        }
        let mut by_name: BTreeMap<String, BTreeSet<u64>> = BTreeMap::new();
        for (closure, period) in self.closures.iter().zip(&periods).filter(|it| *it.1 > 0) {
            by_name.entry(closure.task.clone()).or_default().insert(*period);
        }
        let goes_by_periods = kinship > Kinship::SameBuild && !start.is_random;
        let mut periods = periods.into_iter();
        self.rename_closures(|ClosureName { task, nth, among }| {
            let listed = start.roster.entries.iter().zip(&start.closures);
            let closures = listed.filter_map(|(entry, id)| Some((entry, (*id)?)));
            let namesakes: Vec<_> = closures.filter(|(entry, _)| entry.name == task).collect();
            let ours: BTreeSet<u64> =
                namesakes.iter().map(|(entry, _)| entry.plan.period).collect();
            let has_same_periods = ours.len() == among && by_name.get(&task) == Some(&ours);
            let period = periods.next().filter(|_| goes_by_periods && has_same_periods);
            let by_period = namesakes.iter().find(|(entry, _)| Some(entry.plan.period) == period);
            let by_order = namesakes.get(nth).filter(|(entry, _)| {
                kinship < Kinship::OtherVersion || (among == 1 && entry.has_name())
            });
            let found = by_period.or(by_order).filter(|_| namesakes.len() == among);
            found.map(|(_, id)| *id).ok_or(SaveError::UnknownTask(task))
        })
    }
}

impl fmt::Display for Moment<ClosureName> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_lines(f, |closure| &closure.task, &[])
    }
}
