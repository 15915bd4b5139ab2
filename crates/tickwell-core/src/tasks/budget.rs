//! Decides which optional tasks a frame has room for.

use core::cmp::Reverse;

/// An optional task that could run in this frame. Times are in nanoseconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    /// The task's place in the order of running.
    pub index: u32,
    pub priority: i32,
    pub cost: u64,
    /// How many more frames it can be left out of. At 0 it runs whatever that costs.
    pub slack: u64,
    /// How many frames may lie between two runs, at most.
    pub patience: u64,
    pub chosen: bool,
}

/// Chooses among `candidates` for a frame with `room` to spare, and leaves them in the order of running.
///
/// By priority alone, the tasks that keep losing would all reach their longest wait in the same
/// frame, and overrun it. So some of them are brought forward first.
pub(crate) fn choose(candidates: &mut [Candidate], room: u64) {
    let fits = candidates.iter().map(|candidate| candidate.cost).sum::<u64>() <= room;
    if fits {
        return candidates.iter_mut().for_each(|candidate| candidate.chosen = true);
    }
    candidates.sort_unstable_by_key(|candidate| {
        (candidate.slack, Reverse(candidate.priority), candidate.index)
    });
    let (urgent, rest) = candidates.split_at_mut(count_urgent(candidates, room));
    rest.sort_unstable_by_key(|candidate| {
        (Reverse(candidate.priority), candidate.slack, candidate.index)
    });
    let mut left = room;
    for candidate in urgent.iter_mut().chain(rest) {
        candidate.chosen = candidate.slack == 0 || candidate.cost <= left;
        left = left.saturating_sub(if candidate.chosen { candidate.cost } else { 0 });
    }
    candidates.sort_unstable_by_key(|candidate| candidate.index);
}

/// Packs each task into the latest coming frame that it can wait for and that has room, and counts
/// those that are left over for this one. `candidates` is sorted by slack.
fn count_urgent(candidates: &[Candidate], room: u64) -> usize {
    // Coming frames also have to serve tasks that will by then have waited long enough once more.
    let recurring: u64 =
        candidates.iter().map(|candidate| candidate.cost / candidate.patience.max(1)).sum();
    let capacity = room.saturating_sub(recurring / 2).max(room / 2);
    let mut frame = u64::MAX;
    let mut used = 0;
    for (index, candidate) in candidates.iter().enumerate().rev() {
        if candidate.slack < frame {
            frame = candidate.slack;
            used = 0;
        } else if used + candidate.cost > capacity {
            frame -= 1;
            used = 0;
        }
        if frame == 0 {
            return index + 1;
        }
        used += candidate.cost;
    }
    0
}
