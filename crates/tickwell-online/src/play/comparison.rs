//! Compares the checksum after every confirmed tick with another machine's.

use std::collections::VecDeque;

use crate::packet::Checksums;

/// So many of this machine's checksums are remembered, which is more than any other can be behind.
const REMEMBERED: usize = 1024;
const MOST_IN_A_PACKET: usize = 64;

/// This machine's checksums.
#[derive(Default)]
pub(super) struct OwnChecksums {
    /// How many ticks lie before the first in the list.
    after: u64,
    list: VecDeque<u32>,
}

impl OwnChecksums {
    pub fn push(&mut self, checksum: u64) {
        if self.list.len() == REMEMBERED {
            self.list.pop_front();
            self.after += 1;
        }
        self.list.push_back((checksum ^ checksum >> 32) as u32);
    }

    /// Those of the ticks that follow `tick`, unless the first of them has been forgotten.
    fn after(&self, tick: u64) -> impl Iterator<Item = u32> {
        let skipped = tick.checked_sub(self.after).and_then(|it| usize::try_from(it).ok());
        self.list.iter().copied().skip(skipped.unwrap_or(usize::MAX))
    }
}

#[derive(Default)]
pub(super) struct Comparison {
    /// Up to which tick this machine has found the two equal.
    pub agreed: u64,
    /// What the other machine has last said.
    pub theirs: Checksums,
}

impl Comparison {
    /// Goes on as far as both machines have come, and returns the first tick that differs.
    pub fn go_on(&mut self, own: &OwnChecksums) -> Option<u64> {
        let skipped = usize::try_from(self.agreed.checked_sub(self.theirs.after)?).ok()?;
        for (ours, theirs) in own.after(self.agreed).zip(self.theirs.list.iter().skip(skipped)) {
            if ours != *theirs {
                return Some(self.agreed + 1);
            }
            self.agreed += 1;
        }
        None
    }

    /// What to tell the other machine.
    pub fn to_send(&self, own: &OwnChecksums) -> Checksums {
        let after = self.theirs.agreed;
        Checksums {
            after,
            list: own.after(after).take(MOST_IN_A_PACKET).collect(),
            agreed: self.agreed,
        }
    }
}
