//! The last seconds of a game: its newest state whole, and each older one as a delta to the next.
//!
//! What a history holds decides where a rewind ends, so it follows from the run alone. Only the
//! room that it needs does not, and the loop records when it [forgets](History::forget_before) for that.

use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::time::Duration;

use serde::{Deserialize, Serialize};

use super::delta::Stretches;
use super::encoding::Encoded;
use crate::time::{Steps, nanos};

/// A live loop keeps its history within this. With the process's own needs that stays under 64 MiB.
const LIVE_BYTES: usize = 52 << 20;
/// The loop then frees this much at once, so that it has to record that only now and then.
const FREED_AT_ONCE: usize = 1 << 20;
/// A replay may need a little more room than its run did, but never gets more than this.
const MAX_BYTES: usize = 58 << 20;
/// Copying a state may take this share of the game's time. A bigger state is copied less often.
/// Recordings depend on this, so it must not change.
const SHARE_OF_TIME: u64 = 16;

/// When the next copy is due. This is stored data: its fields keep their order.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Spacing {
    /// How many ticks are left out between two copies, and how many of those are still to come.
    gap: u32,
    wait: u32,
}

impl Spacing {
    /// For work that takes `cost` each time, among ticks of this `period`.
    pub fn after(cost: Duration, period: Duration) -> Self {
        let gap = nanos(cost).saturating_mul(SHARE_OF_TIME) / nanos(period).max(1);
        let gap = gap.min(u32::MAX.into()) as u32;
        Self { gap, wait: gap }
    }

    /// Counts one tick, and says whether the work is due in it.
    pub fn is_due(&mut self) -> bool {
        let is_due = self.wait == 0;
        self.wait = self.wait.saturating_sub(1);
        is_due
    }
}

/// `X` is what the loop keeps with a state and cannot encode.
#[derive(Clone)]
pub(crate) struct History<X> {
    entries: VecDeque<Entry<X>>,
    /// The newest entry: the game's state, and after the last cut the loop's own part.
    newest: Stretches,
    length: Duration,
    bytes: usize,
    pub spacing: Spacing,
    /// For how many more ticks a rewind stays at the newest entry, which stands for several.
    pub lingers: u32,
    /// The oldest entry that a rewind has reached, since the loop last took this.
    pub deepest_rewind: Option<u64>,
    /// Whether the run had older states here, which a copy of the game has left out.
    pub is_incomplete: bool,
}

#[derive(Clone)]
struct Entry<X> {
    /// What turns the next entry's bytes into its own. The newest entry has none.
    delta: Rc<[u8]>,
    extra: X,
    steps: Steps,
    /// Its place on the history's own clock, which a load does not make jump.
    at: Duration,
    /// The loop's count of ticks when it was made.
    made_in: u64,
    /// How many ticks have begun since, up to the next entry.
    ticks: u32,
}

impl<X> Entry<X> {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.delta.len() + 64
    }
}

/// A state that has been recorded.
pub(crate) struct Recorded<'a, X> {
    pub state: &'a [u8],
    pub loop_part: &'a [u8],
    pub extra: &'a X,
}

/// How far a rewind has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rewound {
    OneTick,
    /// It has come to the oldest entry, or to one that stands for several ticks.
    ToStandstill,
    NotAtAll,
}

impl<X> History<X> {
    pub fn new(length: Duration) -> Self {
        Self {
            entries: VecDeque::new(),
            newest: Stretches::default(),
            length,
            bytes: 0,
            spacing: Spacing::default(),
            lingers: 0,
            deepest_rewind: None,
            is_incomplete: false,
        }
    }

    pub fn is_on(&self) -> bool {
        !self.length.is_zero()
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.bytes + self.newest.bytes.len()
    }

    /// The loop's count of ticks when the oldest entry was made.
    pub fn oldest(&self) -> Option<u64> {
        self.entries.front().map(|entry| entry.made_in)
    }

    /// Whether a rewind has come to the newest entry, and no tick has begun since.
    pub fn is_rewound(&self) -> bool {
        self.entries.back().is_some_and(|newest| newest.ticks == 0)
    }

    /// Hears that a tick begins, and says whether the state before it must be [added](Self::add).
    pub fn begin_tick(&mut self) -> bool {
        let is_cheap_or_wanted = self.spacing.gap == 0 || self.spacing.wait == 0;
        match self.is_rewound() {
            // Play has gone on, so any rewind is over.
            false => self.lingers = 0,
            // A hook may have changed the state since it was put back, so it is added anew.
            true if is_cheap_or_wanted => {
                self.pop();
                return true;
            }
            // The entry that was put back stands for the coming ticks.
            true => self.spacing.wait = self.spacing.gap,
        }
        let is_due = self.spacing.is_due();
        if !is_due && let Some(newest) = self.entries.back_mut() {
            newest.ticks += 1;
        }
        is_due
    }

    /// Makes the next tick add a state, however large that is.
    pub fn note_jump(&mut self) {
        self.spacing.wait = 0;
    }

    /// One with no states, which will add its next ones in the same ticks as this one.
    pub fn without_states(&self) -> Self {
        let is_incomplete = self.is_incomplete || !self.entries.is_empty();
        Self { spacing: self.spacing, is_incomplete, ..Self::new(self.length) }
    }

    /// Whether a rewind has come to its oldest state, where the run had older ones.
    pub fn has_run_out_early(&self) -> bool {
        self.is_incomplete && self.entries.len() <= 1
    }

    /// Adds a state, whose buffer it swaps for another, and lets go of those that are too old.
    pub fn add(
        &mut self,
        state: &mut Encoded,
        loop_part: &[u8],
        extra: X,
        steps: Steps,
        tick: u64,
    ) {
        let cost = state.cost() + Duration::from_nanos(8 * loop_part.len() as u64);
        self.spacing = Spacing::after(cost, steps.rate().period());
        state.cuts.push(state.bytes.len());
        state.bytes.extend_from_slice(loop_part);
        let older = Stretches {
            bytes: core::mem::replace(&mut self.newest.bytes, core::mem::take(&mut state.bytes)),
            cuts: core::mem::replace(&mut self.newest.cuts, core::mem::take(&mut state.cuts)),
        };
        let mut at = Duration::ZERO;
        if let Some(last) = self.entries.back_mut() {
            let mut delta = Vec::with_capacity(256);
            self.newest.difference_to(&older, &mut delta);
            self.bytes += delta.len();
            last.delta = delta.into();
            let passed = steps.last_end() - last.steps.last_end();
            let most =
                last.steps.rate().min(steps.rate()).span_of(tick.saturating_sub(last.made_in) + 1);
            let has_jumped = passed.is_zero() || passed > most;
            at = last.at + if has_jumped { steps.rate().period() } else { passed };
        }
        Stretches { bytes: state.bytes, cuts: state.cuts } = older;
        let entry = Entry { delta: Rc::default(), extra, steps, at, made_in: tick, ticks: 1 };
        self.bytes += entry.bytes();
        self.entries.push_back(entry);
        while self.entries.front().is_some_and(|it| at - it.at > self.length)
            || self.bytes > MAX_BYTES
        {
            self.forget_oldest();
        }
    }

    /// Takes back the tick that has last begun, and says whether the newest entry is then the
    /// state to go back to.
    pub fn undo_tick(&mut self) -> bool {
        let Some(newest) = self.entries.back_mut() else { return false };
        newest.ticks = newest.ticks.saturating_sub(1);
        true
    }

    /// Goes back by one tick. Unless it could not, the newest entry is then the state to go to.
    pub fn rewind(&mut self) -> Rewound {
        let is_stuck = self.is_rewound() && (self.lingers > 0 || self.entries.len() == 1);
        if self.is_rewound() && !is_stuck {
            self.pop();
        }
        let is_oldest = self.entries.len() == 1;
        let Some(newest) = self.entries.back_mut() else { return Rewound::NotAtAll };
        self.deepest_rewind = Some(self.deepest_rewind.unwrap_or(u64::MAX).min(newest.made_in));
        if is_stuck {
            self.lingers = self.lingers.saturating_sub(1);
            return Rewound::NotAtAll;
        }
        self.lingers = core::mem::take(&mut newest.ticks).saturating_sub(1);
        self.spacing.wait = self.spacing.gap;
        if is_oldest || self.spacing.gap > 0 { Rewound::ToStandstill } else { Rewound::OneTick }
    }

    pub fn newest(&self) -> Option<Recorded<'_, X>> {
        let (state, loop_part) = self.newest.bytes.split_at(*self.newest.cuts.last()?);
        Some(Recorded { state, loop_part, extra: &self.entries.back()?.extra })
    }

    /// If it takes too much room for a live run: the entry before which all should be forgotten.
    pub fn excess(&self) -> Option<u64> {
        let mut excess = self.bytes.checked_sub(LIVE_BYTES)? + FREED_AT_ONCE;
        let mut entries = self.entries.iter().skip_while(|entry| {
            let is_needed = excess == 0;
            excess = excess.saturating_sub(entry.bytes());
            !is_needed
        });
        entries.next().or(self.entries.back()).map(|entry| entry.made_in)
    }

    /// Forgets the entries that were made before this tick of the loop's.
    pub fn forget_before(&mut self, tick: u64) {
        while self.oldest().is_some_and(|oldest| oldest < tick) {
            self.forget_oldest();
        }
    }

    pub fn clear(&mut self) {
        *self = Self { deepest_rewind: self.deepest_rewind, ..Self::new(self.length) };
    }

    pub fn extras(&self) -> impl Iterator<Item = &X> {
        self.entries.iter().map(|entry| &entry.extra)
    }

    fn forget_oldest(&mut self) {
        self.is_incomplete = false;
        self.bytes -= self.entries.pop_front().map_or(0, |oldest| oldest.bytes());
    }

    fn pop(&mut self) {
        self.bytes -= self.entries.pop_back().map_or(0, |newest| newest.bytes());
        if let Some(older) = self.entries.back_mut() {
            let delta = core::mem::take(&mut older.delta);
            self.bytes -= delta.len();
            self.newest.apply(&delta);
        }
    }
}

/// A history as drawing reads it.
pub(crate) trait Past {
    /// The encoded state that the game had `ago` before a picture that lies `blend` into this `tick`.
    /// With it come its time, and how long before that time the wanted moment lies.
    fn state_before(
        &self,
        tick: u64,
        blend: f32,
        ago: Duration,
    ) -> Option<(Vec<u8>, Steps, Duration)>;
}

impl<X> History<X> {
    /// See [`Past::state_before`].
    pub fn state_before(
        &self,
        tick: u64,
        blend: f32,
        ago: Duration,
    ) -> Option<(Vec<u8>, Steps, Duration)> {
        let newest = self.entries.back()?;
        // Look-ahead may draw a tick or two beyond the last one. After a load, the numbers mean nothing.
        let ticks = tick.saturating_sub(newest.steps.count()).min(u64::from(newest.ticks) + 2);
        let rate = newest.steps.rate();
        let present = (newest.at + rate.span_of(ticks) + rate.period().mul_f32(blend))
            .saturating_sub(rate.period());
        let wanted = present.checked_sub(ago).filter(|it| *it >= self.entries[0].at)?;
        let place = self.entries.partition_point(|it| it.at < wanted).min(self.entries.len() - 1);
        let mut then = self.newest.clone();
        self.entries
            .range(place..self.entries.len() - 1)
            .rev()
            .for_each(|it| then.apply(&it.delta));
        then.bytes.truncate(*then.cuts.last()?);
        let entry = &self.entries[place];
        Some((then.bytes, entry.steps, entry.at.saturating_sub(wanted)))
    }
}
