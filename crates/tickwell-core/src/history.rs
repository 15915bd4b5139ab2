//! The last seconds of a game, to rewind through or to draw again.

use alloc::collections::VecDeque;
use alloc::rc::Rc;
use core::time::Duration;

use crate::draw::Frame;
use crate::snapshot::Snapshot;
use crate::time::Steps;
use crate::world::{Context, Phase, Picture, SnapshotError};

/// The memory that a history may take, unless it is given another bound.
const DEFAULT_BYTES: usize = 64 << 20;

/// A [`Snapshot`] of `T` for each of the last ticks: for rewinding, a kill-cam or a ghost.
///
/// Keep it in the game, beside the state that it records. A clone shares the snapshots, and so is cheap.
///
/// ```
/// # use tickwell_core::*;
/// # #[derive(Clone)] struct Level;
/// struct Sands {
///     level: Level,
///     history: History<Level>,
/// }
///
/// impl Game for Sands {
///     fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
///         match input.held(Key::KeyR) {
///             true => self.history.rewind(&mut self.level, cx)?,
///             false => self.history.record(&self.level, cx)?,
///         }
///         Ok(())
///     }
/// }
/// ```
#[derive(Clone)]
#[doc(alias("Rewind", "KillCam", "Ghost"))]
pub struct History<T> {
    entries: VecDeque<Entry<T>>,
    max_length: Duration,
    max_bytes: usize,
    bytes: usize,
    heap_bytes_of: fn(&T) -> usize,
}

#[derive(Clone)]
struct Entry<T> {
    snapshot: Rc<Snapshot<T>>,
    /// Its place on the history's own clock, which a load does not make jump.
    at: Duration,
    /// How many ticks the loop had begun by then.
    ticks_begun: u64,
    bytes: usize,
}

impl<T> Entry<T> {
    fn steps(&self) -> Steps {
        self.snapshot.moment.steps()
    }
}

impl<T: Clone> History<T> {
    /// An empty history that keeps the last `length` of game time, in at most 64 MiB.
    ///
    /// It cannot see what a state has on the heap: say that with [`within`](Self::within).
    pub fn new(length: Duration) -> Self {
        Self {
            entries: VecDeque::new(),
            max_length: length,
            max_bytes: DEFAULT_BYTES,
            bytes: 0,
            heap_bytes_of: |_| 0,
        }
    }

    /// Bounds its memory. Where that is reached, it keeps less than its length.
    ///
    /// `heap_bytes_of` says what a state has in its vectors and boxes. The size of `T` itself, and
    /// the loop's timers and scripts, are counted for you.
    #[must_use]
    pub fn within(self, bytes: usize, heap_bytes_of: fn(&T) -> usize) -> Self {
        Self { max_bytes: bytes, heap_bytes_of, ..self }
    }

    /// Adds the present state, and lets go of the oldest. Call it in
    /// [`before_tick`](crate::Game::before_tick).
    pub fn record<G>(&mut self, state: &T, cx: &Context<G>) -> Result<(), SnapshotError> {
        let snapshot = Rc::new(cx.snapshot(state)?);
        let steps = snapshot.moment.steps();
        let ticks_begun = cx.state.ticks_begun;
        let at = self.entries.back().map_or(Duration::ZERO, |last| {
            let passed = steps.last_end() - last.steps().last_end();
            let longest = last.steps().rate().min(steps.rate());
            let most = longest.span_of(ticks_begun.saturating_sub(last.ticks_begun) + 1);
            last.at + if passed.is_zero() || passed > most { steps.rate().period() } else { passed }
        });
        let own_bytes = size_of::<T>() + snapshot.moment.bytes();
        let bytes = own_bytes.saturating_add((self.heap_bytes_of)(state)).min(usize::MAX / 2);
        self.entries.push_back(Entry { snapshot, at, ticks_begun, bytes });
        self.bytes = self.bytes.saturating_add(bytes);
        while (self.length() > self.max_length || self.bytes > self.max_bytes)
            && let Some(oldest) = self.entries.pop_front()
        {
            self.bytes = self.bytes.saturating_sub(oldest.bytes);
        }
        Ok(())
    }

    /// Takes `state` and the loop back by one recorded tick, as [`Context::restore`] does.
    ///
    /// In [`before_tick`](crate::Game::before_tick) this takes the place of the tick, and the game is
    /// drawn running backwards. Real-time timers wait meanwhile. When nothing is left, it stands still there.
    pub fn rewind<G>(&mut self, state: &mut T, cx: &mut Context<G>) -> Result<(), SnapshotError> {
        cx.expect_no_tick()?;
        if let Some(newest) = self.entries.back() {
            *state = cx.restore(&newest.snapshot)?;
            self.bytes = self.bytes.saturating_sub(newest.bytes);
            self.entries.pop_back();
        }
        if let Phase::BeforeTick { has_rewound } = &mut cx.state.phase {
            *has_rewound = true;
            cx.state.picture =
                if self.entries.is_empty() { Picture::Oldest } else { Picture::Backwards };
        }
        Ok(())
    }

    /// The state that lies `elapsed` after the oldest, with a frame in which its
    /// [`Interpolated`](crate::Interpolated) values are drawn as they were just then. `None` beyond
    /// the newest.
    ///
    /// ```
    /// # use tickwell_core::*;
    /// # #[derive(Clone)] struct Level;
    /// # impl Draw<()> for Level { fn draw(&self, _: &mut (), _: &Frame) {} }
    /// # fn draw(history: &History<Level>, died_at: GameInstant, canvas: &mut (), frame: &Frame) {
    /// // The last moments again, at half the speed.
    /// if let Some((level, then)) = history.play((frame.now() - died_at) / 2, frame) {
    ///     level.draw(canvas, &then);
    /// }
    /// # }
    /// ```
    pub fn play<'a>(&self, elapsed: Duration, frame: &Frame<'a>) -> Option<(&T, Frame<'a>)> {
        let at = self.entries.front()?.at.checked_add(elapsed)?;
        let entry = self.entries.get(self.entries.partition_point(|entry| entry.at < at))?;
        let steps = entry.steps();
        let early = entry.at - at;
        let blend = (1.0 - early.div_duration_f32(steps.rate().period())).max(0.0);
        let then = Frame { now: steps.last_end() - early, ticks: steps.count(), blend, ..*frame };
        Some((&entry.snapshot.game, then))
    }

    /// The game time from the oldest state to the newest.
    pub fn length(&self) -> Duration {
        let ends = self.entries.front().zip(self.entries.back());
        ends.map_or(Duration::ZERO, |(oldest, newest)| newest.at - oldest.at)
    }

    /// Forgets all, as for a new level.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.bytes = 0;
    }
}
