//! The threads that make the load.

use std::collections::VecDeque;
use std::hint::black_box;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tickwell::Failure;

/// The period of the duty cycle. It is long enough that 1% of it can still be timed by a sleep.
const CYCLE: Duration = Duration::from_millis(100);
const MIB: usize = 1 << 20;

#[derive(Default)]
struct Shared {
    /// The start time and the time limit. Threads block until this is set, so that they do not slow
    /// the spawning of the others.
    start: OnceLock<(Instant, Option<Duration>)>,
    stop: AtomicBool,
    refused: AtomicBool,
    peak_mib: AtomicUsize,
    written: AtomicUsize,
}

/// Busy threads. Dropping it joins them.
pub struct LoadThreads {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

impl LoadThreads {
    /// Starts threads that wait for [`begin`](Self::begin), and share `mebibytes` between them.
    pub fn spawn(count: usize, duty: u8, mebibytes: usize) -> Result<Self, Failure> {
        let mut load = Self { shared: Arc::default(), threads: Vec::new() };
        for index in 0..count {
            let share = mebibytes / count + usize::from(index < mebibytes % count);
            let shared = Arc::clone(&load.shared);
            let builder = thread::Builder::new().name("waste".into()).stack_size(128 << 10);
            let thread = builder.spawn(move || work(&shared, duty, share)).map_err(|error| {
                format!("the system refused thread {} ({error}): lower --threads", index + 1)
            })?;
            load.threads.push(thread);
        }
        Ok(load)
    }

    /// Starts the load. Each thread checks the time limit itself, since the load may starve the
    /// main thread.
    pub fn begin(&self, now: Instant, limit: Option<Duration>) {
        let _ = self.shared.start.set((now, limit));
    }

    pub fn has_stopped(&self) -> bool {
        self.shared.stop.load(Relaxed)
    }

    /// The most memory held, and all that was written, in MiB.
    pub fn mebibytes(&self) -> (usize, usize) {
        (self.shared.peak_mib.load(Relaxed), self.shared.written.load(Relaxed))
    }

    /// Stops and joins the threads. It fails if the system refused them memory.
    pub fn stop(&mut self) -> Result<(), Failure> {
        self.shared.stop.store(true, Relaxed);
        self.begin(Instant::now(), None);
        self.threads.iter().for_each(|thread| thread.thread().unpark());
        self.threads.drain(..).for_each(|thread| _ = thread.join());
        if self.shared.refused.load(Relaxed) {
            let (held, _) = self.mebibytes();
            return Err(
                format!("the system refused memory after {held} MiB: lower --memory").into()
            );
        }
        Ok(())
    }
}

impl Drop for LoadThreads {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}

fn work(shared: &Shared, duty: u8, share: usize) {
    let &(began, limit) = shared.start.wait();
    let mut blocks = VecDeque::new();
    while !shared.stop.load(Relaxed) && limit.is_none_or(|limit| began.elapsed() < limit) {
        let phase = Duration::from_nanos((began.elapsed().as_nanos() % CYCLE.as_nanos()) as u64);
        if phase >= CYCLE * u32::from(duty) / 100 {
            thread::park_timeout(CYCLE - phase);
        } else if share == 0 {
            (0..1000_u32).for_each(|turn| _ = black_box(turn));
        } else if churn(shared, &mut blocks, share).is_none() {
            shared.refused.store(true, Relaxed);
            shared.stop.store(true, Relaxed);
        }
    }
}

/// Fills a new block, in place of the oldest once `share` are held. `None` if it is refused.
fn churn(shared: &Shared, blocks: &mut VecDeque<Vec<u8>>, share: usize) -> Option<()> {
    let grows = blocks.len() < share;
    if !grows {
        blocks.pop_front();
    }
    let mut block = Vec::new();
    blocks.try_reserve(1).and_then(|()| block.try_reserve_exact(MIB)).ok()?;
    // The fill is not zero, because the system can hand out zeroed memory without backing it with
    // pages.
    block.resize(MIB, 0xa5_u8);
    blocks.push_back(black_box(block));
    shared.peak_mib.fetch_add(usize::from(grows), Relaxed);
    shared.written.fetch_add(1, Relaxed);
    Some(())
}
