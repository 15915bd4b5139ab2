//! A world between two frames as bytes, with which a recording can begin in the middle of a run.
//!
//! A save holds the game's own time and tasks. A keyframe adds the player's side: the clock and the
//! input. It is made only at a quiet moment, so that little of the loop's state is stored data.

use alloc::format;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Game, InputViews, JobId, World};
use crate::failure::Failure;
use crate::input::{Event, Input, SavedInput};
use crate::saved::MAX_COUNT;
use crate::tasks::Load;
use crate::time::{GameClock, GameInstant, RealInstant, SavedClock};

/// This is stored data: its fields keep their order.
#[derive(Serialize, Deserialize)]
struct Keyframe {
    game: Vec<u8>,
    /// A save with no state of the game's in it.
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

impl<G: Game> World<G> {
    /// Makes a keyframe, if the game can be saved and nothing is under way.
    pub fn keyframe(&self) -> Option<Vec<u8>> {
        let Self { cx, input, .. } = self;
        let state = &cx.state;
        let is_amid_ticks = self.is_behind || state.owes_ticks() || state.wants_step();
        let is_held_up = state.stands_still() || state.wishes.text_entry || state.has_ended();
        let is_quiet = !is_amid_ticks
            && !is_held_up
            && state.wishes.windows.is_empty()
            && state.messages.len() == state.messages.to_saved().len()
            && cx.scheduler.is_settled()
            && input.is_settled();
        let views = [&input.frame, &input.unclaimed, &input.tick];
        let [frame, unclaimed, tick] = is_quiet.then(|| views.map(Input::to_saved))?;
        let keyframe = Keyframe {
            views: [frame?, unclaimed?, tick?],
            waiting_motion: input.queue.only_motion()?,
            has_late_releases: input.queue.has_late_releases,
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
            save: cx.make_save(0, &[]).ok()?,
            game: self.game.save_state()?,
        };
        postcard::to_allocvec(&keyframe).ok()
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
        let it: Keyframe = postcard::from_bytes(bytes).map_err(|_| DAMAGED)?;
        let clock = GameClock::from_saved(it.clock);
        let times = [clock.now(), it.frame_now, it.predicted_now].map(GameInstant::as_nanos);
        let counts = [it.ticks_begun, it.frames, it.last_job, it.real_now.as_nanos()];
        if times.into_iter().chain(counts).any(|number| number >= MAX_COUNT) {
            return Err(DAMAGED.into());
        }
        self.cx.scheduler.begin_at(it.real_now, it.last_job);
        self.cx.load_save(&it.save, 0, |_, _| self.game.load_state(&it.game))?;

        let state = &mut self.cx.state;
        state.shift = None;
        state.clock = clock;
        state.manual_step = Default::default();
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
        self.input.queue.has_late_releases = it.has_late_releases;
        for (at, event) in it.waiting_motion.into_iter().filter(|(_, it)| it.is_well_formed()) {
            self.input.queue.push(at, event, false);
        }
        if state.owes_ticks() { Err(DAMAGED.into()) } else { Ok(()) }
    }
}
