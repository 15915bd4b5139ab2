//! Goes on without a machine that has left or has timed out.
//!
//! The others may each have received another number of its last inputs. So each fetches the confirmed
//! input of all the rest, and all go on from the end of the longest, in a new session.

use std::time::Duration;

use tickwell::{Failure, Rate};

use super::parcel::Parcel;
use super::remote::Remote;
use super::{Play, Stage, Ticks};
use crate::error::OnlineError;
use crate::packet::{Absent, Seats, Topic};
use crate::session::{Log, Members, Session};

/// How far the game may run ahead of the input that is certain.
const WINDOW: Duration = Duration::from_millis(200);
/// A machine that has been silent for this long may well be gone.
const QUIET: Duration = Duration::from_millis(500);
/// By then the input that a player has given before leaving has been played, if it ever can be.
const LONGEST_FAREWELL: Duration = Duration::from_secs(1);

pub(super) fn members(own: Seats, remotes: &[Remote], rate: Rate, actions: u8) -> Members {
    // GGRS holds 128 inputs, which two windows and two delays must fit in.
    let window = ((WINDOW.as_secs_f64() * rate.as_hz()).round() as u32).clamp(8, 40);
    let others = remotes.iter().map(|it| (it.peer, it.seats)).collect();
    Members { own, others, window, actions }
}

impl Play {
    /// Hears of the real time between two frames, which the match's own clock leaves out after a stall.
    pub fn note_gap(&mut self, gap: Duration) {
        if gap >= self.timeout.saturating_sub(QUIET) && !self.own.is_empty() {
            self.stalled_at = Some(self.now);
        }
    }

    /// After a long stall, silence means that the others have dropped this machine, and not that they are gone.
    pub(super) fn check_own_place(&mut self) -> Result<(), OnlineError> {
        let Some(since) = self.stalled_at.map(|it| self.now - it) else { return Ok(()) };
        let (now, quiet) = (self.now, self.ticks_in(QUIET));
        let players =
            || self.remotes.iter().filter(|it| it.is_player() && it.leaves_after.is_none());
        if since > 4 * quiet || players().next().is_none() {
            self.stalled_at = None;
        } else if players().all(|it| it.timing.silence(now) >= 2 * quiet) {
            return Err(OnlineError::Dropped);
        }
        Ok(())
    }

    pub(super) fn look_for_departures(&mut self) {
        let (now, timeout) = (self.now, self.ticks_in(self.timeout));
        let is_silent = |it: &Remote| it.timing.silence(now) > timeout;
        self.remotes.retain(|it| it.is_player() || !(is_silent(it) || it.leaves_after.is_some()));
        while let Some(absent) = (0..self.remotes.len()).find_map(|place| self.weigh_word_of(place))
        {
            self.note_absent(absent);
        }
        // A spectator hears from the players who is absent.
        if self.own.is_empty() {
            return;
        }
        let mut absent = Absent::default();
        for remote in &self.remotes {
            // The input that a player has given before leaving is played first.
            let is_overdue = remote.timing.silence(now) > self.ticks_in(LONGEST_FAREWELL);
            let is_played = |last| self.log.confirmed >= last || !self.has_session() || is_overdue;
            if is_silent(remote) || remote.leaves_after.is_some_and(is_played) {
                absent.all = absent.all.with(remote.seats);
            }
        }
        self.note_absent(absent);
        self.wire.take_if(|_| self.remotes.is_empty());
    }

    /// Who is absent, if another machine says so of a player who is present here.
    ///
    /// A machine that receives nothing takes all the others for silent, one after another. So its word
    /// against a machine that can be heard counts only if it is itself still heard a while later.
    fn weigh_word_of(&mut self, place: usize) -> Option<Absent> {
        let (now, moment) = (self.now, self.ticks_in(QUIET));
        let is_quiet = |it: &Remote| it.timing.silence(now) > moment;
        let speaker = &self.remotes[place];
        let said = speaker.absent;
        let named = || self.remotes.iter().filter(|it| it.seats.meets(said.all));
        if !speaker.is_player() || named().next().is_none() || self.is_desynced() {
            self.remotes[place].disagrees_since = None;
            return None;
        }
        if named()
            .all(|it| is_quiet(it) || it.leaves_after.is_some() || it.seats.meets(said.by_choice))
        {
            return Some(said);
        }
        let verdict = if is_quiet(speaker) {
            Absent { all: speaker.seats, ..Absent::default() }
        } else {
            said
        };
        let since = *self.remotes[place].disagrees_since.get_or_insert(now);
        (now - since > 2 * moment).then_some(verdict)
    }

    fn note_absent(&mut self, more: Absent) {
        let all = self.absent.all.with(more.all);
        if all == self.absent.all || self.is_desynced() {
            return;
        }
        let leaving = self.remotes.iter().filter(|it| it.leaves_after.is_some());
        let by_choice = leaving.fold(more.by_choice, |all, it| all.with(it.seats));
        self.absent = Absent { all, by_choice: self.absent.by_choice.with(by_choice) };
        self.remotes.retain(|it| !it.seats.meets(all));
        let topic = Topic::Inputs(all);
        self.own_inputs = Some(Parcel::new(topic, &self.log.confirmed_part()));
        // A machine that has finished needs no more input, and only offers its own.
        if self.stage != Stage::Finishing {
            self.stage = Stage::Regrouping;
            self.order_from_players(topic);
        }
    }

    /// Begins the new session, once the input of all the others has come.
    pub(super) fn regroup(&mut self, game: &dyn Ticks) -> Result<(), Failure> {
        if !self.remotes.iter().all(Remote::has_delivered) {
            return Ok(());
        }
        let theirs = self.remotes.iter_mut().filter_map(|it| it.order.take()?.open::<Log>());
        let own = (!self.own.is_empty()).then(|| self.log.confirmed_part());
        // Only a spectator can be further on than all of them, or too far behind.
        let confirmed = game.confirmed_ticks();
        let longest = theirs.chain(own).max_by_key(Log::end).filter(|it| it.end() >= confirmed);
        longest.and_then(|it| self.log.adopt(&it)).ok_or(OnlineError::LostTheMatch(confirmed))?;
        self.session.give_back(self.log.end(), &mut self.pending);
        let members = members(self.own, &self.remotes, self.rate, self.actions);
        self.session = Session::new(&members, &self.log)?;
        (self.session_is_for, self.stage) = (self.absent.all, Stage::Running);
        Ok(())
    }
}
