//! Deep bugs in the platformer, and its end. Each subject has one thread, and each figure is the median of five seeds.

use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use platformer::{Platformer, Stage};
use tickwell::{Failure, Search};

use super::LIMIT;
use super::peers::{self, Times};
use super::planted::{BUGS, HANGS_END, RULES};
use crate::figures::{Row, percentile};

const SEEDS: usize = 5;
const TIME_FOR_SPEED: Duration = Duration::from_secs(4);
const HANG_TIME: Duration = Duration::from_millis(500);

type Subject = fn(u64, &Path) -> Result<Times, Failure>;

const SUBJECTS: [(&str, Subject); 4] = [
    ("no_hints", |seed, folder| Ok(search_each(|search| search, seed, folder))),
    ("cells", |seed, folder| Ok(search_each(|search| search.cells(peers::cell), seed, folder))),
    ("plain_cells", |seed, _| peers::search_by_cells(seed, LIMIT)),
    ("random", |seed, _| peers::play_at_random(seed, LIMIT)),
];

pub fn run(folder: &Path) -> Result<Vec<Row>, Failure> {
    let mut rows = vec![speed(1, folder), speed(2, folder)];
    for (subject, play) in SUBJECTS {
        let runs =
            on_each_core(|seed| play(seed as u64, folder).map_err(|error| error.to_string()))?;
        let median = |of: &dyn Fn(&Times) -> f64| {
            percentile(&mut runs.iter().map(of).collect::<Vec<_>>(), 50.0)
        };
        let seconds = |time: Option<Duration>| time.unwrap_or(LIMIT).as_secs_f64();
        let found = median(&|times| times.bugs.iter().flatten().count() as f64);
        let to_win = median(&|times| seconds(times.win));
        eprintln!("{subject} has found {found} of the deep bugs.");
        rows.push(Row {
            case: "deep".into(),
            subject,
            metrics: vec![("found", found), ("seconds_to_win", to_win)],
        });
        for (place, bug) in BUGS.iter().enumerate() {
            let metrics = vec![("seconds", median(&|times| seconds(times.bugs[place])))];
            rows.push(Row { case: bug.name.into(), subject, metrics });
        }
    }
    HANGS_END.store(true, Ordering::Relaxed);
    Ok(rows)
}

/// Plays each seed, with as many at once as there are cores.
fn on_each_core(
    play: impl Fn(usize) -> Result<Times, String> + Sync,
) -> Result<Vec<Times>, String> {
    let (next, cores) =
        (AtomicUsize::new(0), std::thread::available_parallelism().map_or(1, NonZero::get));
    let work = || {
        std::iter::from_fn(|| Some(next.fetch_add(1, Ordering::Relaxed)).filter(|it| *it < SEEDS))
            .map(&play)
            .collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores.min(SEEDS)).map(|_| scope.spawn(work)).collect();
        threads
            .into_iter()
            .flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

/// Gives each bug a search of its own, and one more to the game with no bug.
fn search_each(
    with_hints: fn(Search<Platformer>) -> Search<Platformer>,
    seed: u64,
    folder: &Path,
) -> Times {
    let search = |rule| {
        let search =
            Search::new(move || Platformer::with_rule(rule)).seed(seed).threads(1).folder(folder);
        with_hints(search).hangs_after(HANG_TIME).shrinks_for(Duration::ZERO)
    };
    let bugs = std::array::from_fn(|bug| {
        let search =
            search(RULES[bug]).invariant("is in no wall", |game| !is_in_a_wall(game.stage()));
        let search =
            if BUGS[bug].is_dead_end() { search.winnable(Platformer::is_won) } else { search };
        // A game that is never won is reported only once the time is up.
        let found = search.run(LIMIT).err().filter(|found| found.effort().elapsed < LIMIT)?;
        assert!(BUGS[bug].is(&found), "this is not the bug {}: {found}", BUGS[bug].name);
        Some(found.effort().elapsed)
    });
    let win =
        search(|_, _| {}).reach(Platformer::is_won, LIMIT).ok().map(|route| route.effort().elapsed);
    Times { bugs, win }
}

fn is_in_a_wall(stage: &Stage) -> bool {
    stage.level().mark(stage.hero.tile()) == b'#'
}

fn speed(threads: usize, folder: &Path) -> Row {
    let effort = Search::new(Platformer::default)
        .threads(threads)
        .folder(folder)
        .survey(TIME_FOR_SPEED)
        .effort;
    let metrics = vec![("ticks_a_second", effort.ticks as f64 / effort.elapsed.as_secs_f64())];
    Row { case: format!("threads_{threads}"), subject: "no_hints", metrics }
}
