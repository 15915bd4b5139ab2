//! A moment as a save holds it, with names that another build of the game can follow.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Serialize};

use super::Moment;
use crate::state::{Encoded, Legend, NameHash, SaveError, TypedText, ValueForm, ValueText};
use crate::world::context::Context;
use crate::world::context::closures::{Closure, ClosureId};
use crate::world::context::roster::Roster;
use crate::world::context::start_tasks::StartTasks;

/// No start hook has more closures than this, so a longer list is not even decoded.
const MAX_CLOSURES: usize = 1 << 16;
/// Nor does a game have more names for its steps than this.
const MAX_STEP_NAMES: usize = 1 << 14;

/// This is stored data: its fields keep their order.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredMoment {
    pub(super) roster: Roster,
    /// The names of the steps at which scripts stand.
    pub(super) step_names: Vec<String>,
    /// Each closure is a place in the roster.
    pub(super) moment: Moment<usize>,
}

impl StoredMoment {
    fn new(
        moment: Moment<ClosureId>,
        start: &StartTasks,
        legend: &Legend,
    ) -> Result<Self, SaveError> {
        let mut moment = moment.rename_closures(|id| {
            start
                .closures
                .iter()
                .position(|it| *it == Some(id))
                .ok_or(SaveError::Undeclared(id.name))
        })?;
        let (mut buffer, mut steps) = (Encoded::default(), BTreeSet::new());
        for (_, form, envelope) in &mut moment.tasks.timeline.messages {
            if let Some(described) = legend.describe(*form, &envelope.bytes, &mut buffer) {
                (*form, envelope.bytes) = (ValueForm::Described, described.into());
            }
        }
        for node in moment.tasks.scripts.cursors_mut().flat_map(|it| it.nodes.iter_mut()) {
            steps.extend(node.name);
            if let Some(described) = legend.describe(node.form, &node.value, &mut buffer) {
                (node.form, node.value) = (ValueForm::Described, described.into());
            }
        }
        let step_names = steps.into_iter().filter_map(|it| legend.step_name(it));
        let step_names = step_names.map(String::from).collect();
        Ok(Self { roster: start.roster.clone(), step_names, moment })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SaveError> {
        let stored: Self = decode_loop_part(bytes)?;
        let is_listed = |place: &usize| *place < stored.roster.entries.len();
        let is_whole = stored.moment.is_consistent()
            && stored.moment.closures.iter().all(is_listed)
            && stored.step_names.len() <= MAX_STEP_NAMES;
        if is_whole { Ok(stored) } else { Err(SaveError::Damaged) }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Only the crate's own types come here, and they all encode.
        postcard::to_allocvec(self).unwrap_or_default()
    }

    /// What would make another build of the game refuse it, if anything.
    pub fn weak_spot(&self) -> Option<String> {
        let twin = self.roster.find_twin().map(|it| {
            format!("two tasks called {:?} have the same schedule: use `Schedule::named`", it.name)
        });
        self.moment.unnamed_step().or(twin)
    }

    /// Adds to `found` what its messages and scripts hold of the `typed` text.
    pub fn find_typed(&mut self, typed: &TypedText, found: &mut TypedText) {
        self.moment.for_values(ValueForm::Described, |value| typed.find_in_state(value, found));
    }
}

pub(super) fn decode_loop_part<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, SaveError> {
    let is_plausible = postcard::from_bytes::<usize>(bytes).is_ok_and(|it| it <= MAX_CLOSURES);
    is_plausible.then(|| postcard::from_bytes(bytes).ok()).flatten().ok_or(SaveError::Damaged)
}

impl<C> Moment<C> {
    pub(super) fn unnamed_step(&self) -> Option<String> {
        let (name, _) = self.tasks.scripts.cursors().find(|(_, it)| !it.is_at_named_steps())?;
        Some(format!("the script {name:?} is at a step with no name: use `Script::named`"))
    }

    pub(super) fn for_values(&mut self, wanted: ValueForm, mut visit: impl FnMut(&mut [u8])) {
        let messages = self.tasks.timeline.messages.iter_mut();
        let nodes = self.tasks.scripts.cursors_mut().flat_map(|cursor| cursor.nodes.iter_mut());
        let values = (messages.map(|(_, form, it)| (*form, &mut it.bytes[..])))
            .chain(nodes.map(|node| (node.form, &mut node.value[..])));
        values.filter(|(form, _)| *form == wanted).for_each(|(_, it)| visit(it));
    }

    /// Writes its time and its tasks, a line for each, with closures as `name_of` calls them.
    pub(super) fn write_lines<'a>(
        &'a self,
        f: &mut fmt::Formatter<'_>,
        name_of: impl Fn(&'a C) -> &'a str,
        step_names: &[String],
    ) -> fmt::Result {
        let (tasks, steps) = (&self.tasks, self.tasks.timeline.steps);
        let seconds = steps.last_end().as_nanos() as f64 / 1e9;
        let (count, rate) = (steps.count(), steps.rate().as_hz());
        writeln!(f, "time     {seconds:.3} s, after tick {count}, at {rate} ticks a second")?;
        for closure in &self.closures {
            writeln!(f, "task     {:?}", name_of(closure))?;
        }
        let step_names: BTreeMap<_, _> =
            step_names.iter().map(|it| (NameHash::of(it), it)).collect();
        for (name, cursor) in tasks.scripts.cursors() {
            write!(f, "script   {name:?}")?;
            write_value(f, cursor.nodes[0].form, &cursor.nodes[0].value)?;
            for name in cursor.nodes.iter().filter_map(|node| step_names.get(&node.name?)) {
                write!(f, ", at {name:?}")?;
            }
            writeln!(f)?;
        }
        for (_, form, envelope) in &tasks.timeline.messages {
            write!(f, "message  {:?}", envelope.name)?;
            write_value(f, *form, &envelope.bytes)?;
            writeln!(f)?;
        }
        Ok(())
    }
}

fn write_value(f: &mut fmt::Formatter<'_>, form: ValueForm, bytes: &[u8]) -> fmt::Result {
    match form {
        ValueForm::Described => write!(f, " {}", ValueText(bytes)),
        _ => Ok(()),
    }
}

impl fmt::Display for StoredMoment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moment.write_lines(f, |place| &self.roster.entries[*place].name, &self.step_names)
    }
}

impl<G> Context<G> {
    pub(crate) fn store_moment(
        &self,
        moment: Moment<Closure<G>>,
    ) -> Result<StoredMoment, SaveError> {
        if !self.state.rules.copies_any_closure() {
            moment.expect_plain_closures()?;
        }
        let start = self.start_tasks.as_ref().ok_or(SaveError::NoState)?;
        StoredMoment::new(self.detach(moment)?, start, &self.legend)
    }
}
