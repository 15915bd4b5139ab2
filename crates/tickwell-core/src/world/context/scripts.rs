//! Keeps the cursors of scripts, each on a timer, so that one which sleeps costs a tick nothing.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;
use core::convert::Infallible;
use core::time::Duration;

use serde::{Deserialize, Serialize};

use super::owner::Owner;

use super::task_id::{Kind, ScriptId};
use super::{Context, TaskId, Tick};
use crate::message::Message;
use crate::tasks::{Cursor, Group, SavedTimers, Schedule, Timers};
use crate::time::{GameInstant, nanos, span};

/// This is stored data: its fields keep their order.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    cursor: Cursor,
    scope: Option<Group>,
}

/// The scripts, in a list for each type of key, with that type's name.
#[derive(Clone, Default)]
pub(super) struct Scripts(Vec<(Cow<'static, str>, Timers<Entry>)>);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedScripts(Vec<(Cow<'static, str>, SavedTimers<Entry>)>);

impl Scripts {
    #[inline]
    pub fn advance_to(&mut self, now: GameInstant) {
        self.0.iter_mut().for_each(|(_, list)| list.advance_to(now));
    }

    pub fn next_due(&self) -> Option<GameInstant> {
        self.0.iter().filter_map(|(_, list)| list.next_due()).min()
    }

    pub fn is_alive(&self, id: ScriptId) -> bool {
        self.0.get(id.list as usize).is_some_and(|(_, list)| list.remaining(id.timer).is_some())
    }

    pub fn list_mut(&mut self, id: ScriptId) -> Option<&mut Timers<Entry>> {
        self.0.get_mut(id.list as usize).map(|(_, list)| list)
    }

    /// The script of a group that follows `after`, or its first.
    pub fn next_in(&self, group: Group, after: Option<ScriptId>) -> Option<ScriptId> {
        let first_list = after.map_or(0, |id| id.list as usize);
        (0..).zip(&self.0).skip(first_list).find_map(|(list, (_, timers))| {
            let after = after.filter(|id| id.list == list).map(|id| id.timer);
            Some(ScriptId { list, timer: timers.next_in(group, after)? })
        })
    }

    pub fn heap_bytes(&self) -> usize {
        self.0.iter().map(|(_, list)| list.heap_bytes()).sum()
    }

    pub fn to_saved(&self) -> SavedScripts {
        let save = |(name, list): &(Cow<'static, str>, Timers<Entry>)| {
            let Ok(saved) = list.to_saved(|entry| Ok::<_, Infallible>(entry.clone()));
            (name.clone(), saved)
        };
        SavedScripts(self.0.iter().map(save).collect())
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|(its, _)| its == name)
    }
}

impl SavedScripts {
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
        Scripts(self.0.into_iter().map(load).collect())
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
        let owner = self.scheduler.owner.of_new_task(None);
        let (scripts, game_timers) = (&mut self.scheduler.scripts, &self.scheduler.game_timers);
        let list = scripts.place_of(K::NAME).unwrap_or_else(|| {
            let mut list = Timers::new();
            list.advance_to(game_timers.now());
            scripts.0.push((K::NAME.into(), list));
            scripts.0.len() - 1
        });
        let cursor = Cursor::new(key);
        let is_encoded = cursor.is_some();
        let mut schedule = Schedule::after(Duration::ZERO).times(is_encoded.into());
        schedule.group = owner.group;
        let entry = Entry { cursor: cursor.unwrap_or_default(), scope: owner.scope };
        let timer = scripts.0[list].1.add(schedule, entry);
        if !is_encoded {
            self.fail(format!("a script's key of the type {:?} cannot be encoded", K::NAME));
        }
        self.adopt(Kind::Script(ScriptId { list: list as u32, timer }), owner)
    }
}

impl<G> Tick<'_, G> {
    /// Whether the script that is being run has neither been cancelled nor paused meanwhile.
    #[inline]
    pub(crate) fn is_script_running(&self, task: TaskId) -> bool {
        self.is_alive(task) && !self.cx.scheduler.pauses.contains_key(&task.key())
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
        self.cx.scheduler.scripts.0[list].1.advance_to(end);
        while let Some((timer, due, entry)) = self.cx.scheduler.scripts.0[list].1.pop_and_keep() {
            let task = TaskId(Kind::Script(ScriptId { list: list as u32, timer }));
            let mut cursor = core::mem::take(&mut entry.cursor);
            let now = cursor.wakes_at.map_or(0, |at| at.saturating_add(nanos(end - due)));
            self.cx.scheduler.owner = Owner::within(entry.scope);
            let tick = Tick { cx: self.cx, input: self.input, span: self.span };
            let Some(wakes_at) = run(tick, task, &mut cursor, now) else {
                self.cancel(task);
                continue;
            };
            let (scripts, pauses) = (&mut self.cx.scheduler.scripts, &self.cx.scheduler.pauses);
            let timers = &mut scripts.0[list].1;
            let Some(entry) = timers.payload_mut(timer) else { continue };
            cursor.wakes_at = Some(wakes_at.max(now));
            entry.cursor = cursor;
            timers.reschedule(timer, span(wakes_at.saturating_sub(now)));
            if !pauses.contains_key(&task.key()) {
                timers.resume(timer);
            }
        }
        self.cx.scheduler.owner = outer_owner;
    }
}
