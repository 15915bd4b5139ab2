//! How soon a search finds planted bugs, and how far it shrinks them.

mod bakery;
mod deep;
mod dungeon;
mod peers;
mod plain;
mod planted;

use std::path::Path;
use std::time::{Duration, Instant};

use tickwell::{Bug, Failure, Game, Harness, Key, Random, Search};

use self::bakery::Bakery;
use self::dungeon::Dungeon;
use crate::figures::Row;

const LIMIT: Duration = Duration::from_secs(60);
const DUNGEON_KEYS: [Key; 6] =
    [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown, Key::Space, Key::KeyX];

pub fn run() -> Result<Vec<Row>, Failure> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let mut rows = deep::run(folder)?;
    rows.extend(shallow(folder)?);
    Ok(rows)
}

/// Two small games that declare no state.
fn shallow(folder: &Path) -> Result<Vec<Row>, Failure> {
    let mut rows = vec![shrink_long_crash(folder)?];
    {
        use dungeon::Planted::*;
        for (case, planted) in [
            ("off_the_map", OffTheMap),
            ("arrows_underflow", ArrowsUnderflow),
            ("dash_through_door", DashThroughDoor),
            ("stale_timer", StaleTimer),
            ("focus_while_charging", FocusWhileCharging),
        ] {
            let search = || dungeon_search(planted, folder);
            let plain =
                plain::play(|| Dungeon::new(planted), Dungeon::is_where_it_may_be, plain::press);
            rows.extend(compare(case, search, Dungeon::progress, plain));
        }
    }
    {
        use bakery::Planted::*;
        for (case, planted) in [
            ("name_cut", NameCutInACharacter),
            ("undo_makes_money", UndoMakesMoney),
            ("stall_in_the_oven", StallInTheOven),
            ("empty_safe", EmptySafe),
            ("fifth_upgrade", FifthUpgrade),
        ] {
            let search = || {
                let search = Search::new(move || Bakery::new(planted)).folder(folder);
                search
                    .pointer(bakery::SIZE[0], bakery::SIZE[1])
                    .invariant("debts", Bakery::has_no_debts)
            };
            let plain = plain::play(|| Bakery::new(planted), Bakery::has_no_debts, plain::click);
            rows.extend(compare(case, search, Bakery::progress, plain));
        }
    }
    Ok(rows)
}

fn dungeon_search(planted: dungeon::Planted, folder: &Path) -> Search<Dungeon> {
    Search::new(move || Dungeon::new(planted))
        .actions(&dungeon::bindings())
        .invariant("doors", Dungeon::is_where_it_may_be)
        .folder(folder)
}

fn compare<G: Game>(
    case: &str,
    search: impl Fn() -> Search<G>,
    progress: fn(&G) -> i32,
    plain: Option<Found>,
) -> [Row; 3] {
    let found = |search: Search<G>| search.threads(1).run(LIMIT).err().as_ref().map(Found::from);
    [
        row(case, "tickwell", found(search().progress(progress))),
        row(case, "tickwell_no_progress", found(search())),
        row(case, "plain_random", plain),
    ]
}

/// How long a bug took, and how many events are left of it.
struct Found {
    time: Duration,
    events: u64,
}

impl From<&Bug> for Found {
    fn from(bug: &Bug) -> Self {
        Self { time: bug.effort().elapsed, events: bug.events() }
    }
}

fn row(case: &str, subject: &'static str, found: Option<Found>) -> Row {
    let count = u8::from(found.is_some());
    let Found { time, events } = found.unwrap_or(Found { time: LIMIT, events: 0 });
    let metrics =
        vec![("found", count.into()), ("seconds", time.as_secs_f64()), ("events", events as f64)];
    Row { case: case.into(), subject, metrics }
}

/// A player wanders for ten minutes without shooting, and then shoots as well until the game crashes.
fn shrink_long_crash(folder: &Path) -> Result<Row, Failure> {
    // This bug needs a loss of focus, so here the recording is made to its end.
    let mut play = Harness::new(Dungeon::new(dungeon::Planted::FocusWhileCharging));
    let mut random = Random::new(1);
    for (keys, ticks) in [(&DUNGEON_KEYS[..4], 36_000), (&DUNGEON_KEYS[..], 43_200)] {
        while play.ticks() < ticks {
            let key = keys[random.range(0..keys.len() as i32) as usize];
            play.press(key);
            play.advance_ticks(random.range(1..70) as u64);
            play.release(key);
        }
    }
    let began = Instant::now();
    let search = dungeon_search(dungeon::Planted::ArrowsUnderflow, folder);
    let bug = search.shrink(&play.finish().1, LIMIT)?;
    let found = Found { time: began.elapsed(), events: bug.events() };
    Ok(row("ten_minute_crash", "tickwell", Some(found)))
}
