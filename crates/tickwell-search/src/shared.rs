//! What the threads of one search have in common.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::archive::Archive;
use crate::cause::Cause;
use crate::console::Console;
use crate::controls::Controls;
use crate::dead_ends::DeadEnds;
use crate::findings::{Effort, Find, Shrinking};
use crate::plan::{Plan, Until};
use crate::play::Play;
use crate::recorder::record;
use crate::subject::Subject;
use crate::trail::Trail;
use crate::util::lock;

/// A survey keeps no more different bugs than this.
const MAX_BUGS: usize = 64;

pub(crate) struct Shared {
    pub subject: Arc<dyn Subject>,
    pub plan: Plan,
    pub until: Until,
    pub root: Trail,
    pub controls: Mutex<Arc<Controls>>,
    pub archive: Mutex<Archive>,
    /// The trails from an archive's folder that have yet to be played, with the next at the end.
    pub stored: Mutex<Vec<Trail>>,
    pub entries: Mutex<Vec<Entry>>,
    /// What has been learnt on the way to a dead end, for trying a shorter run to it.
    pub dead_ends: Mutex<Option<DeadEnds>>,
    pub console: Console,
    began: Instant,
    ticks: AtomicU64,
    runs: AtomicU64,
    is_done: AtomicBool,
}

pub(crate) struct Entry {
    pub cause: Cause,
    pub trail: Trail,
    pub effort: Effort,
    /// It is there once the run has been recorded.
    pub find: Option<Find>,
}

impl Shared {
    pub fn new(subject: Arc<dyn Subject>, plan: Plan, until: Until) -> Self {
        Self {
            root: Trail::new(plan.origin()),
            controls: Mutex::new(Arc::new(Controls::new(&plan.controls))),
            archive: Mutex::new(Archive::new(plan.memory_for_archive(), subject.has_cells())),
            stored: Mutex::default(),
            entries: Mutex::default(),
            dead_ends: Mutex::default(),
            console: Console::new(),
            began: Instant::now(),
            ticks: AtomicU64::new(0),
            runs: AtomicU64::new(0),
            is_done: AtomicBool::new(false),
            subject,
            plan,
            until,
        }
    }

    pub fn count_run(&self, ticks: u64) {
        self.runs.fetch_add(1, Relaxed);
        if self.ticks.fetch_add(ticks, Relaxed) + ticks >= self.plan.max_ticks {
            self.end();
        }
    }

    pub fn take_stored(&self) -> Option<Trail> {
        lock(&self.stored).pop()
    }

    pub fn end(&self) {
        self.is_done.store(true, Relaxed);
    }

    pub fn is_done(&self) -> bool {
        self.is_done.load(Relaxed)
    }

    pub fn effort(&self) -> Effort {
        let archive = lock(&self.archive);
        Effort {
            elapsed: self.began.elapsed(),
            runs: self.runs.load(Relaxed),
            ticks: self.ticks.load(Relaxed),
            cells: archive.regions().iter().map(|region| u64::from(region.places)).sum(),
            best_progress: archive
                .regions()
                .iter()
                .filter_map(|region| region.depth.progress)
                .max(),
        }
    }

    /// The shortest trail so far to a goal, and what it took to find the first.
    pub fn way_to(&self, goal: &'static str) -> Option<(Trail, Effort)> {
        let entries = lock(&self.entries);
        entries
            .iter()
            .find(|it| it.cause.is_like(&Cause::Goal(goal)))
            .map(|it| (it.trail.clone(), it.effort))
    }

    /// Takes a find. A new one is recorded and written at once, on the thread of `play`.
    pub fn report(&self, play: &Play, cause: Cause, trail: &Trail) {
        let is_goal = matches!(cause, Cause::Goal(_));
        let Some(place) = self.enter(&cause, trail) else { return };
        // A test that only asks whether its goals can be reached has no use for their files.
        if is_goal && self.until == Until::FirstBug && self.plan.page.is_none() {
            return;
        }
        let recorded = record(play, &cause, trail);
        let shrinking =
            if recorded.cause.is_some() { Shrinking::NotTried } else { Shrinking::NotRepeated };
        self.write(place, recorded.bytes, recorded.tick, shrinking);
    }

    /// Returns the place of a find that is new. A known one only keeps the shorter of its two trails.
    pub fn enter(&self, cause: &Cause, trail: &Trail) -> Option<usize> {
        let mut entries = lock(&self.entries);
        if let Some(known) = entries.iter_mut().find(|it| it.cause.is_like(cause)) {
            if cause.shows_in_a_run() && trail.length().cost() < known.trail.length().cost() {
                known.trail = trail.clone();
            }
            return None;
        }
        let ends = match (self.until, cause) {
            (Until::Goal(goal), Cause::Goal(name)) => self.subject.goals()[goal] == *name,
            (_, Cause::Goal(_)) => false,
            (Until::TimeIsUp, Cause::Hang(_)) => true,
            (Until::TimeIsUp, _) => entries.len() + 1 >= MAX_BUGS,
            _ => true,
        };
        if ends {
            self.end();
        }
        entries.push(Entry {
            cause: cause.clone(),
            trail: trail.clone(),
            effort: self.effort(),
            find: None,
        });
        Some(entries.len() - 1)
    }

    /// Writes the file of a new find, and says so, in case the process does not live to shrink it.
    pub fn write(&self, place: usize, recording: Vec<u8>, tick: u64, shrinking: Shrinking) {
        let entry = &mut lock(&self.entries)[place];
        let mut find =
            Find::new(entry.cause.clone(), recording, tick, entry.effort, &self.plan.folder);
        find.shrinking = shrinking;
        self.console.announce(&find);
        entry.find = Some(find);
    }
}
