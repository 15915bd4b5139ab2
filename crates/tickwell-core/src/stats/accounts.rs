//! What each named piece of work has cost.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::Histogram;

/// This bounds memory, at 4 KiB an account. Only a game that keeps leaking new names reaches it.
const MAX_NAMES: usize = 1024;

/// The record of one kind of work: the ticks, drawing, or all the tasks that share a name.
///
/// After 1,024 names, all further ones share the account `(others)`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Account {
    /// The task's name. The loop's own are `tick`, `frame` and `draw`, then `claim` once there has
    /// been an event, `checksum` once the game has given one to a recording or a replay, and `look ahead`.
    pub name: &'static str,
    /// The real time that each run took. Its count is the number of runs.
    ///
    /// Where a tick has over 32 firings in a row that take under a microsecond each, 32 of them share a
    /// reading of the clock. They then count with their mean, or else one counts as slow and the rest
    /// as usual. In a trace each has its own time.
    pub cost: Histogram,
    /// How often an optional task was left out because the frame had no room for it.
    pub skips: u64,
    /// How many frames ended past their deadline with this as their costliest work.
    pub overruns: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AccountId(u32);

impl AccountId {
    pub const TICK: Self = Self(0);
    pub const FRAME: Self = Self(1);
    pub const DRAW: Self = Self(2);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// All the accounts. Names are `'static`, so a game that keeps starting and ending tasks still has
/// only a few.
#[derive(Clone, Debug)]
pub(crate) struct Accounts {
    pub list: Vec<Account>,
    by_name: BTreeMap<&'static str, AccountId>,
}

impl Default for Accounts {
    fn default() -> Self {
        let mut accounts = Self { list: Vec::new(), by_name: BTreeMap::new() };
        for name in ["tick", "frame", "draw"] {
            accounts.open(name);
        }
        accounts
    }
}

impl Accounts {
    /// Finds the account with this name, or starts one.
    pub fn open(&mut self, name: &'static str) -> AccountId {
        let has_room = self.list.len() < MAX_NAMES || self.by_name.contains_key(name);
        let name = if has_room { name } else { "(others)" };
        *self.by_name.entry(name).or_insert_with(|| {
            self.list.push(Account { name, cost: Histogram::default(), skips: 0, overruns: 0 });
            AccountId(self.list.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn get_mut(&mut self, id: AccountId) -> &mut Account {
        &mut self.list[id.index()]
    }
}
