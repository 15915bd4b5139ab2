//! Takes a replay to another place: from a copy of its world, or from a new game.

use alloc::boxed::Box;

use super::checkpoints::Checkpoints;
use super::course::{Target, Travel};
use super::source::Source;
use super::{Loop, run_hooks};
use crate::replay::{Header, Seeking};
use crate::world::{Game, Played, RecordedValues, World};

/// What a replay needs to go back.
pub(super) struct Seeker<G> {
    new_game: Box<dyn FnMut() -> G>,
    header: Header,
    checkpoints: Option<Checkpoints<G>>,
    /// Whether a test has changed the game, which is then no state of the recorded run.
    pub is_altered: bool,
}

impl<G: Game> Seeker<G> {
    pub fn new(Seeking { new_game, copies }: Seeking<G>, header: Header, frames: u64) -> Self {
        let checkpoints = copies.map(|copies| Checkpoints::new(copies, frames));
        Self { new_game, header, checkpoints, is_altered: false }
    }
}

impl<G: Game> Loop<G> {
    /// Between two frames of a replay: keeps a copy of the world, if one is wanted here.
    #[inline]
    pub(super) fn keep_checkpoint(&mut self) {
        if let (Some(seeker), Source::Replay(player)) = (&mut self.seeker, &self.source)
            && let Some(checkpoints) = seeker.checkpoints.as_mut().filter(|_| !seeker.is_altered)
            && checkpoints.wants(player.frames)
            && let Some(bookmark) = player.replay.bookmark()
        {
            checkpoints.add(&self.world, player.frames, &self.door.record, bookmark);
        }
    }

    /// Goes to the best place from which to play on to the target of a new seek.
    pub(super) fn begin_seek(&mut self) {
        let Source::Replay(player) = &mut self.source else { return };
        let Some((target, travel @ Travel::NewSeek)) = &mut player.course.target else { return };
        *travel = Travel::Seek;
        let target = *target;
        let is_behind = match target {
            Target::Tick(tick) => tick < self.world.cx.state.ticks(),
            Target::Frame(frame) => frame < player.frames,
        };
        match self.seeker.as_deref() {
            None if is_behind => {
                player.course.halt();
                player.course.playback.cannot_go_back = true;
            }
            Some(_) if is_behind => self.go_back(target),
            Some(Seeker { checkpoints: Some(checkpoints), is_altered: false, .. })
                if checkpoints.before(target).is_some_and(|it| it.frame > player.frames) =>
            {
                self.restore(target);
            }
            _ => {}
        }
        self.note_progress();
    }

    fn go_back(&mut self, target: Target) {
        let state = &self.world.cx.state;
        let is_within_frame = self.player_ref().is_some_and(|player| player.is_within_frame());
        let frames_begun = state.frame.number;
        let frames_ended = frames_begun - u64::from(is_within_frame);
        let played = Played { ticks: state.ticks_begun, frames_begun, frames_ended };
        self.world.cx.effects.note_played(played);
        self.prepare_steps_back(target);
        if self.world.cx.failure.is_none() && !self.restore(target) {
            self.restart();
        }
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
        let Some(world) = checkpoint.world.try_clone(checkpoints.copies.clone) else {
            return false;
        };
        player.replay.go_to(&checkpoint.bookmark);
        self.door.record.clone_from(&checkpoint.record);
        let frame = checkpoint.frame;
        self.replace_world(world, frame);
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
        let values = RecordedValues::replayed(&self.door.record.readings);
        let world = World::new((seeker.new_game)(), seeker.header, &self.settings, values);
        self.replace_world(world, 0);
        if let Err(failure) = run_hooks(&mut self.world, &mut self.door, |world, _| world.start()) {
            self.world.cx.fail(failure);
        }
    }

    fn replace_world(&mut self, mut world: World<G>, frame: u64) {
        // Effects that wait to be taken are not the game's state, and are not to be lost.
        world.cx.effects = core::mem::take(&mut self.world.cx.effects);
        self.world = world;
        self.jobs.forget_all();
        self.meter.report.ticks = self.world.cx.state.ticks();
        self.seeker.iter_mut().for_each(|seeker| seeker.is_altered = false);
        if let Some(player) = self.player() {
            player.take_unfinished();
            player.frames = frame;
        }
    }
}
