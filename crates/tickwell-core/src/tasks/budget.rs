//! Decides which optional tasks a frame has room for.

use core::cmp::Reverse;

/// An optional task that could run in this frame. Times are in nanoseconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bid {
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

/// Chooses among `bids` for a frame with `room` to spare, and leaves them in the order of running.
///
/// By priority alone, the tasks that keep losing would all reach their longest wait in the same
/// frame, and overrun it. So some of them are brought forward first.
pub(crate) fn choose(bids: &mut [Bid], room: u64) {
    let fits = bids.iter().map(|bid| bid.cost).sum::<u64>() <= room;
    if fits {
        return bids.iter_mut().for_each(|bid| bid.chosen = true);
    }
    bids.sort_unstable_by_key(|bid| (bid.slack, Reverse(bid.priority), bid.index));
    let (urgent, rest) = bids.split_at_mut(count_urgent(bids, room));
    rest.sort_unstable_by_key(|bid| (Reverse(bid.priority), bid.slack, bid.index));
    let mut left = room;
    for bid in urgent.iter_mut().chain(rest) {
        bid.chosen = bid.slack == 0 || bid.cost <= left;
        left = left.saturating_sub(if bid.chosen { bid.cost } else { 0 });
    }
    bids.sort_unstable_by_key(|bid| bid.index);
}

/// Packs each task into the latest coming frame that it can wait for and that has room, and counts
/// those that are left over for this one. `bids` is sorted by slack.
fn count_urgent(bids: &[Bid], room: u64) -> usize {
    // Coming frames also have to serve tasks that will by then have waited long enough once more.
    let recurring: u64 = bids.iter().map(|bid| bid.cost / bid.patience.max(1)).sum();
    let capacity = room.saturating_sub(recurring / 2).max(room / 2);
    let mut frame = u64::MAX;
    let mut used = 0;
    for (index, bid) in bids.iter().enumerate().rev() {
        if bid.slack < frame {
            frame = bid.slack;
            used = 0;
        } else if used + bid.cost > capacity {
            frame -= 1;
            used = 0;
        }
        if frame == 0 {
            return index + 1;
        }
        used += bid.cost;
    }
    0
}
