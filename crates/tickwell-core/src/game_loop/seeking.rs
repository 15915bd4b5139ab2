//! Takes a replay to another place: from a copy of its world, or from a new game.

use alloc::boxed::Box;

use super::checkpoints::Checkpoints;
use super::course::{Target, Travel};
use super::source::Source;
use super::{Loop, run_hooks};
use crate::replay::Header;
use crate::world::{Game, GameCopy, Played, RecordedValues, World};

/// How a replay gets a game that has not started.
pub(super) enum Beginning<G> {
    Copy(GameCopy<G>),
    NewGame(Box<dyn FnMut() -> G>),
}

impl<G: Game> Beginning<G> {
    pub fn of(game: &mut G, new_game: Option<Box<dyn FnMut() -> G>>) -> Option<Self> {
        GameCopy::of(game).ok().map(Self::Copy).or(new_game.map(Self::NewGame))
    }
}

/// Who calls the phases of a replay's frames.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Driver {
    Loop,
    /// The loop cannot then play frames on its own.
    Engine,
}

/// What a replay needs to go back.
pub(super) struct Seeker<G> {
    beginning: Beginning<G>,
    header: Header,
    checkpoints: Option<Checkpoints<G>>,
    /// Whether a test has changed the game, which is then no state of the recorded run.
    pub is_altered: bool,
    /// Whether the game has been seen to use its history. Until then, seeks and copies leave that out.
    pub keeps_history: bool,
    /// The frame of the copy that the world last came from.
    origin: u64,
}

impl<G: Game> Seeker<G> {
    pub fn new(beginning: Beginning<G>, header: Header, frames: u64) -> Self {
        let checkpoints = matches!(beginning, Beginning::Copy(_)).then(|| Checkpoints::new(frames));
        Self { beginning, header, checkpoints, is_altered: false, keeps_history: false, origin: 0 }
    }

    fn note_use_of_history(&mut self) {
        if !core::mem::replace(&mut self.keeps_history, true) {
            self.checkpoints.iter_mut().for_each(Checkpoints::forget_skipped);
        }
    }
}

impl<G: Game> Loop<G> {
    /// Between two frames of a replay: keeps a copy of the world, if one is wanted here.
    #[inline]
    pub(super) fn keep_checkpoint(&mut self) {
        self.note_use_of_history();
        if World::<G>::HAS_STATE
            && let (Some(seeker), Source::Replay(player)) = (&mut self.seeker, &self.source)
            && let Some(checkpoints) = seeker.checkpoints.as_mut().filter(|_| !seeker.is_altered)
            && !self.world.store.gaps.was_missed()
            && checkpoints.wants(player.frames)
            && let Some(bookmark) = player.replay.bookmark()
        {
            checkpoints.add(
                &mut self.world,
                seeker.keeps_history,
                player.frames,
                &self.door.record,
                bookmark,
            );
        }
    }

    #[inline]
    fn note_use_of_history(&mut self) {
        if self.world.store.gaps.is_used.get() {
            self.seeker.iter_mut().for_each(|seeker| seeker.note_use_of_history());
        }
    }

    /// Goes to the best place from which to play on to the target of a new seek.
    pub(super) fn begin_seek(&mut self, driver: Driver) {
        self.note_use_of_history();
        let Source::Replay(player) = &mut self.source else { return };
        let Some((target, travel @ Travel::NewSeek)) = &mut player.course.target else { return };
        *travel = Travel::Seek;
        let target = *target;
        if self.world.store.gaps.was_missed() {
            self.go_further_back(target);
            return self.note_progress();
        }
        let is_behind = match target {
            // Frames with no tick may have been played since this one.
            Target::Tick(tick) if self.seeker.is_some() && player.frames > 0 => {
                tick <= self.world.cx.state.ticks()
            }
            Target::Tick(tick) => tick < self.world.cx.state.ticks(),
            Target::Frame(frame) => frame < player.frames,
        };
        match self.seeker.as_deref() {
            None if is_behind => {
                player.course.halt();
                player.course.playback.cannot_go_back = true;
            }
            Some(_) if is_behind => self.go_back(target, driver),
            Some(Seeker { checkpoints: Some(checkpoints), is_altered: false, .. })
                if checkpoints.before(target).is_some_and(|it| it.frame > player.frames) =>
            {
                self.restore(target);
            }
            _ => {}
        }
        self.note_progress();
    }

    fn go_back(&mut self, target: Target, driver: Driver) {
        self.note_played();
        if driver == Driver::Loop {
            self.prepare_steps_back(target);
        }
        if self.world.cx.failure.is_none() && !self.restore(target) {
            self.restart();
        }
    }

    /// The game has needed states from before the copy that it came from. So it goes at least twice as
    /// far back, and adds them to its history on the way.
    fn go_further_back(&mut self, target: Target) {
        self.note_played();
        let (Some(seeker), Some(player)) = (&self.seeker, self.player_ref()) else { return };
        let earlier = seeker.origin.saturating_sub(player.frames - seeker.origin);
        let latest =
            seeker.checkpoints.as_ref().and_then(|it| it.before(target)).map(|it| it.frame + 1);
        if !self.restore(Target::Frame(earlier.min(latest.unwrap_or(0)))) {
            self.restart();
        }
    }

    fn note_played(&mut self) {
        let state = &self.world.cx.state;
        let is_within_frame = self.player_ref().is_some_and(|player| player.is_within_frame());
        let frames_begun = state.frame.number;
        let frames_ended = frames_begun - u64::from(is_within_frame);
        let played = Played { ticks: state.ticks_begun, frames_begun, frames_ended };
        self.world.cx.effects.note_played(played);
    }

    /// Steps back from `target` will soon reach a section that has no close copies. Filling it in at one
    /// go would be felt, so each of the last steps before it adds one copy.
    fn prepare_steps_back(&mut self, target: Target) {
        let Some(checkpoints) = self.seeker.as_ref().and_then(|it| it.checkpoints.as_ref()) else {
            return;
        };
        let spacing = checkpoints.spacing();
        let Some((gap, distance)) = checkpoints.gap_before(target) else { return };
        let missing = (gap.end - gap.start - 1) / spacing;
        let now = (missing + 1).saturating_sub(distance).min(missing);
        if now == 0 || !self.restore(Target::Frame(gap.start + 1)) {
            return;
        }
        let Some(player) = self.player() else { return };
        let wanted = player.course.target;
        let end = Target::Frame(gap.start + now * spacing);
        player.course.target = Some((end, Travel::Seek));
        self.play_to_target();
        self.keep_checkpoint();
        if let Some(player) = self.player() {
            player.course.target = wanted;
        }
    }

    /// Goes to the copy that is nearest before `target`, if there is one.
    fn restore(&mut self, target: Target) -> bool {
        let (Some(seeker), Source::Replay(player)) = (&mut self.seeker, &mut self.source) else {
            return false;
        };
        let Some(checkpoints) = &seeker.checkpoints else { return false };
        let Some(checkpoint) = checkpoints.before(target) else { return false };
        if !World::<G>::HAS_STATE || self.world.go_to_copy(&checkpoint.world).is_err() {
            return false;
        }
        player.replay.go_to(&checkpoint.bookmark);
        self.door.record.clone_from(&checkpoint.record);
        let frame = checkpoint.frame;
        self.arrive_at(frame);
        true
    }

    /// Goes to the beginning, with a new game.
    fn restart(&mut self) {
        let (Some(seeker), Source::Replay(player), Some(start)) =
            (&mut self.seeker, &mut self.source, &self.door.replay_start)
        else {
            return;
        };
        player.replay.go_to(start);
        player.replay.next(&mut self.door.record);
        self.world.reset(
            seeker.header,
            &self.settings,
            RecordedValues::replayed(&self.door.record),
        );
        let is_new = match &mut seeker.beginning {
            Beginning::Copy(copy) => copy.put_into(&mut self.world.game),
            Beginning::NewGame(new_game) => {
                self.world.game = new_game();
                Ok(())
            }
        };
        self.arrive_at(0);
        let start = |world: &mut World<G>, _: &mut _| {
            is_new.map_err(Into::into).and_then(|()| world.start())
        };
        if let Err(failure) = run_hooks(&mut self.world, &mut self.door, start) {
            self.world.cx.fail(failure);
        }
    }

    /// Runs once the world has become that of the end of this frame.
    fn arrive_at(&mut self, frame: u64) {
        self.jobs.forget_all();
        self.meter.report.ticks = self.world.cx.state.ticks();
        self.seeker
            .iter_mut()
            .for_each(|seeker| (seeker.is_altered, seeker.origin) = (false, frame));
        if let Some(player) = self.player() {
            player.take_unfinished();
            player.frames = frame;
        }
    }
}
