//! The threads that make the load.

use std::collections::VecDeque;
use std::hint::black_box;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tickwell::Failure;

/// Long enough that 1% of it can still be timed by a sleep.
const CYCLE: Duration = Duration::from_millis(100);
const MIB: usize = 1 << 20;

#[derive(Default)]
struct Shared {
    /// When the work began, and its limit. Threads wait for it, so as not to slow their own hiring.
    shift: OnceLock<(Instant, Option<Duration>)>,
    stop: AtomicBool,
    refused: AtomicBool,
    most_held: AtomicUsize,
    written: AtomicUsize,
}

/// Busy threads. Dropping it joins them.
pub struct Crew {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

impl Crew {
    /// Starts threads that wait for [`begin`](Self::begin), and share `mebibytes` between them.
    pub fn hire(count: usize, duty: u8, mebibytes: usize) -> Result<Self, Failure> {
        let mut crew = Self { shared: Arc::default(), threads: Vec::new() };
        for index in 0..count {
            let share = mebibytes / count + usize::from(index < mebibytes % count);
            let shared = Arc::clone(&crew.shared);
            let builder = thread::Builder::new().name("waste".into()).stack_size(128 << 10);
            let thread = builder.spawn(move || work(&shared, duty, share)).map_err(|error| {
                format!("the system refused thread {} ({error}): lower --threads", index + 1)
            })?;
            crew.threads.push(thread);
        }
        Ok(crew)
    }

    /// Sets them to work. They keep the limit themselves, since they may starve the main thread.
    pub fn begin(&self, now: Instant, limit: Option<Duration>) {
        let _ = self.shared.shift.set((now, limit));
    }

    pub fn has_stopped(&self) -> bool {
        self.shared.stop.load(Relaxed)
    }

    /// The most memory held, and all that was written, in MiB.
    pub fn mebibytes(&self) -> (usize, usize) {
        (self.shared.most_held.load(Relaxed), self.shared.written.load(Relaxed))
    }

    /// Ends the work, and says whether it was cut short.
    pub fn dismiss(&mut self) -> Result<(), Failure> {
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

impl Drop for Crew {
    fn drop(&mut self) {
        let _ = self.dismiss();
    }
}

fn work(shared: &Shared, duty: u8, share: usize) {
    let &(began, limit) = shared.shift.wait();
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
    // Not zeros, which the system can promise without finding pages for them.
    block.resize(MIB, 0xa5_u8);
    blocks.push_back(black_box(block));
    shared.most_held.fetch_add(usize::from(grows), Relaxed);
    shared.written.fetch_add(1, Relaxed);
    Some(())
}
