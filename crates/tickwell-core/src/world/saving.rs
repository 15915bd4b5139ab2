//! Does what a game has asked for with its state, and writes its saves and snapshots.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::context::{Action, Closure, Moment, Provenance, Request};
use super::store::{Kept, Store, put_state};
use super::{Game, Phase, Unrecorded, World};
use crate::saves::Written;
use crate::state::{Draft, SaveError, SaveFile, SaveLabel, SaveOrigin, check_name, checksum};

/// Whether a request has been carried out.
enum Granted {
    Done,
    /// The save is being written, and its outcome will arrive.
    UnderWay,
}

impl<G: Game> World<G> {
    /// Runs after each hook. A tick that a frame has had to leave unfinished makes the requests wait.
    #[inline]
    pub fn grant_requests(&mut self) {
        if !self.cx.requests.is_empty() && self.cx.state.unfinished_tick.is_none() {
            self.grant_waiting_requests();
        }
    }

    #[cold]
    fn grant_waiting_requests(&mut self) {
        while let Some(request) = self.cx.requests.pop_front() {
            match if Self::HAS_STATE {
                self.grant(&request.action)
            } else {
                Err(SaveError::NoState)
            } {
                Ok(Granted::UnderWay) => self.cx.saves_under_way.push_back(request),
                outcome => self.answer(request, outcome.map(drop)),
            }
        }
    }

    fn answer(&mut self, Request { action, then }: Request<G>, outcome: Result<(), SaveError>) {
        match (then, outcome) {
            (Some(then), outcome) => {
                // What the callback asks for comes before the requests that were waiting.
                let mut waiting = core::mem::take(&mut self.cx.requests);
                then(&mut self.game, &mut self.cx, outcome);
                self.cx.requests.append(&mut waiting);
            }
            (None, Err(error)) => self.cx.warn(format!("cannot {action}: {error}")),
            (None, Ok(())) => {}
        }
        if let Action::Snapshot(name) = action {
            self.cx.room_for_name = name;
        }
    }

    /// Tells the game how the oldest of its saves under way has gone.
    #[cold]
    pub(super) fn end_save(&mut self, written: Written) {
        if let Some(request) = self.cx.saves_under_way.pop_front() {
            self.answer(request, from_recording(Ok(written)));
            self.grant_requests();
        }
    }

    /// At the end of the run, waits for the disk. A replay that ends early has no outcome to tell.
    pub(super) fn wait_for_saves(&mut self) {
        while Self::HAS_STATE && !self.cx.saves_under_way.is_empty() {
            match self.cx.values.next(|| self.store.saves.take_outcome(true).unwrap_or(Ok(()))) {
                Ok(written) => self.end_save(written),
                Err(_) => self.cx.saves_under_way.clear(),
            }
        }
    }

    fn grant(&mut self, action: &Action) -> Result<Granted, SaveError> {
        match action {
            Action::ClearHistory => self.clear_history(),
            _ if self.cx.state.is_match => return Err(SaveError::Online),
            Action::Save(name) => return self.save(name),
            Action::Load(name) => self.load(name)?,
            Action::Snapshot(name) => self.snapshot(name)?,
            Action::Restore(name) => self.restore(name)?,
            Action::Rewind => self.rewind(),
        }
        Ok(Granted::Done)
    }

    fn save(&mut self, name: &str) -> Result<Granted, SaveError> {
        check_name(name)?;
        let moment = self.capture()?;
        let state = core::mem::take(&mut self.store.buffer.bytes);
        let (draft, weak_spot) = self.draft(name, moment, state)?;
        if let Some(cause) = weak_spot.filter(|_| G::STATE.same_order_since.is_none()) {
            self.cx
                .warn(format!("another build of the game could not load this save, since {cause}"));
        }
        let (saves, values) = (&mut self.store.saves, &mut self.cx.values);
        // There is no frame to keep on time before the first one, or after the last.
        let can_go_on = !matches!(self.cx.state.phase, Phase::Start | Phase::Exit);
        // A replay keeps the save in memory, for the player to load after a take-over.
        let live = match (G::STATE.may_save)(&self.game) {
            Ok(()) => saves.write(draft, can_go_on),
            Err(refusal) => Some(Err(refusal.to_string())),
        };
        let written = match self.cx.state.rules.saves_across_updates() {
            true => values.next(|| live).map_err(unrecorded)?,
            false => Some(values.next(|| Ok(())).map_err(unrecorded)?),
        };
        written.map_or(Ok(Granted::UnderWay), |it| from_recording(Ok(it)).map(|()| Granted::Done))
    }

    /// The bytes of a save of the present moment.
    pub fn save_bytes(&mut self) -> Result<Vec<u8>, SaveError> {
        let moment = self.capture()?;
        self.draft("", moment, self.store.buffer.bytes.clone())?.0.into_bytes()
    }

    /// A save of this moment and this encoded state, and what would make another build refuse it.
    pub(super) fn draft(
        &self,
        name: &str,
        moment: Moment<Closure<G>>,
        state: Vec<u8>,
    ) -> Result<(Draft, Option<String>), SaveError> {
        let mut stored = self.cx.store_moment(moment)?;
        let label = SaveLabel { game: self.cx.game_name.clone(), version: G::STATE.version };
        let release = self.game.version().map(String::from);
        let (build, reads_in_ticks) = (self.build(), self.cx.reads_in_ticks);
        let mut origin = SaveOrigin { release, build, reads_in_ticks, typed: Default::default() };
        let typed = self.store.typed.clone();
        stored.find_typed(&typed, &mut origin.typed);
        let loop_part = stored.to_bytes();
        SaveFile::check_size(&loop_part, &state)?;
        let draft =
            Draft { name: name.into(), label, origin, loop_part, state, typed, refused: None };
        Ok((draft, stored.weak_spot()))
    }

    /// What tells this game in this build from any other, if the host knows.
    pub(super) fn build(&self) -> Option<u64> {
        checksum(&(self.store.saves.build?, core::any::type_name::<G>()))
    }

    fn snapshot(&mut self, name: &str) -> Result<(), SaveError> {
        let moment = self.capture()?;
        if !self.cx.state.rules.copies_any_closure() {
            moment.expect_plain_closures()?;
        }
        let Store { snapshots, buffer, room, .. } = &mut self.store;
        match snapshots.get_mut(name).and_then(Rc::get_mut) {
            Some(kept) => {
                kept.state.clone_from(&buffer.bytes);
                *room = Some(core::mem::replace(&mut kept.moment, moment).into_room());
            }
            None => {
                snapshots
                    .insert(name.into(), Rc::new(Kept { state: buffer.bytes.clone(), moment }));
            }
        }
        Ok(())
    }

    fn restore(&mut self, name: &str) -> Result<(), SaveError> {
        let kept = self.store.snapshots.get(name).cloned().ok_or(SaveError::Missing)?;
        let keeps_settings = self.keeps_settings();
        self.go_to(kept.moment.clone(), Provenance::ThisRun, |game, store| {
            put_state(game, &kept.state, keeps_settings.then_some(&mut store.buffer))
        })?;
        self.store.history.note_jump();
        Ok(())
    }
}

/// The outcome of reading or writing a file, as it was recorded.
pub(super) fn from_recording<T>(
    value: Result<Result<T, String>, Unrecorded>,
) -> Result<T, SaveError> {
    value.map_err(unrecorded)?.map_err(|problem| SaveError::File(problem.into()))
}

pub(super) fn unrecorded(error: Unrecorded) -> SaveError {
    SaveError::File(error.into())
}
