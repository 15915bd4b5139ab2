//! Reads the loop's part of a save, and brings it up to date with the build that loads it.

use alloc::string::String;
use alloc::vec::Vec;

use super::Moment;
use super::stored::StoredMoment;
use crate::state::{Encoding, Legend, SaveError, SaveFile, ValueForm};
use crate::world::context::Context;
use crate::world::context::closures::{Closure, ClosureId};
use crate::world::context::roster::{Entry, Kinship, Roster, TaskKind};
use crate::world::context::start_tasks::{NewTask, StartTasks};

pub(crate) struct Found<G> {
    pub moment: Moment<Closure<G>>,
    /// These are to be started once the game has gone there.
    pub new_tasks: Vec<NewTask>,
}

impl<C> Moment<C> {
    fn runs_script(&self, entry: &Entry) -> bool {
        let mut names = self.tasks.scripts.cursors().map(|(key_type, cursor)| {
            let root = &cursor.nodes[0];
            Entry::name_of_script(
                key_type,
                (root.form == ValueForm::Described).then_some(&root.value),
            )
        });
        entry.plan.kind == TaskKind::Script && names.any(|name| name == entry.name)
    }

    /// Whether it holds scripts or messages, of which only a tick can tell whether they fit the code.
    pub fn needs_trial(&self, kinship: Kinship) -> bool {
        let has_messages = !self.tasks.timeline.messages.is_empty();
        (has_messages && kinship > Kinship::SameBuild)
            || (kinship > Kinship::SameRun
                && self.tasks.scripts.cursors().any(|it| it.1.is_foreign))
    }
}

impl<G> Context<G> {
    /// Undoes [`store_moment`](Self::store_moment), perhaps in another build of the game.
    pub(crate) fn find_moment(
        &mut self,
        save: &SaveFile,
        kinship: Kinship,
    ) -> Result<Found<G>, SaveError> {
        let start = self.start_tasks.as_ref().ok_or(SaveError::NoState)?;
        let (moment, new_tasks) = read(save, start, kinship, &mut self.legend)?;
        Ok(Found { moment: self.attach(moment)?, new_tasks })
    }
}

fn read(
    save: &SaveFile,
    start: &StartTasks,
    kinship: Kinship,
    legend: &mut Legend,
) -> Result<(Moment<ClosureId>, Vec<NewTask>), SaveError> {
    let (mut moment, new_tasks) = match save.encoding {
        Encoding::OfVersion1 => {
            let mut moment = Moment::of_version_1(&save.loop_part)?;
            // It does not say whether the game had set its tick rate in play.
            if kinship == Kinship::OtherVersion {
                moment.tasks.timeline.steps.set_rate(start.roster.tick_rate);
            }
            (moment.find_closures(start, kinship)?, Vec::new())
        }
        Encoding::Ours => {
            let stored = StoredMoment::from_bytes(&save.loop_part)?;
            if kinship == Kinship::OtherBuild {
                refuse(stored.weak_spot())?;
            }
            let StoredMoment { roster, step_names, moment } = stored;
            step_names.into_iter().for_each(|name| _ = legend.note_step(name));
            bring_up_to_date(moment, &roster, start, kinship)?
        }
    };
    if kinship == Kinship::OtherVersion {
        refuse(moment.unnamed_step())?;
    }
    for cursor in moment.tasks.scripts.cursors_mut() {
        cursor.is_foreign |= match kinship {
            Kinship::SameRun => false,
            Kinship::SameBuild => cursor.is_at_named_steps(),
            _ => true,
        };
    }
    Ok((moment, new_tasks))
}

/// Refuses a save in which something is known only by its order.
fn refuse(weak_spot: Option<String>) -> Result<(), SaveError> {
    let remedy = "; if their order is as it was, say so with `State::same_order_since`";
    weak_spot.map_or(Ok(()), |it| Err(SaveError::Changed(it + remedy)))
}

/// Makes the changes that the start hook has had since `saved` was its roster.
fn bring_up_to_date(
    mut moment: Moment<usize>,
    saved: &Roster,
    start: &StartTasks,
    kinship: Kinship,
) -> Result<(Moment<ClosureId>, Vec<NewTask>), SaveError> {
    let ours = &start.roster;
    let pairs = ours.pair_with(saved, kinship, start.is_random);
    let steps = &mut moment.tasks.timeline.steps;
    if steps.rate() == saved.tick_rate {
        steps.set_rate(ours.tick_rate);
    }
    if kinship == Kinship::OtherVersion || (kinship > Kinship::SameBuild && !start.is_random) {
        // A task that the game has given another period in play keeps that.
        let change = |period: u64, closure: u32| {
            let place = *moment.closures.get(closure as usize)?;
            let (old, new) =
                (saved.entries[place].plan.period, ours.entries[pairs[place]?].plan.period);
            (period == old && old != new).then_some(new)
        };
        moment.tasks.game_timers.change_periods(|period, timer| change(period, timer.closure));
        if let Some((timers, tasks)) = &mut moment.tasks.in_frames {
            timers.change_periods(|period, timer| change(period, timer.closure));
            tasks.change_periods(change);
        }
    }
    let mut moment = moment.rename_closures(|place| {
        let closure = pairs[place].and_then(|ours| start.closures[ours]);
        closure.ok_or_else(|| SaveError::UnknownTask(saved.entries[place].name.clone()))
    })?;
    if kinship <= Kinship::SameBuild {
        return Ok((moment, Vec::new()));
    }
    let mut new = ours.new_entries(saved, &pairs)?;
    // The update may only have moved the start of a script from a tick to the start hook.
    new.retain(|entry| !moment.runs_script(&ours.entries[*entry]));
    for (_, id, name) in start.jobs.iter().filter(|(entry, ..)| new.contains(entry)) {
        moment.outside.jobs.add(*id, name);
    }
    let group_of = |entry: usize| ours.group_in(saved, &pairs, ours.entries[entry].group?);
    Ok((moment, new.into_iter().map(|entry| NewTask { entry, group: group_of(entry) }).collect()))
}
