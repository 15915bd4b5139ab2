//! Runs the frames of a replay, and hands the game over to the player.

use super::Loop;
use super::inbox::Inbox;
use super::open_frame::OpenFrame;
use super::player::Player;
use super::source::Source;
use crate::pace::Inactive;
use crate::replay::{Arrival, Rules};
use crate::time::RealInstant;
use crate::world::{Game, RecordedValues, TickOutcome};

impl<G: Game> Loop<G> {
    /// Plays the recorded frames that are due. The last one is left in `played`, to be drawn.
    pub(super) fn play_due_frames(&mut self, played: &mut Option<OpenFrame>) {
        let began = self.begin_replay_frame();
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

    /// Opens one recorded frame, if one is due.
    pub(super) fn open_due_frame(&mut self) -> Option<OpenFrame> {
        let began = self.begin_replay_frame();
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
        player.note_ticks(self.world.cx.state.ticks());
        if let Some(open) = open.take_if(|_| outcome == TickOutcome::HeldBack) {
            player.keep_unfinished(open);
        }
    }

    /// Drops the rest of the replay, and tells the game how the real devices and window stand.
    pub(super) fn go_live(&mut self) {
        let now = self.now();
        let mut inbox = Inbox::default();
        if self.world.cx.state.rules != Rules::CURRENT {
            inbox.push(now, Arrival::Rules(Rules::CURRENT));
        }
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

    fn begin_replay_frame(&mut self) -> RealInstant {
        let now = self.now();
        let is_first = self.meter.report.frames == 0;
        let is_out_of_time = self.time_limit_at().is_some_and(|end| now >= end);
        if let Some(player) = self.player() {
            player.begin_host_frame(now, is_first, is_out_of_time);
        }
        now
    }

    fn take_due(&mut self, by: RealInstant) -> bool {
        let Source::Replay(player) = &mut self.source else { return false };
        player.take_due(&self.world.cx, by)
    }

    /// Goes on with the frame that stopped between two ticks, or else opens the next one.
    fn open_recorded_frame(&mut self) -> OpenFrame {
        let mut open = match self.player().and_then(Player::take_unfinished) {
            Some(mut open) => {
                let now = self.now();
                open.gap += now - self.meter.frame_start;
                self.meter.begin_frame(now);
                open
            }
            None => self.open_frame(),
        };
        let ticks = self.world.cx.state.ticks();
        open.last_tick = self.player().map_or(u64::MAX, |player| player.last_tick(ticks));
        open
    }

    fn player(&mut self) -> Option<&mut Player> {
        match &mut self.source {
            Source::Live(_) => None,
            Source::Replay(player) => Some(player),
        }
    }
}
