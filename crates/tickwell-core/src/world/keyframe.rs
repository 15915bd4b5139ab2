//! A world between two frames as bytes, with which a recording can begin in the middle of a run.
//!
//! A save holds the game's own time and tasks. A keyframe adds the player's side: the clock and the
//! input. It is made only at a quiet moment, so that little of the loop's state is stored data.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::context::{Closure, Kinship, Moment, Provenance, mask_save};
use super::store::Kept;
use super::{Game, InputViews, JobId, World};
use crate::failure::Failure;
use crate::input::{Event, Input, SavedInput};
use crate::saved::MAX_COUNT;
use crate::state::{Encoding, OldState, Rest, SaveError, SaveFile, Spacing};
use crate::tasks::Load;
use crate::time::{GameClock, GameInstant, RealInstant, SavedClock};

/// This is stored data: its fields keep their order.
#[derive(Serialize, Deserialize)]
struct Keyframe {
    /// The game's session. Before version 3 of recordings, all of the game, as it had encoded itself.
    game: Vec<u8>,
    /// A save. Before version 3, it held none of the game's state.
    save: Vec<u8>,
    clock: SavedClock,
    ticks_begun: u64,
    frames: u64,
    frame_now: GameInstant,
    predicted_now: GameInstant,
    real_now: RealInstant,
    last_job: JobId,
    load: Load,
    lock_ratio: Option<f64>,
    is_fullscreen: bool,
    /// The frame's view, the one without claimed events, and the ticks'.
    views: [SavedInput; 3],
    waiting_motion: Vec<(GameInstant, Event)>,
    has_late_releases: bool,
}

/// What follows a keyframe from version 3 on. This is stored data too.
#[derive(Serialize, Deserialize)]
struct Appendix {
    history: Spacing,
    /// Each is a save with its name.
    snapshots: Vec<(String, Vec<u8>)>,
}

impl<G: Game> World<G> {
    /// Makes a keyframe, if the game can be saved and nothing is under way. It `masks` typed text.
    pub fn keyframe(&mut self, masks: bool) -> Option<Vec<u8>> {
        if !Self::HAS_STATE {
            return None;
        }
        let Self { cx, input, store, .. } = &*self;
        let state = &cx.state;
        let is_amid_ticks = self.is_behind || state.owes_ticks() || state.stepping.is_asked_for();
        let is_held_up = state.flow.stands_still() || state.wishes.text_entry || state.has_ended();
        let is_quiet = !is_amid_ticks
            && !is_held_up
            && state.wishes.windows.is_empty()
            && state.messages.len() == state.messages.to_saved().len()
            && cx.scheduler.is_settled()
            && !store.history.is_rewound()
            && store.backwards.is_over(state.frame.number)
            && cx.requests.is_empty()
            && cx.saves_under_way.is_empty()
            && input.is_settled();
        let views = [&input.frame, &input.unclaimed, &input.tick];
        let [frame, unclaimed, tick] = is_quiet.then(|| views.map(Input::to_saved))?;
        let mut keyframe = Keyframe {
            views: [frame?, unclaimed?, tick?],
            waiting_motion: input.queue.only_motion()?,
            has_late_releases: input.queue.late_releases.are_on,
            clock: state.clock.to_saved()?,
            ticks_begun: state.ticks_begun,
            frames: state.frame.number,
            frame_now: state.frame.now,
            predicted_now: state.frame.predicted_now,
            real_now: state.frame.real_now,
            last_job: cx.scheduler.jobs.last_id(),
            load: state.load,
            lock_ratio: state.lock_ratio,
            is_fullscreen: cx.is_fullscreen(),
            save: Vec::new(),
            game: Vec::new(),
        };
        let snapshots = store.snapshots.iter().map(|(name, kept)| {
            Some((name.clone(), self.inner_save(kept.moment.clone(), kept.state.clone(), masks)?))
        });
        let appendix = Appendix {
            history: store.history.spacing,
            snapshots: snapshots.collect::<Option<_>>()?,
        };
        let moment = self.capture().ok()?;
        keyframe.save = self.inner_save(moment, self.store.buffer.bytes.clone(), masks)?;
        if let Some(session) = G::STATE.session {
            session.encode(&mut self.game, &mut self.store.buffer).ok()?;
            keyframe.game.clone_from(&self.store.buffer.bytes);
        }
        if masks {
            self.store.typed.mask_state(&mut keyframe.game);
            keyframe.views.iter_mut().for_each(SavedInput::forget_labels);
        }
        postcard::to_allocvec(&(keyframe, appendix)).ok()
    }

    fn inner_save(
        &self,
        moment: Moment<Closure<G>>,
        state: Vec<u8>,
        masks: bool,
    ) -> Option<Vec<u8>> {
        let save = self.draft("", moment, state).ok()?.0.into_bytes().ok()?;
        Some(if masks { mask_save(&save, &self.store.typed).ok()?.unwrap_or(save) } else { save })
    }

    /// Goes to a keyframe, or else fails the game.
    #[cold]
    pub(super) fn begin_at(&mut self, keyframe: &[u8]) {
        if let Err(cause) = self.load_keyframe(keyframe) {
            let advice = "replay it with the build that made it";
            self.cx.fail(format!(
                "the recording begins with a state that does not load ({cause}): {advice}"
            ));
        }
    }

    fn load_keyframe(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        const DAMAGED: &str = "it is damaged";
        let (it, appendix): (Keyframe, _) =
            postcard::take_from_bytes(bytes).map_err(|_| DAMAGED)?;
        let clock = GameClock::from_saved(it.clock);
        let times = [clock.now(), it.frame_now, it.predicted_now].map(GameInstant::as_nanos);
        let counts = [it.ticks_begun, it.frames, it.last_job, it.real_now.as_nanos()];
        if times.into_iter().chain(counts).any(|number| number >= MAX_COUNT) {
            return Err(DAMAGED.into());
        }
        self.cx.scheduler.begin_at(it.real_now, it.last_job);
        let save = SaveFile::read(&it.save)?;
        match save.encoding {
            Encoding::OfVersion1 => self.load_games_own_encoding(&save, &it.game)?,
            Encoding::Ours => {
                self.load_declared(
                    &save,
                    &it.game,
                    postcard::from_bytes(appendix).map_err(|_| DAMAGED)?,
                )?;
            }
        }
        self.cx.scheduler.begin_at(it.real_now, it.last_job);

        let state = &mut self.cx.state;
        state.flow.shift = None;
        state.clock = clock;
        state.stepping = Default::default();
        state.ticks_begun = it.ticks_begun;
        state.frame.number = it.frames;
        state.frame.now = it.frame_now;
        state.frame.predicted_now = it.predicted_now;
        state.frame.real_now = it.real_now;
        state.load = it.load;
        state.lock_ratio = it.lock_ratio;
        state.wishes.text_entry = false;
        state.wishes.windows.clear();
        state.wishes.follow_fullscreen(it.is_fullscreen);
        self.input = InputViews::new(self.input.delivery);
        [self.input.frame, self.input.unclaimed, self.input.tick] = it.views.map(Input::from_saved);
        self.input.queue.late_releases.are_on = it.has_late_releases;
        self.input.settle_endings();
        for (at, event) in it.waiting_motion.into_iter().filter(|(_, it)| it.is_well_formed()) {
            self.input.queue.push(at, event, false);
        }
        if state.owes_ticks() { Err(DAMAGED.into()) } else { Ok(()) }
    }

    fn load_declared(
        &mut self,
        save: &SaveFile,
        session: &[u8],
        appendix: Appendix,
    ) -> Result<(), SaveError> {
        self.load_save(save, Kinship::SameRun, false)?;
        G::STATE.session.map_or(Ok(()), |form| form.decode(&mut self.game, session, None))?;
        self.store.history.spacing = appendix.history;
        if G::STATE.rest == Rest::Unknown {
            let advice = "declare the rest of it with `State::session`";
            self.cx.warnings.push(format!(
                "the recording begins in the middle of a long run, with only the game's state, so it may go another way: {advice}"
            ));
        }
        self.store.snapshots = Default::default();
        for (name, bytes) in appendix.snapshots {
            let save = SaveFile::read(&bytes)?;
            let moment = self.read_moment(&save, Kinship::SameRun)?.moment;
            let kept = Kept { moment, state: save.state };
            self.store.snapshots.insert(name, Rc::new(kept));
        }
        Ok(())
    }

    /// Only the game can read the state in a recording of version 2.
    fn load_games_own_encoding(&mut self, save: &SaveFile, bytes: &[u8]) -> Result<(), SaveError> {
        let moment = self.read_moment(save, Kinship::SameRun)?.moment;
        self.go_to(moment, Provenance::ThisRun, |game, _| {
            let missing =
                || SaveError::state("read it in `State::upgrade`, where its version is 0");
            let old = OldState { version: 0, encoding: Encoding::OfVersion1, bytes };
            G::STATE.upgrade.ok_or_else(missing)?(game, old).map_err(SaveError::State)
        })
    }
}
