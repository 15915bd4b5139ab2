//! Does what a game has asked for: saves, loads, snapshots and restores.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::context::{Action, Closure, Moment, Provenance, Request};
use super::store::{Kept, put_state};
use super::{Game, Unrecorded, World};
use crate::state::{Encoding, MAX_SAVE_BYTES, SaveError, SaveFile, SaveLabel, check_name};

impl<G: Game> World<G> {
    /// Runs after each hook. A tick that a frame has had to leave unfinished makes the requests wait.
    #[inline]
    pub(super) fn grant_requests(&mut self) {
        if !self.cx.requests.is_empty() && self.cx.state.unfinished_tick.is_none() {
            self.grant_waiting_requests();
        }
    }

    #[cold]
    fn grant_waiting_requests(&mut self) {
        while let Some(Request { action, then }) = self.cx.requests.pop_front() {
            let outcome =
                if Self::HAS_STATE { self.grant(&action) } else { Err(SaveError::NoState) };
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
        }
    }

    fn grant(&mut self, action: &Action) -> Result<(), SaveError> {
        match action {
            Action::Save(name) => self.save(name)?,
            Action::Load(name) => self.load(name)?,
            Action::Snapshot(name) => self.snapshot(name)?,
            Action::Restore(name) => self.restore(name)?,
            Action::Rewind => self.rewind(),
            Action::ClearHistory => self.clear_history(),
        }
        Ok(())
    }

    fn save(&mut self, name: &str) -> Result<(), SaveError> {
        check_name(name)?;
        let moment = self.capture()?;
        let save = self.write_save(moment, &self.store.buffer.bytes)?;
        let saves = &mut self.store.saves;
        if self.cx.values.are_replayed() {
            // A replay keeps the save in memory, for the player to load after a take-over.
            from_recording(self.cx.values.next(|| Ok(())))?;
            return saves.write(name, save).map_err(SaveError::File);
        }
        from_recording(self.cx.values.next(|| saves.write(name, save).map_err(|it| it.to_string())))
    }

    /// The bytes of a save with this moment and this encoded state.
    pub(super) fn write_save(
        &self,
        moment: Moment<Closure<G>>,
        state: &[u8],
    ) -> Result<Vec<u8>, SaveError> {
        let label = SaveLabel { game: self.cx.game_name.clone(), version: G::STATE.version };
        SaveFile::write(&label, &self.cx.store_moment(moment)?, state)
    }

    fn load(&mut self, name: &str) -> Result<(), SaveError> {
        check_name(name)?;
        let bytes = self.read_save(name)?.ok_or(SaveError::Missing)?;
        let keeps_settings = self.keeps_settings();
        self.load_save(&SaveFile::read(&bytes)?, keeps_settings)?;
        self.store.history.note_jump();
        Ok(())
    }

    /// Reads a save so that a replay gets the same bytes. An error is text, which a recording can hold.
    fn read_save(&mut self, name: &str) -> Result<Option<Rc<[u8]>>, SaveError> {
        let values = &mut self.cx.values;
        if !self.cx.state.rules.records_whole_saves() {
            let Some(count) = from_recording::<Option<usize>>(values.next(|| Ok(None)))? else {
                return Ok(None);
            };
            let parts = (0..count).map(|_| values.next(Vec::<u8>::new).map_err(unrecorded));
            return Ok(Some(parts.collect::<Result<Vec<_>, _>>()?.concat().into()));
        }
        let mut live = None;
        let is_there = from_recording(values.next(|| {
            live = self.store.saves.read(name).map_err(|error| error.to_string())?;
            match &live {
                Some(save) if save.len() > MAX_SAVE_BYTES => Err(SaveError::TooLarge.to_string()),
                save => Ok(save.is_some()),
            }
        }))?;
        is_there.then(|| values.next_save(live).map_err(unrecorded)).transpose()
    }

    pub(super) fn load_save(
        &mut self,
        save: &SaveFile,
        keeps_settings: bool,
    ) -> Result<(), SaveError> {
        let moment = self.read_moment(save)?;
        self.go_to(moment, Provenance::Save, |game, store| {
            let (form, buffer) = (G::STATE.declared()?, &mut store.buffer);
            match G::STATE.upgrade.filter(|_| save.label.version < G::STATE.version) {
                Some(upgrade) => {
                    let had_state = keeps_settings && form.encode(game, buffer).is_ok();
                    upgrade(game, save.old_state()).map_err(SaveError::State)?;
                    if !(had_state && buffer.has_settings) {
                        return Ok(());
                    }
                    let mut upgraded = Default::default();
                    form.encode(game, &mut upgraded)?;
                    form.decode(game, &upgraded.bytes, Some(buffer))
                }
                None if save.encoding == Encoding::OfVersion1 => put_state(
                    game,
                    &form.convert_json(&save.state)?,
                    keeps_settings.then_some(buffer),
                ),
                None => put_state(game, &save.state, keeps_settings.then_some(buffer)),
            }
        })
    }

    /// The loop's part of a save, if this game can load it.
    pub(super) fn read_moment(&self, save: &SaveFile) -> Result<Moment<Closure<G>>, SaveError> {
        if save.label.game != self.cx.game_name {
            return Err(SaveError::OtherGame(save.label.game.clone()));
        }
        if save.label.version > G::STATE.version {
            return Err(SaveError::Newer);
        }
        self.cx.find_moment(&save.loop_part, save.encoding)
    }

    fn snapshot(&mut self, name: &str) -> Result<(), SaveError> {
        let moment = self.capture()?;
        if !self.cx.state.rules.copies_any_closure() {
            moment.expect_plain_closures()?;
        }
        let kept = Kept { state: self.store.buffer.bytes.clone(), moment };
        self.store.snapshots.insert(name.into(), Rc::new(kept));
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
fn from_recording<T>(value: Result<Result<T, String>, Unrecorded>) -> Result<T, SaveError> {
    value.map_err(unrecorded)?.map_err(|problem| SaveError::File(problem.into()))
}

fn unrecorded(error: Unrecorded) -> SaveError {
    SaveError::File(error.into())
}
