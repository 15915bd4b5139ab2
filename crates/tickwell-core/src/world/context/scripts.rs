//! Keeps the cursors of scripts, each on a timer, so that one which sleeps costs a tick nothing.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;
use core::convert::Infallible;
use core::time::Duration;

use serde::{Deserialize, Serialize};

use super::owner::Owner;
use super::start_tasks::Work;
use super::task_id::{Kind, ScriptId};
use super::{Context, TaskId, Tick};
use crate::message::Message;
use crate::reuse::clone_in_place;
use crate::state::SaveError;
use crate::tasks::{Cursor, CursorOfVersion1, Group, SavedTimers, Schedule, Timers};
use crate::time::{GameInstant, nanos, span};

/// This is stored data: its fields keep their order.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Entry<C = Cursor> {
    cursor: C,
    scope: Option<Group>,
}

clone_in_place!([C: Clone + Default] for Entry<C>: cursor);

/// There is a list for each type of key, with that type's name.
type Lists<T = Timers<Entry>> = Vec<(Cow<'static, str>, T)>;

#[derive(Clone, Default)]
pub(super) struct Scripts {
    lists: Lists,
    /// The places of the lists that hold a foreign cursor.
    foreign: Vec<usize>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct SavedScripts<E = Entry>(Lists<SavedTimers<E>>);

pub(super) type ScriptsOfVersion1 = SavedScripts<Entry<CursorOfVersion1>>;

/// Fits a script's cursor to the code, given the script's own time. It says whether to wake it.
type Fit<'a, G> = dyn FnMut(&mut Tick<G>, TaskId, &mut Cursor, u64) -> Result<bool, SaveError> + 'a;

impl Scripts {
    #[inline]
    pub fn advance_to(&mut self, now: GameInstant) {
        self.lists.iter_mut().for_each(|(_, list)| list.advance_to(now));
    }

    pub fn next_due(&self) -> Option<GameInstant> {
        self.lists.iter().filter_map(|(_, list)| list.next_due()).min()
    }

    #[inline]
    pub fn is_alive(&self, id: ScriptId) -> bool {
        self.lists.get(id.list as usize).is_some_and(|(_, list)| list.is_alive(id.timer))
    }

    pub fn list_mut(&mut self, id: ScriptId) -> Option<&mut Timers<Entry>> {
        self.lists.get_mut(id.list as usize).map(|(_, list)| list)
    }

    /// The script of a group that follows `after`, or its first.
    pub fn next_in(&self, group: Group, after: Option<ScriptId>) -> Option<ScriptId> {
        let first_list = after.map_or(0, |id| id.list as usize);
        (0..).zip(&self.lists).skip(first_list).find_map(|(list, (_, timers))| {
            let after = after.filter(|id| id.list == list).map(|id| id.timer);
            Some(ScriptId { list, timer: timers.next_in(group, after)? })
        })
    }

    pub fn heap_bytes(&self) -> usize {
        self.lists.iter().map(|(_, list)| list.heap_bytes()).sum()
    }

    /// Becomes a copy of `source`, in the memory that it has.
    pub fn copy_from(&mut self, source: &Self) {
        copy_lists(&mut self.lists, &source.lists, Timers::clone_from);
        self.foreign.clone_from(&source.foreign);
    }

    pub fn save_into(&self, saved: &mut SavedScripts) {
        copy_lists(&mut saved.0, &self.lists, |saved, list| {
            list.save_into(saved, |entry, old| {
                let mut copy = old.map(core::mem::take).unwrap_or_default();
                copy.clone_from(entry);
                copy
            });
        });
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.lists.iter().position(|(its, _)| its == name)
    }
}

fn copy_lists<T: Default>(
    copies: &mut Lists<T>,
    lists: &Lists,
    mut copy: impl FnMut(&mut T, &Timers<Entry>),
) {
    copies.resize_with(lists.len(), Default::default);
    for (to, from) in copies.iter_mut().zip(lists) {
        to.0.clone_from(&from.0);
        copy(&mut to.1, &from.1);
    }
}

impl ScriptsOfVersion1 {
    pub fn convert(self) -> Option<SavedScripts> {
        let convert = |Entry::<CursorOfVersion1> { cursor, scope }| {
            Some(Entry { cursor: cursor.convert()?, scope })
        };
        let lists = self.0.into_iter().map(|(name, list)| Some((name, list.convert(convert)?)));
        lists.collect::<Option<_>>().map(SavedScripts)
    }
}

impl SavedScripts {
    /// Each script's cursor, with the name of its key's type.
    pub fn cursors(&self) -> impl Iterator<Item = (&str, &Cursor)> {
        self.0.iter().flat_map(|(name, list)| list.payloads().map(|it| (&**name, &it.cursor)))
    }

    pub fn cursors_mut(&mut self) -> impl Iterator<Item = &mut Cursor> {
        self.0.iter_mut().flat_map(|(_, list)| list.payloads_mut().map(|it| &mut it.cursor))
    }

    pub fn is_consistent(&self) -> bool {
        self.0.iter().all(|(_, list)| {
            list.is_consistent() && list.payloads().all(|entry| entry.cursor.is_consistent())
        })
    }

    /// About how much memory they take.
    pub fn bytes(&self) -> usize {
        let entries = self.0.iter().flat_map(|(_, list)| list.payloads());
        entries.map(|entry| 160 + entry.cursor.bytes()).sum()
    }

    pub fn into_scripts(self) -> Scripts {
        let load = |(name, saved): (_, SavedTimers<Entry>)| {
            let Ok(list) = saved.into_timers(Ok::<_, Infallible>);
            (name, list)
        };
        let is_foreign = |place: &usize| self.0[*place].1.payloads().any(|it| it.cursor.is_foreign);
        let foreign = (0..self.0.len()).filter(is_foreign).collect();
        Scripts { lists: self.0.into_iter().map(load).collect(), foreign }
    }
}

impl<G> Context<G> {
    /// Starts a [`Script`](crate::Script), whose steps [`Tick::run_scripts`] then gives. The `key`
    /// says which script it is and for whom, as `Act::Blink(entity)` does.
    ///
    /// Its time begins with its first run. It is a task like any other: it can be paused and
    /// cancelled, and joins the [group](Self::in_scope) that it is started in.
    ///
    /// The game fails if the key cannot be encoded.
    pub fn start_script<K: Message>(&mut self, key: &K) -> TaskId {
        let cursor = Cursor::new(key, self.legend.note_type::<K>(K::NAME));
        if cursor.is_none() {
            self.fail(format!("a script's key of the type {:?} cannot be encoded", K::NAME));
        }
        let owner = self.scheduler.owner.of_new_task(None);
        let listed = self.start_hook.as_ref().and(cursor.clone());
        let task = self.add_script(K::NAME, cursor, owner);
        self.list_start_task(task, owner, || Some(Work::Script(K::NAME, listed?)));
        task
    }

    /// Without a cursor, the script has ended at once.
    pub(super) fn add_script(
        &mut self,
        name: &'static str,
        cursor: Option<Cursor>,
        owner: Owner,
    ) -> TaskId {
        let (scripts, game_timers) = (&mut self.scheduler.scripts, &self.scheduler.game_timers);
        let list = scripts.place_of(name).unwrap_or_else(|| {
            let mut list = Timers::new();
            list.advance_to(game_timers.now());
            scripts.lists.push((name.into(), list));
            scripts.lists.len() - 1
        });
        let mut schedule = Schedule::after(Duration::ZERO).times(cursor.is_some().into());
        schedule.group = owner.group;
        let entry = Entry { cursor: cursor.unwrap_or_default(), scope: owner.scope };
        let timer = scripts.lists[list].1.add(schedule, entry);
        self.adopt(Kind::Script(ScriptId { list: list as u32, timer }), owner)
    }
}

impl<G> Tick<'_, G> {
    #[inline]
    pub(crate) fn reborrow(&mut self) -> Tick<'_, G> {
        Tick { cx: self.cx, input: self.input, span: self.span }
    }

    /// Whether the script that is being run has neither been cancelled nor paused meanwhile.
    #[inline]
    pub(crate) fn is_script_running(&self, task: TaskId) -> bool {
        matches!(task.0, Kind::Script(id) if self.cx.scheduler.scripts.is_alive(id))
            && !self.cx.scheduler.pauses.contains_key(&task.key())
    }

    /// Gives `fit` each script that has come from another run's save, of those whose keys have this
    /// `name`. One that does not fit stays as it is.
    #[inline]
    pub(crate) fn fit_foreign_scripts(
        &mut self,
        name: &str,
        fit: &mut Fit<G>,
    ) -> Result<(), SaveError> {
        let scripts = &self.cx.scheduler.scripts;
        match scripts.foreign.iter().find(|list| scripts.lists[**list].0 == name) {
            Some(&list) => self.fit_list(list, fit),
            None => Ok(()),
        }
    }

    #[cold]
    fn fit_list(&mut self, list: usize, fit: &mut Fit<G>) -> Result<(), SaveError> {
        for timer in self.cx.scheduler.scripts.lists[list].1.ids().collect::<Vec<_>>() {
            let timers = &mut self.cx.scheduler.scripts.lists[list].1;
            let left = nanos(timers.remaining(timer).unwrap_or_default());
            let entry = timers.payload_mut(timer).filter(|entry| entry.cursor.is_foreign);
            let Some(mut cursor) = entry.map(|entry| entry.cursor.clone()) else { continue };
            let now = cursor.wakes_at.unwrap_or(0).saturating_sub(left);
            let task = TaskId(Kind::Script(ScriptId { list: list as u32, timer }));
            let has_new_step = fit(self, task, &mut cursor, now)?;
            let timers = &mut self.cx.scheduler.scripts.lists[list].1;
            if has_new_step && left > 0 {
                cursor.wakes_at = Some(now);
                timers.reschedule(timer, Duration::ZERO);
            }
            if let Some(entry) = timers.payload_mut(timer) {
                entry.cursor = Cursor { is_foreign: false, ..cursor };
            }
        }
        self.cx.scheduler.scripts.foreign.retain(|it| *it != list);
        Ok(())
    }

    /// Gives `run` each script that is due, of those whose keys have this `name`, with the script's
    /// own time. It answers with the time at which to wake it, or `None` if it has ended.
    pub(crate) fn wake_scripts(
        &mut self,
        name: &str,
        mut run: impl FnMut(Tick<G>, TaskId, &mut Cursor, u64) -> Option<u64>,
    ) {
        let Some(list) = self.cx.scheduler.scripts.place_of(name) else { return };
        let end = self.span.end;
        let outer_owner = self.cx.scheduler.owner;
        // Those that this tick has started so far begin in it.
        self.cx.scheduler.scripts.lists[list].1.advance_to(end);
        while let Some((timer, due, entry)) =
            self.cx.scheduler.scripts.lists[list].1.pop_and_keep(|entry| entry.cursor.prefetch())
        {
            let task = TaskId(Kind::Script(ScriptId { list: list as u32, timer }));
            let mut cursor = core::mem::take(&mut entry.cursor);
            let now = cursor.wakes_at.map_or(0, |at| at.saturating_add(nanos(end - due)));
            self.cx.scheduler.owner = Owner::within(entry.scope);
            let Some(wakes_at) = run(self.reborrow(), task, &mut cursor, now) else {
                self.cancel(task);
                continue;
            };
            cursor.wakes_at = Some(wakes_at.max(now));
            let is_paused = self.cx.scheduler.pauses.contains_key(&task.key());
            let timers = &mut self.cx.scheduler.scripts.lists[list].1;
            if let Some(entry) =
                timers.restart(timer, span(wakes_at.saturating_sub(now)), is_paused)
            {
                entry.cursor = cursor;
            }
        }
        self.cx.scheduler.owner = outer_owner;
    }
}
