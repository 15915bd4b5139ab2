//! Conducts a search from the calling thread: exploring, then shrinking, then the files.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::cause::Cause;
use crate::crew::{Crew, News, Outcome, watched};
use crate::findings::{Bug, Find, Findings, Route, Shrinking};
use crate::folder::Folder;
use crate::page::{self, History};
use crate::plan::Until;
use crate::play::Play;
use crate::pulse::Pulse;
use crate::recorder::{play_on, without_checksums};
use crate::shared::{Entry, Shared};
use crate::shrink::shrink_find;
use crate::subject::{Mode, SharedTape};
use crate::util::lock;
use crate::worker::Worker;

/// A find with more events than this gets the last quarter of the time for its shrinking, too.
const MANY_EVENTS: u64 = 100;

pub(crate) fn conduct(shared: Shared, limit: Duration) -> Findings {
    let (shared, began) = (Arc::new(shared), Instant::now());
    let folder = Folder::open(&shared);
    let mut history = History::default();
    let explore = |shared: &Shared, number, pulse| Worker::new(shared, number, &pulse).work();
    supervise(&shared, shared.plan.threads, explore, || {
        history.sample(&shared);
        shared.console.progress(|| format!("Searching: {}", shared.effort()));
        let is_long = |entry: &Entry| {
            entry.find.as_ref().is_some_and(|it| it.cause.has_a_way() && it.events > MANY_EVENTS)
        };
        let limit =
            if lock(&shared.entries).iter().any(is_long) { limit - limit / 4 } else { limit };
        !shared.is_done() && began.elapsed() < limit
    });
    let effort = shared.effort();
    history.add(effort);
    folder.into_iter().for_each(|folder| folder.write(&shared));
    report_unreached_goals(&shared);

    let shrinking_time = limit
        .saturating_sub(began.elapsed())
        .saturating_add(limit / 4)
        .min(shared.plan.most_shrinking);
    shrink_all(&shared, Instant::now().checked_add(shrinking_time));
    let finds: Vec<Find> =
        lock(&shared.entries).iter().filter_map(|entry| entry.find.clone()).collect();
    page::write(&shared, effort, &history, &finds);
    shared.console.clear();
    let (routes, bugs): (Vec<_>, Vec<_>) =
        finds.into_iter().map(Box::new).partition(|it| matches!(it.cause, Cause::Goal(_)));
    Findings {
        bugs: bugs.into_iter().map(Bug).collect(),
        routes: routes.into_iter().map(Route).collect(),
        effort,
    }
}

/// Has threads do `work` until they are done or `goes_on` says no more. A hang among them is a find.
fn supervise(
    shared: &Arc<Shared>,
    threads: usize,
    work: impl Fn(&Shared, usize, Arc<Pulse>) + Send + Sync + 'static,
    mut goes_on: impl FnMut() -> bool,
) {
    let theirs = Arc::clone(shared);
    let mut crew = match Crew::start(threads, shared.plan.patience, move |number, pulse| {
        work(&theirs, number, pulse)
    }) {
        Ok(crew) => crew,
        Err(error) => {
            let cause = Cause::Failure(format!("the search cannot start a thread: {error}"));
            let place = shared.enter(&cause, &shared.root);
            return place
                .into_iter()
                .for_each(|place| shared.write(place, Vec::new(), 0, Shrinking::NotTried));
        }
    };
    loop {
        match crew.watch() {
            News::AllDone => return,
            News::Stuck(pulse) if !confirm_hang(shared, &pulse) => crew.forgive(&pulse),
            _ => {}
        }
        if !goes_on() {
            crew.stop();
        }
    }
}

/// Records the run of a thread that is stuck. If that hangs too it is a find, and otherwise the thread was only slow.
fn confirm_hang(shared: &Arc<Shared>, stuck: &Pulse) -> bool {
    let (cause, beat) = (Cause::Hang(shared.plan.patience), stuck.beat());
    let trail = stuck.trail().unwrap_or_else(|| shared.root.clone());
    let is_no_better = |known: &Entry| known.trail.length().events <= 2 * trail.length().events;
    let known = lock(&shared.entries).iter().position(|it| it.cause.is_like(&cause));
    // Each recording of a hang leaves one more thread behind.
    if known.is_some_and(|place| is_no_better(&lock(&shared.entries)[place])) {
        return true;
    }
    let tape = SharedTape::default();
    let theirs = (Arc::clone(&shared.subject), tape.clone(), cause.clone(), trail.clone());
    let outcome = watched(shared.plan.patience, move |pulse| {
        let (subject, tape, cause, trail) = &theirs;
        play_on(tape, &Play::new(subject, Mode::Quick, &pulse, 0), cause, trail)
    });
    let (tick, shrinking) = match outcome {
        Ok(Outcome::Hung(pulse)) => (pulse.tick.load(Relaxed), Shrinking::NotTried),
        _ => {
            // A game that does not repeat itself may hang in one run and not in the next.
            let began = Instant::now();
            while stuck.beat() == beat && began.elapsed() < 4 * shared.plan.patience {
                std::thread::sleep(Duration::from_millis(10));
            }
            if stuck.beat() != beat {
                return false;
            }
            (trail.length().steps.into(), Shrinking::NotRepeated)
        }
    };
    if let Some(place) = known {
        let entry = &mut lock(&shared.entries)[place];
        if let Some(find) = entry.find.as_mut().filter(|_| shrinking == Shrinking::NotTried) {
            find.replace(without_checksums(&tape), tick);
            (find.shrinking, entry.trail) = (Shrinking::Complete, trail);
        }
        return true;
    }
    let place = shared.enter(&cause, &trail);
    place
        .into_iter()
        .for_each(|place| shared.write(place, without_checksums(&tape), tick, shrinking));
    true
}

/// Each gets the run that has come furthest, unless a bug has ended the search early.
fn report_unreached_goals(shared: &Arc<Shared>) {
    let has_bug = lock(&shared.entries).iter().any(|it| !matches!(it.cause, Cause::Goal(_)));
    let mut goals = shared.subject.goals();
    if let Until::Goal(goal) = shared.until {
        goals = vec![goals[goal]];
    }
    goals.retain(|goal| shared.way_to(goal).is_none());
    if goals.is_empty() || (has_bug && shared.until != Until::TimeIsUp) {
        return;
    }
    let furthest = lock(&shared.archive).furthest().unwrap_or_else(|| shared.root.clone());
    let report = move |shared: &Shared, _, pulse| {
        let play = Play::new(&shared.subject, Mode::Quick, &pulse, 0);
        goals.iter().for_each(|goal| shared.report(&play, Cause::Unreached(goal), &furthest));
    };
    supervise(shared, 1, report, || true);
}

/// The threads take the finds in turns, and each gets an even share of the time that is left.
fn shrink_all(shared: &Arc<Shared>, deadline: Option<Instant>) {
    let entries = lock(&shared.entries);
    let can_shrink = |find: &Find| find.shrinking == Shrinking::NotTried && find.cause.has_a_way();
    let places: Vec<usize> = (0..entries.len())
        .filter(|it| entries[*it].find.as_ref().is_some_and(can_shrink))
        .collect();
    drop(entries);
    let (threads, next) = (shared.plan.threads.min(places.len()), AtomicUsize::new(0));
    let work = move |shared: &Shared, _, pulse| {
        let play = Play::new(&shared.subject, Mode::Quick, &pulse, 0);
        while let nth = next.fetch_add(1, Relaxed)
            && let Some(&place) = places.get(nth)
        {
            let (now, turns) = (Instant::now(), (places.len() - nth).div_ceil(threads) as u32);
            shrink_find(
                shared,
                place,
                &play,
                deadline.map(|end| now + end.saturating_duration_since(now) / turns),
            );
        }
    };
    supervise(shared, threads, work, || {
        shared.console.progress(|| {
            let events: u64 =
                lock(&shared.entries).iter().filter_map(|it| Some(it.find.as_ref()?.events)).sum();
            format!("Shrinking: the events are down to {events}")
        });
        deadline.is_none_or(|deadline| Instant::now() < deadline)
    });
}
