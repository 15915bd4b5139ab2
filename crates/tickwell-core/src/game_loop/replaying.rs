//! Runs the frames of a replay, and hands the game over to the player.

use super::Loop;
use super::course::{Intent, Travel};
use super::inbox::Inbox;
use super::open_frame::OpenFrame;
use super::player::Player;
use super::seeking::Driver;
use super::source::Source;
use crate::pace::Inactive;
use crate::replay::{Arrival, Diverged, Rules};
use crate::time::RealInstant;
use crate::world::{Game, RecordedValues, TickOutcome};

impl<G: Game> Loop<G> {
    /// Plays the recorded frames that are due. The last one is left in `played`, to be drawn.
    pub(super) fn play_due_frames(&mut self, played: &mut Option<OpenFrame>) {
        let began = self.begin_replay_frame(Driver::Loop);
        while self.take_due(began) {
            if let Some(open) = played {
                self.end_frame(open);
            }
            *played = Some(self.open_recorded_frame());
            self.run_stages(played);
            let now = self.meter.mark;
            if self.player().is_none_or(|player| player.ends_burst(began, now)) {
                break;
            }
        }
    }

    /// Plays on until the target is reached, and draws nothing.
    pub(super) fn play_to_target(&mut self) {
        while self.player_ref().is_some_and(|player| player.course.is_seeking())
            && self.take_due(RealInstant::MAX)
        {
            let mut played = Some(self.open_recorded_frame());
            self.run_stages(&mut played);
            played.iter().for_each(|open| _ = self.end_frame(open));
        }
    }

    /// Opens one recorded frame, if one is due.
    pub(super) fn open_due_frame(&mut self) -> Option<OpenFrame> {
        let began = self.begin_replay_frame(Driver::Engine);
        let open = self.take_due(began).then(|| self.open_recorded_frame())?;
        self.player()?.note_single_frame(began);
        Some(open)
    }

    /// A replay takes a frame that has stopped between two ticks, to go on with it later.
    #[inline]
    pub(super) fn keep_if_unfinished(
        &mut self,
        open: &mut Option<OpenFrame>,
        outcome: TickOutcome,
    ) {
        let Source::Replay(player) = &mut self.source else { return };
        if let Some(open) = open.take_if(|_| outcome == TickOutcome::HeldBack) {
            player.keep_unfinished(open);
            self.note_progress();
        }
    }

    #[inline]
    pub(super) fn note_progress(&mut self) {
        if let Source::Replay(player) = &mut self.source {
            player.note_progress(&self.world.cx);
            if self.world.store.gaps.was_missed() {
                player.course.play_again_to(self.world.cx.state.ticks());
            }
        }
    }

    /// After a tick whose checksum has differed: stops the frame there, if the replay pauses.
    #[cold]
    pub(super) fn note_divergence(&mut self, diverged: Diverged, open: &mut OpenFrame) {
        let ticks = diverged.tick;
        if self.player().is_some_and(|player| player.note_divergence(diverged)) {
            open.last_tick = ticks;
        }
    }

    /// Gives a recording of the replay the frames that it has been waiting for.
    pub(super) fn record_what_was_played(&mut self) {
        if let Source::Replay(player) = &mut self.source {
            let agreeing = player.agreeing_frames();
            self.door.write_played(&mut player.replay, player.frames, agreeing);
        }
    }

    /// Drops the rest of the replay, and tells the game how the real devices and window stand.
    pub(super) fn go_live(&mut self) {
        self.record_what_was_played();
        self.seeker = None;
        self.door.skips_checksums = false;
        self.world.cx.effects.is_seeking = false;
        self.world.cx.effects.played = None;
        let now = self.now();
        let mut inbox = Inbox::default();
        if self.world.cx.state.rules != Rules::CURRENT {
            inbox.push(now, Arrival::Rules(Rules::CURRENT));
        }
        if self.world.cx.state.is_match {
            inbox.push(now, Arrival::Match(false));
        }
        // If the seek has left states out of the history, a replay of this run from its start must not
        // have them either. So the history is cleared, and that is recorded.
        if self.world.store.close_gaps() {
            inbox.push(now, Arrival::ForgetHistory(None));
        }
        self.world.store.gaps.is_skipping = self.door.skips_history;
        // The replay has written these to memory already.
        (self.world.cx.saves_under_way.iter())
            .for_each(|_| inbox.push(now, Arrival::Saved(Ok(()))));
        for event in self.devices.feed.changes_from(&self.world.input.frame) {
            inbox.push(now, Arrival::Input(event));
        }
        inbox.push(now, Arrival::Suspended(self.devices.policy() == Inactive::Pause));
        self.source = Source::Live(inbox);
        self.world.cx.values = RecordedValues::LIVE;
        // The time for which the replay stood still is not owed to the game.
        self.meter.report.elapsed += now - self.meter.frame_start;
        self.meter.begin_frame(now);
        self.planner.keep_running();
        self.planner.pacer.restart(now);
        self.apply_requests();
    }

    fn begin_replay_frame(&mut self, driver: Driver) -> RealInstant {
        let now = self.now();
        let is_first = self.meter.report.frames == 0;
        let is_out_of_time = self.time_limit_at().is_some_and(|end| now >= end);
        if let Some(player) = self.player() {
            player.begin_host_frame(now, is_first, is_out_of_time);
        }
        self.begin_seek(driver);
        now
    }

    fn take_due(&mut self, by: RealInstant) -> bool {
        let Source::Replay(player) = &mut self.source else { return false };
        let is_new_seek = matches!(player.course.target, Some((_, Travel::NewSeek)));
        !is_new_seek && player.take_due(&self.world.cx, by)
    }

    /// Goes on with the frame that stopped between two ticks, or else opens the next one.
    fn open_recorded_frame(&mut self) -> OpenFrame {
        self.world.cx.effects.is_seeking =
            self.player_ref().is_some_and(|it| it.course.is_seeking());
        let mut open = match self.player().and_then(Player::take_unfinished) {
            Some(mut open) => {
                let now = self.now();
                open.gap += now - self.meter.frame_start;
                self.meter.begin_frame(now);
                open
            }
            None => {
                self.keep_checkpoint();
                self.open_frame()
            }
        };
        if let Source::Replay(player) = &self.source {
            let ticks = self.world.cx.state.ticks();
            open.last_tick = player.last_tick(ticks);
            self.door.skips_checksums = player.needs_no_checksums(ticks);
            let needs_history = self.seeker.as_ref().is_none_or(|seeker| seeker.keeps_history)
                || player.course.intent == Intent::TakeOver;
            self.world.store.gaps.is_skipping = player.course.is_seeking() && !needs_history;
        }
        open
    }

    pub(super) fn player_ref(&self) -> Option<&Player> {
        match &self.source {
            Source::Live(_) => None,
            Source::Replay(player) => Some(player),
        }
    }

    pub(super) fn player(&mut self) -> Option<&mut Player> {
        match &mut self.source {
            Source::Live(_) => None,
            Source::Replay(player) => Some(player),
        }
    }
}
