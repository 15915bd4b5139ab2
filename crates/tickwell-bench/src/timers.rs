//! The cost of one firing among many repeating timers.
//!
//! Periods are whole milliseconds from 0.1 to 10 s, since the peers' wheels know no finer, and time
//! moves in frames of 20 ms. All subjects must fire the same timers, which a sum of their ids checks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use hierarchical_hash_wheel_timer::wheels::{cancellable, quad_wheel};
use tickwell::host::Loop;
use tickwell::{Context, Failure, Game, Random, Rate, Schedule, Settings, Timers};

use crate::allocations::tally;
use crate::figures::{Row, percentile};
use crate::hurried::Hurried;

const FRAME_MS: u32 = 20;
const TURNS: usize = 7;
/// Long enough for every timer to have fired.
const WARM_UP_FRAMES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Repeat {
    id: u32,
    period_ms: u32,
}

impl Repeat {
    fn period(self) -> Duration {
        Duration::from_millis(self.period_ms.into())
    }
}

impl cancellable::CancellableTimerEntry for Repeat {
    type Id = u32;
    fn id(&self) -> &u32 {
        &self.id
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Fired {
    count: u64,
    sum: u64,
}

impl Fired {
    fn add(&mut self, id: u32) {
        self.count += 1;
        self.sum += u64::from(id);
    }
}

/// Runs one frame.
type Subject = Box<dyn FnMut(&mut Fired)>;

fn tickwell(repeats: &[Repeat]) -> Subject {
    let mut timers: Timers<u32> = Timers::new();
    for repeat in repeats {
        timers.add(Schedule::every(repeat.period()).expect("a period above zero"), repeat.id);
    }
    Box::new(move |fired| {
        timers.advance_to(timers.now() + Duration::from_millis(FRAME_MS.into()));
        while let Some(firing) = timers.pop() {
            fired.add(firing.payload);
        }
    })
}

struct Closures {
    repeats: Vec<Repeat>,
    fired: Fired,
}

impl Game for Closures {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        for repeat in std::mem::take(&mut self.repeats) {
            let id = repeat.id;
            cx.every(repeat.period(), move |game, _| game.fired.add(id))?;
        }
        Ok(())
    }
}

/// A whole loop, with a closure for each timer. It reads the real clock to account for their cost.
fn tickwell_closures(repeats: &[Repeat]) -> Subject {
    let clock = Hurried::default();
    let game = Closures { repeats: repeats.to_vec(), fired: Fired::default() };
    let rate = Rate::hz(1000 / FRAME_MS);
    let settings = Settings::new().tick_rate(rate).catch_up_limit(Duration::MAX);
    let mut game = Loop::start(game, clock.clone(), settings).expect("a start");
    game.frame(|_, _| {});
    Box::new(move |fired| {
        let before = game.game().fired;
        clock.run_next_frame(&mut game);
        fired.count += game.game().fired.count - before.count;
        fired.sum += game.game().fired.sum - before.sum;
    })
}

/// As lean as a heap can be: entries of 16 bytes, changed in place, and no cancelling.
fn binary_heap(repeats: &[Repeat]) -> Subject {
    let entries = repeats.iter().map(|&repeat| Reverse((u64::from(repeat.period_ms), repeat)));
    let (mut heap, mut now): (BinaryHeap<_>, u64) = (entries.collect(), 0);
    Box::new(move |fired| {
        now += u64::from(FRAME_MS);
        while let Some(mut first) = heap.peek_mut().filter(|first| first.0.0 <= now) {
            let Reverse((due, repeat)) = &mut *first;
            fired.add(repeat.id);
            *due += u64::from(repeat.period_ms);
        }
    })
}

fn wheel(repeats: &[Repeat]) -> Subject {
    type Wheel = quad_wheel::QuadWheelWithOverflow<Repeat>;
    let add =
        |wheel: &mut Wheel, it: Repeat| wheel.insert_with_delay(it, it.period()).expect("a delay");
    let mut wheel = Wheel::default();
    repeats.iter().for_each(|&repeat| add(&mut wheel, repeat));
    Box::new(move |fired| {
        for _ in 0..FRAME_MS {
            for repeat in wheel.tick() {
                fired.add(repeat.id);
                add(&mut wheel, repeat);
            }
        }
    })
}

fn cancellable_wheel(repeats: &[Repeat]) -> Subject {
    type Wheel = cancellable::QuadWheelWithOverflow<Repeat>;
    let add = |wheel: &mut Wheel, it: Rc<Repeat>| {
        let period = it.period();
        wheel.insert_ref_with_delay(it, period).expect("a delay");
    };
    let mut wheel = Wheel::new();
    repeats.iter().for_each(|&repeat| add(&mut wheel, Rc::new(repeat)));
    Box::new(move |fired| {
        for _ in 0..FRAME_MS {
            for repeat in wheel.tick() {
                fired.add(repeat.id);
                add(&mut wheel, repeat);
            }
        }
    })
}

type Make = fn(&[Repeat]) -> Subject;

const SUBJECTS: [(&str, Make); 5] = [
    ("tickwell", tickwell),
    ("tickwell_closures", tickwell_closures),
    ("binary_heap", binary_heap),
    ("wheel", wheel),
    ("cancellable_wheel", cancellable_wheel),
];

pub fn run() -> Result<Vec<Row>, Failure> {
    let mut rows = Vec::new();
    for (count, frames) in [(1000, 50_000), (100_000, 1000), (1_000_000, 100)] {
        eprintln!("Firing {count} timers...");
        let mut random = Random::new(1);
        let repeats: Vec<_> = (0..count)
            .map(|id| Repeat { id, period_ms: random.range(100..=10_000) as u32 })
            .collect();
        let mut subjects = SUBJECTS.map(|(name, make)| {
            let before = tally().live_bytes;
            let mut frame = make(&repeats);
            (0..WARM_UP_FRAMES).for_each(|_| frame(&mut Fired::default()));
            let bytes = (tally().live_bytes - before) as f64 / f64::from(count);
            (name, frame, bytes - size_of::<u32>() as f64, Vec::new())
        });
        for _ in 0..TURNS {
            let mut agreed = None;
            for (name, frame, _, costs) in &mut subjects {
                let mut fired = Fired::default();
                let began = Instant::now();
                (0..frames).for_each(|_| frame(&mut fired));
                costs.push(began.elapsed().as_nanos() as f64 / fired.count as f64);
                if *agreed.get_or_insert(fired) != fired {
                    return Err(format!("{name} fired {fired:?}, and tickwell {agreed:?}").into());
                }
            }
        }
        rows.extend(subjects.map(|(subject, _, bytes, mut costs)| {
            let metrics =
                vec![("ns_per_firing", percentile(&mut costs, 50.0)), ("bytes_per_timer", bytes)];
            Row { case: count.to_string(), subject, metrics }
        }));
    }
    Ok(rows)
}
