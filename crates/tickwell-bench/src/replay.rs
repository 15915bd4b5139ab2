//! The size of a recording of active play in Moby Dick, and the time and memory of its replay.

use std::path::Path;
use std::time::{Duration, Instant};

use moby_dick::rules::{Cell, Cloud, Course};
use moby_dick::{MobyDick, Weather};
use tickwell::host::{Door, Envelope, Loop, RecordFile, Wake};
use tickwell::{Event, Failure, Game, Headless, Host, Key, ManualClock, Random, Rate, RealInstant};

use crate::allocations::peak_bytes_of;
use crate::figures::{Row, percentile};

const ARROWS: [Key; 4] = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
/// An arrow goes down or up after at most this many nanoseconds: six times a second on average.
const LONGEST_HOLD: i32 = 333_000_000;
/// No real frame starts exactly on time, and a recording has to say by how much. In nanoseconds.
const LATEST_START: i32 = 100_000;
const REPLAYS: usize = 3;

pub fn run() -> Result<Vec<Row>, Failure> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("play.replay");
    [6, 60].into_iter().map(|minutes| measure(minutes, &file)).collect()
}

fn measure(minutes: u64, file: &Path) -> Result<Row, Failure> {
    let played = record(Duration::from_secs(60 * minutes), file)?;
    let (mut seconds, mut heap) = ([0.0; REPLAYS], 0);
    for seconds in &mut seconds {
        let began = Instant::now();
        let host = Headless::new().leave_signals().replay(file);
        let (replayed, peak) = peak_bytes_of(|| host.run(MobyDick::for_player()));
        *seconds = began.elapsed().as_secs_f64();
        heap = heap.max(peak);
        if replayed?.0.checksum() != played.checksum() {
            return Err("the replay did not reach the end of the recorded run".into());
        }
    }
    let metrics = vec![
        ("file_mb", file.metadata()?.len() as f64 / 1e6),
        ("replay_seconds", percentile(&mut seconds, 50.0)),
        ("peak_heap_kb", heap as f64 / 1e3),
        ("voyages", played.stats().voyages.into()),
    ];
    Ok(Row { case: format!("{minutes}_minutes"), subject: "tickwell", metrics })
}

/// Plays on a manual clock, and sends what a keyboard and the cloud's thread would.
fn record(length: Duration, file: &Path) -> Result<MobyDick, Failure> {
    let clock = ManualClock::new();
    let mut random = Random::new(1);
    let mut up_to = |nanos: i32| Duration::from_nanos(random.range(0..nanos) as u64);
    let settings = MobyDick::settings().seed(1).frame_rate(Rate::hz(60)).time_limit(length);
    let door = Door::new().record(RecordFile::create(file)?);
    let mut play = Loop::start_with(MobyDick::for_player(), clock.clone(), settings, door)?;
    play.message_at(RealInstant::ZERO, Envelope::new(&Weather::ThreadStarted)?)?;
    let mut keys = Random::new(2);
    let mut held = None;
    let mut course = Course::new(Cell::new(9, 5), 3);
    let mut next_key = RealInstant::ZERO;
    let mut next_drift = RealInstant::ZERO;
    while let Wake::At(deadline) = play.next_frame() {
        while next_key < deadline {
            let event = match held.take() {
                Some(key) => Event::release(key),
                None => Event::press(*held.insert(ARROWS[keys.range(0..4) as usize])),
            };
            play.event_at(next_key, event);
            next_key += up_to(LONGEST_HOLD);
        }
        if next_drift < deadline {
            let drift = Weather::Drift { voyage: play.game().stats().voyages, to: course.step() };
            play.message_at(next_drift, Envelope::new(&drift)?)?;
            next_drift += Cloud::STEP + up_to(LATEST_START);
        }
        clock.set(deadline + up_to(LATEST_START));
        play.frame(|_, _| {});
    }
    let finished = play.finish();
    finished.failure.map_or(Ok(finished.game), Err)
}
