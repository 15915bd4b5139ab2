//! How a match ends: with its last tick, or with a desync that the machines explain to each other.

use std::time::Duration;

use tickwell::{Difference, Fields};

use super::remote::Remote;
use super::{Play, Stage, Ticks};
use crate::error::OnlineError;
use crate::packet::Topic;

/// After a desync, a machine that has been silent for this long is not waited for.
const PATIENCE: Duration = Duration::from_secs(2);
const LONGEST_EXCHANGE: Duration = Duration::from_secs(20);
/// A machine that has all it needs goes on answering for so long, in case its last word is lost.
const LINGER: Duration = Duration::from_millis(200);

impl Play {
    /// Stops the game, and asks the other players for their states after the first tick that differs.
    pub(super) fn note_desync(&mut self, tick: u64) {
        if !matches!(self.stage, Stage::Desynced { tick: known, .. } if known <= tick) {
            self.stage = Stage::Desynced { tick, found_at: self.now, ends_at: None };
            self.last_tick = self.last_tick.min(tick);
            self.order_from_players(Topic::Fields(tick));
        }
    }

    pub(super) fn has_ended(&mut self, confirmed: u64) -> Result<bool, OnlineError> {
        let now = self.now;
        let is_gone = |it: &Remote, after: Duration| {
            it.leaves_after.is_some() || it.timing.silence(now) > self.ticks_in(after)
        };
        match self.stage {
            Stage::Finishing => {
                // Only a player's checksums matter to another machine.
                let is_done = |it: &Remote| {
                    let is_checked = !it.is_player() || it.comparison.agreed >= confirmed;
                    let has_checked =
                        self.own.is_empty() || it.comparison.theirs.agreed >= confirmed;
                    (is_checked && has_checked) || is_gone(it, self.timeout)
                };
                Ok(self.remotes.iter().all(is_done))
            }
            Stage::Desynced { tick, found_at, ends_at: None } => {
                let has_all =
                    |it: &Remote| self.own.is_empty() || (it.knows_of_desync && it.wants.is_none());
                let is_done =
                    |it: &Remote| (it.has_delivered() && has_all(it)) || is_gone(it, PATIENCE);
                if (self.remotes.iter().all(is_done) && !self.may_yet_confirm(tick, confirmed))
                    || now - found_at > self.ticks_in(LONGEST_EXCHANGE)
                {
                    let ends_at = Some(now + self.ticks_in(LINGER));
                    self.stage = Stage::Desynced { tick, found_at, ends_at };
                }
                Ok(false)
            }
            Stage::Desynced { ends_at: Some(end), .. } => Ok(now >= end),
            // A spectator's match ends when it has seen all that the players have played.
            _ if !self.own.is_empty() || self.moved_at == now => Ok(false),
            _ if self.remotes.iter().all(|it| it.leaves_after.is_some()) => Ok(true),
            _ if now - self.moved_at > self.ticks_in(self.timeout.saturating_mul(2)) => {
                Err(OnlineError::LostTheMatch(confirmed))
            }
            _ => Ok(false),
        }
    }

    pub(super) fn is_desynced(&self) -> bool {
        matches!(self.stage, Stage::Desynced { .. })
    }

    /// Whether this machine is still on its way to the tick at which others have found a desync.
    pub(super) fn may_yet_confirm(&self, tick: u64, confirmed: u64) -> bool {
        let is_recent = |found_at: u32| self.now - found_at <= self.ticks_in(PATIENCE);
        confirmed < tick
            && matches!(self.stage, Stage::Desynced { found_at, .. } if is_recent(found_at))
    }

    /// If there has been a desync, its tick and the fields that are known to differ.
    pub fn desync(&self, game: &mut dyn Ticks) -> Option<(u64, Vec<Difference>)> {
        let Stage::Desynced { tick, .. } = self.stage else { return None };
        let own = (tick <= game.confirmed_ticks()).then(|| game.fields_after(tick)).flatten();
        let compare = |remote: &Remote| {
            let text = remote.order.as_ref()?.open::<Option<String>>()??;
            Some(own.as_ref()?.differences(&Fields::parse(&text)?)).filter(|it| !it.is_empty())
        };
        Some((tick, self.remotes.iter().find_map(compare).unwrap_or_default()))
    }
}
