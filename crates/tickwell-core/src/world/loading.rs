//! Loads a save, which another build or another version of the game may have written.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::ToString;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::context::{Closure, Found, Kinship, Moment, Provenance, compact_values_in};
use super::guess::Scratch;
use super::saving::{from_recording, unrecorded};
use super::store::put_state;
use super::{Game, Phase, Tick, World};
use crate::state::{Encoded, Encoding, MAX_SAVE_BYTES, SaveError, SaveFile, TypedText, check_name};
use crate::time::GameInstant;

/// The build that wrote a save. Recordings hold this: add new variants at the end.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Writer {
    Unknown,
    ThisBuild,
    OtherBuild,
    ThisRun,
}

impl<G: Game> World<G> {
    pub(super) fn load(&mut self, name: &str) -> Result<(), SaveError> {
        check_name(name)?;
        let bytes = self.read_save(name)?.ok_or(SaveError::Missing)?;
        let loaded = SaveFile::read(&bytes).and_then(|save| {
            let kinship = match self.cx.state.rules.saves_across_updates() {
                true => {
                    let writer = self.writer_of(name, &save);
                    let writer = self.cx.values.next(|| writer).map_err(unrecorded)?;
                    self.kinship(&save, writer)
                }
                false => Kinship::SameRun,
            };
            self.load_save(&save, kinship, self.keeps_settings())
        });
        if self.cx.state.rules.saves_across_updates()
            && let (Ok(true), Err(error)) = (self.cx.values.next(|| loaded.is_ok()), &loaded)
        {
            let tick = self.cx.state.ticks();
            self.cx.warn_in_replay(format!(
                "at tick {tick} the recorded run loaded {name:?}, which this build cannot: {error}"
            ));
        }
        match loaded {
            Ok(()) => self.store.history.note_jump(),
            Err(_) => _ = self.store.saves.refused.insert(name.into(), crc32fast::hash(&bytes)),
        }
        loaded
    }

    /// Between two frames, loads a save as another build's.
    pub fn load_foreign(&mut self, bytes: &[u8]) -> Result<(), SaveError> {
        self.load_between_frames(bytes, |_, save| match save.encoding {
            Encoding::Ours => Writer::OtherBuild,
            Encoding::OfVersion1 => Writer::Unknown,
        })
    }

    /// Between two frames, loads a save as the game itself would from its storage.
    pub fn load_given(&mut self, bytes: &[u8]) -> Result<(), SaveError> {
        self.load_between_frames(bytes, |world, save| world.writer_of("", save))
    }

    fn load_between_frames(
        &mut self,
        bytes: &[u8],
        writer_of: fn(&Self, &SaveFile) -> Writer,
    ) -> Result<(), SaveError> {
        G::STATE.declared(&self.game)?;
        let save = SaveFile::read(bytes)?;
        self.load_save(&save, self.kinship(&save, writer_of(self, &save)), true)?;
        self.store.history.note_jump();
        self.follow_jump();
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

    /// Only a host knows its build, and only a save of format 2 can say one.
    fn writer_of(&self, name: &str, save: &SaveFile) -> Writer {
        let is_from_this_run = self.store.saves.written.contains(name);
        match self.build() {
            ours if ours == save.origin.build && is_from_this_run => Writer::ThisRun,
            Some(ours) if Some(ours) == save.origin.build => Writer::ThisBuild,
            Some(_) if save.encoding == Encoding::Ours => Writer::OtherBuild,
            _ => Writer::Unknown,
        }
    }

    fn kinship(&self, save: &SaveFile, writer: Writer) -> Kinship {
        let is_other_release = save.encoding == Encoding::Ours
            && save.origin.release.as_deref() != self.game.version();
        let is_vouched_for = G::STATE.same_order_since.is_some_and(|it| it <= save.label.version);
        match (save.label.version != G::STATE.version || is_other_release, writer) {
            (false, Writer::ThisRun) => Kinship::SameRun,
            (false, Writer::ThisBuild) => Kinship::SameBuild,
            _ if is_vouched_for => Kinship::SameOrder,
            (false, Writer::Unknown) => Kinship::SameOrder,
            (false, Writer::OtherBuild) => Kinship::OtherBuild,
            (true, _) => Kinship::OtherVersion,
        }
    }

    pub(super) fn load_save(
        &mut self,
        save: &SaveFile,
        kinship: Kinship,
        keeps_settings: bool,
    ) -> Result<(), SaveError> {
        let Found { moment, new_tasks } = self.read_moment(save, kinship)?;
        let can_try = !(save.origin.reads_in_ticks || self.cx.reads_in_ticks);
        let has_same_form =
            save.encoding == Encoding::Ours && save.label.version == G::STATE.version;
        if kinship > Kinship::SameBuild && has_same_form {
            G::STATE.declared(&self.game)?.check_fields(&save.state)?;
        }
        if can_try && moment.needs_trial(kinship) {
            self.try_out(save, &moment, kinship)?;
        }
        self.go_to(moment, Provenance::Save, |game, store| {
            put_saved_state(game, save, keeps_settings.then_some(&mut store.buffer))
        })?;
        self.cx.start_new_tasks(&new_tasks);
        self.cx.reads_in_ticks |= save.origin.reads_in_ticks;
        match save.encoding {
            Encoding::Ours => self.note_typed(&save.origin.typed),
            Encoding::OfVersion1 => {
                let (game, buffer) = (&mut self.game, &mut self.store.buffer);
                let is_encoded =
                    G::STATE.declared(game).and_then(|it| it.encode(game, buffer)).is_ok();
                let mut typed =
                    TypedText::of_format_1(&save.state, is_encoded.then_some(&buffer.bytes));
                compact_values_in(&save.loop_part).iter().for_each(|it| typed.note_runs(it));
                self.note_typed(&typed);
            }
        }
        Ok(())
    }

    fn note_typed(&mut self, typed: &TypedText) {
        self.store.typed.add(typed);
        self.cx.crash_journal.iter().for_each(|journal| journal.note_typed(typed));
    }

    /// The loop's part of a save, if this game can load it.
    pub(super) fn read_moment(
        &mut self,
        save: &SaveFile,
        kinship: Kinship,
    ) -> Result<Found<G>, SaveError> {
        if save.label.game != self.cx.game_name {
            return Err(SaveError::OtherGame(save.label.game.clone()));
        }
        if save.label.version > G::STATE.version {
            return Err(SaveError::Newer);
        }
        self.cx.find_moment(save, kinship)
    }

    /// Only a tick can tell whether a save's scripts and messages fit the code. So one is run from the
    /// save, on a copy of the game, as look-ahead does it. A game that cannot be cloned must itself be
    /// given that tick and then put back, which is done only for a save of another version.
    fn try_out(
        &mut self,
        save: &SaveFile,
        moment: &Moment<Closure<G>>,
        kinship: Kinship,
    ) -> Result<(), SaveError> {
        let mut cx = self.cx.for_guesses();
        cx.legend.clone_from(&self.cx.legend);
        cx.jump_to(cx.prepare_jump(moment.clone())?, Provenance::Save);
        let (span, mut input) = (cx.state.steps.take(), self.input.tick.clone());
        input.begin(span.end - span.start);
        cx.state.messages.release_to_tick(GameInstant::MAX);
        cx.scheduler.begin_tick(span.end);
        cx.state.enter(Phase::Tick { has_paused: false }, span.end);
        let mut run_tick = |game: &mut G| {
            put_saved_state(game, save, None)?;
            let mut tick = Tick { cx: &mut cx, input: &input, span };
            tick.fire_stateless_timers(game);
            game.tick(&mut tick);
            Ok(())
        };
        match G::STATE.cloner {
            Some(cloner) => run_tick(&mut (cloner.clone)(&self.game))?,
            None if kinship == Kinship::OtherVersion => {
                self.and_put_back(&mut Scratch::default(), |world, _| run_tick(&mut world.game))?;
            }
            None => {}
        }
        match cx.failure.and_then(|failure| failure.downcast().ok()).map(|error| *error) {
            Some(error @ SaveError::Changed(_)) => Err(error),
            _ => Ok(()),
        }
    }
}

/// Gives the game the state of a save. With a `buffer` to work in, the player's settings stay.
fn put_saved_state<G: Game>(
    game: &mut G,
    save: &SaveFile,
    mut buffer: Option<&mut Encoded>,
) -> Result<(), SaveError> {
    let form = G::STATE.declared(game)?;
    match G::STATE.upgrade.filter(|_| save.label.version < G::STATE.version) {
        Some(upgrade) => {
            buffer.take_if(|it| form.encode(game, it).is_err() || !it.has_settings);
            upgrade(game, save.old_state()).map_err(SaveError::State)?;
            let Some(with_settings) = buffer else { return Ok(()) };
            let mut upgraded = Encoded::default();
            form.encode(game, &mut upgraded)?;
            form.decode(game, &upgraded.bytes, Some(with_settings))
        }
        None if save.encoding == Encoding::OfVersion1 => {
            put_state(game, &form.convert_json(&save.state)?, buffer)
        }
        None => put_state(game, &save.state, buffer),
    }
}
