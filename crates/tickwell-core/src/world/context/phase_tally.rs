//! Spreads the tasks that run in every Nth frame over the frames.

use alloc::collections::BTreeMap;

use crate::time::gcd;

/// Longer periods choose among this many phases.
const MOST_PHASES: u32 = 1024;

/// How many tasks there are of each period and phase.
#[derive(Clone, Default)]
pub(super) struct PhaseTally(BTreeMap<(u32, u32), u64>);

impl PhaseTally {
    /// Adds a task that runs in one of `every` frames, at the phase where it meets the fewest
    /// others. That goes by counts and not by costs, so that it is the same in a replay.
    pub fn add(&mut self, every: u32) -> u32 {
        // A task of every frame meets all phases alike.
        if every == 1 {
            return 0;
        }
        let mut meetings = alloc::vec![0_u64; every.min(MOST_PHASES) as usize];
        for (&(its_every, its_phase), count) in &self.0 {
            // Two tasks meet only if their phases agree modulo this, and then in so many of its turns.
            let common = gcd(every.into(), its_every.into());
            let share = (common << 32) / u64::from(its_every) * count;
            let first = (u64::from(its_phase) % common) as usize;
            meetings.iter_mut().skip(first).step_by(common as usize).for_each(|sum| *sum += share);
        }
        let quietest = (0..).zip(meetings).min_by_key(|&(_, sum): &(u32, u64)| sum);
        let phase = quietest.map_or(0, |(phase, _)| phase);
        self.insert(every, phase);
        phase
    }

    pub fn insert(&mut self, every: u32, phase: u32) {
        if every > 1 {
            *self.0.entry((every, phase)).or_default() += 1;
        }
    }

    pub fn remove(&mut self, every: u32, phase: u32) {
        match self.0.get_mut(&(every, phase)) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = self.0.remove(&(every, phase)),
        }
    }
}
